"""What a gradebook adds to the term: who is in the class, and on Moodle the teams, the times and who is who."""

from collections import Counter
from dataclasses import replace

from rlgrade.classroom.gradebook.book import Book, plain_id
from rlgrade.classroom.gradebook.moodle import MoodleBook
from rlgrade.classroom.gradebook.sheet import Row
from rlgrade.classroom.records import Student
from rlgrade.classroom.term.people import ANONYMOUS, Sighting, add_person, folded, identify, moodle_kind, note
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
    numbered = (work for work in works if work.layout == "Moodle" or _is_of_unknown_platform(work))
    return any(book.for_layout("Moodle").rows_of(work.student) for work in numbered)


def enrol(term: Term, book: Book, assignments: list[str]) -> None:
    """`assignments` are those that the gradebook is about: one, for a Moodle worksheet."""
    term.has_class_list = True
    if isinstance(book, MoodleBook):
        _enrol_participants(term, book, assignments[0])
        return
    owners: dict[int, int] = {}
    for assignment in assignments:
        for number, row in _own_rows(term, book, assignment).items():
            note(term.people[number], row_sighting(book, row, assignment))
            owners[row.line] = number
    _enrol_rest(term, book, assignments[0], owners, taken=set())


def _enrol_participants(term: Term, book: MoodleBook, assignment: str) -> None:
    works, owners = term.homeworks[assignment].works, {}
    if _fits(term, book, assignment):
        for work in filter(_is_of_unknown_platform, works.values()):
            work.layout = "Moodle"
    elif any(work.layout == "Moodle" for work in works.values()):
        raise UsageError(
            f"{book.sheet.path} has none of the participants who handed in {assignment}. Moodle numbers them anew "
            "for each assignment, so download this assignment's worksheet."
        )
    for number, row in _own_rows(term, book, assignment).items():
        if not book.team(works[number].student.name):
            seen = row_sighting(book, row, assignment)
            owners[row.line] = _rightful_owner(term, assignment, number, seen)
            note(term.people[owners[row.line]], seen)
    downloaded = {number: work for number, work in works.items() if work.layout == "Moodle"}
    # A download's number that the worksheet has not confirmed may be a team's, and some participant's too.
    _enrol_rest(term, book, assignment, owners, taken={number for number in downloaded if works[number].student.id})
    for row in book.student_rows:
        if owners[row.line] in works:
            works[owners[row.line]].participant = book.student(row).id
    for work in downloaded.values():
        if rows := book.for_layout("Moodle").rows_of(work.student):
            work.student = book.with_times(work.student, rows)
        if members := book.team(work.student.name):
            work.members = {owners[row.line]: book.student(row).id for row in members}


def _own_rows(term: Term, book: Book, assignment: str) -> dict[int, Row]:
    """By person: the row that their hand-in points to, and nobody else's does."""
    works = term.homeworks[assignment].works
    found = {number: _rows_of_work(book, work, term.people[number]) for number, work in works.items()}
    claims = Counter(row.line for rows in found.values() for row in rows)
    return {number: rows[0] for number, rows in found.items() if len(rows) == 1 and claims[rows[0].line] == 1}


def _rows_of_work(book: Book, work: Work, person: Person) -> list[Row]:
    if not work.student.id and person.student.id:
        return []  # work that was added by hand has been recognised already, and its name may be anything
    # Gradescope's ids are the school's own, which is the safe guess.
    return book.for_layout("Gradescope" if _is_of_unknown_platform(work) else work.layout).rows_of(work.student)


def _is_of_unknown_platform(work: Work) -> bool:
    """The first format kept a student's id, but not where it came from."""
    return work.layout == "plain" and bool(work.student.id)


def _enrol_rest(term: Term, book: Book, assignment: str, owners: dict[int, int], taken: set[int]) -> None:
    """Completes `owners`, which has the person for each line of the gradebook."""
    rest = [row for row in book.student_rows if row.line not in owners]
    numbers = identify(term, [row_sighting(book, row, assignment) for row in rest], {*taken, *owners.values()})
    owners |= {row.line: number for row, number in zip(rest, numbers, strict=True)}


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
        person = self._people.get(student.label)
        if person is None:
            return []
        if work and not work.members:
            rows = _rows_of_work(self._book, work, person)
            if rows or (work.layout == self._book.platform and work.student.id and work.student.name not in ANONYMOUS):
                return rows
        by_line = {row.line: row for each in person.ids.items() for row in self._rows.get(each, [])}
        return list(by_line.values()) if len(by_line) == 1 else []
