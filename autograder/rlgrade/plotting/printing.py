"""Bounds what code prints. A `print` in an update rule runs a million times for one figure."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock

from rlgrade.sandbox.worker.printed import Printed
from rlgrade.text import printable

MOST_LINES = 20
MOST_CHARACTERS = 2000


class Excerpt:
    """The beginning of what was written to it."""

    def __init__(self) -> None:
        self._beginning = ""
        self._length = 0

    def write(self, text: str) -> int:
        if self._length < MOST_CHARACTERS:
            self._beginning += text[: MOST_CHARACTERS - self._length]
        self._length += len(text)
        return len(text)

    def __str__(self) -> str:
        kept = "".join(self._beginning.splitlines(keepends=True)[:MOST_LINES])
        lines = [printable(line) for line in kept.splitlines()]
        if self._length > len(kept):
            lines.append(f"[Output cut here: {self._length - len(kept):,} more characters were printed.]")
        return "\n".join(lines)


@contextmanager
def printing_to(excerpt: Excerpt | Printed) -> Iterator[None]:
    # The streams are patched, not replaced, as a logger or a progress bar holds on to the one that it first saw.
    with mock.patch.object(sys.stdout, "write", excerpt.write), mock.patch.object(sys.stderr, "write", excerpt.write):
        yield
