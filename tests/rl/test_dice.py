import numpy as np
import pytest

from rlgrade.errors import GraderFault
from rlgrade.rl import chances_of

from .learners import by_coin, by_noise, by_probabilities


@pytest.mark.parametrize("policy", [by_coin, by_probabilities])
def test_either_way_of_drawing_has_the_exact_probabilities(policy):
    assert chances_of(policy, np.array([2.0, 0.0, 2.0]), 0.3) == pytest.approx({0: 0.45, 1: 0.1, 2: 0.45})


def by_running_sum(rng):
    u = rng.random()
    return sum(np.float64(bound) <= u for bound in (0.2, 0.7))


@pytest.mark.parametrize(
    "draw, chances",
    [
        (by_running_sum, {0: 0.2, 1: 0.5, 2: 0.3}),
        (lambda rng: rng.integers(2, size=2).sum(), {0: 0.25, 1: 0.5, 2: 0.25}),
        (lambda rng: rng.integers(3, 4, endpoint=True), {3: 0.5, 4: 0.5}),
        (lambda rng: rng.permutation(3)[1], {0: 1 / 3, 1: 1 / 3, 2: 1 / 3}),
        (lambda rng: rng.choice([1, 2, 4], 2, replace=False).sum(), {3: 1 / 3, 5: 1 / 3, 6: 1 / 3}),
        (lambda rng: rng.random() < 0, {0: 1}),
    ],
)
def test_other_draws(draw, chances):
    assert chances_of(draw) == pytest.approx(chances)


@pytest.mark.parametrize(
    "draw, words",
    [
        (lambda rng: by_noise(np.zeros(2), 0.5, rng), "rng.normal"),
        (lambda rng: rng.random() * 3, "only through comparisons"),
        (lambda rng: rng.random(3), "only through comparisons"),
        (lambda rng: rng.integers(10, size=9).sum(), "too many outcomes"),
    ],
)
def test_a_draw_that_cannot_be_followed_is_the_courses_fault(draw, words):
    with pytest.raises(GraderFault, match=words):
        chances_of(draw)
