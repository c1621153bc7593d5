"""How findings become marks."""

import ast
import re
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.authoring.audit.files import GENERAL_MISTAKES
from rlgrade.cli.main import main
from rlgrade.course.layout import ENGINE
from rlgrade.course.settings import Rubric
from rlgrade.grading.rubric import with_marks
from rlgrade.results import CheckResult, ExerciseResult, Finding

SLIP, OTHER_SLIP = Finding("a", "slip", "A."), Finding("b", "slip", "B.")
MISCONCEPTION, ALGORITHM = Finding("c", "misconception", "C."), Finding("d", "algorithm", "D.")
FINDINGS = [SLIP, OTHER_SLIP, MISCONCEPTION, ALGORITHM]


def failed(*findings, name="f", points=10, passes=5, explained=True):
    """An exercise with ten checks."""
    checks = [CheckResult(f"check {i}", i < passes, "passed" if i < passes else "failed") for i in range(10)]
    return ExerciseResult(name, 0, points, "failed", checks=checks, findings=list(findings), is_explained=explained)


def scores(*exercises, **costs):
    return [each.score for each in with_marks(exercises, Rubric(**costs))]


@pytest.mark.parametrize(
    "findings, score, costs",
    [
        ([SLIP], 8, [2]),
        ([MISCONCEPTION], 5, [5]),
        ([ALGORITHM], 2, [8]),
        ([SLIP, OTHER_SLIP], 6, [2, 2]),
        ([SLIP, MISCONCEPTION], 3, [2, 5]),
        ([MISCONCEPTION, ALGORITHM], 0, [5, 5]),
    ],
)
def test_costs_add_and_stop_at_zero(findings, score, costs):
    (marked,) = with_marks([failed(*findings)], Rubric())
    assert (marked.score, [finding.cost for finding in marked.findings]) == (score, costs)
    assert f"Marks: {score} of 10." in marked.message


@pytest.mark.parametrize("finding, due", [(SLIP, [9.5, 16]), (MISCONCEPTION, [8.75, 10]), (ALGORITHM, [2, 4])])
def test_a_repeat_costs_a_quarter_unless_it_is_another_algorithm(finding, due):
    assert scores(failed(finding), failed(finding, name="g", points=20)) == due


@pytest.mark.parametrize(
    "findings, passes, score",
    [([], 0, 0), ([], 3, 3), ([], 9, 8), ([MISCONCEPTION], 3, 3), ([MISCONCEPTION], 9, 5)],
)
def test_an_unexplained_failure_earns_its_share_of_checks_up_to_a_cap(findings, passes, score):
    assert scores(failed(*findings, passes=passes, explained=False)) == [score]


def test_a_check_counts_by_its_weight():
    checks = [CheckResult("light", True), CheckResult("heavy", False, "failed", weight=3)]
    assert scores(replace(failed(explained=False), checks=checks)) == [2.5]


def test_the_settings_change_a_kinds_cost_or_one_mistakes():
    assert scores(failed(SLIP, OTHER_SLIP), slip=10, mistakes={"b": 35}) == [5.5]
    assert scores(failed(SLIP), failed(SLIP, name="g", points=20), repeated=0) == [10, 16]


@st.composite
def assignments(draw):
    exercises = []
    for name in "fgh":
        findings, points = draw(st.lists(st.sampled_from(FINDINGS), unique=True)), draw(st.integers(1, 30))
        explained, passes = draw(st.booleans()), draw(st.integers(0, 9))
        if explained and not findings:
            exercises.append(ExerciseResult(name, points, points, "passed"))
        else:
            exercises.append(failed(*findings, name=name, points=points, passes=passes, explained=explained))
    return exercises


rubrics = st.builds(
    Rubric,
    repeated=st.sampled_from([0, 25, 100]),
    mistakes=st.dictionaries(st.sampled_from("abcd"), st.integers(0, 100)),
)


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(assignments(), st.sampled_from(FINDINGS), rubrics)
@example([failed(passes=9, explained=False), failed(SLIP, name="g", points=30)], SLIP, Rubric())
def test_a_further_mistake_never_raises_the_score(exercises, finding, rubric):
    first, *rest = exercises
    if first.status == "passed":
        worse = failed(finding, points=first.max_score)
    else:
        worse = replace(first, findings=list(dict.fromkeys([*first.findings, finding])))
    before, after = with_marks(exercises, rubric), with_marks([worse, *rest], rubric)
    assert sum(each.score for each in after) <= sum(each.score for each in before) + 0.021  # each is rounded
    for each in after:
        shown = sum(part.cost for part in (*each.findings, *each.checks))
        assert shown == pytest.approx(each.max_score - each.score, abs=0.06)


def test_check_solutions_reports_a_cost_for_an_unknown_mistake(course_copy, capsys):
    path = course_copy / "course.toml"
    text = re.sub(r"(?m)^assignments = .*", 'assignments = ["hw1_returns"]', path.read_text())
    known = ["ret-gamma-unused", "q-no-terminal-mask", "precision-lost", "never-ends"]
    path.write_text(f"{text}\n[costs.mistakes]\n" + "".join(f"{id} = 10\n" for id in [*known, "ret-gama-unused"]))
    assert main(["check-solutions", "--only", "the stub", "--course", str(course_copy)]) == 1
    output = capsys.readouterr().out
    assert "ret-gama-unused, which is no mistake's id. Did you mean ret-gamma-unused?" in output
    assert "Problems: 1" in output


def test_every_id_that_diagnosis_gives_may_have_a_cost():
    nodes = [node for path in ENGINE.glob("grading/diagnosis/*.py") for node in ast.walk(ast.parse(path.read_text()))]
    ids = {
        node.value
        for node in nodes
        if isinstance(node, ast.Constant) and re.fullmatch(r"[a-z]+(-[a-z]+)+", str(node.value))
    }
    assert ids - GENERAL_MISTAKES == set()
