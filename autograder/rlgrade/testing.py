"""All that a hidden or public test imports from the grader. docs/writing-checks.md is the guide."""

from rlgrade.checks.chance import (
    Margin,
    best_of,
    expect_distribution,
    expect_draws,
    expect_repeatable,
    seeded_rng,
)
from rlgrade.checks.compare import (
    as_index,
    as_indices,
    as_numbers,
    expect_close,
    same_result,
    same_update,
    unpack,
)
from rlgrade.checks.failure import Failure, mismatch
from rlgrade.checks.marks import grades
from rlgrade.results import Curve
from rlgrade.worker.calls import Live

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
