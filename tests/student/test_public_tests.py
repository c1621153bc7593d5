import ast
import subprocess
import sys

import pytest

from rlgrade.authoring.generated import stub_text
from rlgrade.course.layout import load_course
from rlgrade.grading.grader import Grader
from rlgrade.submission.record import Submission

ASSIGNMENTS = load_course().assignments.values()
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=lambda assignment: assignment.id)


@pytest.fixture(scope="module")
def check(course):
    with Grader(course, confinement="if-possible", public=True) as grader:
        yield lambda name, source: grader.grade(Submission("s", name, source=source))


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
def test_they_need_no_solution_and_no_hypothesis(assignment):
    tree = ast.parse((assignment.folder / f"test_{assignment.id}.py").read_text())
    nodes = list(ast.walk(tree))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert imported <= {"numpy", "pytest", "rlgrade.testing"}
    assert "solution" not in {node.arg for node in nodes if isinstance(node, ast.arg)}
    assert "hidden tests" in ast.get_docstring(tree)


@pytest.mark.parametrize(
    "name, right, wrong, exercise, hint",
    [
        ("hw1_returns", "np.arange(len(rewards))", "(1 + np.arange(len(rewards)))", "discounted_return", "start at 0"),
        ("hw1_returns", "np.zeros(len(rewards))", "np.zeros_like(rewards)", "returns_to_go", "holds integers"),
        ("hw1_returns", "rewards, terminated\n", "rewards, True\n", "rollout", "not termination"),
        ("hw2_mdp", "s_next] += probability", "s_next] = probability", "mdp_from_env", "overwrites"),
        ("hw2_mdp", "R + gamma * (P @ V)", "gamma * (R + P @ V)", "q_from_v", "not the reward"),
        ("hw2_mdp", "np.abs(V_new - V)", "(V_new - V)", "policy_evaluation", "absolute change"),
        ("hw3_prediction", "r if terminated else r +", "r +", "td_error", "just r"),
        ("hw3_prediction", "terminated, alpha", "terminated or truncated, alpha", "td0_prediction", "Only `term"),
        ("hw4_control", "Q[s_next, a_next]\n", "Q[s_next].max()\n", "sarsa_step", "Q-learning's target"),
        ("hw4_control", "Q[s_next].max()\n", "Q[s_next].argmax()\n", "q_learning_step", "not the index"),
        ("hw4_control", "q == q.max()", "np.arange(len(q)) == q.argmax()", "epsilon_greedy_probs", "only the first"),
        ("hw4_control", "returns[pair] = G", "returns.setdefault(pair, G)", "train_mc_control", "last visit"),
        ("hw5_bandits", "inv_cdf(confidence)", "inv_cdf((1 + confidence) / 2)", "confidence_bound_arm", "one-sided"),
        ("hw5_bandits", "true_means.max() -", "true_means[arms].max() -", "cumulative_regret", "best of all arms"),
    ],
)
def test_common_mistakes_get_their_hint(course, check, name, right, wrong, exercise, hint):
    source = course.assignment(name).solution.read_text()
    assert right in source
    result = check(name, source.replace(right, wrong))
    assert hint in next(each.diagnosis for each in result.exercises if each.name == exercise)


def test_plain_pytest_runs_them_in_the_handout(hw1, solved):
    hw1.write_text(solved.replace("np.zeros(len(rewards))", "np.zeros_like(rewards)"))
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=hw1.parent, capture_output=True, text=True)
    assert "1 failed, 13 passed" in done.stdout
    assert "holds integers" in done.stdout
