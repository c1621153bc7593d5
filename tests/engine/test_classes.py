"""Exercises that are classes: follow-through, shared state, and the calls that a student is shown."""

import numpy as np
import pytest

from rlgrade.student.debugging.choosing import Rerun
from rlgrade.student.debugging.session import debug

HW7 = {"assignment": "hw7_agents"}
FORGETFUL_MODEL = """
class Model:
    def __init__(self): self.table = {}
    def add(self, s, a, *outcome): self.table.setdefault((s, a), outcome)
    def __len__(self): return len(self.table)
    def sample(self, rng):
        pair = list(self.table)[rng.integers(len(self))]
        return *pair, *self.table[pair]
"""
FAMILY = """
class DynaQ:
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, rng):
        self.Q, self.memory = np.zeros((n_states, n_actions)), Model()
        self.alpha, self.gamma, self.n_planning, self.rng = alpha, gamma, n_planning, rng
    def values(self, s): return self.Q[s]
    def extra(self, s, a): return 0
    def learn(self, s, a, r, s_next, terminated):
        self.Q[s, a] += self.alpha * (r + self.gamma * self.Q[s_next].max() * (not terminated) - self.Q[s, a])
    def update(self, *step):
        self.learn(*step)
        self.memory.add(*step)
        for _ in range(self.n_planning):
            s, a, r, s_next, terminated = self.memory.sample(self.rng)
            self.learn(s, a, r + self.extra(s, a), s_next, terminated)

class DynaQPlus(DynaQ):
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, kappa, rng):
        super().__init__(n_states, n_actions, alpha, gamma, n_planning, rng)
        self.kappa, self.now, self.last = kappa, 0, np.zeros((n_states, n_actions))
    def extra(self, s, a): return self.kappa * (self.now - self.last[s, a]) ** 0.5
    def update(self, s, a, *outcome):
        for b in range(0 if self.last[s].any() else self.Q.shape[1]):
            self.memory.add(s, b, 0, s, False)
        self.now = self.last[s, a] = self.now + 1
        super().update(s, a, *outcome)
"""
NO_GAMMA = FAMILY.replace("self.gamma * ", "")


def test_an_agent_over_a_broken_class_keeps_its_marks(mark):
    marks = mark(FORGETFUL_MODEL, "Model", "DynaQ", **HW7)
    assert (marks["Model"].mistakes, marks["DynaQ"].status) == (["model-keeps-first"], "passed")
    assert "a correct Model in place of yours" in marks["DynaQ"].message


def test_a_subclass_does_not_pay_for_a_mistake_that_it_inherits(mark):
    marks = mark(NO_GAMMA, "DynaQ", "DynaQPlus", **HW7)
    assert (marks["DynaQ"].score, marks["DynaQPlus"].score) == (10, 18)


def test_a_subclass_pays_for_its_own_mistake(mark):
    plus = mark(NO_GAMMA.replace(" ** 0.5", ""), "DynaQ", "DynaQPlus", **HW7)["DynaQPlus"]
    assert (plus.mistakes, plus.score) == (["plus-no-root"], 9)


def test_a_subclass_of_an_agent_that_never_plans_is_not_excused(mark):
    marks = mark(FAMILY.replace("range(self.n_planning)", "()"), "DynaQ", "DynaQPlus", **HW7)
    assert marks["DynaQPlus"].score <= 0.25 * 18


@pytest.mark.parametrize(
    "shared", ["table = {}", "def __init__(self, table={}): self.table = table"], ids=["class body", "default"]
)
def test_state_that_objects_share_is_one_named_slip(mark, shared):
    code = FORGETFUL_MODEL.replace(".setdefault((s, a), outcome)", "[s, a] = outcome")
    model = mark(code.replace("def __init__(self): self.table = {}", shared), "Model", **HW7)["Model"]
    assert (model.mistakes, model.score) == (["shared-state"], 9.6)


def test_an_agent_that_never_learns_earns_only_the_checks_that_it_passes(mark):
    idle = FAMILY.replace("def update(self, *step):", "def update(self, *step): pass\n    def unused(self, *step):")
    agent = mark(idle, "DynaQ", **HW7)["DynaQ"]
    assert (agent.mistakes, agent.score < 2) == ([], True)


def test_the_calls_shown_end_with_the_one_that_raised_and_can_be_pasted(mark):
    code = FAMILY.replace("self.learn(*step)", "assert not step[4], 'the end'; self.learn(*step)")
    message = mark(code, "DynaQ", **HW7)["DynaQ"].message
    *before, last = [line.strip() for line in message.split("\n") if line.startswith("    obj")]
    namespace = {"np": np}
    exec("\n".join([FORGETFUL_MODEL, code, *before]), namespace)
    with pytest.raises(AssertionError, match="the end"):
        exec(last, namespace)


def test_the_debugger_stops_in_the_last_call_of_a_script(monkeypatch, capsys):
    namespace = {}
    exec("class Tally:\n def __init__(self): self.n = 0\n def add(self, k):\n  self.n += k", namespace)
    commands = iter(["p (self.n, k)", "c"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(commands))
    rerun = Rerun("", [], ["obj = Tally()", "obj.add(len('ab'))", "obj.add(5)"])
    debug(rerun, namespace.__getitem__, lambda frame: frame.f_globals is namespace)
    assert "(2, 5)" in capsys.readouterr().out
