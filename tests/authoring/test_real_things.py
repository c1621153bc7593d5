"""Tests pass real objects, and exercises may be classes."""

from textwrap import dedent

import gymnasium as gym
import numpy as np
import pytest

from rlgrade.errors import GraderFault


def pasted(message, source):
    """The value of the failing call, run as a student would in their own file."""
    lines = message.partition("Failed: ")[2].splitlines()[1:]
    *setup, last = dedent("\n".join(lines[: next(i for i, line in enumerate(lines) if line[0] != " ")])).splitlines()
    namespace = {"np": np, "gym": gym}
    exec("\n".join([dedent(source), *setup]), namespace)
    return eval(last, namespace)


TOTAL = """
def f(env, policy, *, steps):
    s, _ = env.reset()
    total = 0
    for _ in range(steps):
        s, r, *_ = env.step(policy(s))
        total += r
    return {"total": total, "last": (s, "state")}
"""
OWN_ENVIRONMENT = """
STEP_SIZE = 3

def shifted(s):
    return s + STEP_SIZE

class Line(gym.Env):
    def __init__(self, CONSTRUCTOR):
        self.pay, self.action_space = pay, gym.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        self.s = 0
        return self.s, {}

    def step(self, action):
        self.s = shifted(self.s)
        return self.s, self.pay * action, False, False, {}

@grades("f")
def test_total(student, solution):
    '''The total'''
    modulus, policies = 2, [lambda s: 0, lambda s: s % modulus]
    same_result(student.f, solution.f, Line(2.5), policies[1], steps=4)
"""


@pytest.mark.parametrize("constructor", ["pay", "wage): (pay := wage); self._start(pay)\n    def _start(self, pay"])
def test_an_own_environment_a_lambda_and_keywords_go_in_and_paste(own, constructor):
    own.write(TOTAL, OWN_ENVIRONMENT.replace("CONSTRUCTOR", constructor))
    assert own.grade()[0].score == 10
    wrong = TOTAL.replace("total += r", "total += 2 * r + 1")
    (exercise,) = own.grade(wrong)
    assert "got:      14.0\n    expected: 5.0" in exercise.message
    assert pasted(exercise.message, wrong)["total"] == 14
    assert ("Line(pay=2.5)" in exercise.message) == (constructor == "pay")


COUNTER = """
class Counter:
    def __init__(self, n, start=0.0):
        self.table, self.calls = np.full(n, start), 0

    def add(self, i, amount=1.0):
        self.calls += 1
        self.table[i] += amount
        return self.table[i]

    def __len__(self):
        return self.calls

def total(n):
    counter = Counter(n)
    return sum(counter.add(i, 2.0) for i in range(n))
"""
COUNTER_TESTS = """
@grades("Counter")
@given(amount=st.sampled_from([2.0, 3.5, -1.0]))
def test_adding(student, solution, amount):
    '''Amounts add up'''
    theirs, ours = student.Counter(2, start=0.5), solution.Counter(2, start=0.5)
    theirs.table[...] = ours.table[...] = [4.0, 7.0]
    expect_close(theirs.add(1, amount=amount), ours.add(1, amount=amount))
    expect_close([len(theirs), *theirs.table], [len(ours), *ours.table])

@grades("total")
def test_total(student, solution):
    same_result(student.total, solution.total, 3)
"""
OVERWRITES = """
@mistake("overwrites", SLIP, "Counter.add")
def overwrites(self, i, amount=1.0):
    '''You overwrite the entry.'''
    self.calls += 1
    self.table[i] = amount + 1
    return self.table[i]
"""
AS_EDIT = """
MISTAKES = [Mistake('overwrites', 'You overwrite.', edit('Counter.add', {'+= amount': '= amount + 1'}), kind=SLIP)]
"""


@pytest.mark.parametrize("mistakes", [OVERWRITES, AS_EDIT])
def test_a_class_has_mistakes_follow_through_and_a_call_to_paste(own, mistakes):
    own.write(COUNTER, COUNTER_TESTS, "Counter total", mistakes)
    assert [exercise.score for exercise in own.grade()] == [10, 10]
    wrong = COUNTER.replace("self.table[i] += amount", "self.table[i] = 1 + amount")
    counter, total = own.grade(wrong)
    assert (counter.mistakes, counter.score, total.score) == (["overwrites"], 8, 10)
    assert f"got:      {pasted(counter.message, wrong)}" in counter.message


def test_an_untouched_class_is_not_started(own):
    own.write(COUNTER, COUNTER_TESTS, "Counter")
    stub = "class Counter:\n    '''Counts.'''\n    def __init__(self, n):\n        raise NotImplementedError"
    assert own.grade(stub)[0].status == "not started"


MODEL = "def f(Q, model, s, a, r):\n    Q[s, a] += r\n    model[s, a] = (r, [s])\n"
MODEL_TESTS = """
@grades("f")
@pytest.mark.parametrize("model", [{}, {(0, 0): (1.0, [3])}])
def test_model(student, solution, model):
    same_update(student.f, solution.f, np.zeros((2, 2)), model, 1, 0, 2.0)
    solution.f(np.zeros((2, 2)), model, 0, 1, 5.0)
    assert len(model) in (1, 2) and model.pop((0, 1)) and model.setdefault("seen", student) is student
"""


def test_same_update_sees_dicts_and_no_student_sees_what_another_trial_changed(own):
    own.write(MODEL, MODEL_TESTS)
    assert own.grade()[0].score == 10
    assert "has the wrong keys" in own.grade("def f(Q, model, s, a, r):\n    Q[s, a] += r")[0].message
    assert "[1, 0][1]" in own.grade(MODEL.replace("[s])", "[a])"))[0].message


@pytest.mark.parametrize(
    "argument, words",
    [
        ("lambda: solution.f(0)", "reaches `solution`"),
        ("solution.f", "reaches f"),
        ("(i for i in range(3))", "cannot be sent"),
        ("cached", "cannot import"),
    ],
)
def test_what_must_not_or_cannot_be_sent_is_the_courses_fault(own, argument, words):
    tests = f"""
    import functools
    cached = functools.cache(abs)
    cached.__module__, cached.__qualname__ = __name__, "cached"

    @grades("f")
    def test_it(student, solution):
        student.f({argument})
    """
    own.write("def f(x): return 1", tests)
    with pytest.raises(GraderFault, match=words):
        own.grade("def f(x): return 1")
