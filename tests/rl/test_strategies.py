import numpy as np
from hypothesis import find, given, settings

from rlgrade.rl.strategies import policies, rows, scripted_envs, tables, tie_width

seeded = settings(derandomize=True, database=None, max_examples=150)


def test_arrays_shrink_to_a_few_round_numbers():
    assert find(rows(), lambda q: q.argmax() > 0, settings=seeded).tolist() == [0, 1]
    assert find(tables(), lambda Q: Q.min() < 0, settings=seeded).size <= 4


def test_episodes_shrink_to_one_step():
    assert find(scripted_envs(), lambda env: env.episodes[-1][1][-1] > 1, settings=seeded).episodes == [
        ([0, 0], [2.0], "terminated")
    ]


@seeded
@given(rows())
def test_a_value_is_the_best_or_clearly_not(q):
    assert ((q == q.max()) | (q.max() - q >= tie_width(q.max()))).all()


@seeded
@given(policies())
def test_a_policys_rows_sum_to_one(policy):
    np.testing.assert_allclose(policy.sum(axis=1), 1)
