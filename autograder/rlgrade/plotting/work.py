"""A student's own functions, from a file or from a running notebook, and where in them an error arose."""

import linecache
import traceback
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from rlgrade.sandbox.worker.frames import module_of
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

    def slip_behind(self, error: BaseException) -> str | None:
        """If the error comes from a definition that cannot be read, the reason in words."""
        if self.submission:
            *_, (frame, line) = traceback.walk_tb(error.__traceback__)
            for slip in self.submission.slips:
                if (slip.module, slip.placeholder) == (module_of(frame), line):
                    return f"it needs {slip.names[0]}, which is missing. {self.submission.describe(slip)}"
        return None

    def place_of(self, error: BaseException) -> Place | None:
        """The last line of the student's that was running, if any was."""
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            code = frame.f_code
            if self.submission is None and frame.f_globals is self.namespace:
                return Place(code.co_name, f"line {line} of its cell", linecache.getline(code.co_filename, line))
            module = module_of(frame)
            if self.submission and module is not None and not self.submission.is_placeholder(line, module):
                where = self.submission.place(line, module)
                return Place(code.co_name, where, self.submission.lines[module][line - 1])
        return None
