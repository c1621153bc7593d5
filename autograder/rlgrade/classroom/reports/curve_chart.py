"""Lays out a learning or regret curve for the SVG in templates/curve.html."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rlgrade.results import Curve

LEFT, RIGHT, TOP, BOTTOM = 70, 620, 12, 232
TICKS = 5


@dataclass(frozen=True)
class Chart:
    line: str
    band: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    left: int = LEFT
    right: int = RIGHT
    top: int = TOP
    bottom: int = BOTTOM


def curve_chart(curve: Curve) -> Chart:
    line, low, high = (
        [(x, y) for x, y in zip(curve.x, values, strict=False) if math.isfinite(y)]
        for values in (curve.y, curve.low, curve.high)
    )
    place_x, x_ticks = _axis(curve.x, LEFT, RIGHT)
    place_y, y_ticks = _axis([y for _, y in (*line, *low, *high)], BOTTOM, TOP)

    def points(pairs: list[tuple[float, float]]) -> str:
        return " ".join(f"{place_x(x):.1f},{place_y(y):.1f}" for x, y in pairs)

    return Chart(points(line), points(low + high[::-1]), x_ticks, y_ticks)


def _axis(
    values: Sequence[float], start: float, end: float
) -> tuple[Callable[[float], float], list[tuple[float, str]]]:
    """A map from values to pixels, and round tick values with their places."""
    least, most = min(values, default=0), max(values, default=0)
    span = most - least or abs(most) or 1
    unit = 10 ** math.floor(math.log10(span / TICKS))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if span / (unit * factor) <= TICKS)
    first = math.floor(least / step)
    last = max(math.ceil(most / step), first + 1)

    def place(value: float) -> float:
        return start + (value / step - first) / (last - first) * (end - start)

    return place, [(round(place(tick * step), 1), f"{tick * step:,g}") for tick in range(first, last + 1)]
