"""Synthetic submissions. Each file is different, so that no stored result answers for it."""

import itertools
import random
from pathlib import Path

from rlgrade.authoring.audit.claims import claims
from rlgrade.course.layout import Assignment
from rlgrade.course.settings import Rubric

ENDLESS = {"never-ends", "dp-tie-cycle"}
_serial = itertools.count()


class Samples:
    def __init__(self, assignment: Assignment) -> None:
        every = list(claims(assignment, Rubric()))
        self.id, self._chance = assignment.id, random.Random(0)
        self.correct = [claim.submission.source for claim in every if claim.topic in ("reference", "other styles")]
        self.blank = assignment.stub.read_text(encoding="utf-8")
        # An endless loop costs its CPU budget by design, which says nothing of the grader's speed.
        ends = [claim for claim in every if not ENDLESS.intersection(claim.mistakes)]
        self._buggy = [claim.submission.source for claim in ends if claim.topic == "mistakes"]
        self._pairs = [claim.submission.source for claim in ends if claim.topic == "pairs"]

    def buggy(self, n: int) -> list[str]:
        """The reference with one declared mistake, drawn at random."""
        return self._chance.choices(self._buggy, k=n)

    def with_two_bugs(self, n: int) -> list[str]:
        """Both are in one function."""
        return self._chance.sample(self._pairs, k=n)

    def mixed(self, n: int) -> list[str]:
        """Of every ten, six are correct in the styles by turns, three have one bug and one is blank."""
        styles = itertools.cycle(self.correct)
        return [next(styles) if i % 10 < 6 else self.buggy(1)[0] if i % 10 < 9 else self.blank for i in range(n)]

    def write(self, folder: Path, sources: list[str]) -> list[Path]:
        paths = []
        for source in sources:
            serial = next(_serial)
            paths.append(folder / f"s{serial:05}" / f"{self.id}.py")
            paths[-1].parent.mkdir(parents=True)
            paths[-1].write_text(f"{source}\nSERIAL = {serial}\n", encoding="utf-8")
        return paths
