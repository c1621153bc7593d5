"""Recognises a student from one download to the next. In doubt, two names stay two people."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache

from rlgrade.classroom.gradebook.book import plain_id
from rlgrade.classroom.records import Layout, Student
from rlgrade.classroom.term.record import Person, Term

ANONYMOUS = ("anon", "Participant")
"""What Canvas and Moodle call everyone under anonymous marking."""
FOLDER_NAME = "folder"
UNKNOWN_KIND = "given"
"""The kind of an id whose platform is not known."""


@dataclass(frozen=True)
class Sighting:
    """A student as one download or gradebook shows them."""

    student: Student
    ids: dict[str, str]


def sighting(student: Student, layout: Layout, assignments: Sequence[str]) -> Sighting:
    identifier = plain_id(student.id)
    if student.could_be:
        ids = {"unclear": student.label}
    elif not student.id:
        ids = {FOLDER_NAME: student.name}
    elif layout == "Moodle":
        ids = {moodle_kind(assignment): identifier for assignment in assignments}
    elif layout == "Canvas":
        ids = {"anonymous": student.id} if student.name in ANONYMOUS else {"canvas": identifier}
    else:
        ids = {"school": identifier} if student.id != student.email else {}
    return Sighting(student, {**ids, "email": folded(student.email)} if student.email else ids)


def moodle_kind(assignment: str) -> str:
    return f"moodle {assignment}"


def identify(term: Term, sightings: Sequence[Sighting], taken: Collection[int] = ()) -> list[int]:
    """The place in `term.people` of each, after adding those who are new. No two get the same, nor one of `taken`."""
    found: dict[int, int] = {}
    free = {number: person for number, person in enumerate(term.people) if number not in taken}
    for ways in (_by_id_and_name, _by_id, _ByResemblance(term, sightings)):
        _match(sightings, free, found, ways)
    for index, seen in enumerate(sightings):
        if index not in found:
            found[index] = add_person(term, seen)
        note(term.people[found[index]], seen)
    return [found[index] for index in range(len(sightings))]


def _match(
    sightings: Sequence[Sighting],
    free: dict[int, Person],
    found: dict[int, int],
    fits: Callable[[Sighting, Person], bool],
) -> None:
    for index, seen in enumerate(sightings):
        if index not in found:
            numbers = [number for number, person in free.items() if fits(seen, person)]
            if len(numbers) == 1:
                found[index] = numbers[0]
                del free[numbers[0]]


def _by_id(seen: Sighting, person: Person) -> bool:
    return not seen.ids.items().isdisjoint(person.ids.items())


def _by_id_and_name(seen: Sighting, person: Person) -> bool:
    return _by_id(seen, person) and seen.student.label in person.names


class _ByResemblance:
    """For a student who shares no id of the same kind with anyone."""

    def __init__(self, term: Term, sightings: Sequence[Sighting]) -> None:
        known = [folded(person.student.name) for person in term.people if person.names]
        shown = [folded(seen.student.name) for seen in sightings]
        self._shared = {name for names in (known, shown) for name, count in Counter(names).items() if count > 1}

    def __call__(self, seen: Sighting, person: Person) -> bool:
        if FOLDER_NAME in seen.ids:
            return is_called(seen.student.name, person)
        if any(person.ids.get(kind, value) != value for kind, value in seen.ids.items()):
            return False
        if any(kind.startswith(moodle_kind("")) for kind in seen.ids):
            name = folded(seen.student.name)
            return name not in self._shared and seen.student.name not in ANONYMOUS and is_called(name, person)
        folder = plain_id(person.ids.get(FOLDER_NAME, ""))
        if "school" in seen.ids:
            return seen.ids["school"] in (folder, *map(person.ids.get, (UNKNOWN_KIND, "sis", "login")))
        return seen.ids.get("canvas") == folder


def add_person(term: Term, seen: Sighting) -> int:
    term.people.append(Person(_with_own_label(term, seen.student), dict(seen.ids)))
    return len(term.people) - 1


def rename(term: Term, number: int, student: Student) -> None:
    person = term.people[number]
    before = person.student.label
    if student.label != before:
        person.student = _with_own_label(term, student)
        for standings in term.standings.values():
            if before in standings:
                standings[person.student.label] = standings.pop(before)


def _with_own_label(term: Term, student: Student) -> Student:
    labels = {person.student.label for person in term.people}
    named, count = Student(student.name, student.id, student.email, could_be=student.could_be), 1
    while named.label in labels:
        count += 1
        named = replace(named, name=f"{student.name} #{count}")
    return named


def note(person: Person, seen: Sighting) -> None:
    """Adds what is new about them."""
    student = seen.student
    person.ids = {**{kind: value for kind, value in seen.ids.items() if kind != FOLDER_NAME}, **person.ids}
    names = [person.student.label, student.label, student.name, student.id, student.email]
    names += [seen.ids.get(kind, "") for kind in ("sis", "login")]
    person.names = list(dict.fromkeys(filter(None, [*person.names, *names])))
    if student.email and not person.student.email:
        person.student = replace(person.student, email=student.email)


def is_called(name: str, person: Person) -> bool:
    return folded(name) in map(folded, person.names)


def called(term: Term, name: str) -> list[Person]:
    """Those whom the instructor may mean by `name`: the closest fits, and of them any who have handed in work."""
    people = {number: person for number, person in enumerate(term.people) if person.names}
    ways: list[Callable[[Person], bool]] = [
        lambda person: person.student.label == name,
        lambda person: folded(name) in (folded(person.student.name), folded(person.student.id)),
        lambda person: is_called(name, person),
        lambda person: any(name in (each.label, each.name, each.id) for each in person.student.could_be),
    ]
    owners = term.owners()
    for group in ([people[number] for number in people if number in owners], list(people.values())):
        for fits in ways:
            if fitting := list(filter(fits, group)):
                return fitting
    return []


def unlinked(term: Term) -> list[str]:
    """The labels of namesakes on Moodle who may be one student, seen in different weeks."""
    weeks: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for assignment, homework in term.homeworks.items():
        for number, work in homework.works.items():
            if work.layout == "Moodle" and not work.members and work.student.name not in ANONYMOUS:
                weeks[folded(work.student.name)][number].add(assignment)
    return [
        term.people[number].student.label
        for namesakes in weeks.values()
        for number, own in namesakes.items()
        if "email" not in term.people[number].ids and any(own.isdisjoint(other) for other in namesakes.values())
    ]


@cache
def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
