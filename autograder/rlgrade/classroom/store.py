"""Keeps each result under a key made from everything that it depends on, so that a stale one is never found."""

import hashlib
import json
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from rlgrade.results import ExerciseResult, Result
from rlgrade.saving import save
from rlgrade.submission.record import Submission
from rlgrade.submission.written import Written

FORMAT = 1
FOLDER = ".results"


def result_key(submission: Submission, conditions: object) -> str:
    """`conditions` is all else that a grade depends on. The student's name and written answers are no part of it."""
    return _digest([conditions, astuple(replace(submission, student="", written=Written()))])


@dataclass(frozen=True)
class Store:
    out: Path
    folder: str = FOLDER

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
        return self.out / self.folder / f"{key}.json"


class SavedPasses:
    """The exercises that passed, for every job process and every later run."""

    def __init__(self, out: Path, conditions: object) -> None:
        self._store, self._conditions = Store(out, f"{FOLDER}/passes"), conditions

    def get(self, key: str) -> ExerciseResult | None:
        result = self._store.load(_digest([self._conditions, key]))
        return result.exercises[0] if result else None

    def __setitem__(self, key: str, exercise: ExerciseResult) -> None:
        self._store.save(_digest([self._conditions, key]), Result("", "", [exercise], seed=0))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
