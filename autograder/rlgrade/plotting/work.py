"""A student's own functions, from a file or from a running notebook, and where in them an error arose."""

import linecache
import traceback
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from rlgrade.sandbox.worker.frames import student_lines
from rlgrade.submission.record import Submission


@dataclass(frozen=True)
class Place:
    function: str
    where: str
    code: str


@dataclass(frozen=True)
class Work:
    namespace: Mapping[str, Any]
    stubs: Collection[str] = ()
    submission: Submission | None = None

    def has(self, name: str) -> bool:
        return name not in self.stubs and callable(self.namespace.get(name))

    def place_of(self, error: BaseException) -> Place | None:
        """The last line of the student's that was running, if any was."""
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            code = frame.f_code
            if self.submission is None and frame.f_globals is self.namespace:
                return Place(code.co_name, f"line {line} of its cell", linecache.getline(code.co_filename, line))
            found = student_lines([(frame, line)])
            if self.submission and found:
                helper, _ = found[0]
                source = self.submission.helpers[helper] if helper else self.submission.source
                where = f"line {line} of your module {helper}" if helper else self.submission.place(line)
                return Place(code.co_name, where, source.encode().splitlines()[line - 1].decode())
        return None
