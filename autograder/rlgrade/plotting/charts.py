"""The look of the figures, and the kinds of chart that several experiments share."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from matplotlib import cycler  # type: ignore[attr-defined]
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

STYLE = {
    "axes.prop_cycle": cycler(color=["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]),  # colour-blind
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10.5,
    "figure.titleweight": "bold",
    "font.size": 9.5,
    "legend.frameon": False,
    "savefig.dpi": 96,
}
CLIFF_MAP = ("." * 12, "." * 12, "." * 12, "S" + "C" * 10 + "G")
CLIFF_LANDMARKS = {"C": "cliff", "G": "goal"}


def new_figure(title: str, height: float = 3.8) -> Figure:
    """Made without pyplot, so it needs no display and leaves a notebook's own plots alone."""
    figure = Figure(figsize=(10, height), layout="constrained")
    figure.suptitle(title)
    return figure


def band(axes: Axes, x: ArrayLike, runs: ArrayLike, label: str, **style: Any) -> None:
    """The mean of the rows of `runs`, shaded to two standard errors on either side."""
    runs = np.asarray(runs, dtype=float)
    mean, margin = runs.mean(axis=0), 2 * runs.std(axis=0, ddof=1) / np.sqrt(len(runs))
    (line,) = axes.plot(x, mean, label=label, **style)
    axes.fill_between(x, mean - margin, mean + margin, color=line.get_color(), alpha=0.18, linewidth=0)


def block_means(values: ArrayLike, edges: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Smooths the last axis by averaging between `edges`. Returns each block's middle, counted from 1, and mean."""
    edges = np.asarray(edges)
    sums = np.add.reduceat(np.asarray(values, dtype=float)[..., : edges[-1]], edges[:-1], axis=-1)
    return (edges[:-1] + edges[1:] + 1) / 2, sums / np.diff(edges)


def level(axes: Axes, y: float, label: str) -> None:
    axes.axhline(y, color="0.25", linestyle="--", linewidth=1, label=label)


def grid(axes: Axes, rows: Sequence[str], landmarks: dict[str, str]) -> None:
    """A grid world with one letter per cell. A letter in `landmarks` is drawn as a dark cell with that text."""
    cells, colors = [], []
    for row, column in np.ndindex(len(rows), len(rows[0])):
        text = landmarks.get(rows[row][column])
        cells.append(Rectangle((column - 0.5, row - 0.5), 1, 1))
        colors.append({None: "none", "goal": "#5b3a91"}.get(text, "0.25"))
        if text:
            axes.text(column, row, text, color="white", ha="center", va="center", fontsize=7.5)
    axes.add_collection(PatchCollection(cells, facecolors=colors, edgecolors="0.8", linewidths=0.5, clip_on=False))
    axes.set(xlim=(-0.5, len(rows[0]) - 0.5), ylim=(len(rows) - 0.5, -0.5), aspect="equal", xticks=[], yticks=[])
    axes.spines[:].set_visible(False)


def shade(
    axes: Axes, rows: Sequence[str], landmarks: Collection[str], V: ArrayLike, limits: tuple[float, float] | None = None
) -> None:
    """A heat map of a grid world's values, darker where better. Landmarks are left out."""
    cells = np.array([list(row) for row in rows])
    values = np.ma.array(np.reshape(V, cells.shape), mask=np.isin(cells, list(landmarks)))
    low, high = limits or (values.min(), max(values.max(), values.min() + 0.1))  # rounding is not worth a colour
    axes.imshow(values, cmap="YlGn", vmin=low, vmax=low + 1.5 * (high - low))  # pale enough for black text


def cliff_path(axes: Axes, states: ArrayLike, shift: float = 0.0, **style: Any) -> None:
    """A walk on the cliff, moved a little by `shift` so that several can share a cell."""
    rows, columns = np.divmod(states, len(CLIFF_MAP[0]))
    axes.plot(columns + shift, rows + shift, **style)
