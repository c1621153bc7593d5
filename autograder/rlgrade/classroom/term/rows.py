"""Makes a row for each student and assignment from what the term has saved. No student's code is run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from msgspec import structs

from rlgrade.classroom.records import Grade, Student
from rlgrade.classroom.store import Store
from rlgrade.classroom.term.people import ANONYMOUS
from rlgrade.classroom.term.record import Contents, Term, TermFolder, Work
from rlgrade.course.layout import Assignment, Course
from rlgrade.grading.rubric import with_marks
from rlgrade.results import ExerciseResult, Result

LOST = "its saved result is missing. Give its download again, or use --grade-again."


@dataclass(frozen=True)
class Place:
    """Whose row a hand-in is in."""

    student: Student
    work: Work | None
    participant: str = ""
    """Their id in this assignment on Moodle."""


Places = dict[str, dict[str, Place]]
"""By assignment, and then by the student's label."""


def course_of_term(course: Course, term: Term) -> Course:
    """`course`, with any assignment of the term that its settings no longer list."""
    settings = course.settings
    if term.homeworks.keys() <= course.assignments.keys():
        return course
    points = {name: homework.points for name, homework in term.homeworks.items() if name not in settings.points}
    points |= settings.points
    names = tuple(name for name in points if name in term.homeworks or name in course.assignments)
    return Course(course.root, structs.replace(settings, points=points, assignments=names))


def places(
    term: Term, course: Course, same_as: Mapping[str, str], dropped: Collection[str], also: Sequence[Student]
) -> Places:
    """`also` are students who get rows although they have handed in nothing."""
    students = {person.student.label: person.student for person in term.people}
    held: Places = {name: {} for name in course.assignments if name in term.homeworks}
    for name, rows in held.items():
        for label, place in _hand_ins(term, name, same_as):
            if label not in dropped and _is_better(place, rows.get(label)):
                rows[label] = replace(place, student=_as_handed_in(students[label], place))
    active = {label for rows in held.values() for label in rows}
    everyone = {label: student for label, student in students.items() if label in active}
    everyone |= {student.label: student for student in also if student.label not in dropped}
    return {
        name: {
            label: rows.get(label) or Place(student, None)
            for label, student in everyone.items()
            if label in rows or student in also or not (student.could_be or student.name in ANONYMOUS)
        }
        for name, rows in held.items()
    }


def _hand_ins(term: Term, assignment: str, same_as: Mapping[str, str]) -> list[tuple[str, Place]]:
    """Of two for one student, the one that should count comes last."""
    of_teams: list[tuple[str, Place]] = []
    own: list[tuple[str, Place]] = []
    for number, work in term.homeworks[assignment].works.items():
        label = term.people[number].student.label
        for member, participant in work.members.items():
            student = replace(work.student, group=label)
            of_teams.append((term.people[member].student.label, Place(student, work, participant)))
        if not work.members:
            own.append((label, Place(work.student, work, work.participant)))
    own.sort(key=lambda entry: entry[0] in same_as)
    return [(same_as.get(label, label), place) for label, place in (*of_teams, *own)]


def _is_better(place: Place, other: Place | None) -> bool:
    return other is None or _contents(place) >= _contents(other)


def _contents(place: Place) -> Contents:
    return place.work.contents if place.work else Contents.NOTHING


def _as_handed_in(student: Student, place: Place) -> Student:
    seen = place.student
    return replace(student, group=seen.group, late=seen.late, submitted=seen.submitted, late_by=seen.late_by)


def saved_grades(held: Places, course: Course, folder: TermFolder) -> list[Grade]:
    """Marked with the course's present costs and points, and not yet adjusted."""
    store, load_code = Store(folder.out), cache(folder.load_code)

    @cache  # many students have the same result
    def load_result(key: str, assignment: str, has_code: bool) -> Result | None:
        result = store.load(key) if key else None
        # A result without its code is an earlier version's, which did not record what the marks follow from.
        return marked_again(result, course.assignment(assignment)) if result and has_code else result

    grades = []
    for name, rows in held.items():
        points = round(sum(course.assignment(name).points.values()), 2)
        for label, place in rows.items():
            grade = Grade(place.student, name, None, code_points=points)
            if work := place.work:
                result = load_result(work.result, name, bool(work.code))
                submission = load_code(work.code) if work.code else None
                grade = replace(
                    grade,
                    result=result and replace(result, student=label, notes=[*work.notes, *result.notes]),
                    fault="" if result else work.fault or LOST,
                    submission=submission and replace(submission, student=label),
                )
            grades.append(grade)
    return grades


def marked_again(result: Result, assignment: Assignment) -> Result:
    """Marking writes each message anew, so the reasons for its flags are put back."""
    exercises = []
    for exercise in with_marks(_with_points(result.exercises, assignment.points), assignment.costs):
        prefix = f"{exercise.name}: "
        reasons = [flag.removeprefix(prefix) for flag in result.flags if flag.startswith(prefix)]
        if unsaid := [reason for reason in reasons if reason not in exercise.message]:
            exercise = replace(exercise, message="\n".join(filter(None, [exercise.message, *unsaid])))
        exercises.append(exercise)
    return replace(result, exercises=exercises)


def _with_points(exercises: list[ExerciseResult], points: dict[str, float]) -> list[ExerciseResult]:
    """As they are, if the assignment has gained an exercise: only grading again can mark that one."""
    by_name = {exercise.name: exercise for exercise in exercises}
    if not points.keys() <= by_name.keys():
        return exercises
    return [_worth(by_name[name], most) for name, most in points.items()]


def _worth(exercise: ExerciseResult, most: float) -> ExerciseResult:
    if exercise.max_score == most:
        return exercise
    return replace(exercise, max_score=most, score=round(exercise.score * most / exercise.max_score, 2))
