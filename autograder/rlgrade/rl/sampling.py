"""Holds a function that draws one whole number, such as an action, to the reference's exact probabilities."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from rlgrade.rl.dice import Dice, branches
from rlgrade.testing.chance import expect_draws
from rlgrade.testing.compare import own_copy
from rlgrade.testing.student import StudentFunction
from rlgrade.testing.tables import Tabled


def chances_of(ours: Callable[..., Any], *args: Any) -> dict[int, float]:
    """The probability of each result of `ours(*args, rng)`."""
    if isinstance(ours, Tabled):
        return dict(ours.look_up("chances", args, lambda function: list(chances_of(function, *args).items())))
    dice = Dice()
    chances: dict[int, float] = defaultdict(float)
    for probability, _, result in branches(lambda: ours(*map(own_copy, args), dice), dice):
        chances[int(result)] += probability
    return dict(chances)


def same_draws(theirs: StudentFunction, ours: Callable[..., Any], *args: Any, seed: int, n: int = 1000) -> None:
    """Fails unless `theirs(*args, rng)` gives each result as often as `ours`, over `n` calls or, if in doubt, more."""
    __tracebackhide__ = True
    expect_draws(theirs, args, chances_of(ours, *args), seed, n)
