import pytest

from rlgrade.submission.record import Submission

USES_SETUP = "def discounted_return(r, g): return SETUP[0] * sum(g**k * x for k, x in enumerate(r))"


@pytest.mark.parametrize(
    "statement",
    [
        "while True: pass",
        "name = input('Your name? ')",
        "import sys; sys.exit()",
        "import os; os._exit(1)",
        "import a_package_that_is_not_installed",
        "results = [discounted_return(np.ones(9), 0.5) for _ in range(10**9)]",
        "discounted_return = discounted_return(np.ones(3), 0.5)",
        "for gamma in range(10**12): print(discounted_return(np.ones(3), gamma))",
    ],
)
def test_code_that_is_no_part_of_the_answer_is_skipped_with_a_note(grader, amended, statement):
    result = grader.grade(amended(statement), ["discounted_return"])
    assert result.exercises[0].status == "passed"
    (note,) = result.notes
    assert statement.rpartition("; ")[2][:20] in note
    assert "no exercise needs" in note


@pytest.mark.parametrize(
    "setup",
    [
        "SETUP = [1]",
        "SETUP = []\nSETUP.append(1)",
        "SETUP = {}\nfor i in range(3):\n    SETUP[i] = 1",
        "SETUP = []\ndef fill(table): table.append(1)\nfill(SETUP)",
        "def prepare():\n    global SETUP\n    SETUP = [1]\nprepare()",
        "SETUP = []\ndef register(f):\n    SETUP.append(1)\n    return f\n@register\ndef anything(): pass",
        "try:\n    from not_installed import SETUP\nexcept ImportError:\n    SETUP = [1]",
        "from dataclasses import dataclass\n@dataclass\nclass C:\n    x: int = 1\nSETUP = [C().x]",
        "import not_installed\ndef one(x: not_installed.Tensor = 1): return x\nSETUP = [one()]",
        "ONE = 1; SETUP = [ONE]  # é",
        "ONE = 1\nSETUP = [globals()['ONE']]",
        "import not_installed, math\nSETUP = [math.cos(0)]",
        "from math import *\nSETUP = [cos(0)]",
        "SETUP = [1]\nif __name__ == '__main__':\n    SETUP = [2]",
        "SETUP = [1]\nwhile True: SETUP.sort()",
        "import os\nSETUP = [1]\nSETUP = os._exit(0)",
    ],
)
def test_what_an_exercise_needs_is_run(mark, setup):
    assert mark(f"{setup}\n{USES_SETUP}", "discounted_return")["discounted_return"].status == "passed"


def test_a_helper_module_is_imported_without_its_experiments(grader):
    helper = "def power(g, k): return g**k\nwhile True: pass"
    source = f"from tools.maths import power\nSETUP = [power(1, 2)]\n{USES_SETUP}"
    result = grader.grade(
        Submission("synthetic", "hw1_returns", source=source, helpers={"tools": "", "tools.maths": helper})
    )
    assert [exercise.status for exercise in result.exercises] == ["passed"] + ["not started"] * 6
    assert "no function named rollout" in result.exercises[5].message


def test_a_notebook_error_names_its_cell(grader):
    source = "import math\ndef discounted_return(r, g):\n    return math.nope"
    result = grader.grade(Submission("synthetic", "hw1_returns", source=source, cells=((1, 2), (2, 5))))
    assert "At cell 5, line 2:\n    return math.nope" in result.exercises[0].message
