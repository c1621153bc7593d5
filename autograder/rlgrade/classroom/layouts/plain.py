"""A folder or a file for each student, named after them."""

import re
from collections.abc import Iterable

from rlgrade.classroom.download import Download
from rlgrade.classroom.records import HandIn, Student
from rlgrade.submission.finding.names import SUFFIX, kind_of

PAPERWORK = re.compile(r"\.(?:txt|md|csv|tsv|xlsx?|html?|ya?ml|toml|json|log)$", re.IGNORECASE)


def is_paperwork(download: Download, entry: str) -> bool:
    """A roster or a note that lies among the students' entries."""
    return not download.entries[entry] and not kind_of(entry) and bool(PAPERWORK.search(entry))


def hand_ins(download: Download, entries: Iterable[str]) -> list[HandIn]:
    found: dict[str, HandIn] = {}
    for entry in entries:
        is_folder = download.entries[entry]
        name = entry if is_folder else re.sub(r"\.(?:pdf|docx?|rar|7z|tgz|tar(?:\.gz)?)$", "", SUFFIX.sub("", entry))
        found.setdefault(name, HandIn([Student(name)])).entries[entry] = () if is_folder else (entry,)
    return list(found.values())
