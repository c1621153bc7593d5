"""Canvas: <name>[_LATE]_<user id>_<attachment id>_<file name>."""

import re
from dataclasses import replace

from rlgrade.classroom.download import Download
from rlgrade.classroom.records import HandIn, Student

NAME = r"(?P<name>.*?)(?P<late>_LATE|_late)?"
PATTERNS = [
    re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_(?:\d+_|(?=(?:text|link)\.html))(?P<file>.+)"),
    # Long numbers are tried first, because a group's name may itself end in a short one, as team_7 does.
    re.compile(NAME + r"_(?P<id>\d{3,})_\d+_(?P<file>.+)"),
    re.compile(NAME + r"_(?P<id>\d+)_\d+_(?P<file>.+)"),
    re.compile(NAME + r"_(?P<id>\d+)_(?P<file>(?:text|link)\.html)"),
]


def hand_ins(download: Download) -> list[HandIn]:
    if all(download.entries.values()):  # Canvas never makes folders, though the instructor may have unzipped some
        return []
    found: dict[tuple[str, str], HandIn] = {}
    for entry in download.entries:
        if match := next(filter(None, (pattern.fullmatch(entry) for pattern in PATTERNS)), None):
            hand_in = found.setdefault((match["name"], match["id"]), HandIn([Student(match["name"], match["id"])]))
            hand_in.entries[entry] = (match["file"],)
            if match["late"]:
                hand_in.students = [replace(student, late=True) for student in hand_in.students]
    return list(found.values())
