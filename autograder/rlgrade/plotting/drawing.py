"""Runs one experiment in this process, a worker or a notebook's kernel, and says why if it gives no picture."""

import io
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec

import matplotlib
from matplotlib.figure import Figure

from rlgrade.envs.recorder import Misuse
from rlgrade.plotting.animation import Animation
from rlgrade.plotting.charts import STYLE
from rlgrade.plotting.experiments import Experiment
from rlgrade.plotting.lab import Lab
from rlgrade.plotting.picture import Drawing
from rlgrade.plotting.printing import Excerpt, printing_to
from rlgrade.plotting.work import Work
from rlgrade.stalling import Stalled, stalled_reason, watchdog
from rlgrade.text import clipped

OnProgress = Callable[[int, int], None]
RETURNS = "an experiment returns a figure, an animation, or one of each"


def draw(experiment: Experiment, work: Work, patience: float, on_progress: OnProgress | None = None) -> Drawing:
    """`patience` is how many seconds may pass between two reports of progress."""
    if missing := [name for name in experiment.needs if not work.has(name)]:
        return Drawing(experiment.name, reason=f"write {', '.join(missing)} first.")
    if absent := [module for module in experiment.simulators if find_spec(module) is None]:
        return Drawing(experiment.name, reason=f"it needs {', '.join(absent)}, from the optional extra rlgrade[envs].")
    printed = Excerpt()
    try:
        with printing_to(printed):
            drawing = Drawing(experiment.name, _render(experiment, work, patience, on_progress))
    except (Exception, SystemExit, Misuse, Stalled) as error:
        drawing = _explained(error, experiment, work, patience)
    return replace(drawing, printed=str(printed))


def _render(experiment: Experiment, work: Work, patience: float, on_progress: OnProgress | None) -> dict[str, bytes]:
    with matplotlib.rc_context(STYLE), watchdog(patience) as note_progress:  # type: ignore[arg-type]

        def report(done: int, total: int) -> None:
            note_progress()
            if on_progress:
                on_progress(done, total)

        made = experiment.run(Lab({name: work.namespace[name] for name in experiment.needs}, report))
        note_progress()
        parts = made if isinstance(made, tuple) else (made,)
        pictures = dict(map(_picture, parts))
    if not parts or len(pictures) < len(parts):
        raise TypeError(RETURNS)
    return pictures


def _picture(part: object) -> tuple[str, bytes]:
    if isinstance(part, Animation):
        return "gif", part.gif()
    if not isinstance(part, Figure):
        raise TypeError(RETURNS)
    png = io.BytesIO()
    part.savefig(png, format="png", metadata={"Software": None})
    return "png", png.getvalue()


def _explained(error: BaseException, experiment: Experiment, work: Work, patience: float) -> Drawing:
    place = work.place_of(error)
    if place and isinstance(error, NotImplementedError):
        return Drawing(experiment.name, reason=f"write {place.function} first.")
    if slip := work.slip_behind(error):
        reason = slip
    elif isinstance(error, Stalled):
        reason = stalled_reason(patience)
    elif isinstance(error, Misuse):
        reason = f"your code was stopped. {error}"
    else:
        reason = f"{'your code raised ' if place else ''}{type(error).__name__}: {clipped(str(error), 300)}"
    if place:
        reason += f"\n  In {place.function}, at {place.where}:\n    {clipped(place.code.strip(), 200)}"
    else:
        reason += f"\n  Check the parameters and results of {', '.join(experiment.needs)}; the public tests will help."
    return Drawing(experiment.name, reason=reason, failed=True)
