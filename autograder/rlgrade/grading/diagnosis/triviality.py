"""Functions that do next to nothing. A mistake or two can explain them, and must not earn them marks."""

from typing import Any

import numpy as np

from rlgrade.grading.trial import Trial
from rlgrade.sandbox.worker import wire
from rlgrade.sandbox.worker.agents import take_steps
from rlgrade.testing.compare import is_close
from rlgrade.testing.conversation import Exchange

REPEATS_SEEN = 20


def is_constant(trials: list[Trial]) -> bool:
    """It always gives the same, or only zeros, or it is a loop that takes no step, or an agent that never learns."""
    if _objects_always_crash_alike(trials):
        return True
    exchanges = _answered(trials)
    if not exchanges or sum(bool(trial.failure) for trial in trials) < 2:
        return False
    runs = [each.memo["episodes"] for each in exchanges if "episodes" in each.memo]
    if runs:
        return not any(runs)
    agents = [each.memo["has learned"] for each in exchanges if "has learned" in each.memo]
    if agents:
        return not any(agents)
    outcomes = [(value, each.reply.get("changed")) for each in exchanges for value in _values(each)]
    if all(_is_all_zeros(value) and not changed for value, changed in outcomes):
        return True
    return len({wire.encode(outcome) for outcome in outcomes}) == 1


def _objects_always_crash_alike(trials: list[Trial]) -> bool:
    """As one does that cannot be made, or lacks its table. No theory is worth trying on it."""
    replies = [each.reply for trial in trials for each in trial.exchanges if each.call.function is take_steps]
    crashes = {repr([reply.get("raised"), reply.get("text")]) for reply in replies}
    return len(crashes) == 1 and all("raised" in reply for reply in replies)


def is_echo(trials: list[Trial]) -> bool:
    """It only ever hands back one of its arguments."""
    exchanges = _answered(trials)
    if not exchanges or any(each.reply.get("changed") for each in exchanges):
        return False
    positions = range(min(len(each.call.args) for each in exchanges))
    return any(all(_hands_back(each, position) for each in exchanges) for position in positions)


def _answered(trials: list[Trial]) -> list[Exchange]:
    """Every call, or none if one of them gave no result."""
    exchanges = [exchange for trial in trials for exchange in trial.exchanges]
    return exchanges if all("value" in each.reply for each in exchanges) else []


def _values(exchange: Exchange) -> list[Any]:
    return exchange.reply["value"][:REPEATS_SEEN] if exchange.call.times else [exchange.reply["value"]]


def _is_all_zeros(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_all_zeros, value))
    return isinstance(value, int | float | np.number | np.ndarray) and not np.any(value)


def _hands_back(exchange: Exchange, position: int) -> bool:
    argument = exchange.call.args[position]
    return isinstance(argument, int | float | list | np.ndarray) and is_close(exchange.reply["value"], argument)
