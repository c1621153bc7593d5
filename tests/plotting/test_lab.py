import numpy as np
import pytest

from rlgrade.envs import GaussianBandit
from rlgrade.plotting import Lab


def test_only_a_change_counts_as_progress():
    reports = []
    lab = Lab({}, lambda done, total: reports.append((done, total)))
    assert list(lab.track("ab")) == ["a", "b"]
    lab.progress(1, 2)
    assert reports == [(0, 2), (1, 2)]


def test_an_environment_repeats_with_its_seed_but_shares_no_luck_with_a_generator():
    def first_reward():
        env = Lab({}, print).seeded(GaussianBandit([0.0]), 7)
        env.reset()
        return env.step(0)[1]

    assert first_reward() == first_reward() != np.random.default_rng(7).standard_normal()


def test_an_exercise_that_the_experiment_did_not_declare_is_explained():
    with pytest.raises(AttributeError, match=r"uses g, which its @experiment\(...\) does not list"):
        Lab({"f": abs}, print).g(1)
