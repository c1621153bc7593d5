"""Grades bugs that were written without sight of the checks, and lists each with its truth and its diagnosis."""

import argparse
import tomllib
from pathlib import Path

from rlgrade.authoring.audit.run import Job, grade_all
from rlgrade.course.layout import load_course
from rlgrade.submission.record import Submission


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="files named ID.toml, with [[bug]] tables")
    parser.add_argument("--seed", type=int)
    args, course = parser.parse_args(), load_course()
    bugs, submissions = [], []
    for path in args.files:
        solution = course.assignment(path.stem).solution.read_text(encoding="utf-8")
        for number, bug in enumerate(tomllib.loads(path.read_text(encoding="utf-8"))["bug"], 1):
            bugs.append(bug)
            label = f"{path.parent.name}/{path.stem} {number}"
            submissions.append(
                Job(Submission(label, path.stem, source=f"{solution}\n\n{bug['code']}"), bug["function"])
            )
    caught = named = spread = 0
    for position, result in sorted(grade_all(course, args.seed, submissions), key=lambda pair: pair[0]):
        bug = bugs[position]
        lost = {exercise.name: exercise for exercise in result.exercises if exercise.status != "passed"}
        exercise = lost.pop(bug["function"], None)
        caught, named, spread = (
            caught + bool(exercise),
            named + bool(exercise and exercise.mistake),
            spread + bool(lost),
        )
        verdict = (
            f"{exercise.score / exercise.max_score:.0%} {exercise.mistakes} {exercise.diagnosis}"
            if exercise
            else "SURVIVED"
        )
        print(f"{result.student} {bug['function']}: {bug['truth']}\n    -> {verdict}{' SPREAD' * bool(lost)}")
    print(f"{len(bugs)} bugs: {caught} caught, {named} named, {spread} cost another exercise points")
    return int(caught < len(bugs) or spread > 0)


if __name__ == "__main__":
    raise SystemExit(main())
