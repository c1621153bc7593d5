import pytest

from rlgrade.testing import Live, expect_close, grades, unpack

from ..recording import expect_same_play, recorded

PARTS = ("states", "actions", "rewards", "terminated")


def expect_same_rollout(student, solution, env, action, max_steps, seed):
    """`action` is an expression in `t`, the number of earlier calls, so that asking twice for one step shows."""
    env, act = recorded(env, seed), Live(f"Spy(lambda t, observation: {action})")
    outcome = student.rollout.outcome(env, act, max_steps)
    our_env, our_act = env.build(), act.build()
    expected = solution.rollout(our_env, our_act, max_steps)
    got = unpack(outcome.value, *PARTS)
    expect_same_play(outcome.logs, our_env, our_act)
    for name, theirs, ours in zip(PARTS, got, expected, strict=True):
        expect_close(theirs, ours, f"`{name}`")


@grades("rollout", weight=2)
@pytest.mark.parametrize("ending, run", [(1.0, 0), (0.5, 1), (0.3, 2), (0.2, 3), (0.2, 4), (0.1, 5)])
def test_whole_episode(student, solution, seed, ending, run):
    """An episode that terminates"""
    expect_same_rollout(
        student, solution, f"RandomMDP(5, 3, ending={ending})", "(t + observation) % 3", 500, seed + run
    )


@grades("rollout", weight=2)
@pytest.mark.parametrize("max_steps", [1, 2, 3, 4, 9])
@pytest.mark.parametrize(
    "env",
    [
        "RandomMDP(5, 1, ending=0)",
        "RandomMDP(5, 1, ending=0, time_limit=3)",
        "Corridor(3)",
        "gym.wrappers.TimeLimit(Corridor(3), 3)",  # terminated and truncated at once
    ],
)
def test_limits(student, solution, seed, env, max_steps):
    """Truncation and max_steps end an episode without terminating it"""
    expect_same_rollout(student, solution, env, "0", max_steps, seed)


@grades("rollout")
@pytest.mark.parametrize(
    "env, action, max_steps",
    [
        ("NoisyObservations((2,), 'float64', ending=0.2)", "t % 3", 4),
        ("gym.make('CartPole-v1')", "int(observation[2] < 0)", 100),
        ("gym.make('Pendulum-v1')", "np.float32([observation[0] - t % 2])", 5),
        ("NoisyObservations((12, 16, 3), 'uint8', ending=0, time_limit=4)", "int(observation[0, 0, 0] % 3)", 6),
        ("gym.make('Taxi-v4')", "(t + observation) % 6", 250),
        ("Cliff(3, 4)", "t % 2 * 2 + 1", 6),
    ],
)
def test_other_environments(student, solution, seed, env, action, max_steps):
    """Vector and image observations, continuous actions and Taxi"""
    expect_same_rollout(student, solution, env, action, max_steps, seed)


@grades("rollout", weight=0.5)
def test_long_episode(student, solution, seed):
    """A long episode"""
    length = student.rollout.past_any_cap(300)
    expect_same_rollout(student, solution, f"Corridor({length})", "0", 2 * length, seed)
