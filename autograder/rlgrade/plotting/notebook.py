"""Shows the figures inside a running notebook."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rlgrade.course.layout import nearest_course
from rlgrade.plotting.drawing import draw
from rlgrade.plotting.experiments import experiments_of
from rlgrade.plotting.work import Work


def show_figures(assignment_id: str, namespace: Mapping[str, Any]) -> None:
    """Draws the assignment's experiments below the cell, with the functions in `namespace`: pass `globals()`."""
    from IPython.display import Image, display  # only a notebook is sure to have it

    for experiment in experiments_of(nearest_course(Path.cwd()).assignment(assignment_id)):
        drawing = draw(experiment, Work(namespace))
        if drawing.png:
            display(Image(drawing.png, format="png", alt=drawing.name))
        else:
            print(drawing.excuse)
