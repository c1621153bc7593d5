from datetime import datetime

import pytest

from rlgrade.classroom.adjustments import read_adjustments
from rlgrade.classroom.records import Student
from rlgrade.errors import UsageError

from .samples import COURSE, grade, lost

GRADES = [grade(Student("Élève", "1", late=True), lost(10)), *(grade(Student("twin", n), lost(10)) for n in "23")]


@pytest.fixture
def scores(tmp_path):
    def apply(text, grades=GRADES):
        path = tmp_path / "adjustments.toml"
        path.write_text(text, encoding="utf-8-sig")
        adjustments = read_adjustments(path, [each.student for each in grades], COURSE, None)
        return [each.score for each in adjustments.apply(grades)]

    return apply


def handed_in_at(*times):
    return [grade(Student(time, submitted=datetime.fromisoformat(time))) for time in times]


def test_the_penalty_is_a_share_of_the_score_of_late_work(scores):
    assert scores("late.percent = 10") == [81, 90, 90]


def test_lateness_can_be_excused_or_added(scores):
    assert scores('late.percent = 50\nstudents."élève".late = false\nstudents.2.late = true') == [90, 45, 90]


def test_an_override_is_final_even_when_it_is_zero(scores):
    assert scores('late.percent = 10\nstudents.1.score = 95\nstudents."twin (3)".score = 0') == [95, 90, 0]


def test_the_due_time_is_compared_across_time_zones(scores):
    grades = handed_in_at("2030-03-02T04:59:00Z", "2030-03-02T05:00:00Z", "2030-03-01T23:59", "2030-03-02T00:00")
    assert scores("[late]\npercent = 10\ndue = 2030-03-01T23:59:00-05:00", grades) == [100, 90, 100, 90]
    with pytest.raises(UsageError, match="offset"):
        scores("late.due = 2030-03-01T23:59:00", grades)


def test_with_several_assignments_a_score_must_say_which(scores):
    grades = [grade(Student("s01")), grade(Student("s01"), assignment="hw2_mdp")]
    assert scores("students.s01.score.hw2_mdp = 70", grades) == [100, 70]
    with pytest.raises(UsageError, match="Say which"):
        scores("students.s01.score = 70", grades)


def test_lateness_and_comments_may_be_for_one_assignment_or_for_all(tmp_path):
    students = [Student("s01", late=True), Student("s02", late=True)]
    grades = [grade(student, assignment=name) for student in students for name in ("hw1_returns", "hw2_mdp")]
    path = tmp_path / "adjustments.toml"
    path.write_text(
        "late.percent = 10\n"
        "students.s01 = {late.hw2_mdp = false, comment.hw2_mdp = 'Extension.'}\n"
        "students.s02 = {late = false, comment = 'Away.'}"
    )
    adjusted = read_adjustments(path, students, COURSE, None).apply(grades)
    assert [each.score for each in adjusted] == [90, 100, 100, 100]
    assert [each.comment for each in adjusted] == ["", "Extension.", "Away.", "Away."]


@pytest.mark.parametrize("name", ["124", "team_7 (124)", "team_7_124"])
def test_a_student_in_doubt_may_be_named_by_a_reading(scores, name):
    student = Student("team_7_124", could_be=(Student("team", "7"), Student("team_7", "124")))
    assert scores(f'students."{name}".score = 5', [grade(student)]) == [5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("late.percent = 0.1", "fraction"),
        ("late.percent = '10%'", "must be a number"),
        ("late.percnt = 10", "Unknown setting `percnt`.* takes percent and due"),
        ("penalty = 10", r"Unknown setting `penalty`.* takes \[late\]"),
        ("late.percent = nan", "from 0 to 100"),
        ("late.percent = true", "from 0 to 100"),
        ("students = 1", "Each student has a table"),
        ("students.1 = 85", "'1'.* takes score, late and comment"),
        ("students.1.scor = 85", "'1': Unknown setting `scor`.* takes score"),
        ("students.1.score = '85'", "'1'.* without quotes"),
        ("students.1.score.hw1_returns = '85'", "'1'.* without quotes"),
        ("students.1.score.hw1_returns = -1", "from 0 to 100"),
        ("students.1.late.hw9 = true", "takes hw1_returns.* not 'hw9'"),
        ("students.1.comment = 5", "text in quotes"),
        ("late.due = 2030-03-01", "date with a time"),
        ("late.due = 2030-03-01T00:00:00Z", "cannot be applied"),
        ("students.twin.score = 1", r"could be twin \(2\) or twin \(3\)"),
        ("students.nobody.score = 1", "not in this download"),
        ("students.1.score = 101", "from 0 to 100"),
        ("students.1.score = nan", "from 0 to 100"),
        ("students.1.late = 'no'", "true or false"),
        ('students.1.score = 1\nstudents."Élève".score = 2', "twice"),
        ("students.1.score = 8,5", "line 1"),
    ],
)
def test_a_slip_stops_the_run_and_is_named(scores, text, cause):
    with pytest.raises(UsageError, match=cause):
        scores(text)
