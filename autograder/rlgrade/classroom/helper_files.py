"""Tells an earlier assignment's file that came along as a helper from one that was handed in for a grade."""

from collections.abc import Iterable, Iterator, Sequence

from rlgrade.submission.finding.choosing import shown
from rlgrade.submission.finding.files import File
from rlgrade.submission.finding.names import kind_of, plain_stem
from rlgrade.submission.finding.unpacking import unpacked
from rlgrade.submission.record import Submission


def is_helper(path: str, users: Sequence[Submission]) -> bool:
    """Whether the file lies with one of `users`, which imports it. One in a folder of its own is a hand-in."""
    if kind_of(path) != "python":
        return False
    *folders, name = path.split("/")
    parts = [*folders, plain_stem(name)]
    for user in users:
        notebook = user.file.split("/")  # a file that a notebook writes is listed as if it were inside it
        for home in (notebook[:-1], notebook):
            if parts[: len(home)] == home and ".".join(parts[len(home) :]) in user.helpers:
                return True
    return False


def without_helpers(files: Iterable[File], users: Sequence[Submission]) -> Iterator[File]:
    return (file for file in unpacked(files) if not is_helper(shown(file.path), users))
