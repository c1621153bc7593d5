"""What the tests of the four agents share."""

import random

from rlgrade.rl import same_agent
from rlgrade.testing import seeded_rng

AGENTS = ("DoubleQ", "DynaQ", "DynaQPlus", "PrioritizedSweeping")


def tables_of(exercise):
    return ["Q1", "Q2"] if exercise == "DoubleQ" else ["Q"]


def arguments(exercise, seed, shape=(3, 2), alpha=0.25, gamma=0.75, n_planning=1, kappa=0.3, theta=0.3137):
    """For the agent's constructor, with only the settings that it has."""
    own = {
        "DoubleQ": (seeded_rng(seed),),
        "DynaQ": (n_planning, seeded_rng(seed)),
        "DynaQPlus": (n_planning, kappa, seeded_rng(seed)),
        "PrioritizedSweeping": (n_planning, theta),
    }
    return (*shape, alpha, gamma, *own[exercise])


def expect_steps(student, solution, exercise, seed, steps, overwrite=True, runs=1, repeats=0, **settings):
    """Judges the values after each step or, with `repeats`, the random choices of the last step."""
    args, state = arguments(exercise, seed, **settings), tables_of(exercise)
    options = {"overwrite": overwrite, "draws": 0, "runs": runs, "repeats": repeats}
    same_agent(student[exercise], solution[exercise], *args, steps=steps, state=state, **options)


def story(number, length, shape=(3, 2), ending=0.25):
    """The same transitions under every course seed, in a world so small that pairs return with new outcomes."""
    chance, (n_states, n_actions) = random.Random(number), shape
    return [
        (
            chance.randrange(n_states),
            chance.randrange(n_actions),
            chance.randrange(-18, 19) / 2,
            chance.randrange(n_states),
            chance.random() < ending,
        )
        for _ in range(length)
    ]
