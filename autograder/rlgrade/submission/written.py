"""One student's written answers to one assignment."""

import hashlib
from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    question: int
    text: str
    file: str

    @property
    def words(self) -> str:
        """The text without its layout."""
        return " ".join(self.text.split())


@dataclass(frozen=True)
class Written:
    answers: tuple[Answer, ...] = ()
    """A question may have different ones in several files."""
    notes: tuple[str, ...] = ()
    """About the files that may hold answers, and were not read."""
    unread: tuple[str, ...] = ()
    """A hash of each of those files."""

    def to(self, question: int) -> list[Answer]:
        return [answer for answer in self.answers if answer.question == question]

    def version(self, question: int) -> str:
        """It changes with the answer's words, and with the files that were not read, as a mark may rest on those."""
        basis = sorted(answer.words for answer in self.to(question)), self.unread
        return hashlib.sha256(ascii(basis).encode()).hexdigest()[:8]
