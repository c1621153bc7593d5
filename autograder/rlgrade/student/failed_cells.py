"""Notices when a cell fails before it defines a function, so that the kernel still holds the old one."""

import re
from collections.abc import Mapping
from typing import Any

DEFINITION = re.compile(r"^ {0,3}(?:def|class)\s+(\w+)", re.MULTILINE)  # not by ast, as the cell may not parse


class FailedCells:
    """Its first two methods are for IPython's events of the same names."""

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self._namespace = namespace
        self._before: dict[str, Any] = {}
        self._left_over: dict[str, Any] = {}

    def pre_run_cell(self, info: Any) -> None:
        names = DEFINITION.findall(info.raw_cell)
        self._before = {name: self._namespace[name] for name in names if name in self._namespace}

    def post_run_cell(self, result: Any) -> None:
        if result is None or not result.success:  # None if the cell was cancelled
            self._left_over |= self._before

    def outdated(self) -> list[str]:
        """The names that still have the value which a failed cell was to replace."""
        return [name for name, old in self._left_over.items() if self._namespace.get(name) is old]
