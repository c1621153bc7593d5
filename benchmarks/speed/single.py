"""One student's work at a time: grade, check and watch."""

import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat
from samples import Samples
from timing import Command, median_seconds, seconds, start


def grading(samples: Samples, folder: Path) -> dict[str, float]:
    def commands(sources: list[str]) -> list[Command]:
        return [["rlgrade", "grade", path] for path in samples.write(folder, sources)]

    os.environ["RLGRADE_CACHE"] = str(folder / "cache")
    times = {"first": median_seconds(commands(samples.correct[:1]))}
    styles = [median_seconds(commands([source] * 3)) for source in samples.correct]
    buggy = [seconds(command) for command in commands(samples.buggy(15))]
    return times | {
        "reference": styles[0],
        "correct": statistics.median(styles),
        "slowest style": max(styles),
        "buggy": statistics.median(buggy),
        "slowest bug": max(buggy),
        "blank": median_seconds(commands([samples.blank] * 3)),
        "check": median_seconds([["rlgrade", "check", path] for path in samples.write(folder, samples.correct * 2)]),
        "watch": statistics.median(_reruns(samples, folder)),
    }


def briefly(samples: Samples, folder: Path) -> dict[str, float]:
    def timed(command: str, sources: list[str]) -> list[float]:
        return [seconds(["rlgrade", command, path]) for path in samples.write(folder, sources)]

    os.environ["RLGRADE_CACHE"] = str(folder / "cache")
    first, *correct = timed("grade", samples.correct[:1] * 4)
    two_bugs = timed("grade", samples.with_two_bugs(5))
    _, *checks = timed("check", samples.correct[:1] * 4)
    return {
        "grade, first run with a seed": first,
        "grade": statistics.median(correct),
        "grade with two bugs": statistics.median(two_bugs),
        "the slowest of those": max(two_bugs),
        "check": statistics.median(checks),
    }


def _reruns(samples: Samples, folder: Path) -> Iterator[float]:
    """From saving the file to reading the new result."""
    (path,) = samples.write(folder, [samples.blank])
    with start(["rlgrade", "check", path, "--watch", "--json"], output=subprocess.PIPE) as watcher:
        try:
            assert watcher.stdout
            watcher.stdout.readline()
            for source in samples.correct + samples.buggy(3):
                time.sleep(0.4)
                began = time.perf_counter()
                path.write_text(f"{source}\nSAVED = {began}\n", encoding="utf-8")
                watcher.stdout.readline()
                yield time.perf_counter() - began
        finally:
            watcher.terminate()


def large_notebook(samples: Samples, folder: Path) -> float:
    cell = nbformat.v4.new_code_cell(samples.correct[0])
    cell.outputs = [nbformat.v4.new_output("display_data", {"image/png": "A" * 2**20}) for _ in range(20)]
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), folder / f"{samples.id}.ipynb")
    return median_seconds([["rlgrade", "grade", folder / f"{samples.id}.ipynb"]] * 3)
