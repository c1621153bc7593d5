"""The requests by which a worker draws. Each gets the student's module, and answers with plain data."""

import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import asdict, dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from rlgrade.plotting.experiments import Experiment, experiments_in
from rlgrade.plotting.picture import Drawing
from rlgrade.plotting.work import Work
from rlgrade.submission.record import Submission
from rlgrade.zipping import Files

REPORT_SECONDS = 0.25


@dataclass
class _State:
    work: Work = field(default_factory=lambda: Work({}))
    experiments: list[Experiment] = field(default_factory=list)
    drawing: Future[Drawing] = field(default_factory=Future)
    progress: tuple[int, int] = (0, 0)
    reports: int = 0


_state = _State()


def prepare(module: ModuleType, submission: Submission, stubs: set[str], files: Files, script: str) -> list[str]:
    """Copies `files` to the worker's own folder, and names the experiments in the one that `script` names."""
    # Gymnasium's MuJoCo tasks import this window library, which starts a process. A worker may not, and has no window.
    sys.modules["glfw"] = ModuleType("glfw")
    os.environ["MUJOCO_GL"] = "disable"
    for path, data in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(data)
    _state.work = Work(vars(module), stubs, submission)
    _state.experiments = experiments_in(Path(script))
    return [experiment.name for experiment in _state.experiments]


def start(_module: ModuleType, position: int, patience: float) -> None:
    """Draws in a second thread, so that this one can go on answering."""
    from rlgrade.plotting.drawing import draw  # only the worker needs matplotlib

    def on_progress(done: int, total: int) -> None:
        _state.progress = int(done), int(total)
        _state.reports += 1

    _state.progress = 0, 0
    _state.drawing = ThreadPoolExecutor(1).submit(
        draw, _state.experiments[position], _state.work, patience, on_progress
    )


def report(_module: ModuleType) -> dict[str, Any]:
    finished, _ = wait([_state.drawing], REPORT_SECONDS)
    drawing = asdict(_state.drawing.result()) if finished else None
    return {"progress": _state.progress, "reports": _state.reports, "drawing": drawing}
