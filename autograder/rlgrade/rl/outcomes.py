"""The results that a reference's hidden draws can lead to, and which of them a student reached."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlgrade.rl.dice import Roll
from rlgrade.rl.likelihood import Draw, Subject
from rlgrade.testing.failure import Failure

SAME = 1e-7
NEAR = 1e-6


@dataclass(slots=True)
class Branch:
    probability: float
    rolls: list[Roll]
    result: Any
    """What can be seen of it from outside."""
    state: int = 0
    """For an object, the number of the state that it is then in."""


def matching(branches: Sequence[Branch], compare: Callable[[Any], None], theirs: Any) -> list[Branch]:
    """The branches whose result `compare` accepts. If there are none, it fails as for the nearest."""
    if len(branches) == 1:
        compare(branches[0].result)
        return list(branches)
    found = []
    for branch in branches:
        try:
            compare(branch.result)
        except Failure:
            continue
        found.append(branch)
    if not found:
        compare(nearest(branches, theirs).result)
    return found


def near(branches: Sequence[Branch], theirs: Any) -> Sequence[Branch]:
    """The few that are worth comparing with care, or all if none is."""
    if len(branches) < 3:
        return branches
    got = list(_numbers_in(theirs))

    def is_near(branch: Branch) -> bool:
        pairs = zip(got, _numbers_in(branch.result), strict=False)
        return all(abs(one - other) <= NEAR * (1 + abs(other)) for one, other in pairs)

    return [branch for branch in branches if is_near(branch)] or branches


def nearest(branches: Sequence[Branch], theirs: Any) -> Branch:
    got = np.array(list(_numbers_in(theirs)))

    def differences(branch: Branch) -> int:
        ours = np.array(list(_numbers_in(branch.result)))
        return int((~np.isclose(got, ours)).sum()) if ours.shape == got.shape else ours.size

    return min(branches, key=differences)


def revealed_draws(
    branches: Sequence[Branch], reached: Branch, situation: Hashable, label: Callable[[Branch], str] | None = None
) -> Iterator[Draw]:
    """What reaching this result says about the hidden draws.

    Branches with the same result cannot be told apart, so the first of them speaks for all.
    """
    groups = _grouped_by_result(branches)
    if len(groups) < 2:
        return
    summaries: dict[Subject, Callable[[list[int]], int]] = {"last hidden draw": lambda options: options[-1]}
    paths = [_hidden_options(group) for group in groups]
    if any(len(path) > 1 for path in paths):
        summaries["first hidden draw"] = lambda options: options[0]
        summaries["repeats"] = lambda options: int(options[-2:-1] == options[-1:])
    taken = next(path for path, group in zip(paths, groups, strict=True) if any(each is reached for each in group))
    total = sum(branch.probability for branch in branches)
    for subject, summary in summaries.items():
        chances: dict[int, float] = defaultdict(float)
        for path, group in zip(paths, groups, strict=True):
            chances[summary(path)] += sum(branch.probability for branch in group) / total
        options = range(max(chances) + 1)
        labels = {summary(path): label(group[0]) for path, group in zip(paths, groups, strict=True) if label}
        are_telling = len(set(labels.values())) == len(groups) == len(options)
        draw = Draw(subject, [chances[option] for option in options], summary(taken), situation)
        draw.labels = tuple(labels[option] for option in options) if are_telling else ()
        yield draw


def _hidden_options(group: list[Branch]) -> list[int]:
    paths = [[roll.option for roll in each.rolls if roll.is_hidden and max(roll.probabilities) < 1] for each in group]
    return min(paths) or [0]


def _grouped_by_result(branches: Sequence[Branch]) -> list[list[Branch]]:
    """By one number that sums each result up. To merge two by accident loses a little evidence and does no harm."""
    if len(branches) < 2:
        return [list(branches)]
    signatures = []
    for branch in branches:
        numbers = np.array(list(_numbers_in(branch.result)))
        signatures.append(float(numbers @ np.cos(np.arange(numbers.size) ** 2 + 1)))
    gap = SAME * (1 + max(map(abs, signatures)))
    groups: list[list[Branch]] = []
    previous = -np.inf
    for position in np.argsort(signatures):
        if not groups or signatures[position] - previous > gap:
            groups.append([])
        groups[-1].append(branches[position])
        previous = signatures[position]
    return groups


def _numbers_in(value: Any) -> Iterator[float]:
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        yield from value.ravel().tolist()
    if isinstance(value, dict):
        value = sorted(value.items(), key=repr)
    if isinstance(value, list | tuple):
        for item in value:
            yield from _numbers_in(item)
    elif isinstance(value, int | float | np.number | np.bool_):
        yield float(value)
