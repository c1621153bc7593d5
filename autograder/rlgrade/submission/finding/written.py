"""Finds one assignment's written answers among a student's files."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rlgrade.course.layout import Assignment
from rlgrade.course.questions import read_handout
from rlgrade.submission.finding import limits
from rlgrade.submission.finding.choosing import shown
from rlgrade.submission.finding.files import File, files_at
from rlgrade.submission.finding.limits import Allowance, TooMuch, Unusable, require_size
from rlgrade.submission.finding.names import SIDE_FILE, kind_of
from rlgrade.submission.finding.unpacking import unpacked
from rlgrade.submission.reading.answers import Handout, answers_in, marked_comments, text_cells, text_of

TEXT = re.compile(r"\.(md|markdown|txt|text)$", re.IGNORECASE)
DOCUMENT = re.compile(r"\.(pdf|docx?|odt|rtf|pages|tex|html?|jpe?g|heic)$", re.IGNORECASE)
"""These are not read, but staff are told of them."""
NAMED_AS_ANSWERS = re.compile(r"answer|written|question|response|report|write.?up", re.IGNORECASE)
MOST_NOTES = 5


@dataclass(frozen=True)
class Answer:
    question: int
    text: str
    file: str


@dataclass(frozen=True)
class Written:
    """What one student wrote for one assignment. A question may have answers in several files."""

    answers: tuple[Answer, ...] = ()
    notes: tuple[str, ...] = ()
    """About the files that may hold answers, and were not read."""
    unread: tuple[str, ...] = ()
    """A hash of each of those files."""

    def to(self, question: int) -> list[Answer]:
        return [answer for answer in self.answers if answer.question == question]

    def version(self, question: int) -> str:
        """It changes with the answer's words, and not with its file or layout."""
        texts = sorted(_without_layout(answer.text) for answer in self.to(question))
        # With no answer here, a mark rests on the files that were not read.
        return hashlib.sha256(repr(texts or self.unread).encode()).hexdigest()[:8]


def written_at(path: Path, assignment: Assignment, course: Sequence[str], graded: str = "") -> Written:
    """As `written_in`, for a file, a folder or a zip."""
    return written_in(files_of(path), assignment, course, graded)


def files_of(path: Path) -> Iterable[File]:
    return files_at(path.resolve(), () if path.is_dir() else (path.name,))


def written_in(files: Iterable[File], assignment: Assignment, course: Sequence[str], graded: str = "") -> Written:
    """`course` names the assignments that the files may be about, and `graded` is the file with this one's code.

    Questions without points are read too, in case they get some later.
    """
    handout = Handout(read_handout(assignment))
    if not handout.questions:
        return Written()
    answers: dict[tuple[int, str], Answer] = {}
    notes, unread = [], []
    reading = Allowance(limits.TOTAL_SOURCE_BYTES, f"{limits.TOTAL_SOURCE_BYTES // limits.MB} MB of text")
    try:
        for file in sorted(unpacked(files), key=_rank):
            if not _may_hold_answers(file):
                continue
            is_graded = bool(graded) and shown(file.path) == graded
            owners = [assignment.id] if is_graded else _named_in_path(file, course)
            if owners and assignment.id not in owners:
                continue
            try:
                cells = _cells(file)
            except Unusable as reason:
                notes.append(f"{shown(file.path)} {reason}")
                unread.append(_hash_of(file))
                continue
            reading.spend(sum(map(len, cells)))
            title = cells[0].strip().partition("\n")[0] if cells else ""
            titled = [] if is_graded else _named_in(title, course, fully=True)
            if titled and assignment.id not in titled:
                continue
            is_for_answers = bool(TEXT.search(file.name) and NAMED_AS_ANSWERS.search(file.name))
            found = list(answers_in(cells, handout, loosely=is_for_answers or _is_named_text(file, assignment)))
            for number, text in found:
                answers.setdefault((number, _without_layout(text)), Answer(number, text, shown(file.path)))
            if is_for_answers and not found and cells[0].strip() and "**Answer " not in cells[0]:
                notes.append(f"{shown(file.path)} has no line that starts like **Answer 1.**, so it was not read.")
                unread.append(_hash_of(file))
    except TooMuch as reason:
        notes.insert(0, str(reason))
    in_order = sorted(answers.values(), key=lambda answer: answer.question)
    return Written(tuple(in_order), tuple(notes[:MOST_NOTES]), tuple(sorted(unread)))


def _rank(file: File) -> tuple[bool, bool, str]:
    """Of two copies of an answer, the first one's file is named."""
    return bool(SIDE_FILE.search(file.name.casefold())), not TEXT.search(file.name), file.path


def _may_hold_answers(file: File) -> bool:
    if {"data", "figures", "plots", "engine", "submit", "blanks.zip"} & set(file.parts[:-1]):
        return False  # the handout's own folders, and earlier packs
    return bool(kind_of(file.name) or TEXT.search(file.name) or DOCUMENT.search(file.name))


def _is_named_text(file: File, assignment: Assignment) -> bool:
    return not kind_of(file.name) and bool(_named_in(file.name, [assignment.id]))


def _cells(file: File) -> list[str]:
    kind = kind_of(file.name)
    if kind == "notebook":
        return text_cells(file.read())
    if not kind and DOCUMENT.search(file.name):
        raise Unusable("was not read: answers are read from .md and .txt files and from notebooks.")
    require_size(file.size, limits.SOURCE_BYTES, "a text file")
    text = text_of(file.read())
    return marked_comments(text) if kind == "python" else [text]


def _named_in_path(file: File, course: Sequence[str]) -> list[str]:
    """The assignments that the file's name points to, or else the nearest folder's."""
    for part in reversed(file.parts):
        if names := _named_in(part, course, fully=True) or _named_in(part, course):
            return names
    return []


def _named_in(text: str, course: Sequence[str], fully: bool = False) -> list[str]:
    """Unless `fully`, "HW 4" names hw4_control."""
    names = []
    for name in course:
        pieces = re.findall(r"[^\W\d_]+|\d+", name if fully else name.partition("_")[0])
        if re.search(r"(?<![^\W\d_])" + r"[\W_]?".join(pieces) + r"(?!\d)", text, re.IGNORECASE):
            names.append(name)
    return [name for name in names if not any(name != other and name in other for other in names)]


def _hash_of(file: File) -> str:
    try:
        return hashlib.sha256(file.read()).hexdigest() if file.size <= limits.ARCHIVE_BYTES else str(file.size)
    except Unusable:
        return ""


def _without_layout(text: str) -> str:
    return " ".join(text.split())
