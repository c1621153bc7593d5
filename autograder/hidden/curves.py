"""The curves on a student's page. `make calibrate` measures the expected ranges and writes them to bands.json."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from rlgrade.testing import Curve

POINTS = 20


@cache
def _bands():
    path = Path(__file__).with_name("bands.json")
    return json.loads(path.read_text()) if path.exists() else {}


def curve(title, x_label, y_label, values):
    """`values` as the means of 20 blocks."""
    blocks = np.array_split(np.asarray(values, dtype=float), POINTS)
    x = np.cumsum([len(block) for block in blocks]).tolist()
    low, high = _bands().get(title, ([], []))
    return Curve(title, x_label, y_label, x, [round(float(block.mean()), 3) for block in blocks], low, high)
