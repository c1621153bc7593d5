"""Runs correct solutions over many seeds: none may lose a point. Reports how close the convergence checks came."""

import argparse
import json
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from rlgrade.authoring.audit.claims import styles
from rlgrade.course.layout import Assignment, load_course
from rlgrade.grading.collect import Check
from rlgrade.grading.grader import Grader
from rlgrade.results import Curve, Result
from rlgrade.submission.record import Submission
from rlgrade.testing.chance import Margin

Findings = tuple[list[str], list[Any]]
"""What lost points, and the margins and curves seen."""


def correct_work(assignment: Assignment) -> list[Submission]:
    reference = Submission("reference", assignment.id, source=assignment.solution.read_text(encoding="utf-8"))
    return [reference, *styles(assignment)]


def losses(result: Result, seed: int) -> list[str]:
    lost = [exercise for exercise in result.exercises if exercise.status != "passed"]
    return [f"{result.assignment} {result.student}, seed {seed}: {each.name}\n{each.message}" for each in lost]


def whole_suites(seed: int) -> Findings:
    course = load_course()
    with Grader(course, seed, "if-possible") as grader:
        work = [submission for assignment in course.assignments.values() for submission in correct_work(assignment)]
        return [loss for submission in work for loss in losses(grader.grade(submission), seed)], []


def convergence_only(seeds: range, start: int, step: int) -> Findings:
    course, lost, seen = load_course(), [], []
    with Grader(course, confinement="if-possible") as grader:
        for assignment in course.assignments.values():
            suite = grader.suite(assignment.id)
            kept = {name: list(filter(_measures_margins, checks)) for name, checks in suite.checks.items()}
            suite.checks = {name: checks for name, checks in kept.items() if checks}
            for seed in seeds[start::step] if suite.checks else ():
                suite.reseed(seed)
                for submission in correct_work(assignment):
                    lost += losses(grader.grade(submission, list(suite.checks)), seed)
                    seen += grader.observations
    return lost, seen


def _measures_margins(check: Check) -> bool:
    return "best_of" in check.body.__code__.co_names


def print_margins(margins: list[Margin]) -> None:
    by_name = defaultdict(list)
    for margin in margins:
        by_name[margin.name].append(margin)
    print("| measurement | must be | runs | mean | sd | range | runs that missed |\n|---|---|---|---|---|---|---|")
    for name, runs in by_name.items():
        values, missed = np.array([run.value for run in runs]), np.mean([not run.met for run in runs])
        spread = f"{values.mean():.3g} | {values.std():.2g} | {values.min():.3g} to {values.max():.3g}"
        print(f"| {name} | {runs[0].requirement} | {len(runs):,} | {spread} | {missed:.2%} |")


def bands(curves: list[Curve]) -> dict[str, list[list[float]]]:
    """At each point, the range of the middle 95% of runs."""
    by_title = defaultdict(list)
    for curve in curves:
        by_title[curve.title].append(curve.y)
    return {title: np.percentile(ys, [2.5, 97.5], axis=0).round(1).tolist() for title, ys in sorted(by_title.items())}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, help="for the convergence and regret checks")
    parser.add_argument("--suite-seeds", type=int, default=30, help="for the whole suites")
    parser.add_argument("--write-bands", action="store_true", help="update the expected ranges on students' pages")
    args, chunks = parser.parse_args(), 8
    with ProcessPoolExecutor() as pool:
        findings = [*pool.map(partial(convergence_only, range(args.seeds), step=chunks), range(chunks))]
        findings += pool.map(whole_suites, range(args.suite_seeds))
    lost, seen = ([item for finding in findings for item in finding[part]] for part in (0, 1))
    print_margins([each for each in seen if isinstance(each, Margin)])
    if args.write_bands:
        ranges = bands([each for each in seen if isinstance(each, Curve)])
        lines = ",\n".join(f"{json.dumps(title)}: {json.dumps(band)}" for title, band in ranges.items())
        (load_course().root / "autograder" / "hidden" / "bands.json").write_text(f"{{\n{lines}\n}}\n")
    print(*lost, f"Exercises that lost points: {len(lost)}", sep="\n")
    return int(bool(lost))


if __name__ == "__main__":
    raise SystemExit(main())
