"""Much published code rescales its returns or advantages, so several mistakes do."""

import numpy as np

USUAL_WAYS = [(1e-8, 1), (1e-8, 2), (1e-9, 1), (1e-6, 1), (0.0, 1)]
"""What is added to the standard deviation, and the fewest values that are rescaled."""


def standardised(values: np.ndarray, way: tuple[float, int]) -> np.ndarray:
    guard, fewest = way
    spread = values.std() + guard
    return (values - values.mean()) / spread if len(values) >= fewest and spread > 0 else values
