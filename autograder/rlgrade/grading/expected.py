"""What the public tests expect, and the wrong results that known mistakes give. A handout has them in a file."""

import zlib
from collections import ChainMap
from functools import cached_property
from pathlib import Path
from typing import Protocol

import msgspec

from rlgrade.course.solution import Solution
from rlgrade.results import Kind
from rlgrade.testing.tables import Entries, Table, Tabled, read_from

FILE = "expected.bin"


class TabledMistake(msgspec.Struct, array_like=True):
    id: str
    kind: Kind
    message: str
    symptom: str | None
    is_general: bool
    table: Table
    """Only the entries that differ from the reference's."""


class Expected(Protocol):
    @property
    def reference(self) -> Table: ...

    def mistakes(self, exercise: str) -> list[TabledMistake]: ...


class _Contents(msgspec.Struct):
    reference: Table
    mistakes: dict[str, bytes]
    """Compressed for each exercise, so that only those that fail are unpacked."""


class ExpectedFile:
    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _contents(self) -> _Contents:
        if not self._path.is_file():
            return _Contents({}, {})
        return msgspec.msgpack.decode(self._path.read_bytes(), type=_Contents)

    @property
    def reference(self) -> Table:
        return self._contents.reference

    def mistakes(self, exercise: str) -> list[TabledMistake]:
        data = self._contents.mistakes.get(exercise)
        return msgspec.msgpack.decode(zlib.decompress(data), type=list[TabledMistake]) if data else []


def expected_file(expected: Expected, exercises_with_mistakes: list[str]) -> bytes:
    mistakes = {name: msgspec.msgpack.encode(expected.mistakes(name)) for name in exercises_with_mistakes}
    compressed = {name: zlib.compress(data) for name, data in mistakes.items()}
    return msgspec.msgpack.encode(_Contents(expected.reference, compressed))


class TabledSolution(Solution):
    def __init__(self, entries: Entries, original: Solution | None = None) -> None:
        super().__init__(original=original)
        self._entries = entries

    def __getitem__(self, name: str) -> Tabled:
        return Tabled(name, self._entries)


def tabled_solution(expected: Expected, changes: Table | None = None) -> Solution:
    original = TabledSolution(lambda *request: read_from(expected.reference)(*request))
    return TabledSolution(read_from(ChainMap(changes, expected.reference)), original) if changes else original
