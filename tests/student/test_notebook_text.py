"""A notebook reads as if it had been written as one."""

import ast
import doctest
import re

import nbformat
import pytest

from rlgrade.course.layout import load_course
from rlgrade.course.narrowing import WIDTH, narrowed
from rlgrade.release.notebook_wording import for_notebook
from rlgrade.release.notebooks import make_notebook
from rlgrade.student.folder.stub_changes import stub_changes

ASSIGNMENTS = load_course().assignments
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS.values(), ids=list(ASSIGNMENTS))
LONG = "word " * 18 + "end."


def text_of(path):
    return path.read_text(encoding="utf-8")


@each_assignment
def test_the_text_speaks_of_no_other_file_and_gives_no_shell_command(assignment):
    text = " ".join(for_notebook(text_of(assignment.handout), assignment.id).split())
    leftovers = [f"{assignment.id}.py", "that file", "```sh", "`rlgrade ", "`pip ", "plots/", "How to work"]
    assert [phrase for phrase in leftovers if phrase in text] == []


def test_commands_become_those_of_a_cell():
    handout = "`rlgrade plot lab` draws them\ninto `plots/`. Try `rlgrade debug f`."
    assert for_notebook(handout, "lab") == "The last cell draws them. Try `%rlgrade debug f`."


def test_an_instructors_other_code_and_files_stay():
    handout = "Read `data.py`.\n\n## Set-up\n\n```sh\ngit pull\n```\n"
    assert for_notebook(f"`lab.py` is yours. {handout}", "lab") == f"This notebook is yours. {handout}"


@each_assignment
def test_narrowing_changes_only_the_layout_and_makes_the_prose_fit(assignment):
    stub = text_of(assignment.stub)
    narrow = narrowed(stub)
    layout = re.compile(r"\s|\.\.\.|,(?=\s*\))")
    assert layout.sub("", narrow) == layout.sub("", stub)
    assert narrowed(narrow) == narrow
    for node in ast.walk(ast.parse(narrow)):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            prose = (ast.get_docstring(node, clean=False) or "").partition(">>>")[0]
            assert [line for line in prose.splitlines() if len(line) > WIDTH] == []


def test_lists_formulas_and_examples_keep_their_shape():
    kept = f"\n        a = 1\n        b = 2\n\n    >>> f()\n    {LONG}\n"
    source = f'def f():\n    """Title.\n\n    - {LONG}\n      More.\n    - Short.\n{kept}    """\n'
    assert narrowed(source) == source.replace(" end.\n      More.", "\n      end. More.")


def test_a_long_signature_and_a_long_example_fit_and_still_run():
    names = ", ".join(f"argument_{number}" for number in range(12))
    numbers = ", ".join(["1_000_000"] * 12)
    source = f'"""Title.\n\n>>> sum([{numbers}])\n12000000\n"""\nclass A:\n    def f({names}):\n        pass\n'
    narrow = narrowed(source)
    assert max(map(len, narrow.splitlines())) <= WIDTH
    (example,) = doctest.DocTestParser().get_examples(ast.get_docstring(ast.parse(narrow)))
    assert eval(example.source) == int(example.want)


@each_assignment
@pytest.mark.parametrize("is_blank", [True, False])
def test_an_update_does_not_take_broken_lines_for_a_changed_stub(assignment, is_blank):
    stub = text_of(assignment.stub)
    narrow = make_notebook(assignment, "# Title", stub, {"python": "3.11", "allowed": ""})
    wide = nbformat.writes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(stub)])).encode()
    for notebook in (narrow, wide):
        assert stub_changes("work.ipynb", notebook, stub.encode(), is_blank=is_blank) == ["No exercise has changed."]
