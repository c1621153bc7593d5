"""Synthetic submissions. Each function of each file is different, so that no stored result answers for it."""

import ast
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
        self.exercises = list(assignment.points)
        self.blank = assignment.stub.read_text(encoding="utf-8")
        # An endless loop costs its CPU budget by design, which says nothing of the grader's speed.
        ends = [claim for claim in every if not ENDLESS.intersection(claim.mistakes)]
        self._pairs = [claim.submission.source for claim in ends if claim.topic == "pairs"]

    def with_two_bugs(self, n: int) -> list[str]:
        """Both are in one function."""
        return self._chance.sample(self._pairs, k=n)

    def in_styles(self, n: int) -> list[str]:
        return [changed(source) for source in itertools.islice(itertools.cycle(self.correct), n)]

    def with_one_change(self, source: str) -> str:
        return changed(source, self._chance.choice(self.exercises))

    def write(self, folder: Path, sources: list[str]) -> list[Path]:
        paths = [folder / f"s{number:04}" / f"{self.id}.py" for number in range(len(sources))]
        for path, source in zip(paths, sources, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(source, encoding="utf-8")
        return paths


def changed(source: str, only: str | None = None) -> str:
    """With a harmless new line in every function and method, or in those of one exercise."""
    tree = ast.parse(source)
    chosen = [node for node in tree.body if only is None or getattr(node, "name", None) == only]
    for function in [node for each in chosen for node in ast.walk(each) if isinstance(node, ast.FunctionDef)]:
        function.body.append(ast.parse(f"_serial = {next(_serial)}").body[0])
    return ast.unparse(tree)
