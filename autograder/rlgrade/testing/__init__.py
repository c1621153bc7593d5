"""All that a test or a mistake imports, apart from `rlgrade.rl`. docs/writing-checks.md is the guide."""

from rlgrade.results import Curve
from rlgrade.testing.chance import Margin, best_of, expect_distribution, expect_draws, expect_repeatable, seeded_rng
from rlgrade.testing.compare import expect_close, is_close, same_result, same_update
from rlgrade.testing.failure import Failure, Unjudged, mismatch
from rlgrade.testing.forms import as_index, as_indices, as_numbers, unpack
from rlgrade.testing.marks import grades
from rlgrade.testing.mistakes import (
    MISCONCEPTION,
    OTHER_ALGORITHM,
    SLIP,
    Mistake,
    edit,
    mistake,
    mistakes_in,
    rewrite,
)
from rlgrade.testing.student import in_worker, observe
from rlgrade.testing.tables import on_reference

__all__ = [
    "MISCONCEPTION",
    "OTHER_ALGORITHM",
    "SLIP",
    "Curve",
    "Failure",
    "Margin",
    "Mistake",
    "Unjudged",
    "as_index",
    "as_indices",
    "as_numbers",
    "best_of",
    "edit",
    "expect_close",
    "expect_distribution",
    "expect_draws",
    "expect_repeatable",
    "grades",
    "in_worker",
    "is_close",
    "mismatch",
    "mistake",
    "mistakes_in",
    "observe",
    "on_reference",
    "rewrite",
    "same_result",
    "same_update",
    "seeded_rng",
    "unpack",
]
