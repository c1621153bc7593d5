"""Works out whom and what each line of the term's adjustments files is about."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from rlgrade.classroom.adjustments.file import (
    FOR_ONE_ASSIGNMENT,
    TIME_EXAMPLE,
    UNNAMED,
    AdjustmentsFile,
    ForTerm,
    ForWork,
    Policy,
    StudentTable,
    overlaid,
)
from rlgrade.classroom.adjustments.remembering import parsed
from rlgrade.classroom.records import Student
from rlgrade.classroom.term.people import called, folded
from rlgrade.classroom.term.record import GivenFile, Term
from rlgrade.course.layout import Course
from rlgrade.errors import UsageError

NEAR_SPELLING = 0.85


@dataclass
class Adjustments:
    policies: dict[str, Policy] = field(default_factory=dict)
    """By assignment. One that has none spends no slip days."""
    slip_days: int = 0
    students: dict[str, ForTerm] = field(default_factory=dict)
    """By label."""
    works: dict[tuple[str, str], ForWork] = field(default_factory=dict)
    """By label and assignment."""
    with_scores: dict[str, Student] = field(default_factory=dict)
    """Those whose score is set. They get rows even if they have handed in nothing."""
    notices: list[str] = field(default_factory=list)

    @property
    def dropped(self) -> set[str]:
        return {label for label, own in self.students.items() if own.dropped}

    @property
    def same_as(self) -> dict[str, str]:
        return {label: own.same_as for label, own in self.students.items() if own.same_as}

    def for_work(self, student: Student, assignment: str) -> ForWork:
        """What is said about their team, and over that what is said about them."""
        of_team, own = (self.works.get((label, assignment)) for label in (student.group, student.label))
        return overlaid(of_team, own) if of_team and own else own or of_team or ForWork()


def read_adjustments(term: Term, course: Course) -> Adjustments:
    """A file that was given later has the last word."""
    adjustments = Adjustments()
    for given in term.adjustments:
        file = parsed(given, course.settings.points)
        try:
            _add_policies(adjustments, file, given, term)
            _add_students(adjustments, file, given, term)
            _check(adjustments, term, course)
        except ValueError as error:
            raise UsageError(f"{given.path}: {error}") from None
    return adjustments


def _add_policies(adjustments: Adjustments, file: AdjustmentsFile, given: GivenFile, term: Term) -> None:
    general = file.late.get(UNNAMED)
    if general is None:
        return
    if general.slip_days is not None:
        adjustments.slip_days = general.slip_days
    for name in term.homeworks:
        lacks_a_policy = name not in adjustments.policies and file.says_how_late(name)
        if name in given.assignments or name in file.late or lacks_a_policy:
            adjustments.policies[name] = overlaid(general, file.late.get(name, Policy()))


def _add_students(adjustments: Adjustments, file: AdjustmentsFile, given: GivenFile, term: Term) -> None:
    listed_students = set()
    for name, table in file.students.items():
        student = _student(name, term, adjustments)
        if student.label in listed_students:
            raise ValueError(f"the student {student.label} is listed twice")
        listed_students.add(student.label)
        for_term, label = table.term, student.label
        if for_term.same_as is not None:
            student = _known_student(for_term.same_as, term)
            for_term = overlaid(for_term, ForTerm(same_as=student.label))
        adjustments.students[label] = overlaid(adjustments.students.get(label, ForTerm()), for_term)
        for assignment, settings in _by_assignment(name, table, given):
            if assignment in term.homeworks:
                key = student.label, assignment
                adjustments.works[key] = overlaid(adjustments.works.get(key, ForWork()), settings)
                if settings.score is not None and not _is_team(student, assignment, term):
                    adjustments.with_scores[student.label] = student


def _by_assignment(name: str, table: StudentTable, given: GivenFile) -> list[tuple[str, ForWork]]:
    named = [(assignment, settings) for assignment, settings in table.work.items() if assignment != UNNAMED]
    if UNNAMED not in table.work:
        return named
    unnamed = table.work[UNNAMED]
    for setting in FOR_ONE_ASSIGNMENT:
        if getattr(unnamed, setting) is not None and len(given.assignments) > 1:
            raise ValueError(
                f"the student {name!r} has one {setting}, and this file is for {len(given.assignments)} assignments. "
                f'Say which it is for, in a table such as [students."{name}".{given.assignments[0]}]'
            )
    return [*((assignment, unnamed) for assignment in given.assignments), *named]


def _is_team(student: Student, assignment: str, term: Term) -> bool:
    works = term.homeworks[assignment].works
    return any(work.members and term.people[number].student == student for number, work in works.items())


def _student(name: str, term: Term, adjustments: Adjustments) -> Student:
    """Without a class list, a name that fits nobody may be a student who has handed in nothing."""
    if term.has_class_list or called(term, name) or _near_spellings(name, term):
        return _known_student(name, term)
    adjustments.notices.append(
        f"The adjustments name {name!r}, who has handed in nothing. If that is a slip, nobody gets what it says. "
        "With --gradebook, such names are checked against the class list."
    )
    return Student(name)


def _known_student(name: str, term: Term) -> Student:
    people = called(term, name)
    if len(people) == 1:
        return people[0].student
    if people:
        found = f"could be {' or '.join(sorted(person.student.label for person in people))}"
    else:
        found = "is not in any download or gradebook of this term"
        found += "".join(f", but {spelling!r} is" for spelling in _near_spellings(name, term))
    raise ValueError(f"the student {name!r} {found}. Write the student or the id as grades.csv has it")


def _near_spellings(name: str, term: Term) -> list[str]:
    """Names that differ in a digit, as s01 and s02 do, are different students."""
    digits = re.findall(r"\d", name)
    names = {folded(each): each for person in term.people for each in person.names if re.findall(r"\d", each) == digits}
    return [names[each] for each in get_close_matches(folded(name), names, n=1, cutoff=NEAR_SPELLING)]


def _check(adjustments: Adjustments, term: Term, course: Course) -> None:
    for label, other in adjustments.same_as.items():
        if other in adjustments.same_as:
            raise ValueError(f"{label} is the same as {other}, who has a same_as too. Name the one who has none")
    for name, policy in adjustments.policies.items():
        _check_zone(policy, name, term)
    for (label, name), own in adjustments.works.items():
        _check_zone(own, name, term)
        points, questions = course.assignment(name).points, course.assignment(name).questions
        _check_points(f"the score of {label!r} in {name}", own.score, sum(points.values()) + sum(questions.values()))
        for exercise, regrade in (own.regrade or {}).items():
            if exercise not in points:
                raise ValueError(f"the regrade of {label!r} in {name} takes {', '.join(points)}, and not {exercise!r}")
            _check_points(f"the score of {label!r} for {exercise}", regrade.score, points[exercise])
        if own.submitted and not (own.due or adjustments.policies.get(name, Policy()).due):
            raise ValueError(f"{label!r} has a time for {name}, which has no due date. Give one in [late.{name}]")


def _check_zone(settings: Policy | ForWork, assignment: str, term: Term) -> None:
    if settings.due and not settings.due.tzinfo:
        times = (work.student.submitted for work in term.homeworks[assignment].works.values())
        if any(time and time.tzinfo for time in times):
            raise ValueError(f"the due date of {assignment} needs its offset from UTC, {TIME_EXAMPLE}")


def _check_points(what: str, score: float | None, most: float) -> None:
    if score is not None and not 0 <= score <= most:
        raise ValueError(f"{what} must be a number from 0 to {most:g}, not {score:g}")
