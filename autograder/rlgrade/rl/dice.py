"""A stand-in for `rng` whose draws follow a script, so that a reference can be run down each branch in turn."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from rlgrade.errors import GraderFault
from rlgrade.ties import tie_rule

MOST_BRANCHES = 5000
SEED_RANGE = 100_000
"""A draw with more options than this is taken for a seed, which decides nothing in a replay."""
_ONLY_COMPARISONS = "but rng.random() can be followed only through comparisons"
Value = TypeVar("Value")


class TooManyBranches(GraderFault):
    def __init__(self) -> None:
        super().__init__(
            "the reference's random draws have too many outcomes to follow. Use fewer steps or fewer draws in a step; "
            "in a long loop, draw each action with one rng.choice(n_actions, p=...)"
        )


@dataclass(slots=True)
class Roll:
    """One draw of the reference's."""

    probabilities: Sequence[float]
    option: int
    is_hidden: bool = True
    """False for an action that the environment then saw."""
    is_free: bool = False
    """True for a choice among options that are all right, which need not be random."""


class Dice:
    """Takes the options in `script`, and after those the first that is possible."""

    def __init__(self, script: Sequence[int] = ()) -> None:
        self.restart(script)

    def restart(self, script: Sequence[int]) -> None:
        self.script = script
        self.rolls: list[Roll] = []

    def __deepcopy__(self, memo: Any) -> "Dice":
        return self  # the copies of an agent share it

    def __reduce__(self) -> tuple[Any, ...]:
        return str, ("dice",)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise GraderFault(
            f"the reference calls rng.{name}, whose outcomes cannot be listed. It may use choice, integers, "
            "permutation, shuffle, and random() compared with a number"
        )

    def roll(self, probabilities: Sequence[float]) -> int:
        if len(self.rolls) < len(self.script):
            option = self.script[len(self.rolls)]
        else:
            option = next(i for i, probability in enumerate(probabilities) if probability > 0)
        self.rolls.append(Roll(probabilities, option))
        return option

    def free_choice(self, n_options: int) -> int:
        option = self.roll([1 / n_options] * n_options)
        self.rolls[-1].is_free = True
        return option

    def other_scripts(self) -> Iterator[list[int]]:
        """The branches that leave the one just taken at a hidden draw, beyond the script."""
        for position in range(len(self.script), len(self.rolls)):
            roll = self.rolls[position]
            for option, probability in enumerate(roll.probabilities if roll.is_hidden else ()):
                if probability > 0 and option != roll.option:
                    yield [*(earlier.option for earlier in self.rolls[:position]), option]

    def integers(self, low: int, high: int | None = None, size: Any = None, endpoint: bool = False) -> Any:
        low, high = (0, low) if high is None else (low, high)
        count = int(high) - int(low) + endpoint
        return _filled(size, lambda: low + (0 if count > SEED_RANGE else self.roll([1 / count] * count)))

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        options = np.arange(a) if isinstance(a, int | np.integer) else np.asarray(a)
        weights = np.ones(len(options)) if p is None else np.array(p, dtype=float)

        def pick() -> Any:
            index = self.roll((weights / weights.sum()).tolist())
            if not replace:
                weights[index] = 0
            return options[index]

        return _filled(size, pick)

    def permutation(self, x: Any) -> np.ndarray:
        return np.asarray(self.choice(x, size=x if isinstance(x, int) else len(x), replace=False))

    def shuffle(self, x: Any) -> None:
        x[:] = [x[i] for i in self.permutation(len(x))]

    def random(self, *args: Any, **kwargs: Any) -> "Uniform":
        if args or kwargs:
            raise GraderFault("the reference draws several or scaled numbers, " + _ONLY_COMPARISONS)
        return Uniform(self)

    uniform = random


def _filled(size: Any, draw: Callable[[], Any]) -> Any:
    if size is None:
        return draw()
    draws = np.array([draw() for _ in range(int(np.prod(size)))])
    return draws.reshape(*np.atleast_1d(size), *draws.shape[1:])


class Uniform:
    """A uniform number that is only ever known to lie in a range. Each comparison is a draw that narrows it."""

    __array_ufunc__ = None  # so that numpy leaves `np.float64(0.1) > u` to this class

    def __init__(self, dice: Dice) -> None:
        self._dice, self._low, self._high = dice, 0.0, 1.0

    def __lt__(self, bound: float) -> bool:
        if not self._low < bound < self._high:
            return bool(bound >= self._high)
        below = (bound - self._low) / (self._high - self._low)
        if self._dice.roll([below, 1 - below]) == 0:
            self._high = float(bound)
            return True
        self._low = float(bound)
        return False

    def __gt__(self, bound: float) -> bool:
        return not self < bound

    __le__, __ge__ = __lt__, __gt__

    def _refuse(self, *_: Any) -> Any:
        raise GraderFault("the reference calculates with rng.random(), " + _ONLY_COMPARISONS)

    __float__ = __int__ = __array__ = __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _refuse


def branches(
    run: Callable[[], Value], dice: Dice, most: int = MOST_BRANCHES
) -> Iterator[tuple[float, list[Roll], Value]]:
    """Calls `run`, which draws from `dice`, once for each branch. Gives its probability, its draws and the result."""
    scripts: list[list[int]] = [[]]
    for _ in range(most):
        dice.restart(scripts.pop())
        token = tie_rule.set(dice.free_choice)
        try:
            result = run()
        finally:
            tie_rule.reset(token)
        scripts += dice.other_scripts()
        yield math.prod(roll.probabilities[roll.option] for roll in dice.rolls), dice.rolls, result
        if not scripts:
            return
    raise TooManyBranches


def with_dice(args: Sequence[Any], dice: Dice) -> list[Any]:
    return [dice if isinstance(arg, np.random.Generator) else arg for arg in args]
