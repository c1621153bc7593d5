"""Has a worker draw an assignment's experiments. Only bounded images and text come back from it."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec

from rlgrade import stalling
from rlgrade.course.layout import Assignment, Course
from rlgrade.errors import UsageError
from rlgrade.plotting import in_worker
from rlgrade.plotting.experiments import experiments_file
from rlgrade.plotting.picture import FORMATS, Drawing
from rlgrade.sandbox.connection import Worker
from rlgrade.sandbox.launcher import Confinement, Launcher
from rlgrade.submission.loading.loader import Loader
from rlgrade.submission.loading.program import Program
from rlgrade.submission.record import Submission
from rlgrade.text import clipped

SIMULATOR_MEMORY_MB = 2000
"""For matplotlib and the simulators, on top of what the course allows a student's code."""
MOST_CPU_SECONDS = 900
"""For one figure, however steadily it reports progress."""
MOST_PICTURE_BYTES = 10 * 2**20
MOST_TEXT = 10_000

OnProgress = Callable[[str, int, int], None]
"""Gets the figure's name, and how many of how many steps are done."""

# A name becomes a file's name, so it may hold no dot or slash.
_Name = Annotated[str, msgspec.Meta(pattern=r"\A\w{1,100}\Z")]
_Names = Annotated[list[_Name], msgspec.Meta(max_length=100)]


@dataclass(frozen=True)
class _Report:
    progress: tuple[int, int]
    reports: int
    drawing: Drawing | None


class _NoAnswer(Exception):
    """The message says why."""


def draw_all(
    course: Course, submission: Submission, confinement: Confinement, on_progress: OnProgress
) -> Generator[Drawing, None, None]:
    assignment, limits = course.assignment(submission.assignment), course.settings.limits
    program = Program(submission, assignment.points)
    with (
        closing(Launcher(course.secrets, limits.memory_mb + SIMULATOR_MEMORY_MB, confinement)) as launcher,
        closing(Loader(program, launcher, limits.cpu_seconds, course.settings)) as loader,
    ):
        worker, names = _prepared_worker(loader, assignment)
        for position, name in enumerate(names):
            if not worker.alive:
                worker, _ = _prepared_worker(loader, assignment)
            try:
                drawing = _draw(worker, position, name, on_progress)
            except _NoAnswer as reason:
                worker.close()
                drawing = Drawing(name, reason=str(reason), failed=True)
            yield drawing


def _prepared_worker(loader: Loader, assignment: Assignment) -> tuple[Worker, list[str]]:
    """A worker that holds the work and the experiments, and the experiments' names."""
    script = experiments_file(assignment)
    data = [path for path in (assignment.folder / "data").rglob("*") if path.is_file() and not path.is_symlink()]
    files = {path.relative_to(assignment.root).as_posix(): path.read_bytes() for path in (script, *data)}
    script_name = script.relative_to(assignment.root).as_posix()
    worker, program = loader.load(), loader.program
    worker.allow(MOST_CPU_SECONDS)
    try:
        names = _ask(worker, _Names, in_worker.prepare, program.submission, program.unwritten, files, script_name)
    except _NoAnswer as reason:
        raise UsageError(f"{script} cannot be run: {reason}") from None
    return worker, names


def _draw(worker: Worker, position: int, name: str, on_progress: OnProgress) -> Drawing:
    patience = stalling.PATIENCE_SECONDS
    worker.allow(MOST_CPU_SECONDS)
    _ask(worker, None, in_worker.start, position, patience)
    reports, last_progress = 0, time.monotonic()
    while True:
        report = _ask(worker, _Report, in_worker.report)
        if report.drawing:
            return _bounded(report.drawing, name)
        on_progress(name, *report.progress)
        if report.reports != reports:
            reports, last_progress = report.reports, time.monotonic()
        # The worker's own watchdog comes first, as it can name the line. But code can catch it, or sleep through it.
        if time.monotonic() - last_progress > patience + stalling.GRACE_SECONDS:
            raise _NoAnswer(stalling.stalled_reason(patience))


def _ask(worker: Worker, form: Any, request: Callable[..., Any], *arguments: Any) -> Any:
    """The worker's answer, checked against the type `form`."""
    reply = worker.request("apply", request, arguments)
    if reply.get("stopped") in ("exit", "garbled"):
        raise _NoAnswer("the code ended the whole program, or crashed it.")
    if "stopped" in reply:
        raise _NoAnswer("the code was stopped at the limit on time, memory or disk.")
    if "raised" in reply:
        raise _NoAnswer(clipped(f"{reply['raised']}: {reply.get('text', '')}", 400))
    try:
        return msgspec.convert(reply["value"], form)
    except (KeyError, msgspec.ValidationError):
        raise _NoAnswer("what it gave back is too large, or has a name that a file cannot have.") from None


def _bounded(drawing: Drawing, name: str) -> Drawing:
    for kind, data in drawing.pictures.items():
        if not (kind in FORMATS and FORMATS[kind].holds(data) and len(data) <= MOST_PICTURE_BYTES):
            raise _NoAnswer(f"the picture is not a PNG or GIF of at most {MOST_PICTURE_BYTES // 2**20} MB.")
    reason, printed = clipped(drawing.reason, MOST_TEXT), clipped(drawing.printed, MOST_TEXT)
    return replace(drawing, name=name, reason=reason, printed=printed)
