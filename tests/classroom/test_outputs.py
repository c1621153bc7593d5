import csv
import io
from dataclasses import replace

import pytest

from rlgrade.classroom.out_folder import replace_files
from rlgrade.classroom.records import AccountLine, Grade, Student
from rlgrade.classroom.reports.class_files import class_files
from rlgrade.classroom.reports.class_terminal import summary_text
from rlgrade.classroom.reports.grades_csv import grades_csv
from rlgrade.classroom.reports.pages import page_paths

from .samples import HW1, grade, lost, summaries


def rows(*grades):
    data = grades_csv(summaries(*grades))
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_a_row_holds_each_exercise_and_the_adjusted_score():
    (row,) = rows(
        replace(
            grade(Student("Élève, Un", "7", late=True), lost(2.5, mistake="slip")),
            account=(AccountLine("Late", -9.75),),
        )
    )
    expected = {"student": "Élève, Un (7)", "id": "7", "score": "87.75", "earned": "97.5", "max_score": "100"}
    expected |= {"rollout": "17.5", "sample_action": "10", "late": "yes", "mistakes": "rollout: slip"}
    assert {key: row[key] for key in expected} == expected


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t=1", "\r=1", "\n=1", "a;=1"])
def test_no_text_becomes_a_formula(name):
    (row,) = rows(grade(Student(name, name, group=name), file=name, problem=name))
    assert not [cell for text in row.values() for cell in text.split(";") if cell.strip().startswith(tuple("=+-@"))]


def test_a_fault_has_no_score_and_is_flagged():
    (row,) = rows(Grade(Student("s01"), HW1, None, "it broke"))
    assert (row["score"], row["rollout"]) == ("", "") and "it broke" in row["needs_a_look"]


def test_every_flag_reaches_staff():
    flagged = grade(Student("s01"), lost(20), flags=["Cell 3 was skipped.", "rollout ran out of time."])
    (row,) = rows(flagged)
    assert (row["score"], row["needs_a_look"]) == ("80", "Cell 3 was skipped. rollout ran out of time.")
    assert "s01: Cell 3 was skipped. rollout ran out of time." in summary_text(summaries(flagged), [])


def test_the_summary_counts_only_work_that_was_graded():
    slip = lost(15, mistake="slip", diagnosis="A slip.")
    losses = [[], [slip], [slip], [lost(1, mistake="rare")], [lost(10)]]
    grades = [grade(Student(f"s{n}"), *failures) for n, failures in enumerate(losses)]
    (summary,) = summaries(*grades, grade(Student("s9"), lost(20), problem="Unreadable."))
    assert (summary.histogram[-3:], summary.mean, summary.median) == ([2, 2, 1], 91.8, 90)
    assert [(each.diagnosis, each.students) for each in summary.mistakes] == [
        ("A slip.", ["s1", "s2"]),
        ("rare", ["s3"]),
    ]
    assert [(each.passed, each.failed) for each in summary.pass_rates if each.exercise == "rollout"] == [(1, 4)]
    assert summary.unnamed_failures == {"rollout": ["s4"]}


def test_a_mistake_made_in_two_exercises_counts_once():
    slip = lost(5, mistake="slip", diagnosis="A slip.")
    (summary,) = summaries(grade(Student("s01"), slip, replace(slip, name="returns_to_go")))
    assert [(each.exercises, each.students) for each in summary.mistakes] == [(["returns_to_go", "rollout"], ["s01"])]


def test_the_terminal_gets_no_control_characters():
    text = summary_text(summaries(grade(Student("\x1b[2J\nfake"), problem="\x1b]0;x\x07")), ["\x1b[1m"])
    assert "\x1b" not in text and "\nfake" not in text


def test_every_student_has_a_page_of_their_own_inside_the_folder():
    labels = ["S01", "s01", "../s01", "é", "e", "学生", "🎉", "?", "CON", "x" * 300, "x" * 301]
    names = [path.removeprefix("students/") for path in page_paths(labels).values()]
    assert len({name.casefold() for name in names}) == len(labels)
    assert not [name for name in names if "/" in name or name.startswith((".", "con.")) or len(name.encode()) > 255]


def test_a_name_that_is_not_valid_text_is_written_out_with_escapes(tmp_path):
    replace_files(tmp_path, class_files("\udce9", summaries(grade(Student("\udce9")), grade(Student("\u202e"))), []))
    for name in ("grades.csv", "index.html"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert "\\udce9" in text and "\\u202e" in text


def test_an_earlier_runs_files_are_removed_and_the_users_own_are_not(tmp_path):
    files = class_files("class", summaries(grade(Student("s01")), grade(Student("s02"))), [])
    replace_files(tmp_path, {**files, "gradebook-filled.csv": b"scores"})
    (tmp_path / "students/mine.html").touch()
    replace_files(tmp_path, class_files("class", summaries(grade(Student("s01"))), []))
    assert sorted(path.name for path in (tmp_path / "students").iterdir()) == ["mine.html", "s01.html"]
    assert not (tmp_path / "gradebook-filled.csv").exists()
