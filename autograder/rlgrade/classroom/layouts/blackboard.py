"""Blackboard: <title>_<username>_attempt_<time>_<file name>, and a receipt for each attempt."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import takewhile

from rlgrade.classroom.download import Download
from rlgrade.classroom.records import HandIn, Student
from rlgrade.submission.finding import limits
from rlgrade.submission.finding.limits import Unusable
from rlgrade.submission.finding.names import kind_of

PATTERN = re.compile(r"(?P<owner>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
RECEIPT = re.compile(r"Name: *(?P<name>.+?) *\((?P<username>[^()]+)\)\s*$", re.MULTILINE)


def hand_ins(download: Download) -> list[HandIn]:
    by_owner: dict[str, list[re.Match[str]]] = defaultdict(list)
    for match in filter(None, map(PATTERN.fullmatch, download.entries)):
        by_owner[match["owner"]].append(match)
    # Titles and usernames both hold underscores, but the title is the same for everyone.
    words = zip(*(owner.split("_")[:-1] for owner in by_owner), strict=False)
    title = "".join(f"{same[0]}_" for same in takewhile(lambda column: len(set(column)) == 1, words))
    return [_latest_attempt(download, owner.removeprefix(title), matches) for owner, matches in by_owner.items()]


def _latest_attempt(download: Download, username: str, matches: list[re.Match[str]]) -> HandIn:
    # A later attempt that holds only a comment or a report does not take the code back.
    with_code = [match for match in matches if kind_of(match["file"] or "")]
    time = max(match["time"] for match in with_code or matches)
    name, submitted = username, None
    for receipt in (_receipt(download, match.string) for match in matches if not match["file"]):
        if receipt and matches[0]["owner"].endswith(f"_{receipt['username']}"):
            name, username = receipt["name"], receipt["username"]
    with suppress(ValueError):
        submitted = datetime.strptime(time, "%Y-%m-%d-%H-%M-%S")
    attempts = len({match["time"] for match in matches})
    return HandIn(
        [Student(name, username, submitted=submitted)],
        {match.string: (match["file"],) for match in matches if match["time"] == time and match["file"]},
        [f"Of {attempts} attempts, the one of {submitted or time} was graded."] if attempts > 1 else [],
    )


def _receipt(download: Download, entry: str) -> re.Match[str] | None:
    with suppress(Unusable):
        for file in download.files(entry, (entry,)):
            if file.size <= limits.MB:
                return RECEIPT.match(file.read()[:500].decode("utf-8-sig", "replace"))
    return None
