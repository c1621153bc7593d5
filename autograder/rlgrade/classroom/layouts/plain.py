"""A folder or a file for each student, named after them."""

import re
from collections.abc import Iterable

from rlgrade.classroom.download import Download
from rlgrade.classroom.records import HandIn, Student
from rlgrade.submission.finding.names import SUFFIX, is_clutter, kind_of

PAPERWORK = re.compile(r"\.(?:txt|md|csv|tsv|xlsx?|html?|ya?ml|toml|json|log)$", re.IGNORECASE)
OTHER_SUFFIX = re.compile(r"\.(?:pdf|docx?|rar|7z|tgz|tar(?:\.gz)?)$")


def is_work(download: Download, entry: str) -> bool:
    """False for a hidden entry, a tool's folder, and a roster or note that lies among the students' entries."""
    if is_clutter(entry):
        return False
    return download.entries[entry] or bool(kind_of(entry)) or not PAPERWORK.search(entry)


def hand_ins(download: Download, entries: Iterable[str]) -> list[HandIn]:
    found: dict[str, HandIn] = {}
    for entry in entries:
        is_folder = download.entries[entry]
        name = entry if is_folder else OTHER_SUFFIX.sub("", SUFFIX.sub("", entry))
        found.setdefault(name, HandIn([Student(name)])).entries[entry] = () if is_folder else (entry,)
    return list(found.values())
