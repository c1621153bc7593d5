"""Many students at a time."""

import tempfile
import time
from pathlib import Path

from samples import Samples
from timing import Command, seconds

from rlgrade.course.layout import Course
from rlgrade.grading.grader import Grader
from rlgrade.submission.record import Submission


def class_command(samples: Samples, sources: list[str], folder: Path, jobs: int) -> Command:
    place = Path(tempfile.mkdtemp(dir=folder))
    samples.write(place / "class", sources)
    return ["rlgrade", "class", place / "class", "--out", place / "out", "--jobs", str(jobs)]


def per_submission(course: Course, samples: Samples, folder: Path, students: int) -> dict[str, float]:
    sources, hidden = samples.mixed(students), course.assignment(samples.id).hidden
    times = {f"jobs {n}": seconds(class_command(samples, sources, folder, n)) / students for n in (1, 2)}
    pytest: Command = ["pytest", "-q", "-p", "no:cacheprovider", hidden]
    paths = samples.write(folder, sources[:10])
    times["pytest"] = sum(seconds([*pytest, f"--submission={path}"], course.root, (0, 1)) for path in paths) / len(
        paths
    )
    with Grader(course) as grader:
        grader.grade(Submission("", samples.id, source=samples.correct[0]))
        ours, theirs = time.process_time(), grader.worker_cpu
        for source in sources:
            grader.grade(Submission("", samples.id, source=source))
        return times | {
            "grader": (time.process_time() - ours) / students,
            "workers": (grader.worker_cpu - theirs) / students,
        }
