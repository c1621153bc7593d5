"""What it means to draw epsilon-greedily, for the two assignments that ask for it."""

import numpy as np

from .sampling import same_distribution, same_draws_for_equal_seeds

EXPLORING = [
    ([0.0, 1.0, 2.0, 9.0, 3.0, 4.0, 5.0, 6.0], 0.0),
    ([1.0, 3.0], 0.5),
    ([2.0, -1.0, 0.0, 1.0], 1.0),
    ([-3.0, -2.0, -1.0], 0.007),
    ([0.0, 4.0, 1.0, 2.0, 3.0, -1.0, 0.5], 0.25),
]
TIED = [
    ([1e9, 0.0, 1e9], 0.0),
    ([0.0, 0.0, 0.0, 0.0], 0.1),
    ([2.0, 1.0, 2.0], 0.6),
    ([-5.0, -1.0, -1.0, -2.0, -1.0], 0.0),
]


def expect_epsilon_greedy(student, solution, exercise, values, epsilon, seed, n):
    same_distribution(student[exercise], solution[exercise], np.array(values), epsilon, seed=seed, n=n)


def expect_seeded(student, exercise, seed):
    # Both a tie and exploration, as either may use the wrong generator.
    same_draws_for_equal_seeds(student[exercise], np.array([1.0, 0.0, 1.0]), 0.5, seed=seed)
