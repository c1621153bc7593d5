"""Faults that any array code can have are named without a declaration, and do not hide the values."""

import pytest

TARGETS = "def dqn_targets(rewards, q_next, terminated, gamma):\n    "
UPDATE = """def semi_gradient_td_update(w, x, r, x_next, terminated, alpha, gamma):
    error = r + gamma * (not terminated) * w @ x_next - w @ x
    """


@pytest.mark.parametrize(
    "start, ending, mistakes, share",
    [
        (TARGETS, "return rewards + gamma * ~terminated * q_next.max(1, keepdims=True)", {"broadcast-result"}, 0.8),
        (TARGETS, "return rewards[:, None] + ~terminated * q_next.max(1)", {"broadcast-result", "q-no-gamma"}, 0.3),
        (TARGETS, "y = rewards.copy(); y += gamma * ~terminated * q_next.max(1); return y", {"integer-inputs"}, 0.8),
        (TARGETS, "return rewards + gamma * ~terminated * q_next.max(0)", {"dqn-max-axis"}, 0.8),
        (TARGETS, "return rewards + gamma * ~terminated * q_next.maximum(1)", set(), 0),
        (UPDATE, "w = w + alpha * error * x", {"copy-updated"}, 0.8),
        (UPDATE, "w = w + alpha * error * x_next", {"copy-updated", "td-along-next"}, 0.3),
        (UPDATE, "return w + alpha * error * x_next", {"copy-updated", "td-along-next"}, 0.3),
        (UPDATE, "w = w.copy()", set(), 0),
    ],
)
def test_name_and_marks(mark, start, ending, mistakes, share):
    name = "dqn_targets" if start is TARGETS else "semi_gradient_td_update"
    result = mark(start + ending, name, assignment="hw8_approximation")[name]
    assert set(result.mistakes) - ({"copy-updated"} if share == 0 else set()) == mistakes
    assert result.score == pytest.approx(share * result.max_score)


def test_a_mistake_that_only_crashes_is_not_named_for_an_unknown_fault(mark):
    code = TARGETS + "return rewards + ~terminated * q_next.max(1) + len(rewards) - 1"
    result = mark(code, "dqn_targets", assignment="hw8_approximation")["dqn_targets"]
    assert result.status == "failed" and "targets-one-flag" not in result.mistakes
