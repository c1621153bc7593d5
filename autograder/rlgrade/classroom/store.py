"""Keeps each result under a key made from everything that it depends on, so that a stale one is never found."""

import hashlib
import json
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from rlgrade.results import Result
from rlgrade.saving import save
from rlgrade.submission.record import Submission
from rlgrade.submission.written import Written

FORMAT = 1
FOLDER = ".results"


def result_key(submission: Submission, conditions: object) -> str:
    """`conditions` is all else that a grade depends on. The student's name and written answers are no part of it."""
    return hashlib.sha256(
        json.dumps([conditions, astuple(replace(submission, student="", written=Written()))]).encode()
    ).hexdigest()


@dataclass(frozen=True)
class Store:
    out: Path

    def load(self, key: str) -> Result | None:
        """None also for a damaged file or another format: grading again is always right."""
        try:
            stored = json.loads(self._path(key).read_bytes())
            if stored["format"] != FORMAT or stored["key"] != key:
                return None
            return Result.from_dict(stored["result"])
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def save(self, key: str, result: Result) -> None:
        save(self._path(key), json.dumps({"format": FORMAT, "key": key, "result": result.to_dict()}).encode())

    def _path(self, key: str) -> Path:
        return self.out / FOLDER / f"{key}.json"
