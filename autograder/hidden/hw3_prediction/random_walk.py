"""Sutton and Barto's five-state random walk, whose true values are known."""

import numpy as np

from rlgrade.testing import Margin, as_numbers

TRUE_VALUES = np.arange(1, 6) / 6
UNIFORM = np.full((7, 2), 0.5)


def error_margin(method, V, limit):
    errors = as_numbers(V, (7,))[1:6] - TRUE_VALUES
    return Margin(
        f"{method}'s root mean square error on the random walk", float(np.sqrt(np.mean(errors**2))), high=limit
    )
