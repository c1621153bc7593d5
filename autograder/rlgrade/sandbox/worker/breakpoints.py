"""Takes the place of `breakpoint()` and `pdb.set_trace()` where nobody could answer a debugger."""

from typing import Any


class Breakpoints:
    were_met = False

    def skip(self, *args: Any, **kwargs: Any) -> None:
        self.were_met = True


BREAKPOINTS = Breakpoints()
"""A worker's own."""
