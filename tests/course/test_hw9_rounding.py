"""Rounding feeds back through a policy's weights. It must neither fail right code nor excuse wrong code."""

import pytest

from rlgrade.course.layout import load_course
from rlgrade.grading.grader import Grader
from rlgrade.submission.record import Submission

COURSE = load_course()
HW9 = COURSE.assignment("hw9_policy_gradient")
LOOPS = ["train_reinforce", "train_actor_critic"]


def grade(changes, exercises, seed=0, public=False):
    source = HW9.solution.read_text(encoding="utf-8")
    for old, new in changes.items():
        assert old in source
        source = source.replace(old, new)
    with Grader(COURSE, seed, "if-possible", public=public) as grader:
        return grader.grade(Submission("synthetic", HW9.id, f"{HW9.id}.py", source), exercises).exercises


@pytest.mark.parametrize("seed", range(2))
def test_loops_pass_with_hundreds_of_times_the_usual_rounding_in_every_step(seed):
    noise = "(1 + 1e-13 * np.cos(1e3 * preferences + np.arange(preferences.shape[-1])))"
    changes = {"return weights /": f"return {noise} * weights /", "w += alpha_w *": "w += (1 + 1e-13) * alpha_w *"}
    assert [each.status for each in grade(changes, LOOPS, seed)] == ["passed", "passed"]


def test_a_step_that_is_off_by_a_millionth_fails():
    changes = {"theta += alpha": "theta += 1.000001 * alpha"}
    assert [each.status for each in grade(changes, LOOPS)] == ["failed", "failed"]


def test_a_small_error_in_theta_is_not_called_rounding_because_the_returns_have_few_digits():
    [result] = grade({"theta += alpha *": "theta += 1.001 * alpha *"}, ["train_reinforce"], public=True)
    assert (result.status, list(result.mistakes)) == ("failed", [])
