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


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def brief(samples: dict[str, Samples], folder: Path) -> None:
    otter_run = peers.otter_command(peers.install(folder / "brief"), folder / "otter")
    otter_times, times = [], {}
    for name, each in samples.items():
        otter_times.append(seconds(otter_run))  # between ours, so that any drift hits both
        times[name] = single.briefly(each, folder / "briefly" / name)
    otter = median(otter_times)
    print(f"otter run, alone: {otter:.2f} s\n")
    row("seconds", *times)
    row(*["---"] * (len(times) + 1))
    for key in next(iter(times.values())):
        row(key, *(f"{each[key]:.2f}" for each in times.values()))
    for key in ("grade", "check"):
        row(f"`otter run` against {key}", *(f"{otter / each[key]:.1f}x" for each in times.values()))
    row("two bugs against none", *(f"{each['grade with two bugs'] / each['grade']:.1f}x" for each in times.values()))


def compare(course: Course, samples: dict[str, Samples], folder: Path, students: int) -> None:
    # What nbgrader installs makes Otter's kernel slow to start, so Otter is timed both beside it and alone.
    shared, alone = peers.install(folder / "shared", "nbgrader"), peers.install(folder / "alone")
    otter_runs = [peers.otter_command(inside, folder / f"otter{i}") for i, inside in enumerate((shared, alone))]
    otter_times, times = [], {}
    for name, each in samples.items():
        otter_times.append([seconds(run) for run in otter_runs])  # between ours, so that any drift hits both
        times[name] = single.grading(each, folder / name)
        times[name] |= classes.per_submission(course, each, folder / name, students)
    otters = [median(each) for each in zip(*otter_times, strict=True)]
    one, further = peers.nbgrader_seconds(shared, folder / "nb")
    print(f"otter run: {otters[0]:.2f} s beside nbgrader, {otters[1]:.2f} s alone.")
    print(f"nbgrader: {one:.2f} s, then {further:.2f} s a student.\n")
    row("seconds", *times)
    row(*["---"] * (len(times) + 1))
    for key in next(iter(times.values())):
        row(key, *(f"{each[key]:.2f}" for each in times.values()))

    def each_of(key: str) -> list[float]:
        return [each[key] for each in times.values()]

    def against_otter(ours: list[float]) -> list[str]:
        return [", ".join(f"{otter / time:.1f}x" for time in ours) for otter in otters]

    one_job, grader, workers = mean(each_of("jobs 1")), each_of("grader"), each_of("workers")
    print("\n| against `otter run` | target | Otter beside nbgrader | Otter alone |\n| --- | --- | --- | --- |")
    row("`grade`", "5x", *against_otter(each_of("correct")))
    row("`grade`, first run with a seed", "", *against_otter(each_of("first")))
    row("`class --jobs 1`, per submission", "10x", *against_otter([one_job]))
    row("`check`", "8x", *against_otter(each_of("check")))
    row("a rerun in watch mode", "20x", *against_otter(each_of("watch")))
    print("\n| what | target | measured |\n| --- | --- | --- |")
    row("one bug against none", "at most 2x", ", ".join(f"{t['buggy'] / t['reference']:.1f}x" for t in times.values()))
    row("`class --jobs 1` against plain pytest", "3x", f"{mean(each_of('pytest')) / one_job:.1f}x")
    row(
        "grader's CPU minus workers'",
        "at most +0.1 s",
        ", ".join(f"{g - w:+.2f}" for g, w in zip(grader, workers, strict=True)),
    )
    row("workers' share of CPU time", "", f"{sum(workers) / sum(workers + grader):.0%}")
    row("`--jobs 2` against `--jobs 1`", "1.8x", f"{one_job / mean(each_of('jobs 2')):.2f}x")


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
    parts = ["brief", "compare", "scale", "others"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--students", type=int, default=40, help="in each class that is compared with the peers")
    args, course = parser.parse_args(), load_course()
    samples, chosen = {name: Samples(each) for name, each in course.assignments.items()}, args.only or parts
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["RLGRADE_CACHE"] = str(folder / "cache")
        if "brief" in chosen:
            brief(samples, folder)
        if "compare" in chosen:
            compare(course, samples, folder, args.students)
        if "scale" in chosen:
            scale(samples, folder)
        if "others" in chosen:
            others(course, samples, folder)


if __name__ == "__main__":
    main()
