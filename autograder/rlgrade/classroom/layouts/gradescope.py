"""Gradescope: a folder submission_<id> for each hand-in, and submission_metadata.yml to say whose it is."""

import re
from datetime import datetime
from typing import Any

from rlgrade.classroom.download import Download
from rlgrade.classroom.records import HandIn, Student
from rlgrade.errors import UsageError
from rlgrade.submission.finding.limits import Unusable

METADATA = "submission_metadata.yml"


def hand_ins(download: Download) -> list[HandIn]:
    has_metadata = METADATA in download.entries and not download.entries[METADATA]
    if not has_metadata or not any(re.match(r"submission_\d", entry) for entry in download.entries):
        return []
    import yaml

    try:
        (file,) = download.files(METADATA, (METADATA,))
        # The base loader builds only strings, lists and dicts, so the id 00123 stays as it is written.
        records = yaml.load(file.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return [_hand_in(download, entry, record) for entry, record in records.items()]
    except Unusable as reason:
        raise UsageError(f"{METADATA} {reason}") from None
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{METADATA} is not as Gradescope writes it. Export it again. ({error})") from None


def _hand_in(download: Download, entry: str, record: dict[str, Any]) -> HandIn:
    submitters = record[":submitters"] or [{}]
    time = re.sub(r" (?=Z|[+-]\d\d:?\d\d$)", "", record.get(":created_at", "").replace("UTC", "Z"))
    students = [
        Student(
            name=_text(submitter, ":name") or entry,
            id=_text(submitter, ":sid") or _text(submitter, ":email"),
            email=_text(submitter, ":email"),
            group=entry if len(submitters) > 1 else "",
            submitted=datetime.fromisoformat(time) if time else None,
        )
        for submitter in submitters
    ]
    if entry not in download.entries:
        return HandIn(students)
    return HandIn(students, {entry: () if download.entries[entry] else (entry,)})


def _text(submitter: dict[str, Any], key: str) -> str:
    text: str = submitter.get(key, "").strip()
    return "" if text in ("~", "null") else text
