"""The first release's course.toml, which lists five assignments, works as it is."""

from pathlib import Path

import rlgrade
from rlgrade.course.layout import load_course
from rlgrade.release.handout import handout_files

COURSE = load_course(settings=Path(__file__).with_name("first_course.toml"))


def test_it_grades_its_five_assignments_and_no_others():
    results = rlgrade.grade(COURSE.root / "solutions", course=COURSE)
    assert [(result.assignment[:3], result.score) for result in results] == [(f"hw{n}", 100) for n in range(1, 6)]


def test_it_hands_out_no_others():
    folders = {Path(path).parts[1] for path in handout_files(COURSE) if Path(path).parts[0] == "assignments"}
    assert folders == set(COURSE.assignments)
