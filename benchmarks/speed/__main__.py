"""Times rlgrade beside its peers in one run, and prints Markdown tables. Leave the machine idle meanwhile."""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import mean, median

import classes
import peers
import single
from samples import Samples
from timing import seconds, seconds_and_megabytes

from rlgrade.course.layout import Course, load_course

Times = dict[str, dict[str, float]]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def compare(course: Course, samples: dict[str, Samples], folder: Path, students: int) -> None:
    otter_run, otter_times = peers.otter_command(folder / "otter"), []
    times: Times = {}
    for name, each in samples.items():
        otter_times.append(seconds(otter_run))  # between ours, so that a drift in the machine's speed hits both
        times[name] = single.grading(each, folder / name) | classes.per_submission(
            course, each, folder / name, students
        )
    otter = median(otter_times)
    print(
        f"otter run: {otter:.2f} s. nbgrader: %.2f s, then %.2f s a student.\n" % peers.nbgrader_seconds(folder / "nb")
    )
    row("seconds", *times)
    row(*["---"] * (len(times) + 1))
    for key in next(iter(times.values())):
        row(key, *(f"{each[key]:.2f}" for each in times.values()))

    def each_of(over: str | float, under: str) -> str:
        return ", ".join(f"{(t[over] if isinstance(over, str) else over) / t[under]:.1f}x" for t in times.values())

    def average(key: str) -> float:
        return mean(each[key] for each in times.values())

    print("\n| what | target | measured |\n| --- | --- | --- |")
    row("grade against otter run", "4x", each_of(otter, "correct"))
    row("the same, first run with a seed", "", each_of(otter, "first"))
    row("one bug against the reference", "at most 2x", each_of("buggy", "reference"))
    row("class against otter run", "10x", f"{otter / average('jobs 1'):.1f}x")
    row("class against plain pytest", "3x", f"{average('pytest') / average('jobs 1'):.1f}x")
    row(
        "grader's CPU minus workers'",
        "at most 0.1 s",
        ", ".join(f"{t['grader'] - t['workers']:+.2f}" for t in times.values()),
    )
    row("workers' share of CPU time", "", f"{average('workers') / (average('workers') + average('grader')):.0%}")
    row("2 jobs against 1", "1.8x", f"{average('jobs 1') / average('jobs 2'):.2f}x")
    row("check against otter run", "8x", each_of(otter, "check"))
    row("watch against otter run", "20x", each_of(otter, "watch"))


def scale(samples: dict[str, Samples], folder: Path) -> None:
    hw1, hw4 = samples["hw1_returns"], samples["hw4_control"]
    (small, _), (large, peak) = (
        seconds_and_megabytes(classes.class_command(hw1, hw1.mixed(n), folder, 2)) for n in (300, 3000)
    )
    row("3,000 students against 300", "at most 11x; 500 MB", f"{large / small:.1f}x ({large:.0f} s); {peak:.0f} MB")
    command = classes.class_command(hw4, hw4.mixed(300), folder, 2)
    first, again = seconds(command), seconds(command)
    row("an unchanged class of 300 again", "30x", f"{first / again:.0f}x ({first:.0f} s, then {again:.2f} s)")


def others(course: Course, samples: dict[str, Samples], folder: Path) -> None:
    plots = [
        seconds(["rlgrade", "plot", name, course.root / "solutions", "--out", folder / "plots"]) for name in samples
    ]
    row("plot", "60 s", ", ".join(f"{time:.0f} s" for time in plots))
    row("release", "", f"{seconds(['rlgrade', 'release', '--out', folder / 'release']):.1f} s")
    row("a 20 MB hw1 notebook", "", f"{single.large_notebook(samples['hw1_returns'], folder):.2f} s")
    row("check-solutions", "", f"{seconds(['rlgrade', 'check-solutions']):.0f} s")


def main() -> None:
    parts = ["compare", "scale", "others"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--students", type=int, default=60, help="in each class that is compared with the peers")
    args, course = parser.parse_args(), load_course()
    samples, chosen = {name: Samples(each) for name, each in course.assignments.items()}, args.only or parts
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["RLGRADE_CACHE"] = str(folder / "cache")
        if "compare" in chosen:
            compare(course, samples, folder, args.students)
        if "scale" in chosen:
            scale(samples, folder)
        if "others" in chosen:
            others(course, samples, folder)


if __name__ == "__main__":
    main()
