import nbclient
import nbformat
import pytest

import rlgrade
from rlgrade.course.layout import load_course
from rlgrade.grading.suite import Suite
from rlgrade.student.kernel import check_in_kernel

from .answering import fill_in

each_assignment = pytest.mark.parametrize("name", load_course().assignments)


def execute(folder, *parts):
    """Runs lists of cells in one kernel, which forgets its variables between them. The cells get their outputs."""
    cells = [cell for part in parts for cell in (*part, nbformat.v4.new_code_cell("%reset -f"))]
    notebook = nbformat.v4.new_notebook()
    notebook.cells = cells
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()


def printed(cells, command):
    return ["".join(out.get("text", "") for out in cell.outputs) for cell in cells if cell.source.startswith(command)]


@each_assignment
def test_each_runs_blank_and_solved_and_is_graded(course, handout, name):
    assignment, file = course.assignment(name), handout / "assignments" / name / f"{name}.ipynb"
    blank, solved = nbformat.read(file, 4), fill_in(file, assignment.solution.read_text())
    nbformat.validate(blank)
    execute(file.parent, blank.cells, solved.cells[:-1])  # the solved figures take long
    for notebook, words, share in ((blank, "is not started", 0), (solved, "passes its public tests", 1)):
        checks = printed(notebook.cells, "%rlgrade check")
        assert [text.partition(".")[0] for text in checks] == [f"{exercise} {words}" for exercise in assignment.points]
        nbformat.write(notebook, file)
        (result,) = rlgrade.grade(file, name)
        assert (result.score, result.notes) == (share * result.max_score, [])
    assert printed(blank.cells, "%rlgrade plot")[0].startswith("Skipped")


@pytest.mark.long
@each_assignment
def test_each_draws_its_figures_when_solved(course, handout, name):
    file = handout / "assignments" / name / f"{name}.ipynb"
    cells = fill_in(file, course.assignment(name).solution.read_text()).cells
    execute(file.parent, cells)
    assert sum("image/png" in output.get("data", {}) for output in cells[-1].outputs) >= 2
    assert "Could not draw" not in printed(cells, "%rlgrade plot")[0]


def test_a_check_uses_the_kernel_as_it_is_now(handout):
    check = "%rlgrade check hw3_prediction constant_step_update"
    steps = [
        *("%load_ext rlgrade.student.notebook", check),
        *("def constant_step_update(value, target, alpha):\n    return value + alpha * error(value, target)", check),
        *("error = lambda value, target: sign * (target - value)\nsign = -1", check),
        *("sign = 1", check),
        "%rlgrade check hw3_prediction misspelt",
    ]
    cells = [nbformat.v4.new_code_cell(step) for step in steps]
    execute(handout, cells)
    undefined, raising, wrong, right, misspelt = printed(cells, "%rlgrade")
    assert "Run its cell first" in undefined
    assert "NameError" in raising
    assert "at line 2 of its cell" in raising
    assert "Hint: It moves away from the target" in wrong
    assert "passes its public tests" in right
    assert "has no exercise misspelt" in misspelt


def test_an_endless_loop_in_the_kernel_is_stopped(course):
    namespace = {}
    exec("def td_error(*args):\n    while True:\n        pass", namespace)
    suite = Suite(course, course.assignment("hw3_prediction"), 0, public=True)
    assert "an endless loop" in check_in_kernel(suite, "td_error", namespace, cpu_seconds=0.05)


def test_a_check_fails_a_package_that_only_the_kernel_has(handout):
    check = "%rlgrade check hw3_prediction constant_step_update"
    function = "def constant_step_update(value, target, alpha):\n    {}\n    return value + alpha * (target - value)"
    steps = ["%load_ext rlgrade.student.notebook", "import yaml", function.format("yaml.dump(1)"), check]
    steps += [function.format("display(value)"), check]
    cells = [nbformat.v4.new_code_cell(step) for step in steps]
    execute(handout, cells)
    using, unused = printed(cells, "%rlgrade")
    assert using.startswith("constant_step_update fails: it uses yaml")
    assert "passes its public tests" in unused
