"""Mistakes in storing and sampling outcomes."""

from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Model, Step, drawn_step, store

Generator = np.random.Generator


@mistake("model-keeps-everything", MISCONCEPTION, parts.key_of)
def every_step(model: Model, step: Step) -> Any:
    """Your model keeps old outcomes beside the new, like a replay buffer. It has one outcome for each pair."""
    return len(model.steps)


@every_step.also(parts.key_of)
def every_different_step(model: Model, step: Step) -> Any:
    return tuple(step)


@mistake("model-wrong-key", SLIP, parts.key_of, each=[lambda s, a: s, lambda s, a: s + a, lambda s, a: f"{s}{a}"])
def other_key(model: Model, step: Step, key: Any) -> Any:
    """Different pairs replace each other in your model. Each (s, a) has an outcome of its own."""
    return key(step.s, step.a)


@mistake("model-capacity", SLIP, parts.store, each=[100, 1000])
def bounded(model: Model, step: Step, capacity: int) -> None:
    """Your model forgets pairs when it grows large. It keeps them all."""
    store(model, step)
    if len(model.steps) > capacity:
        del model.steps[next(iter(model.steps))]


@mistake("model-skips-terminated", MISCONCEPTION, parts.store)
def terminated_left_out(model: Model, step: Step) -> None:
    """Terminated steps do not enter your model. They are often the only ones that pay."""
    if not step.terminated:
        store(model, step)


@mistake("model-len-counts-states", SLIP, parts.size_of)
def states_counted(model: Model) -> int:
    """Your len counts the states. It counts the (s, a) pairs."""
    return len({step.s for step in model.steps.values()})


@mistake("model-len-counts-additions", SLIP, parts.note_addition)
def additions_counted(model: Model, step: Step) -> None:
    """Your len counts the calls of add. A pair that is added again is not a new one."""
    model.repeats += step.pair in model.notes
    model.notes[step.pair] = True


@mistake("model-frequent-pairs", MISCONCEPTION, parts.note_addition, each=[False, True])
def weighted(model: Model, step: Step, len_too: bool) -> None:
    """Each time that a pair is added again, it counts once more, and is sampled more often. Every pair counts once."""
    model.weights[step.pair] = model.weights.get(step.pair, 0) + 1
    if len_too:
        model.repeats = sum(model.weights.values()) - len(model.weights)


@mistake("model-state-then-action", SLIP, parts.drawn_step)
def state_then_action(model: Model, rng: Generator) -> Step:
    """You draw a state and then one of its actions, as the book does. Here every pair is equally likely."""
    states = sorted({step.s for step in model.steps.values()})
    s = states[rng.integers(len(states))]
    steps = [step for step in model.steps.values() if step.s == s]
    return steps[rng.integers(len(steps))]


@mistake("model-misses-a-pair", SLIP, parts.drawn_step, each=[slice(None, -1), slice(1, None)])
def one_left_out(model: Model, rng: Generator, kept: slice) -> Step:
    """Your draw can never give the first or the last pair. Check its bounds: rng.integers excludes the upper."""
    steps = list(model.steps.values())
    steps = steps[kept] or steps
    return steps[rng.integers(len(steps))]


@one_left_out.also(parts.drawn_step)
def upper_end_taken_as_included(model: Model, rng: Generator) -> Step:
    if len(model.steps) == 1:
        raise ValueError("high <= 0")  # what rng.integers(0, 0) says
    return list(model.steps.values())[rng.integers(len(model.steps) - 1)]


@mistake("model-not-random", OTHER_ALGORITHM, parts.drawn_step, each=[0, -1])
def fixed_pair(model: Model, rng: Generator, position: int) -> Step:
    """You take pairs from the model in a fixed way, not at random. Each is drawn with rng."""
    return list(model.steps.values())[position]


@fixed_pair.also(parts.drawn_step)
def in_turn(model: Model, rng: Generator) -> Step:
    model.notes["turn"] = model.notes.get("turn", -1) + 1
    return list(model.steps.values())[model.notes["turn"] % len(model.steps)]


@mistake("model-sample-removes", MISCONCEPTION, parts.drawn_step, not_in=["DynaQ", "DynaQPlus"])
def removed(model: Model, rng: Generator) -> Step:
    """Your sample takes the pair out of the model. The model stays as it is."""
    return model.steps.pop(drawn_step(model, rng).pair)


@mistake("model-not-uniform", MISCONCEPTION, parts.drawn_step, symptom="unlikely-draws")
def recent_pairs(model: Model, rng: Generator) -> Step:
    """Your draws are not uniform, each on its own, over all the pairs that the model should hold."""
    weights = np.arange(1, len(model.steps) + 1) ** 2
    return list(model.steps.values())[rng.choice(len(weights), p=weights / weights.sum())]


@mistake("model-sample-form", SLIP, parts.as_sampled, each=[(0, 1, 3, 2, 4), (2, 3, 4), (0, 1, 2, 3), (0, 1)])
def other_fields(step: Step, positions: tuple[int, ...]) -> Any:
    """Your sample does not give the five values (s, a, r, s_next, terminated), side by side and in that order."""
    return tuple(step[position] for position in positions)


@other_fields.also(parts.as_sampled, each=[False, True])
def nested(step: Step, pair_too: bool) -> Any:
    return (step[:2], step[2:]) if pair_too else (*step[:2], step[2:])


@mistake("model-forgets-terminated", MISCONCEPTION, parts.as_sampled, not_in=["DynaQ", "DynaQPlus"])
def never_terminated(step: Step) -> Any:
    """Your samples are never terminated. The flag is a part of the outcome."""
    return tuple(step._replace(terminated=False))
