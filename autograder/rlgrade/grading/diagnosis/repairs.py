"""Undoes a fault in the form of a result or in the use of an argument, so that it does not hide the values."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np

from rlgrade.envs import Recorder
from rlgrade.envs.probes import Obliging, Peeker
from rlgrade.grading.diagnosis.suspect import Suspect
from rlgrade.grading.diagnosis.suspects import Lineup
from rlgrade.grading.trial import Trial
from rlgrade.rl.recording import episodes_played
from rlgrade.sandbox.connection import Reply
from rlgrade.sandbox.worker.calls import on_copies, writing_back
from rlgrade.testing.conversation import Answer, Call, Exchange
from rlgrade.testing.mistakes import SLIP

MOST_DIGITS = 10
FLOAT32_ERROR = 1e-4
"""Relative. It adds up over a training run."""


def repairs_for(trials: list[Trial], lineup: Lineup, exercise: str) -> Iterator[Suspect]:
    """Only those that the failing trials among these give a reason to try."""
    last = [trial.exchanges[-1] for trial in trials if trial.exchanges and trial.failure]
    symptoms = {trial.failure.symptom for trial in trials if trial.failure}

    def named(symptom: str, repair: Callable[[Answer], Answer]) -> Suspect:
        suspect = lineup.for_symptom(exercise, symptom)
        assert suspect
        return replace(suspect, repair=repair, symptom=None, is_general=True)

    if "input-changed" in symptoms:
        yield named("input-changed", _on_copies)
    if "unchanged" in symptoms:
        yield named("copy-updated", _on_replies(_returned_tables))
        yield named("copy-updated", written_back)
    places = _places_with(last, "i") & _places_with([each for trial in trials for each in trial.exchanges], "f")
    if places:
        yield Suspect("integer-inputs", SLIP, _INTEGERS, is_general=True, repair=partial(_as_floats, places))
    if any(isinstance(arg, Recorder) for exchange in last for arg in exchange.call.args):
        if "array-action" in symptoms:
            yield named("array-action", partial(_obliged, "array action"))
        elif any("raised" in exchange.reply for exchange in last) or "wrong-shape" in symptoms or None in symptoms:
            for habit in ("old reset", "old step", "old gym"):
                yield named("loop-old-api", partial(_obliged, habit))
    if "wrong-shape" in symptoms or any(trial.error for trial in trials):
        for id, message, mend in _FORMS:
            yield Suspect(id, SLIP, message, is_general=True, repair=_on_replies(partial(_mended, mend)))
    wrong = [trial.failure.wrong_numbers for trial in trials if trial.failure and trial.failure.is_about_values]
    yield from _precision(_floats_in(last), wrong)


def _on_replies(changes: Callable[[Reply, Call], Reply]) -> Callable[[Answer], Answer]:
    def repair(answer: Answer) -> Answer:
        def repaired(call: Call) -> Exchange:
            exchange = answer(call)
            if "value" not in exchange.reply:
                return exchange
            return replace(exchange, reply=exchange.reply | changes(exchange.reply, call))

        return repaired

    return repair


def _on_copies(answer: Answer) -> Answer:
    def repaired(call: Call) -> Exchange:
        # Repeated calls share their arguments, so each would see what the last one did to them.
        exchange = answer(replace(call, function=partial(on_copies, call.function)) if call.times else call)
        return replace(exchange, reply=exchange.reply | {"changed": {}}) if "value" in exchange.reply else exchange

    return repaired


def written_back(answer: Answer) -> Answer:
    return lambda call: answer(replace(call, function=partial(writing_back, call.function)))


def _places_with(exchanges: list[Exchange], kind: str) -> set[int]:
    """The arguments that were arrays of this kind. One that is never a float array holds indices or counts."""
    return {
        place
        for exchange in exchanges
        for place, arg in enumerate(exchange.call.args)
        if isinstance(arg, np.ndarray) and arg.dtype.kind == kind
    }


def _as_floats(places: set[int], answer: Answer) -> Answer:
    def repaired(call: Call) -> Exchange:
        args = list(call.args)
        for place, arg in enumerate(args):
            if place in places and isinstance(arg, np.ndarray) and arg.dtype.kind == "i":
                args[place] = arg.astype(float)
        return answer(call.with_args(tuple(args)))

    return repaired


def _obliged(habit: str, answer: Answer) -> Answer:
    def repaired(call: Call) -> Exchange:
        if any(isinstance(arg, gym.Env) and not isinstance(arg, Recorder | Peeker) for arg in call.args):
            raise Skipped  # it gets its Recorder in the worker, out of reach
        args = tuple(Obliging(arg, habit) if isinstance(arg, gym.Env) else arg for arg in call.args)
        exchange = answer(call.with_args(args))
        if habit in ("old step", "old gym") and _met_truncation(call, exchange.reply):
            raise Skipped  # the old step has one flag for both endings
        return exchange

    return repaired


class Skipped(Exception):
    """The repair cannot be tried on this case."""


def _met_truncation(call: Call, reply: Reply) -> bool:
    for place, log in reply.get("logs", {}).items():
        recorder = call.args[place] if isinstance(place, int) else None
        if isinstance(recorder, Recorder):
            endings = [steps[-1] for steps in episodes_played(log, recorder.env, recorder.seed)]
            return any(step.truncated and not step.terminated for step in endings)
    return False


def _returned_tables(reply: Reply, call: Call) -> Reply:
    """As if the arrays that it returns had been written into those that it was given."""
    places = [place for place, arg in enumerate(call.args) if isinstance(arg, np.ndarray)]
    value = reply["value"]
    tables = value if isinstance(value, list) and len(places) > 1 else [value]
    if reply["changed"] or not all(isinstance(table, np.ndarray) for table in tables):
        return {}
    return {"changed": dict(zip(places, tables, strict=False))}


def _mended(mend: Callable[[Any], Any], reply: Reply, call: Call) -> Reply:
    try:
        return {"value": mend(reply["value"]) if call.times is None else [mend(each) for each in reply["value"]]}
    except (TypeError, ValueError, IndexError, KeyError):
        return {}


def _in_each_part(mend: Callable[[Any], Any], value: Any) -> Any:
    is_tuple = isinstance(value, list) and len(value) <= 4 and any(isinstance(p, np.ndarray | dict) for p in value)
    return [mend(part) for part in value] if is_tuple else mend(value)


def _only_item(value: Any) -> Any:
    (item,) = value
    return item


def _last_axis_dropped(value: Any) -> Any:
    return value[..., 0] if isinstance(value, np.ndarray) and value.shape[-1:] == (1,) else value


def _diagonal(value: Any) -> Any:
    """Where shapes (n,) and (n, 1) were combined, the entries that were meant are on the diagonal."""
    is_square = isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[0] == value.shape[1]
    return np.diagonal(value) if is_square else value


def _first_transposed(value: Any) -> Any:
    return value.T if isinstance(value, np.ndarray) else [value[0].T, *value[1:]]


def _dict_as_array(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    indices = [key if isinstance(key, tuple) else (key,) for key in value]
    shape = (*np.max(indices, axis=0) + 1, *np.shape(next(iter(value.values()))))
    if np.prod(shape) > 10**6:
        raise ValueError
    array = np.zeros(shape)
    for index, entry in zip(indices, value.values(), strict=True):
        array[index] = entry
    return array


_TOO_MUCH = "You return more than is asked for. Return only what the docstring names."
_SQUARE = (
    "Your result is a square table, of which only the diagonal is wanted. Look for shapes (n,) and (n, 1) that "
    "broadcast to (n, n), or for an index that takes whole columns."
)
_INTEGERS = (
    "Your function goes wrong when it is given integers in place of floats. A copy of an integer array, or "
    "zeros_like of one, cannot hold fractions."
)
_FORMS: list[tuple[str, str, Callable[[Any], Any]]] = [
    ("wrong-shape", "Your result is inside one list or axis too many.", _only_item),
    ("wrong-shape", "Your result has one axis too many, of length 1.", partial(_in_each_part, _last_axis_dropped)),
    ("broadcast-result", _SQUARE, partial(_in_each_part, _diagonal)),
    (
        "results-swapped",
        "You return the two things in the wrong order.",
        lambda value: [value[1], value[0], *value[2:]],
    ),
    ("extra-results", _TOO_MUCH, lambda value: value[0]),
    ("extra-results", _TOO_MUCH, lambda value: value[-1]),
    ("extra-results", _TOO_MUCH, lambda value: value[:-1]),
    ("transposed", "Your table has its rows and columns the other way round.", _first_transposed),
    ("dict-for-array", "You return a dict where an array is asked for.", partial(_in_each_part, _dict_as_array)),
]


def _floats_in(exchanges: list[Exchange]) -> list[np.ndarray]:
    """For each part of the result and each changed argument, the numbers in it over all these calls."""
    by_part: dict[Any, list[float]] = {}
    for exchange in exchanges:
        value = exchange.reply.get("value")
        is_tuple = isinstance(value, list) and any(isinstance(part, list | np.ndarray) for part in value)
        parts: dict[Any, Any] = dict(enumerate(value[:4])) if isinstance(value, list) and is_tuple else {"all": value}
        for place, now in exchange.reply.get("changed", {}).items():
            before = exchange.call.args[place] if isinstance(place, int) and place < len(exchange.call.args) else None
            if isinstance(now, np.ndarray) and isinstance(before, np.ndarray) and before.shape == now.shape:
                parts[f"argument {place}"] = now[now != before]
        for name, part in parts.items():
            try:
                by_part.setdefault(name, []).extend(np.asarray(part, dtype=float).ravel()[:1000].tolist())
            except (TypeError, ValueError):
                continue
    arrays = [np.array(numbers) for numbers in by_part.values()]
    return [array[np.abs(array) < 1e9] for array in arrays]


def _precision(parts: list[np.ndarray], wrong: list[np.ndarray]) -> Iterator[Suspect]:
    """A loss of precision is suspected only if every wrong number does have that few digits."""
    for numbers in parts:
        if wrong and not any(np.isin(each, numbers).any() for each in wrong):
            continue  # this part is right, so its few digits say nothing of another's small errors
        digits = next((n for n in range(MOST_DIGITS + 1) if (numbers.round(n) == numbers).all()), None)
        if digits is not None and digits >= 1:
            message = f"Your result is rounded to {digits} decimals. Return it at full precision."
            yield Suspect("precision-lost", SLIP, message, is_general=True, slack=(0.5001 * 10.0**-digits, 0.0))
        elif digits is None and (numbers.astype(np.float32) == numbers).all():
            message = "Your result has only float32 precision. Compute in float64."
            yield Suspect("precision-lost", SLIP, message, is_general=True, slack=(0.0, FLOAT32_ERROR))
