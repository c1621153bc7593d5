import math

import numpy as np
import pytest

from rlgrade.rl import likelihood
from rlgrade.submission.record import Submission
from rlgrade.testing import chance
from rlgrade.testing.failure import Failure


@pytest.mark.parametrize("n, p", [(12, 0.5), (100, 0.005), (1000, 0.3), (4000, 0.97)])
def test_the_exact_false_alarm_rate_is_within_the_bound(n, p):
    def probability(k):
        ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
        return math.exp(ways + k * math.log(p) + (n - k) * math.log1p(-p))

    assert (
        sum(probability(k) for k in range(n + 1) if chance.evidence(k, n, p) > chance.CONVICTION) <= chance.FALSE_ALARM
    )


def test_a_suspicious_count_draws_more_until_it_convicts():
    asked = []

    def draw(times, batch):
        asked.append(times)
        return np.array([0.54, 0.46]) * times

    with pytest.raises(Failure, match="heads came up too often"):
        chance.expect_distribution(draw, [0.5, 0.5], 1000, ["heads", "tails"].__getitem__)
    assert asked == [1000, 1000, 2000, 4000, 8000]


def test_the_replay_martingale_has_mean_one():
    """Over every sequence of six draws whose chances depend on the draw before."""
    total = 0.0
    for bits in np.ndindex((2,) * 6):
        events = np.array(bits, dtype=bool)
        chances = np.where(np.append(False, events[:-1]), 0.9, 0.2)
        log_martingale = likelihood.evidence(events[:, None], chances[:, None], np.ones((1, 6)))
        total += np.where(events, chances, 1 - chances).prod() * np.exp(log_martingale.item())
    assert total == pytest.approx(1)


def test_all_assignments_stay_within_the_number_of_comparisons(course, grader, monkeypatch):
    """Each comparison is counted as often as it could be repeated on more draws."""
    counted, by_count, by_martingale = [], chance.evidence, likelihood.evidence

    def martingale(*args):
        scores = by_martingale(*args)
        counted.append(2 * scores.size)
        return scores

    monkeypatch.setattr(chance, "evidence", lambda *args: counted.append(chance.LOOKS) or by_count(*args))
    monkeypatch.setattr(likelihood, "evidence", martingale)
    for assignment in course.assignments.values():
        assert grader.grade(Submission("", assignment.id, source=assignment.solution.read_text())).score == 100
    assert chance.LOOKS in counted and set(counted) != {chance.LOOKS}, "both kinds of comparison are counted"
    assert sum(counted) <= chance.MAX_COMPARISONS <= 5e-7 / chance.FALSE_ALARM + 1
