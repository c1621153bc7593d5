"""What a gradebook adds to the term: who is in the class, and on Moodle the teams, the times and who is who."""

from collections import Counter
from dataclasses import replace

from rlgrade.classroom.gradebook.book import Book, plain_id
from rlgrade.classroom.gradebook.moodle import MoodleBook
from rlgrade.classroom.gradebook.sheet import Row
from rlgrade.classroom.records import Student
from rlgrade.classroom.term.people import Sighting, add_person, folded, identify, moodle_kind, note
from rlgrade.classroom.term.record import Person, Term, Work
from rlgrade.errors import UsageError


def assignment_of_worksheet(term: Term, book: Book) -> str:
    """The one whose participant ids it has."""
    names = list(term.homeworks)
    if len(names) > 1:
        names = [name for name in names if _fits(term, book, name)]
    if len(names) != 1:
        raise UsageError(
            f"A Moodle worksheet is for one assignment. Choose it with --assignment: {', '.join(term.homeworks)}."
        )
    return names[0]


def _fits(term: Term, book: Book, assignment: str) -> bool:
    works = term.homeworks[assignment].works.values()
    return any(book.for_layout("Moodle").rows_of(work.student) for work in works if work.student.id)


def enrol(term: Term, book: Book, assignments: list[str]) -> None:
    """`assignments` are those that the gradebook is about: one, for a Moodle worksheet."""
    term.has_class_list = True
    owners: dict[int, int] = {}
    teams: list[tuple[Work, list[Row]]] = []
    for assignment in assignments:
        works = term.homeworks[assignment].works
        found = {number: book.for_layout(work.layout).rows_of(work.student) for number, work in works.items()}
        claims = Counter(row.line for rows in found.values() for row in rows)
        for number, rows in found.items():
            work = works[number]
            if isinstance(book, MoodleBook) and rows:
                if work.layout == "Moodle":
                    work.student = book.with_times(work.student, rows)
                if work.layout == "Moodle" and book.team(work.student.name):
                    teams.append((work, rows))
                    continue
            if len(rows) == 1 and claims[rows[0].line] == 1:
                seen = row_sighting(book, rows[0], assignment)
                if isinstance(book, MoodleBook):
                    work.participant = seen.student.id
                    number = _rightful_owner(term, assignment, number, seen)
                note(term.people[number], seen)
                owners[rows[0].line] = number
    rest = [row for row in book.student_rows if row.line not in owners]
    numbers = identify(term, [row_sighting(book, row, assignments[0]) for row in rest], set(owners.values()))
    owners |= {row.line: number for row, number in zip(rest, numbers, strict=True)}
    for work, rows in teams:
        work.members = {owners[row.line]: book.student(row).id for row in rows}


def row_sighting(book: Book, row: Row, assignment: str) -> Sighting:
    student = book.student(row)
    own_kind = moodle_kind(assignment) if book.platform == "Moodle" else "canvas"
    ids = {kind: plain_id(text) for kind, text in {own_kind: student.id, **book.school_ids(row)}.items()}
    return Sighting(student, {kind: value for kind, value in {**ids, "email": folded(student.email)}.items() if value})


def _rightful_owner(term: Term, assignment: str, number: int, seen: Sighting) -> int:
    """The download could only be matched by name. The worksheet's email address may show that it is someone else."""
    email, person, works = seen.ids.get("email"), term.people[number], term.homeworks[assignment].works
    if not email or person.ids.get("email") == email:
        return number
    owner = next((place for place, other in enumerate(term.people) if other.ids.get("email") == email), None)
    if owner in works or (owner is None and "email" not in person.ids):
        return number
    student = works[number].student
    if owner is None:
        owner = add_person(term, Sighting(replace(student, email=seen.student.email), seen.ids))
    works[owner] = works.pop(number)
    note(term.people[owner], Sighting(student, {}))
    person.ids.pop(moodle_kind(assignment), None)
    person.names = [name for name in person.names if name not in (student.label, student.id)]
    if number not in term.owners() and "email" not in person.ids:
        term.people[number] = Person(Student(""))  # they were never anyone else
    return owner


class RowFinder:
    """Finds a student's rows: by what their hand-in says, or else by the ids that the term knows them under."""

    def __init__(self, term: Term, book: Book, assignment: str) -> None:
        self._book = book
        self._people = {person.student.label: person for person in term.people}
        self._rows: dict[tuple[str, str], list[Row]] = {}
        for row in book.student_rows:
            for each in row_sighting(book, row, assignment).ids.items():
                if each[0] not in ("sis", "login"):
                    self._rows.setdefault(each, []).append(row)

    def rows_of(self, student: Student, work: Work | None) -> list[Row]:
        if work and not work.members and (rows := self._book.for_layout(work.layout).rows_of(work.student)):
            return rows
        person = self._people.get(student.label)
        if person is None or (work and work.layout == self._book.platform and work.student == student):
            return []
        by_line = {row.line: row for each in person.ids.items() for row in self._rows.get(each, [])}
        return list(by_line.values()) if len(by_line) == 1 else []
