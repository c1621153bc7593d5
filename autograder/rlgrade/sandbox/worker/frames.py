"""Finds the student's lines in a stack."""

from collections.abc import Iterable
from types import FrameType

_PREFIX = "<student>"
MAIN_FILE = _PREFIX


def helper_file(module: str) -> str:
    return _PREFIX + module


def student_lines(frames: Iterable[tuple[FrameType, int]]) -> list[tuple[str, int]]:
    """(helper module or "", line) for each frame that is the student's."""
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    return [(file.removeprefix(_PREFIX), line) for file, line in places if file.startswith(_PREFIX)]
