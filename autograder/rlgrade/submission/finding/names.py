"""What a file's name says about it."""

import re
from enum import IntEnum
from typing import Literal

Kind = Literal["python", "notebook", "zip"]

# Browsers and mail programs add .txt or .json to names they do not know.
SUFFIX = re.compile(r"\.(?:(?P<python>py)|(?P<notebook>ipynb)|(?P<zip>zip))(?:\.txt|\.json)?$", re.IGNORECASE)
# A second download gets " (1)". A second upload to Canvas gets "-1", and from the eighth on a UUID.
COPY_MARK = re.compile(r"(?: ?\(\d+\)| \d+|-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+$")
SIDE_FILE = re.compile(r"(?:^|[\W_])(?:old|bak|backup|orig|original|draft|tests?|conftest|experiments?)(?:$|[\W_\d])")
CLUTTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}


class Likeness(IntEnum):
    """How strongly a file's name suggests that it is the answer to an assignment."""

    SIDE_FILE = 0
    UNRELATED = 1
    SIMILAR = 2
    SAME = 3


def kind_of(name: str) -> Kind | None:
    match = SUFFIX.search(name)
    return match and match.lastgroup  # type: ignore[return-value]


def plain_stem(name: str) -> str:
    """`name` without its extension and without the mark of a numbered copy."""
    return COPY_MARK.sub("", SUFFIX.sub("", name[-255:]))


def likeness(name: str, assignment: str) -> Likeness:
    # A numbered copy ranks with the exact name, because it is as often the newer of the two as the older.
    stem, wanted = plain_stem(name).casefold(), assignment.casefold()
    if _letters(wanted) in (_letters(stem), _letters(SUFFIX.sub("", name).casefold())):
        return Likeness.SAME
    if SIDE_FILE.search(stem.replace(wanted, "")):
        return Likeness.SIDE_FILE
    return Likeness.SIMILAR if _letters(wanted) in _letters(stem) else Likeness.UNRELATED


def is_clutter(name: str) -> bool:
    """Left by a tool or an operating system. This covers `..` too."""
    return name.startswith(".") or name.casefold() in CLUTTER


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)
