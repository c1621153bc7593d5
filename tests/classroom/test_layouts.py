"""Names that can be read in more than one way."""

import pytest

from .test_roster import described, files_by_student, read


def roster_of(tmp_path, names, gradebook=(), as_zip=False):
    return read(tmp_path, dict.fromkeys(names, ""), as_zip, in_gradebook=lambda each: each in gradebook)


@pytest.mark.parametrize(
    ("name", "gradebook", "student", "file"),
    [
        ("team_2024_12345_4569_hw1.py", ["12345"], "team_2024 (12345)", "hw1.py"),
        ("doe_58_4567_20231234_hw1.py", ["58"], "doe (58)", "20231234_hw1.py"),
        ("team_1_2_345_4569_hw1.py", ["345"], "team_1_2 (345)", "hw1.py"),
        ("rl_late_58_4567_hw1.py", [], "rl_late (58)", "hw1.py"),
        ("rl_late_LATE_58_4567_hw1.py", [], "rl_late (58) late", "hw1.py"),
        ("team_7_LATE_58_4567_2030_hw1.py", ["7", "4567"], "team_7 (58) late", "2030_hw1.py"),
        ("doe_58_4567_hw_1_2_LATE_3_4_x.py", ["1", "3"], "doe (58)", "hw_1_2_LATE_3_4_x.py"),
        ("doe_58_4567_01_hw1.py", [], "doe (58)", "01_hw1.py"),
    ],
)
def test_a_canvas_name_is_read_as_its_form_and_the_gradebook_allow(tmp_path, name, gradebook, student, file):
    assert files_by_student(roster_of(tmp_path, [name], gradebook)) == {student: [file]}


@pytest.mark.parametrize("gradebook", [[], ["2024", "12345", "12346"]])
def test_names_that_stay_in_doubt_get_no_id_and_are_not_merged(tmp_path, gradebook):
    names = ["team_2024_12345_4569_hw1.py", "team_2024_12345_4570_tools.py", "team_2024_12346_4571_hw1.py"]
    roster = roster_of(tmp_path, names, gradebook)
    assert files_by_student(roster) == {"team_2024_12345": ["hw1.py", "tools.py"], "team_2024_12346": ["hw1.py"]}
    assert [(each.id, [reading.id for reading in each.could_be]) for each in roster.students] == [
        ("", ["2024", "12345"]),
        ("", ["2024", "12346"]),
    ]


def test_a_students_other_file_settles_the_reading(tmp_path):
    roster = roster_of(tmp_path, ["doe_58_4567_hw1.py", "doe_58_4568_2030_tools.py"])
    assert files_by_student(roster) == {"doe (58)": ["2030_tools.py", "hw1.py"]}


@pytest.mark.parametrize(
    "odd", ["hw1_attempt_2030-03-01-23-10-00_x.py", "x_5_assignsubmission_file_x.py", "submission_metadata.yml"]
)
def test_one_odd_file_does_not_change_the_layout(tmp_path, odd):
    canvas = roster_of(tmp_path / "canvas", ["a_11_1_hw1.py", f"b_12_2_{odd}"])
    assert (canvas.layout, list(map(described, canvas.students))) == ("Canvas", ["a (11)", "b (12)"])
    plain = roster_of(tmp_path / "plain", ["a.py", "b.py", f"c_{odd}", odd, "d.py"])
    assert plain.layout == "plain" and len(plain.students) + len(plain.strays) == 5


@pytest.mark.parametrize(
    "names",
    [
        ["a_2030_1_hw1", "b_2030_1_hw1"],
        ["a_2030_1_hw1", "b_2030_2_hw1"],
        ["a_2030_1_hw1", "b_2030_2_hw1", "c_2030_3_hw1", "d_2031_1_hw1"],
        ["a_2030_11_12_hw1", "b_2030_11_13_hw1"],
        ["a_2030_1_hw1", "b"],
        ["hw_a_2030-03-01-23-10-00_x", "hw_b_2030-03-01-23-10-00_x"],
    ],
)
def test_plain_files_with_numbers_are_plain(tmp_path, names):
    roster = roster_of(tmp_path, [f"{name}.py" for name in names])
    assert (roster.layout, [student.label for student in roster.students]) == ("plain", names)


@pytest.mark.parametrize(("word", "title"), [("poging", "Naam:"), ("tentative", "Nom\xa0:"), ("尝试", "名称\uff1a")])
def test_blackboard_is_read_in_any_language(tmp_path, word, title):
    files = {
        f"HW_1_2030_s01_{word}_2030-03-01-10-00-00_hw1.py": "",
        f"HW_1_2030_s01_{word}_2030-03-01-10-00-00_tools.py": "",
        f"HW_1_2030_s01_{word}_2030-03-01-10-00-00.txt": f"{title} Student One (s01)\r\n",
        f"HW_1_2030_s02_{word}_2030-03-01-11-00-00_hw1.py": "",
    }
    roster = read(tmp_path, files)
    assert (roster.layout, roster.strays) == ("Blackboard", [])
    assert files_by_student(roster) == {"Student One (s01)": ["hw1.py", "tools.py"], "s02": ["hw1.py"]}


def test_moodles_default_group_and_a_name_that_starts_with_a_dot_are_read(tmp_path):
    roster = roster_of(tmp_path, ["Default group_assignsubmission_file/a.py", ". One_7_assignsubmission_file/b.py"])
    assert (roster.layout, files_by_student(roster)) == ("Moodle", {"Default group": ["a.py"], ". One (7)": ["b.py"]})


@pytest.mark.parametrize("as_zip", [False, True])
def test_whatever_is_passed_over_is_listed(tmp_path, as_zip):
    names = ["s01/a.py", "s02/a.py", ".s03/a.py", ".s04.py", "node_modules/a.py", "s05.txt", ".DS_Store", "._s01"]
    assert roster_of(tmp_path, names, as_zip=as_zip).strays == [".s03", ".s04.py", "node_modules", "s05.txt"]
