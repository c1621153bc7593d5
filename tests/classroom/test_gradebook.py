import csv
import io
from dataclasses import replace

import pytest

from rlgrade.classroom.gradebook.filling import fill, read_gradebook
from rlgrade.classroom.records import Grade, Student
from rlgrade.errors import UsageError

from .samples import HW1, grade, lost, summaries

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (901),Homework 10 (902),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,50.00,(read only)
"Un, Élève",101,0007,s01,A,,41.50,83.00
"Two, Student",102,101,s02,A,3.00,,
"Three, Student",103,0009,s03,A,EX,,
"Four, Student",104,0010,s04,A,,-2.00,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,Feedback comments
Participant 11,Élève Un,s01@example.edu,Submitted for grading - 2 hours late,Red,,50.00,Yes,- see me
Participant 12,Student Two,s02@example.edu,Submitted for grading,Red,,50.00,Yes,
Participant 13,=Student Three,s03@example.edu,Submitted for grading,Blue,20.00,50.00,No,
"""
CANVAS_GRADES = [grade(Student(f"s{n}", str(n)), lost(7.5)) for n in (101, 102, 103, 999)]


@pytest.fixture
def filled(tmp_path):
    def run(content, grades, layout, title=None):
        path = tmp_path / "gradebook.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        book, titles = read_gradebook(path, layout), {HW1: title} if title else {}
        return fill(book, summaries(*grades), titles, lambda grade: book.rows_of(grade.student))

    return run


def column(result, index=5, delimiter=","):
    return [
        row[index] for row in csv.reader(io.StringIO(result.data.decode("utf-8-sig", "replace")), delimiter=delimiter)
    ]


def test_canvas_scores_are_scaled_and_nothing_else_changes(filled):
    result = filled(CANVAS, CANVAS_GRADES, "Canvas")
    expected = CANVAS.replace("s01,A,", "s01,A,9.25").replace("A,3.00", "A,9.25")
    assert result.data.decode("utf-8-sig").splitlines() == expected.splitlines()
    assert result.notices == [
        "hw1_returns: 2 of 4 rows filled in the column 'Homework 1 (901)', scaled to 10 points.",
        "Unmatched: handed in, but no one row of the gradebook has their id: s999 (999).",
        "An earlier score was replaced: Two, Student (3.00 to 9.25).",
        "Left as it was, because the student is excused: Three, Student.",
        "Unmatched: in the gradebook, but nothing in the download has their id: Four, Student.",
    ]


@pytest.mark.parametrize(
    "content",
    [
        CANVAS.encode("utf-8-sig"),
        CANVAS.replace("\n", "\r\n").encode("cp1252"),
        CANVAS.replace("\n", "\r").encode("mac-roman"),
        CANVAS.replace(",", "\t"),
        f"sep=,\nMy course,,\n\n{CANVAS},,,,\n",
        CANVAS.replace("\n", ",,\n"),
        CANVAS.replace(",101,0", ",101.0,0").replace(",102,", ", 0102 ,"),
        CANVAS.replace("Student,ID", " student , Id "),
    ],
    ids=["BOM", "Windows", "old Mac", "tabs", "title rows", "empty columns", "ids rewritten", "titles retyped"],
)
def test_a_gradebook_saved_by_a_spreadsheet_gets_the_same_scores(filled, content):
    assert column(filled(content, CANVAS_GRADES, "Canvas"))[3:] == ["9.25", "9.25", "EX", ""]


def test_semicolons_and_decimal_commas_are_kept(filled):
    result = filled(CANVAS.replace(",", ";").replace(".", ","), CANVAS_GRADES, "Canvas")
    assert column(result, delimiter=";")[2:] == ["10,00", "9,25", "9,25", "EX", ""]


def test_names_in_a_code_page_pass_through_unharmed(filled):
    result = filled(CANVAS.encode("cp1252"), CANVAS_GRADES, "Canvas")
    assert "Un, Élève" in result.data.decode("cp1252") and "not UTF-8" in result.notices[-1]


def test_a_school_id_is_not_confused_with_a_canvas_id(filled):
    grades = [grade(Student("a", "101")), grade(Student("b", "7"), lost(20))]
    assert column(filled(CANVAS, grades, "Gradescope"))[3:5] == ["8", "10"]


def test_a_folder_name_that_fits_two_rows_fills_neither(filled):
    result = filled(CANVAS, [grade(Student("101")), grade(Student("S04"))], "plain")
    assert column(result)[3:] == ["", "3.00", "EX", "10"]


def test_work_that_was_not_graded_is_never_uploaded_as_a_zero(filled):
    unreadable = grade(Student("a", "101"), problem="Nothing to grade.")
    grades = [unreadable, Grade(Student("b", "102"), HW1, None, "broken")]
    assert column(filled(CANVAS, grades, "Canvas"))[3:5] == ["", "3.00"]
    assert column(filled(CANVAS, [replace(unreadable, override=0)], "Canvas"))[3] == "0"


def test_two_hand_ins_with_one_id_fill_nothing(filled):
    result = filled(CANVAS, [grade(Student("a", "101")), grade(Student("b", "101"))], "Canvas")
    assert column(result)[3] == "" and "several hand-ins" in result.notices[1]


def test_the_maximum_is_found_in_any_language_and_its_absence_is_said(filled):
    assert column(filled(CANVAS.replace("Points Possible", "Puntos posibles"), CANVAS_GRADES, "Canvas"))[3] == "9.25"
    result = filled(CANVAS.replace("10.00", ""), CANVAS_GRADES, "Canvas")
    assert column(result)[3] == "92.5" and "states no maximum" in result.notices[0]


def test_the_instructor_may_name_the_column(filled):
    assert column(filled(CANVAS, CANVAS_GRADES, "Canvas", "homework 10"), 6)[3] == "46.25"


def test_moodle_is_matched_by_participant_and_keeps_locked_grades(filled):
    grades = [grade(Student("Élève Un", "11"), lost(5)), grade(Student("Student Three", "13"))]
    result = filled(MOODLE, grades, "Moodle")
    assert column(result)[1:] == ["47.5", "", "20.00"]
    assert (column(result, 1)[3], column(result, 8)[1][:8]) == ("=Student Three", "- see me")


def test_a_moodle_team_fills_its_members_and_not_the_participant_with_its_number(filled):
    assert column(filled(MOODLE, [grade(Student("Red", "12"))], "Moodle"))[1:3] == ["50", "50"]
    assert column(filled(MOODLE, [grade(Student("Green", "12"))], "Moodle"))[1:3] == ["", ""]


def test_a_translated_worksheet_is_filled_once_its_column_is_named(filled):
    sheet = "ID;Vollständiger Name;E-Mail;Status;Bewertung;Bestwertung\nTeilnehmer/in11;Student One;;;;50,00\n"
    grades = [grade(Student("Student One", "11"), lost(5))]
    assert column(filled(sheet, grades, "Moodle", "Bewertung"), 4)[1] == "47.5"
    with pytest.raises(UsageError, match="--column"):
        filled(sheet, grades, "Moodle")


def test_moodle_gets_a_decimal_point_whatever_the_spreadsheet_saved(filled):
    sheet = MOODLE.replace(",", ";").replace("50.00", "10,00").replace("Submitted for grading;Red;", "Done;Red;7,50")
    result = filled(sheet, [grade(Student("Élève Un", "11"), lost(15))], "Moodle")
    assert column(result)[1:3] == ["8.5", "7,50"]
    assert result.notices[-1].endswith("Moodle drops the decimals: Student Two (7,50).")


@pytest.mark.parametrize(
    ("maximum", "score"), [("10.000", "10"), ("10.00000", "10"), ("100.000", "100"), ("6.667", "6.667"), ("10", "10")]
)
def test_moodles_maximum_may_have_any_number_of_decimals(filled, maximum, score):
    assert column(filled(MOODLE.replace("50.00", maximum), [grade(Student("Élève Un", "11"))], "Moodle"))[1] == score


def test_moodles_default_group_fills_its_members(filled):
    result = filled(MOODLE.replace("Red", "Default group"), [grade(Student("Default group"))], "Moodle")
    assert column(result)[1:] == ["50", "50", "20.00"]


def test_teams_whose_names_differ_only_in_punctuation_stay_apart(filled):
    sheet = MOODLE.replace("Red", "Team 1.1", 1).replace("Red", "Team 11")
    assert column(filled(sheet, [grade(Student("Team 11", "5"))], "Moodle"))[1:3] == ["", "50"]


@pytest.mark.parametrize("note", ["- has extension", "+1 day", "@home", "a;=b", " spaced ", "'quoted"])
def test_a_cell_that_is_not_filled_stays_as_it_was(filled, note):
    result = filled(f"Student,ID,Section,Notes,HW 1 (9)\ns,101,A,{note},\n", CANVAS_GRADES, "Canvas")
    assert (column(result, 3)[1], column(result, 4)[1]) == (note, "92.5")


def test_a_cell_that_canvas_discards_is_reported_as_left(filled):
    result = filled(CANVAS.replace("A,3.00", "A,N/A"), CANVAS_GRADES, "Canvas")
    assert column(result)[3:5] == ["9.25", "N/A"] and "1 of 4 rows filled" in result.notices[0]
    assert "Left as it was, because the cell says N/A" in result.notices[2] and "Two, Student" in result.notices[2]
    result = filled(CANVAS.replace("10.00", "(read only)"), CANVAS_GRADES, "Canvas")
    assert column(result)[3:5] == ["", "3.00"] and "read only" in result.notices[2]


def test_a_flagged_score_is_filled_and_listed(filled):
    result = filled(CANVAS, [grade(Student("a", "101"), lost(20), flags=["rollout ran out of time."])], "Canvas")
    assert column(result)[3] == "8" and "Filled in as earned, but needs a look: Un, Élève." in result.notices


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CANVAS.replace("Homework 1 ", "Quiz "), "--column: 'Quiz .901.', 'Homework 10 .902.'"),
        (CANVAS.replace("Homework 10", "HW1 resit"), "not clear which column"),
        (CANVAS.replace("10.00", "1.000"), "line 3: the maximum '1.000'"),
        (CANVAS.replace('"Un, Élève"', "Un, Élève"), "line 4: there are more cells"),
        (CANVAS.replace('"Four, Student"', '"Four, Student'), "line 7: a quote"),
        (CANVAS.encode("utf-16"), "CSV UTF-8"),
        ("name,score\n", "neither a Canvas gradebook"),
    ],
    ids=["no column", "two columns", "maximum", "comma", "quote", "UTF-16", "other"],
)
def test_a_sheet_that_could_be_misread_is_refused(filled, content, cause):
    with pytest.raises(UsageError, match=cause):
        filled(content, CANVAS_GRADES, "Canvas")
