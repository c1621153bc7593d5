import ast
import subprocess
import sys
from dataclasses import replace

import msgspec
import pytest

from rlgrade.authoring.generated import stub_text
from rlgrade.course.layout import load_course
from rlgrade.grading.grader import Grader
from rlgrade.submission.record import Submission

ASSIGNMENTS = load_course().assignments.values()
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=lambda assignment: assignment.id)


@each_assignment
def test_every_correct_style_passes(check, assignment):
    files = [assignment.solution, *assignment.hidden.glob("styles/[!_]*.py")]
    assert len(files) > 1
    for file in files:
        result = check(assignment.id, file.read_text())
        assert [each.message for each in result.exercises if each.status != "passed"] == [], file


@each_assignment
@pytest.mark.parametrize("constant", ["None", "0", "1", "1.0"])
def test_no_constant_passes_an_exercise(check, assignment, constant):
    source = stub_text(assignment).replace("raise NotImplementedError", f"x = {constant}; return x")
    assert {exercise.status for exercise in check(assignment.id, source).exercises} == {"failed"}


@each_assignment
def test_they_need_no_hypothesis(assignment):
    tree = ast.parse((assignment.folder / f"test_{assignment.id}.py").read_text())
    nodes = list(ast.walk(tree))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    packages = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    assert packages <= {"gymnasium", "numpy", "pytest", "rlgrade"}
    assert "rlgrade.rl.strategies" not in imported
    assert "hidden tests" in ast.get_docstring(tree)


@pytest.mark.parametrize(
    "name, right, wrong, exercise, mistake",
    [
        (
            "hw1_returns",
            "np.arange(len(rewards))",
            "(1 + np.arange(len(rewards)))",
            "discounted_return",
            "ret-first-discounted",
        ),
        ("hw1_returns", "np.zeros(len(rewards))", "np.zeros_like(rewards)", "returns_to_go", "ret-int-dtype"),
        ("hw1_returns", "rewards, terminated\n", "rewards, True\n", "rollout", "rollout-truncation-as-termination"),
        ("hw2_mdp", "s_next] += probability", "s_next] = probability", "mdp_from_env", "dp-duplicate-overwrite"),
        ("hw2_mdp", "R + gamma * (P @ V)", "gamma * (R + P @ V)", "q_from_v", "dp-gamma-on-reward"),
        ("hw2_mdp", "np.abs(V_new - V)", "(V_new - V)", "policy_evaluation", "dp-delta-no-abs"),
        ("hw3_prediction", "r if terminated else r +", "r +", "td_error", "q-no-terminal-mask"),
        (
            "hw3_prediction",
            "terminated, alpha",
            "terminated or truncated, alpha",
            "td0_prediction",
            "q-mask-truncation",
        ),
        ("hw4_control", "Q[s_next, a_next]\n", "Q[s_next].max()\n", "sarsa_step", "sarsa-is-q"),
        ("hw4_control", "Q[s_next].max()\n", "Q[s_next].argmax()\n", "q_learning_step", "q-argmax-as-value"),
        ("hw4_control", "q == q.max()", "np.arange(len(q)) == q.argmax()", "epsilon_greedy_probs", "eg-first-tie"),
        ("hw4_control", "returns[pair] = G", "returns.setdefault(pair, G)", "train_mc_control", "mc-last-visit"),
        ("hw5_bandits", "inv_cdf(confidence)", "inv_cdf((1 + confidence) / 2)", "confidence_bound_arm", "gauss-z"),
        ("hw5_bandits", "true_means.max() -", "true_means[arms].max() -", "cumulative_regret", "regret-wrong-best"),
    ],
)
def test_common_mistakes_are_named(course, check, name, right, wrong, exercise, mistake):
    result = changed(course, check, name, exercise, right, wrong)
    assert result.mistakes == [mistake], result.diagnosis


def changed(course, check, name, exercise, right, wrong):
    source = course.assignment(name).solution.read_text()
    assert right in source
    return check(name, source.replace(right, wrong), [exercise]).exercises[0]


CHOICE = " a = epsilon_greedy(Q[s], eps, rng)"
SAMPLING = " a = env.action_space.sample() if rng.random() < eps else epsilon_greedy(Q[s], 0, rng)"
BEST_NEXT = "next_value = Q[s_next].max()"
BUGS = {
    "sarsa-is-q": ("hw4_control", "train_sarsa", "a_next, terminated, alpha", "Q[s_next].argmax(), terminated, alpha"),
    "swap-in-step": ("hw4_control", "q_learning_step", BEST_NEXT, f"alpha, gamma = gamma, alpha; {BEST_NEXT}"),
    "swap-in-loop": ("hw4_control", "train_q_learning", "terminated, alpha, gamma)", "terminated, gamma, alpha)"),
    "never-moves-on": ("hw1_returns", "rollout", "act(state)", "act(states[0])"),
    "sample": ("hw1_returns", "random_action", "int(space.start + rng.integers(space.n))", "space.sample()"),
    "sample-in-loop": ("hw4_control", "train_q_learning", CHOICE, SAMPLING),
}
CAPS = {
    "rollout": ("hw1_returns", "rollout", "range(max_steps)", "range(min(max_steps, 100))"),
    "loop": ("hw4_control", "train_q_learning", "while not done:", "for _ in range(100):\n            if done: break"),
}


@pytest.mark.parametrize("bug", BUGS)
def test_costly_bugs_fail_a_public_test(course, check, bug):
    assert changed(course, check, *BUGS[bug]).status == "failed"


@pytest.mark.parametrize("cap", CAPS)
def test_a_step_cap_fails_a_public_test(course, check, cap):
    assert changed(course, check, *CAPS[cap]).status == "failed"


def test_the_number_of_arms_for_t_is_not_called_a_missing_bonus(check):
    source = """import numpy as np
def ucb1_arm(counts, means, c):
    t = len(counts)
    return counts.argmin() if counts.min() == 0 else np.argmax(means + c * np.sqrt(np.log(t) / counts))
"""
    (result,) = check("hw5_bandits", source, ["ucb1_arm"]).exercises
    assert (result.status, result.mistakes) == ("failed", ["ucb-wrong-clock"])


def test_overwriting_with_the_reward_gets_no_false_name(check):
    source = "def q_learning_step(Q, s, a, r, s_next, terminated, alpha, gamma):\n    Q[s][a] = r"
    (result,) = check("hw4_control", source, ["q_learning_step"]).exercises
    assert (result.status, result.mistakes) == ("failed", ["q-no-alpha"])
    assert "Hint" not in result.message


def test_with_hints_off_nothing_is_named(released_course, solved, check):
    source = solved.replace("np.zeros(len(rewards))", "np.zeros_like(rewards)")
    settings = msgspec.structs.replace(released_course.settings, hints=False)
    with Grader(replace(released_course, settings=settings), confinement="if-possible", public=True) as grader:
        (result,) = grader.grade(Submission("s", "hw1_returns", source=source), ["returns_to_go"]).exercises
    assert check("hw1_returns", source, ["returns_to_go"]).exercises[0].mistakes
    assert (result.status, result.mistakes, result.findings, result.diagnosis) == ("failed", [], [], "")
    assert "expected:" in result.message


def test_plain_pytest_runs_them_in_the_handout(hw1, solved):
    hw1.write_text(solved.replace("np.zeros(len(rewards))", "np.zeros_like(rewards)"))
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=hw1.parent, capture_output=True, text=True)
    assert "\n1 failed, " in done.stdout
    assert "FAILED test_hw1_returns.py::test_integer_rewards[returns_to_go]" in done.stdout
    assert "expected:" in done.stdout
