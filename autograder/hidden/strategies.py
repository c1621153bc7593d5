"""The inputs that this course's assignments share. `rlgrade.rl.strategies` has the general ones."""

import numpy as np
from hypothesis import strategies as st

from rlgrade.rl.strategies import numbers, rates, rows

__all__ = ["ENDS", "LONG_RUN", "numbers", "rates", "rows", "untied_rows"]

ENDS = (0.5, 0.0, 1.0)
"""A rate's two ends and one value between, for tests that try every combination."""
LONG_RUN = 10_020
"""Steps, pulls or sweeps: just past 10,000, the highest cap that students commonly add "to be safe"."""


@st.composite
def untied_rows(draw: st.DrawFn) -> np.ndarray:
    q = draw(rows())
    best = draw(st.integers(0, len(q) - 1))
    q[best] = q.max() + (1 + abs(q.max())) / 4
    return q
