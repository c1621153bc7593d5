"""Moodle: <name>_<participant id>_assignsubmission_file, as a folder or as the start of a file's name."""

import re

from rlgrade.classroom.download import Download
from rlgrade.classroom.records import HandIn, Student

# The default group, of those who are in no team, has no number.
PATTERN = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")


def hand_ins(download: Download) -> list[HandIn]:
    found: dict[Student, HandIn] = {}
    for entry, is_folder in download.entries.items():
        if match := PATTERN.fullmatch(entry):
            student = Student(match["name"], match["id"] or "")
            parts = () if is_folder and not match["file"] else (match["file"] or entry,)
            found.setdefault(student, HandIn([student])).entries[entry] = parts
    return list(found.values())
