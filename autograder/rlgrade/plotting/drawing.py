"""Runs one experiment, and says in words why if it gives no picture."""

import io
from dataclasses import dataclass
from importlib.util import find_spec

import matplotlib
from rich.console import Console
from rich.progress import Progress

from rlgrade.envs.recorder import Misuse
from rlgrade.plotting.charts import STYLE
from rlgrade.plotting.experiments import Experiment
from rlgrade.plotting.lab import Lab
from rlgrade.plotting.watchdog import Stalled, watchdog
from rlgrade.plotting.work import Work
from rlgrade.text import clipped, printable

PATIENCE_SECONDS = 45.0
"""Between two reports of progress. It leaves room for plain loops on a slow laptop."""


@dataclass(frozen=True)
class Drawing:
    name: str
    png: bytes = b""
    reason: str = ""
    """Why there is no picture."""
    failed: bool = False

    @property
    def excuse(self) -> str:
        return printable(f"{'Could not draw' if self.failed else 'Skipped'} {self.name}: {self.reason}")


def draw(experiment: Experiment, work: Work) -> Drawing:
    if missing := [name for name in experiment.needs if not work.has(name)]:
        return Drawing(experiment.name, reason=f"write {', '.join(missing)} first.")
    if absent := [module for module in experiment.simulators if find_spec(module) is None]:
        return Drawing(experiment.name, reason=f"it needs {', '.join(absent)}, from the optional extra rlgrade[envs].")
    try:
        return Drawing(experiment.name, _render(experiment, work))
    except (Exception, SystemExit, Misuse, Stalled) as error:
        return _explained(error, experiment, work)


def _render(experiment: Experiment, work: Work) -> bytes:
    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal)
    task, png = bar.add_task(experiment.name, total=None), io.BytesIO()
    with bar, matplotlib.rc_context(STYLE), watchdog(PATIENCE_SECONDS) as note_progress:  # type: ignore[arg-type]

        def on_progress(done: int, total: int) -> None:
            note_progress()
            bar.update(task, completed=done, total=total)

        figure = experiment.run(Lab({name: work.namespace[name] for name in experiment.needs}, on_progress))
        figure.savefig(png, format="png", metadata={"Software": None})
    return png.getvalue()


def _explained(error: BaseException, experiment: Experiment, work: Work) -> Drawing:
    place = work.place_of(error)
    if place and isinstance(error, NotImplementedError):
        return Drawing(experiment.name, reason=f"write {place.function} first.")
    if isinstance(error, Stalled):
        reason = f"your code was stopped after {PATIENCE_SECONDS:g} seconds without progress. Does its loop end?"
    elif isinstance(error, Misuse):
        reason = f"your code was stopped. {error}"
    else:
        reason = f"{'your code raised ' if place else ''}{type(error).__name__}: {clipped(str(error), 300)}"
    if place:
        reason += f"\n  In {place.function}, at {place.where}:\n    {clipped(place.code.strip(), 200)}"
    else:
        reason += f"\n  Check the parameters and results of {', '.join(experiment.needs)}; the public tests will help."
    return Drawing(experiment.name, reason=reason, failed=True)
