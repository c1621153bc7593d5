"""All that a hidden or public test imports from the grader. docs/writing-checks.md is the guide."""

from rlgrade.results import Curve
from rlgrade.sandbox.worker.calls import Live
from rlgrade.testing.chance import (
    Margin,
    best_of,
    expect_distribution,
    expect_draws,
    expect_repeatable,
    seeded_rng,
)
from rlgrade.testing.compare import (
    as_index,
    as_indices,
    as_numbers,
    expect_close,
    same_result,
    same_update,
    unpack,
)
from rlgrade.testing.failure import Failure, mismatch
from rlgrade.testing.marks import grades

__all__ = [
    "Curve",
    "Failure",
    "Live",
    "Margin",
    "as_index",
    "as_indices",
    "as_numbers",
    "best_of",
    "expect_close",
    "expect_distribution",
    "expect_draws",
    "expect_repeatable",
    "grades",
    "mismatch",
    "same_result",
    "same_update",
    "seeded_rng",
    "unpack",
]
