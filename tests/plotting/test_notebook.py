"""`show_figures` in a real IPython shell."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

SHOW = "from rlgrade.plotting import show_figures\nshow_figures('hw1_returns', globals())"


@pytest.fixture
def run_cells(handout, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(handout / "ipython"))
    shell = InteractiveShell.instance()
    shell.display_formatter.active_types = ["text/plain", "text/html", "image/png"]

    def run(*cells):
        with capture_output() as captured:
            for cell in cells:
                shell.run_cell(cell, store_history=True).raise_error()
        return captured

    yield run
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def test_a_blank_notebook_skips_every_figure(run_cells, course):
    shown = run_cells(course.assignment("hw1_returns").stub.read_text(), SHOW)
    assert not shown.outputs
    assert [line.split()[0] for line in shown.stdout.splitlines()] == ["Skipped"] * 4


def test_functions_from_cells_are_drawn_inline(run_cells):
    shown = run_cells("def discounted_return(r, g):\n    return g", "def returns_to_go(r, g):\n    return r", SHOW)
    assert ["image/png" in output.data for output in shown.outputs] == [True]


def test_an_error_shows_the_line_of_the_cell(run_cells):
    shown = run_cells("def discounted_return(r, g):\n    return r[99]", "returns_to_go = discounted_return", SHOW)
    assert "In discounted_return, at line 2 of its cell:\n    return r[99]" in shown.stdout


@pytest.mark.parametrize("line", ["print(g)", "display(g)", "print(g, file=sys.stderr)"])
def test_printing_is_cut_and_the_figure_is_still_shown(run_cells, line):
    cells = f"import sys\ndef discounted_return(r, g):\n    {line}\n    return g", "returns_to_go = lambda r, g: r"
    shown = run_cells(*cells, SHOW)
    assert ["image/png" in output.data for output in shown.outputs] == [True]
    assert "[Output cut here" in shown.stdout
    assert len((shown.stdout + shown.stderr).splitlines()) < 30


def test_an_animation_is_shown_inline(run_cells, handout):
    (handout / "assignments/hw1_returns/experiments.py").write_text("""
from rlgrade.plotting import animation, episodes, experiment, scenes

@experiment()
def stroll(lab):
    return animation.Animation("", animation.Panel("", scenes.Walk(1), episodes.Episode([1, 2])))
""")
    (output,) = run_cells(SHOW).outputs
    assert output.data["text/html"].startswith('<img src="data:image/gif;base64,R0lGODlh')
