import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import indices, inner_rates
from rlgrade.testing import expect_close, grades, same_result

from .no_steps import blaming_the_lack_of_steps

TARGET = np.array([[0.75, 0.25], [0.1, 0.9], [0.6, 0.4]])
BEHAVIOUR = np.array([[0.5, 0.5], [0.8, 0.2], [0.25, 0.75]])
CERTAIN = np.array([[1.0, 0.0], [0.0, 1.0], [0.5, 0.5]])
WITH_ZEROS = np.array([[1.0, 0.0], [0.0, 1.0], [0.25, 0.75]])
RARE = np.array([[1 - 1e-7, 1e-7], [0.5, 0.5], [1e-5, 1 - 1e-5]])
REWARDS = (1, 2, 0, 4, -1, -3, 5, 0.5, -1.75)


def expect_same_ratios(student, solution, target, behaviour, states, actions):
    """Ratios can be tiny, so they are compared by their own size alone."""
    args = (target, behaviour, np.array(states), np.array(actions, dtype=int))
    expect_close(student.importance_ratios(*args), solution.importance_ratios(*args), atol=1e-200)


@st.composite
def policy_pairs(draw):
    """With no zeros."""
    shape = draw(st.sampled_from([(3, 3), (3, 2), (2, 4), (1, 2), (5, 3)]))
    weights = 1.0 + draw(indices((2, *shape), below=7))
    return tuple(weights / weights.sum(axis=-1, keepdims=True))


@st.composite
def steps(draw, shape):
    length = draw(st.integers(1, 7))
    return draw(indices((length + 1,), below=shape[0])).tolist(), draw(indices((length,), below=shape[1])).tolist()


@st.composite
def trajectories(draw):
    target, behaviour = draw(policy_pairs())
    return target, behaviour, *draw(steps(target.shape))


@grades("importance_ratios", weight=4)
@settings(max_examples=20)
@given(trajectory=trajectories())
@example(trajectory=(TARGET, BEHAVIOUR, [0, 1], [0]))
@example(trajectory=(TARGET, BEHAVIOUR, [0, 1, 2, 0], [0, 1, 1]))
@example(trajectory=(TARGET, BEHAVIOUR, [1, 1, 1, 1, 2, 0], [1, 1, 1, 1, 0]))
@example(trajectory=(TARGET, TARGET, [2, 1, 0], [0, 1]))
@example(trajectory=(np.ones((1, 1)), np.ones((1, 1)), [0, 0, 0], [0, 0]))
def test_products(student, solution, trajectory):
    """Each ratio is the product from its step to the end"""
    expect_same_ratios(student, solution, *trajectory)


@grades("importance_ratios", weight=1.5)
@pytest.mark.parametrize(
    "target, behaviour, actions",
    [
        (CERTAIN, BEHAVIOUR, [0, 1, 0, 0]),
        (CERTAIN, BEHAVIOUR, [1, 1, 0, 0]),
        (CERTAIN, BEHAVIOUR, [0, 0, 1, 0]),
        (CERTAIN, BEHAVIOUR, [0, 1, 0, 1]),
        (CERTAIN, BEHAVIOUR, [1, 1, 0, 1]),
        (CERTAIN, WITH_ZEROS, [0, 1, 0, 0]),
        (TARGET, WITH_ZEROS, [0, 1, 1, 0]),
    ],
)
def test_zeros(student, solution, target, behaviour, actions):
    """Policies that never take some actions"""
    expect_same_ratios(student, solution, target, behaviour, [0, 1, 2, 0, 1], actions)


@grades("importance_ratios", weight=0.5)
@pytest.mark.parametrize("target, behaviour", [(TARGET, RARE), (RARE, BEHAVIOUR)])
def test_tiny_probabilities(student, solution, target, behaviour):
    """Very large and very small ratios"""
    expect_same_ratios(student, solution, target, behaviour, [0, 2, 1, 0, 2], [1, 0, 0, 1])


@grades("importance_ratios", weight=0.5)
def test_shortest_episodes(student, solution):
    """Episodes of one step, and of none"""
    expect_same_ratios(student, solution, TARGET, BEHAVIOUR, [1, 0], [1])
    with blaming_the_lack_of_steps():
        expect_same_ratios(student, solution, TARGET, BEHAVIOUR, [1], [])


@grades("importance_ratios", weight=0.5, slow=True)
def test_long_episode(student, solution):
    """An episode of over a thousand steps"""
    # Each policy's own product reaches 0 on the way, while their ratio stays near 1.
    states, actions = np.arange(1101) % 3, np.arange(1100) % 2
    target = np.array([[0.45, 0.55], [0.5, 0.5], [0.6, 0.4]])
    expect_same_ratios(student, solution, target, np.full((3, 2), 0.5), states, actions)


def episode(states, actions, rewards, terminated=True):
    """As `rollout` returns it."""
    return states, actions, rewards, terminated


@st.composite
def experience(draw):
    """`(episodes, target, behaviour)`."""
    target, behaviour = draw(policy_pairs())
    episodes = []
    for _ in range(draw(st.integers(1, 3))):
        states, actions = draw(steps(target.shape))
        episodes.append(episode(states, actions, [REWARDS[i] for i in draw(indices((len(actions),), len(REWARDS)))]))
    return episodes, target, behaviour


def expect_same_estimates(student, solution, *args):
    same_result(student.off_policy_mc_prediction, solution.off_policy_mc_prediction, *args)


ONE_STEP_EACH = [episode([0, 1], [0], [2]), episode([1, 2], [1], [4]), episode([2, 0], [0], [-3])]
NO_REVISITS = [episode([0, 1, 2, 0], [0, 1, 0], [1, 2, 4]), episode([1, 0, 2, 1], [1, 1, 0], [4, -1, 3])]
REVISITS = [
    episode([0, 1, 1, 0, 2, 0], [0, 1, 0, 1, 0], [1, 2, -3, 4, 5]),
    episode([2, 0, 2, 2, 1], [1, 0, 0, 1], [2.5, -1.0, 0.0, 0.75]),
    episode([1, 2], [1], [-2]),
]


@grades("off_policy_mc_prediction", weight=3)
@settings(max_examples=12)
@given(data=experience(), gamma=inner_rates)
@example(data=(ONE_STEP_EACH, TARGET, BEHAVIOUR), gamma=0.75)
@example(data=(NO_REVISITS, TARGET, BEHAVIOUR), gamma=0.75)
@example(data=(REVISITS, BEHAVIOUR, BEHAVIOUR), gamma=0.75)
@example(data=(REVISITS, TARGET, BEHAVIOUR), gamma=0.75)
def test_ordinary(student, solution, data, gamma):
    """Ordinary importance sampling"""
    expect_same_estimates(student, solution, *data, gamma, False)


@grades("off_policy_mc_prediction", weight=3)
@settings(max_examples=12)
@given(data=experience(), gamma=inner_rates)
@example(data=(NO_REVISITS[:1], TARGET, BEHAVIOUR), gamma=0.75)
@example(data=(NO_REVISITS, TARGET, BEHAVIOUR), gamma=0.75)
@example(data=(REVISITS, TARGET, BEHAVIOUR), gamma=0.75)
def test_weighted(student, solution, data, gamma):
    """Weighted importance sampling"""
    expect_same_estimates(student, solution, *data, gamma, True)


@grades("off_policy_mc_prediction", weight=1.5)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "episodes, behaviour",
    [
        ([*REVISITS, *NO_REVISITS], BEHAVIOUR),
        ([episode([0, 1, 2, 0], [0, 0, 0], [1, 2, 4]), *NO_REVISITS], BEHAVIOUR),
        ([episode([0, 1, 2, 0], [0, 0, 1], [1, 2, 4])], BEHAVIOUR),
        (NO_REVISITS[:1], WITH_ZEROS),
    ],
)
def test_zero_ratios(student, solution, episodes, behaviour, weighted):
    """With a target policy that never takes some actions"""
    expect_same_estimates(student, solution, episodes, CERTAIN, behaviour, 0.75, weighted)


@grades("off_policy_mc_prediction")
@pytest.mark.parametrize("weighted", [False, True])
def test_truncation(student, solution, weighted):
    """With episodes that did not terminate, V follows from the rewards seen"""
    episodes = [*NO_REVISITS, episode([0, 2, 1], [0, 1], [2, -1], False), episode([1, 1], [0], [0.5], False)]
    expect_same_estimates(student, solution, episodes, TARGET, BEHAVIOUR, 0.75, weighted)


@grades("off_policy_mc_prediction", weight=0.5)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("gamma", [0.0, 1.0])
@pytest.mark.parametrize("episodes", [NO_REVISITS, REVISITS])
def test_gamma_at_its_ends(student, solution, episodes, gamma, weighted):
    """gamma = 0 and gamma = 1"""
    expect_same_estimates(student, solution, episodes, TARGET, BEHAVIOUR, gamma, weighted)


@grades("off_policy_mc_prediction", weight=0.5)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "episodes",
    [
        [],
        [episode([0, 1, 2], [0, 1], [2, 4])],
        [episode([1, 0], [1], [3])],
        [*NO_REVISITS, episode([0, 1, 2], [1, 1], [0, 0])],
        [*NO_REVISITS, NO_REVISITS[0], episode([2, 1, 0], [0, 0], [4321.5, -100])],
    ],
)
def test_unusual_experience(student, solution, episodes, weighted):
    """No episodes, states never visited, equal episodes, and returns that are zero or large"""
    expect_same_estimates(student, solution, episodes, TARGET, BEHAVIOUR, 0.75, weighted)


@grades("off_policy_mc_prediction", weight=0.5)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("target, behaviour", [(TARGET, RARE), (RARE, BEHAVIOUR)])
@pytest.mark.parametrize("repeats", [1, 3])
def test_extreme_ratios(student, solution, target, behaviour, repeats, weighted):
    """Very large and very small ratios"""
    episodes = [episode([1, 2, *[0] * repeats, 1], [0, 0, *[1] * repeats], [1, 2, *[4] * repeats])]
    expect_same_estimates(student, solution, episodes, target, behaviour, 0.75, weighted)


@grades("off_policy_mc_prediction", weight=0.5, slow=True)
@pytest.mark.parametrize("n_episodes, length, gamma, weighted", [(280, 1, 0.9, False), (1, 300, 0.03, True)])
def test_much_experience(student, solution, n_episodes, length, gamma, weighted):
    """V is right after hundreds of episodes, or of steps in one"""
    states, actions = [t % 3 for t in range(length + 1)], [t % 2 for t in range(length)]
    episodes = [episode(states, actions, [(i + t) % 7 - 2.5 for t in range(length)]) for i in range(n_episodes)]
    expect_same_estimates(student, solution, episodes, TARGET, BEHAVIOUR, gamma, weighted)
