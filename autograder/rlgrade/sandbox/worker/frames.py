"""Finds the student's lines in a stack."""

from collections.abc import Callable, Iterable
from types import FrameType
from typing import NamedTuple

_PREFIX = "<student>"
MAIN_FILE = _PREFIX
MOST_FRAMES = 40


class Frame(NamedTuple):
    module: str
    """A helper module, or "" for the main one."""
    line: int
    function: str
    folded: int = 0
    """How many frames are left out after this one."""


def helper_file(module: str) -> str:
    return _PREFIX + module


def module_of(frame: FrameType) -> str | None:
    """None for a frame that is not the student's."""
    file = frame.f_code.co_filename
    return file.removeprefix(_PREFIX) if file.startswith(_PREFIX) else None


def student_frames(
    stack: Iterable[tuple[FrameType, int]], module_of: Callable[[FrameType], str | None] = module_of
) -> list[Frame]:
    """The student's part of a stack that starts with the outermost frame, with recursion folded."""
    frames: list[Frame] = []
    for frame, line in stack:
        module, function = module_of(frame), frame.f_code.co_name
        # A comprehension or a lambda has a frame of its own, on the line that is there already.
        if module is not None and not (function.startswith("<") and frames and frames[-1][:2] == (module, line)):
            frames.append(Frame(module, line, function))
    return _folded(frames[:-1]) + frames[-1:]


def _folded(frames: list[Frame]) -> list[Frame]:
    kept: list[Frame] = []
    seen = set()
    for frame in frames:
        if frame in seen or len(kept) == MOST_FRAMES - 1:
            kept[-1] = kept[-1]._replace(folded=kept[-1].folded + 1)
        else:
            kept.append(frame)
            seen.add(frame)
    return kept
