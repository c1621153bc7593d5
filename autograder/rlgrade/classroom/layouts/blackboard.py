"""Blackboard: <title>_<username>_attempt_<time>_<file name>, and a receipt for each attempt.

The word "attempt" and the receipt are in the instructor's language.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from rlgrade.classroom.download import Download
from rlgrade.classroom.records import HandIn, Student
from rlgrade.submission.finding import limits
from rlgrade.submission.finding.limits import Unusable
from rlgrade.submission.finding.names import kind_of

PATTERN = re.compile(r"(?P<owner>[^_]*_.+?)_(?P<word>[^_\d]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
RECEIPT = re.compile(r"[^:\uff1a\n]+[:\uff1a]\s*(?P<name>.+?) *\((?P<username>[^()]+)\)\s*$", re.MULTILINE)


def hand_ins(download: Download) -> list[HandIn]:
    matches = list(filter(None, map(PATTERN.fullmatch, download.entries)))
    if not matches:
        return []
    # One download is in one language, so an entry with another word there is not Blackboard's.
    ((attempt, _),) = Counter(match["word"] for match in matches).most_common(1)
    by_owner: dict[str, list[re.Match[str]]] = defaultdict(list)
    for match in matches:
        if match["word"] == attempt:
            by_owner[match["owner"]].append(match)
    title = _title(by_owner)
    return [_latest_attempt(download, owner.removeprefix(title), matches) for owner, matches in by_owner.items()]


def _title(owners: Collection[str]) -> str:
    """Titles and usernames both hold underscores, but the title is the same for everyone."""
    title = ""
    for word in next(iter(owners)).split("_"):
        longer = f"{title}{word}_"
        if not all(owner.startswith(longer) for owner in owners):
            break
        title = longer
    return title


def _latest_attempt(download: Download, username: str, matches: list[re.Match[str]]) -> HandIn:
    # A later attempt that holds only a comment or a report does not take the code back.
    with_code = [match for match in matches if kind_of(match["file"] or "")]
    time = max(match["time"] for match in with_code or matches)
    name, submitted = username, None
    for match in matches:
        receipt = None if match["file"] else _receipt(download, match.string)
        if receipt and match["owner"].endswith(f"_{receipt['username']}"):
            name, username = receipt["name"], receipt["username"]
    with suppress(ValueError):
        submitted = datetime.strptime(time, "%Y-%m-%d-%H-%M-%S")
    hand_in = HandIn([Student(name, username, submitted=submitted)])
    for match in matches:
        if match["time"] == time and match["file"]:
            hand_in.entries[match.string] = (match["file"],)
        else:
            hand_in.set_aside.append(match.string)
    attempts = len({match["time"] for match in matches})
    if attempts > 1:
        hand_in.notes.append(f"Of {attempts} attempts, the one of {submitted or time} was graded.")
    return hand_in


def _receipt(download: Download, entry: str) -> re.Match[str] | None:
    with suppress(Unusable):
        for file in download.files(entry, (entry,)):
            if file.size <= limits.MB:
                return RECEIPT.match(file.read()[:500].decode("utf-8-sig", "replace"))
    return None
