"""The staff's answer keys, solutions/ID.md: they match the handouts, stay secret and are never taken for work."""

import re
import shutil

import pytest

from rlgrade.cli.main import main
from rlgrade.course.layout import load_course
from rlgrade.errors import UsageError
from rlgrade.release.build import release
from rlgrade.submission.finding import find_submissions
from rlgrade.zipping import unzipped

ASSIGNMENTS = load_course().assignments
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS.values(), ids=list(ASSIGNMENTS))


def key_of(assignment):
    return assignment.solution.with_suffix(".md")


def contents(name, data):
    """The file's bytes, or those of all that a zip holds."""
    if not name.endswith((".zip", ".whl")):
        return [data]
    return [content for member in unzipped(data).items() for content in contents(*member)]


@each_assignment
def test_the_handout_names_its_reading_and_each_question_has_an_answer(assignment):
    handout = assignment.handout.read_text(encoding="utf-8")
    assert "\n\n**Reading.** " in handout.partition("\n## ")[0]
    asked = re.findall(r"\n\n\*\*Question (\d+)\.\*\* ", handout)
    answered = re.findall(r"^## Question (\d+)\n\n[^#]", key_of(assignment).read_text(encoding="utf-8"), re.MULTILINE)
    assert asked == answered == [str(number + 1) for number in range(max(len(asked), 1))]


def test_no_line_of_a_key_reaches_students(course, out):
    files = [out / "student.zip", *(file for file in (out / "student").rglob("*") if file.is_file())]
    given = b"\n".join(content for file in files for content in contents(file.name, file.read_bytes()))
    assert b"**Question 1.** " in given
    lines = [line for key in (course.root / "solutions").glob("*.md") for line in key.read_bytes().splitlines()]
    answers = [line for line in lines if len(line) > 60]
    assert answers
    assert [line for line in answers if line in given] == []


def test_a_key_left_among_the_figures_stops_the_release(root, tmp_path):
    shutil.copy(root / "solutions/hw1_returns.md", root / "assignments/hw1_returns/figures/notes.md")
    with pytest.raises(UsageError, match=r"a copy of solutions/hw1_returns\.md"):
        release(load_course(root), tmp_path / "out")


def test_grading_the_solutions_ignores_the_keys(capsys):
    folder = ASSIGNMENTS["hw1_returns"].solution.parent
    found = find_submissions(folder, list(ASSIGNMENTS.values()))
    assert [(each.file, list(each.notes)) for each in found] == [(f"{name}.py", []) for name in ASSIGNMENTS]
    assert main(["grade", str(folder), "--assignment", "hw1_returns"]) == 0
    printed = capsys.readouterr().out
    assert "100/100" in printed
    assert ".md" not in printed
