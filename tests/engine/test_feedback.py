import re

import pytest

from rlgrade.grading.grader import Grader

STEP = "def q_learning_step(Q, s, a, r, s_next, terminated, alpha, gamma):\n    "
TARGET = "r + gamma * Q[s_next].max() * (not terminated)"


@pytest.mark.parametrize(
    "body, mistake",
    [
        (f"Q = Q.copy(); Q[s, a] += alpha * ({TARGET} - Q[s, a]); return Q", "copy-updated"),
        (f"alpha, gamma = gamma, alpha; Q[s, a] += alpha * ({TARGET} - Q[s, a])", "parameters-swapped"),
        (f"gamma = 0.9; Q[s, a] += alpha * ({TARGET} - Q[s, a])", "parameter-ignored"),
        (f"terminated = terminated or not a; Q[s, a] += alpha * ({TARGET} - Q[s, a])", "zero-special-case"),
        ("Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * max(Q[s_next]))", "q-no-terminal-mask"),
        (f"Q[s, a] += 1.001 * alpha * ({TARGET} - Q[s, a])", None),
    ],
)
def test_a_mistake_is_named_only_when_it_matches(mark, body, mistake):
    exercise = mark(STEP + body, "q_learning_step", assignment="hw4_control")["q_learning_step"]
    assert (exercise.status, exercise.mistake) == ("failed", mistake)


@pytest.mark.parametrize(
    "body, mistake",
    [
        ("sum(rewards)", "nothing-returned"),
        ("return [sum(rewards)]", "wrong-shape"),
        ("return round(float(rewards @ gamma ** np.arange(len(rewards))), 4)", "precision-lost"),
    ],
)
def test_general_kinds(mark, body, mistake):
    assert (
        mark(f"def discounted_return(rewards, gamma):\n    {body}", "discounted_return")["discounted_return"].mistake
        == mistake
    )


def test_a_mistake_inlined_in_a_loop_is_named_from_the_replay(mark, course):
    source = (course.assignment("hw4_control").hidden / "styles" / "plain_loops.py").read_text()
    code = f"""{source}
def train_q_learning(env, n_episodes, alpha, gamma, epsilon, rng):
    Q, returns = np.zeros((env.observation_space.n, env.action_space.n)), []
    for i in range(n_episodes):
        (s, _), done = env.reset(), False
        returns.append(0)
        while not done:
            a = epsilon_greedy(Q[s], epsilon(i), rng)
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s, a] += alpha * (r + gamma * Q[s2].max() - Q[s, a])
            s, done, returns[-1] = s2, terminated or truncated, returns[-1] + r
    return Q, returns
"""
    exercise = mark(code, "train_q_learning", assignment="hw4_control")["train_q_learning"]
    assert exercise.mistake == "q-no-terminal-mask"
    assert "Its Q is right until step" in exercise.message
    assert len(exercise.curve.y) == len(exercise.curve.low) == 20


def test_the_failing_call_can_be_pasted(mark):
    code = "def returns_to_go(rewards, gamma):\n    return np.cumsum(rewards[::-1])[::-1]"
    message = mark(code, "returns_to_go")["returns_to_go"].message
    *setup, call = [line.strip() for line in message.partition("Its result")[0].splitlines() if line.startswith("    ")]
    namespace = {}
    exec("\n".join(["import numpy as np", code, *setup]), namespace)
    assert len(namespace["rewards"]) == 2
    assert f"got:      {eval(call, namespace).tolist()}" in message


def test_a_students_text_cannot_steer_the_terminal(mark):
    code = "def discounted_return(rewards, gamma):\n    raise ValueError(chr(27) + '[2J' + 'x' * 10**6)"
    message = mark(code, "discounted_return")["discounted_return"].message
    assert "\\x1b[2J" in message
    assert "\x1b" not in message
    assert len(message) < 1500


def test_equal_work_and_seed_give_equal_results(course, grader, amended, tmp_path, monkeypatch):
    """Even with the wrong generator, an address in the error, more threads and newly made examples."""
    code = """
    def sample_action(policy, state, rng): return np.random.default_rng().choice(len(policy[0]), p=policy[state])
    def discounted_return(rewards, gamma): raise ValueError(object())
    def returns_to_go(rewards, gamma): return rewards * 1.5
    """
    first = grader.grade(amended(code))
    monkeypatch.setenv("RLGRADE_CACHE", str(tmp_path))
    with Grader(course, threads=3) as other:
        assert other.grade(amended(code)) == first
    assert [each.status for each in first.exercises].count("failed") == 3


def test_a_dict_for_q_is_told_that_it_has_the_wrong_form(grader, amended):
    code = """
    right = train_q_learning
    def train_q_learning(*args):
        Q, returns = right(*args)
        return {(s, a): v for (s, a), v in np.ndenumerate(Q)}, returns
    """
    result = grader.grade(amended(code, "hw4_control"), ["train_q_learning"])
    (exercise,) = result.exercises
    assert (exercise.mistakes, exercise.score, result.flags) == (["dict-for-array"], 10.4, [])
    assert "interfered" not in exercise.message


def test_feedback_tells_nothing_of_the_courses_seed(course, amended):
    seed = 918273645
    code = """
    def sample_action(policy, state, rng): return rng.integers(policy.shape[1])
    def random_action(space, rng): return rng.integers(2)
    def rollout(env, act, max_steps): return [env.reset()[0]], [], [], False
    """
    with Grader(course, seed) as grader:
        result = grader.grade(amended(code), ["sample_action", "random_action", "rollout"])
    shown = "\n".join(exercise.message for exercise in result.exercises) + "\n".join(result.notes + result.flags)
    assert "default_rng(" in shown
    assert [number for number in re.findall(r"\d+", shown) if abs(int(number) - seed) < 10**7] == []


@pytest.mark.parametrize("seed", [0, 1, 4, 7])
def test_pulling_arms_by_the_clock_loses_points_at_every_seed(course, amended, seed):
    code = """
    right = ucb1_arm
    def ucb1_arm(counts, means, c):
        if counts.sum() < len(counts): return counts.sum()
        return right(counts, means, c)
    """
    with Grader(course, seed) as grader:
        (exercise,) = grader.grade(amended(code, "hw5_bandits"), ["ucb1_arm"]).exercises
    assert 0 < exercise.score < exercise.max_score
