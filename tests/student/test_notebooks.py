import re

import msgspec
import nbclient
import nbformat
import pytest
from jupyter_client.manager import run_kernel

import rlgrade
from rlgrade.course.layout import load_course
from rlgrade.grading.suite import Suite
from rlgrade.student.kernel import Kernel

from .answering import fill_in

each_assignment = pytest.mark.parametrize("name", load_course().assignments)


def execute(folder, *parts):
    """Runs lists of cells in one kernel, which forgets its variables between them. The cells get their outputs."""
    cells = [cell for part in parts for cell in (*part, nbformat.v4.new_code_cell("%reset -f"))]
    notebook = nbformat.v4.new_notebook()
    notebook.cells = cells
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()


def printed(cells, command):
    """Without the colours and signs of a verdict."""
    texts = ["".join(out.get("text", "") for out in cell.outputs) for cell in cells if cell.source.startswith(command)]
    return [re.sub(r"\x1b\[[\d;]*m|[✓✗] ", "", text) for text in texts]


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
    assert "At line 2 of its cell" in raising
    assert "%rlgrade debug hw3_prediction constant_step_update" in wrong
    assert "expected:" in wrong
    assert "passes its public tests" in right
    assert "has no exercise misspelt" in misspelt


def test_an_endless_loop_in_the_kernel_is_stopped_and_its_prints_shown(released_course):
    namespace, course = {}, released_course
    exec("def td_error(*args):\n    print('starting')\n    while True:\n        pass", namespace)
    suite = Suite(course, course.assignment("hw3_prediction"), 0, public=True)
    limits = msgspec.structs.replace(course.settings.limits, cpu_seconds=0.1)
    text = Kernel(suite, namespace, msgspec.structs.replace(course.settings, limits=limits)).check("td_error")
    assert "an endless loop" in text
    assert "It printed:\n    starting" in text


@pytest.fixture(scope="module")
def run_cell(released_course):
    """Runs code in one kernel, types `keys` at its prompts, and gives all that it printed."""
    with run_kernel(cwd=released_course.root) as kernel:

        def run(code, keys=(), status="ok"):
            texts, keys = [], list(keys)
            reply = kernel.execute_interactive(
                code,
                allow_stdin=True,
                stop_on_error=False,
                stdin_hook=lambda message: kernel.input(keys.pop(0)),
                output_hook=lambda message: texts.append(message["content"].get("text", "")),
                timeout=120,
            )
            assert (reply["content"]["status"], keys) == (status, []), reply["content"]
            return "".join(texts)

        run("%load_ext rlgrade.student.notebook")
        yield run


CHECK, DEBUG = "%rlgrade check hw1_returns discounted_return", "%rlgrade debug discounted_return"
OPENING = "def discounted_return(rewards, gamma):\n"


def test_a_crash_shows_its_frames_and_is_debugged_where_it_arose(run_cell):
    run_cell("def share(x, n):\n    return int(x) // n")
    run_cell(f"{OPENING}    return share(gamma, 0)")
    outer = "At line 2 of its cell, in discounted_return:\n    return share(gamma, 0)\n"
    assert outer + "Then at line 2 of its cell, in share:" in run_cell(CHECK)
    output = run_cell(DEBUG, ["p 'n is', n", "u", "p sorted(locals())", "q"])
    assert "('n is', 0)" in output
    assert "'gamma', 'rewards']" in output


def test_a_breakpoint_is_passed_over_by_a_check_and_stops_the_debugger(run_cell):
    right = "return sum(r * gamma**t for t, r in enumerate(rewards))"
    run_cell(f"{OPENING}    seen = 'here'; print(seen)\n    breakpoint()\n    {right}")
    output = run_cell(CHECK)
    assert "passes its public tests" in output
    assert (output.count("It printed:\n    here"), output.count("passes over breakpoint()")) == (1, 1)
    output = run_cell(DEBUG, ["p seen * 2", "c"])
    assert "herehere" in output
    assert "It returned" in output


def test_a_wrong_result_is_stepped_through(run_cell):
    run_cell(f"{OPENING}    total = 12345.0\n    return total")
    assert "12346.0" in run_cell(DEBUG, ["n", "p total + 1", "q"])


def test_a_body_above_a_leftover_raise_fails_as_in_the_terminal(run_cell, check):
    source = f"{OPENING}    total = sum(rewards)\n    raise NotImplementedError"
    run_cell(source)
    assert check("hw1_returns", source).exercises[0].message in run_cell(CHECK).replace(" of its cell", "")


def test_a_broken_prerequisite_is_pointed_out(run_cell):
    run_cell("def returns_to_go(rewards, gamma):\n    raise NotImplementedError")
    run_cell(f"{OPENING}    return returns_to_go(rewards, gamma)[0]")
    assert "It uses returns_to_go, which may be the cause" in run_cell(CHECK)


RIGHT = f"{OPENING}    return sum(r * gamma**t for t, r in enumerate(rewards))"


def test_a_pass_and_a_failure_differ_in_sign_and_colour(run_cell):
    run_cell(RIGHT)
    assert run_cell(CHECK).startswith("\x1b[1;32m✓ discounted_return passes")
    run_cell(f"{OPENING}    return 1.0")
    assert run_cell(CHECK).startswith("\x1b[1;31m✗ discounted_return fails")


@pytest.mark.parametrize(
    "broken",
    [RIGHT.replace("):", ")"), f"{OPENING}    x = 1\n  return x", f"import no_such_module\n{RIGHT}"],
    ids=["syntax", "indentation", "an error above it"],
)
def test_the_old_definition_is_not_used_after_its_cell_fails(run_cell, broken):
    run_cell(RIGHT)
    run_cell(broken, status="error")
    assert "passes" not in run_cell(CHECK)
    for command in (CHECK, DEBUG):
        assert "The cell that defines discounted_return ended in an error" in run_cell(command)
    run_cell(RIGHT)
    assert "passes its public tests" in run_cell(CHECK)


def test_a_failed_cell_matters_only_if_it_left_old_code_that_is_used(run_cell):
    run_cell("def weight(gamma, t):\n    return gamma**t\ndef unused():\n    pass")
    run_cell(RIGHT.replace("gamma**t", "weight(gamma, t)") + "\n1 / 0", status="error")
    run_cell("def unused(:", status="error")
    assert "passes its public tests" in run_cell(CHECK)
    run_cell("def weight(:", status="error")
    assert "The cell that defines weight ended in an error" in run_cell(CHECK)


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
