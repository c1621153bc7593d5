"""Shows the figures inside a running notebook."""

import base64
import html
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from unittest import mock

from rlgrade.course.layout import nearest_course
from rlgrade.plotting.experiments import experiments_of
from rlgrade.plotting.work import Work
from rlgrade.sandbox.worker.breakpoints import Breakpoints
from rlgrade.stalling import PATIENCE_SECONDS


def show_figures(assignment_id: str, namespace: Mapping[str, Any]) -> None:
    """Draws the assignment's experiments below the cell, with the functions in `namespace`: pass `globals()`."""
    from IPython.display import HTML, Image, display  # only a notebook is sure to have it

    from rlgrade.plotting.drawing import draw  # matplotlib is slow to import

    for experiment in experiments_of(nearest_course(Path.cwd()).assignment(assignment_id)):
        with displaying_as_text(), skipping(Breakpoints()):
            drawing = draw(experiment, Work(namespace), PATIENCE_SECONDS)
        if drawing.printed:
            print(drawing.output)
        if png := drawing.pictures.get("png"):
            # Not Image's own `alt`, which Colab's IPython lacks.
            display(Image(png, format="png", metadata={"alt": drawing.name}))
        if gif := drawing.pictures.get("gif"):
            # As HTML, since not every notebook program shows image/gif.
            source = f"data:image/gif;base64,{base64.b64encode(gif).decode()}"
            display(HTML(f'<img src="{source}" alt="{html.escape(drawing.name)}, animated">'))
        if not drawing.pictures:
            print(drawing.excuse)


@contextmanager
def skipping(breakpoints: Breakpoints) -> Iterator[None]:
    with mock.patch.object(sys, "breakpointhook", breakpoints.skip), mock.patch("pdb.set_trace", breakpoints.skip):
        yield


@contextmanager
def displaying_as_text() -> Iterator[None]:
    """Makes `display` print, so that it is bounded as printing is."""
    from IPython import get_ipython

    def publish(data: Mapping[str, Any], *args: Any, **kwargs: Any) -> None:
        print(data.get("text/plain", ""))

    shell = get_ipython()
    with mock.patch.object(shell.display_pub, "publish", publish) if shell else nullcontext():
        yield
