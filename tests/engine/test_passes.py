"""A remembered pass must never outlive a change that could alter it."""

import pytest

from rlgrade.grading.passes import pass_key
from rlgrade.submission.loading.program import Program
from rlgrade.submission.record import Submission

F = "def f(x):\n    return BODY\n"


def key_of(source, helpers=None):
    return pass_key(Program(Submission("", "hw", source=source, helpers=helpers or {}), ["f", "g"]), "f")


@pytest.mark.parametrize(
    "body, rest",
    [
        ("x + NUMBER", ""),
        ("g(x)", "def g(x):\n    return NUMBER"),
        ("h(x)", "def h(x):\n    return g(x)\ndef g(x):\n    return NUMBER"),
        ("K", "K = NUMBER"),
        ("K", "def g():\n    return NUMBER\nK = g()"),
        ("globals()['g']()", "def g():\n    return NUMBER"),
        ("K", "K = 0\ndef g():\n    global K\n    K = NUMBER"),
        ("K[0]", "K = [0]\ndef g():\n    K[0] = NUMBER"),
        ("x", "import random\nrandom.seed(NUMBER)"),
        ("x", "import random\ndef g(y=random.seed(NUMBER)):\n    pass"),
        ("x", "import random\nclass g:\n    random.seed(NUMBER)"),
        ("x", "def run(h):\n    h()\n@run\ndef g():\n    return NUMBER"),
        ("Child().value()", "class g:\n    def value(self):\n        return NUMBER\nclass Child(g):\n    pass"),
    ],
)
def test_a_change_that_could_matter_changes_the_key(body, rest):
    source = F.replace("BODY", body) + rest
    assert key_of(source.replace("NUMBER", "1")) != key_of(source.replace("NUMBER", "2"))


def test_a_helper_module_and_what_it_takes_from_the_main_one_count():
    main = "import tools\n" + F.replace("BODY", "tools.h()") + "def g():\n    return 1"
    tools = {"tools": "def h():\n    import hw\n    return hw.g()"}
    assert key_of(main, tools) != key_of(main, {"tools": "def h():\n    return 0"})
    assert key_of(main, tools) != key_of(main.replace("1", "2"), tools)


@pytest.mark.parametrize(
    "rest",
    [
        "def g(x):\n    return f(x) + NUMBER",
        "class g:\n    '''Text.'''\n    def value(self):\n        return NUMBER",
        "if __name__ == '__main__':\n    print(NUMBER)",
    ],
)
def test_other_changes_do_not(rest):
    source = F.replace("BODY", "x") + rest
    assert key_of(source.replace("NUMBER", "1")) == key_of(source.replace("NUMBER", "2"))


def test_only_what_changed_is_run_and_the_result_is_the_same(grader, amended, monkeypatch):
    wrong = amended("print('experiment')\ndef deterministic_policy(actions, n_actions):\n    return actions")
    afresh = grader.grade(wrong)
    monkeypatch.setattr(grader, "passes", {})
    grader.grade(amended("print('experiment')"))
    monkeypatch.setitem(grader.suite("hw1_returns").checks, "rollout", None)  # to run it would crash
    assert grader.grade(wrong) == afresh
    assert afresh.score < 100
