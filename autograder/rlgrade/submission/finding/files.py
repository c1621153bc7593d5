"""Lists the files in a folder without following links."""

import os
import stat
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NoReturn

from rlgrade.submission.finding import limits
from rlgrade.submission.finding.limits import Unusable
from rlgrade.submission.finding.names import is_clutter

Parts = tuple[str, ...]

LINK = "is a link, and links are not followed. Hand in the file itself."


@dataclass(frozen=True, eq=False)
class File:
    """A file on disk, in a zip or written by a notebook cell."""

    parts: Parts
    """Its path inside what was handed in."""
    size: int
    read: Callable[[], bytes]
    """Raises Unusable."""
    refusal: str | None = None

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)


def refused(parts: Parts, reason: str) -> File:
    def read() -> NoReturn:
        raise Unusable(reason)

    return File(parts, 0, read, reason)


def is_engine(folder_name: str, contents: Collection[str]) -> bool:
    """The copy of this engine that comes with the handout. A student's own folder may have the same name."""
    return folder_name == "rlgrade" and "__init__.py" in contents and "pytest_plugin.py" in contents


def files_at(path: Path, parts: Parts) -> Iterator[File]:
    """The file at `path`, or all the files below it, named as if `path` were `parts`."""
    try:
        status = path.lstat()
        names = sorted(os.listdir(path)) if stat.S_ISDIR(status.st_mode) else None  # noqa: PTH208 - it is faster
    except OSError as error:
        yield refused(parts or (path.name,), _unreadable(error))
        return
    if stat.S_ISREG(status.st_mode):
        yield File(parts, status.st_size, partial(_read, path))
    elif names is None:
        yield refused(parts, LINK if stat.S_ISLNK(status.st_mode) else "is not an ordinary file.")
    elif len(parts) > limits.FOLDER_DEPTH:
        yield refused(parts, limits.TOO_DEEP)
    elif not is_engine(path.name, names):
        for name in names:
            if not is_clutter(name):
                yield from files_at(path / name, (*parts, name))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Unusable(_unreadable(error)) from None


def _unreadable(error: OSError) -> str:
    return f"cannot be read: {error.strerror}."
