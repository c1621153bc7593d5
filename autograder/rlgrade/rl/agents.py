"""Holds an object to the reference call by call, whichever random numbers the student's code drew."""

import copy
import itertools
import pickle
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rlgrade.errors import GraderFault
from rlgrade.rl.dice import MOST_BRANCHES, Dice, TooManyBranches, branches, with_dice
from rlgrade.rl.likelihood import Draw, expect_likely
from rlgrade.rl.loops import ENOUGH_DRAWS, seed_from
from rlgrade.rl.outcomes import Branch, matching, revealed_draws
from rlgrade.sandbox.worker.calls import take_steps, write_attribute
from rlgrade.testing.compare import expect_close, is_close
from rlgrade.testing.conversation import Call
from rlgrade.testing.failure import Failure, Mismatch
from rlgrade.testing.pasting import Expression
from rlgrade.testing.showing import show
from rlgrade.testing.student import StudentFunction, in_worker
from rlgrade.testing.tables import Tabled
from rlgrade.text import listed

Planned = tuple[str, tuple[Any, ...], dict[str, np.ndarray]]
"""A method's name, its arguments, and the tables to write into the object first."""


@dataclass(frozen=True)
class MethodCall:
    method: str
    args: tuple[Any, ...]


def call(method: str, *args: Any) -> MethodCall:
    """A step of `same_agent` that calls any method. Its result is compared, unless the reference's is None."""
    return MethodCall(method, args)


def same_agent(
    theirs: StudentFunction,
    ours: Callable[..., Any],
    *args: Any,
    steps: Sequence[MethodCall | Sequence[Any]],
    state: Sequence[str] = (),
    overwrite: bool = False,
    draws: int = ENOUGH_DRAWS,
) -> None:
    """Makes `theirs(*args)` and `ours(*args)`, and fails unless each step has an effect that it can have in ours.

    steps: each is the arguments of `update`, or a `call(...)`.
    state: the attributes to compare at the start and after each step.
    overwrite: fill those attributes with new numbers before each step, so that every random choice shows in them.
    draws: the steps are taken again with other seeds, until this many random choices have been seen.
    """
    __tracebackhide__ = True
    if isinstance(ours, Tabled):
        raise GraderFault("same_agent is for hidden tests. In a public test, call the methods and use expect_close")
    if not state and not any(isinstance(step, MethodCall) for step in steps):
        raise GraderFault("same_agent has nothing to compare: name the attributes in state=, or use call(...)")
    check = _AgentCheck(theirs, ours, args, state)
    plan, attempts = check.plan(steps, overwrite), itertools.count()
    try:
        expect_likely(lambda: check.run(plan, next(attempts)), draws)
    except Failure as failure:
        if isinstance(failure, Mismatch) and not failure.script:  # about the draws, so any one run will do to show
            failure.script = lambda: _script(theirs, args, plan)
        raise


class _AgentCheck:
    def __init__(
        self, theirs: StudentFunction, ours: Callable[..., Any], args: tuple[Any, ...], state: Sequence[str]
    ) -> None:
        self._theirs, self._ours, self._args, self._state = theirs, ours, args, list(state)
        self._dice = Dice()
        self._judged: list[bool] = []
        self._beginnings = [
            Branch(probability, rolls, [None, self._state_of(agent)], agent)
            for probability, rolls, agent in branches(self._make_ours, self._dice)
        ]

    def _make_ours(self) -> Any:
        return self._ours(*copy.deepcopy(with_dice(self._args, self._dice)))

    def _state_of(self, agent: Any) -> list[Any]:
        return [getattr(agent, name) for name in self._state]

    def plan(self, steps: Sequence[Any], overwrite: bool) -> list[Planned]:
        rng, plan = np.random.default_rng(0), []
        first = dict(zip(self._state, self._beginnings[0].result[1], strict=True)) if overwrite else {}
        for step in steps:
            self._judged.append(isinstance(step, MethodCall))
            method, args = (step.method, step.args) if isinstance(step, MethodCall) else ("update", tuple(step))
            plan.append((method, args, _all_different(first, rng)))
        return plan

    def run(self, plan: list[Planned], attempt: int) -> list[Draw]:
        args, plan = _with_other_luck(self._args, plan, attempt)
        seen = in_worker(take_steps, self._theirs, args, plan, self._state).value
        possible = self._beginnings
        draws: list[Draw] = []
        for number in range(len(plan) + 1):
            try:
                found = matching(possible, lambda ours: self._compare(seen[number], ours), seen[number])  # noqa: B023
            except Failure as failure:
                raise self._placed(failure, args, plan[:number], seen, len(possible)) from None
            before = dict(zip(self._state, seen[number - 1][1], strict=True)) | plan[number - 1][2] if number else {}
            draws += revealed_draws(possible, found[0], number, partial(self._label, before))
            if number < len(plan):
                possible = self._after(plan[number], _merged(found), self._judged[number])
        return draws

    def _label(self, before: dict[str, Any], branch: Branch) -> str:
        result, state = branch.result
        if result is not None:
            return f"the result {show(result)}"
        changed = [name for name, now in zip(before, state, strict=False) if not is_close(before[name], now)]
        return f"a change of {listed(changed)}" if changed else "no change"

    def _after(self, step: Planned, before: list[Branch], result_counts: bool) -> list[Branch]:
        """Every way in which the reference can go on from any of the states that it may be in."""
        method, args, tables = step
        after = []
        for start in before:

            def take_step(start: Branch = start) -> tuple[Any, Any]:
                agent = copy.deepcopy(start.agent)
                for name, table in tables.items():
                    getattr(agent, name)[...] = table
                return agent, getattr(agent, method)(*copy.deepcopy(with_dice(args, self._dice)))

            for probability, rolls, (agent, result) in branches(take_step, self._dice):
                visible = [result if result_counts else None, self._state_of(agent)]
                after.append(Branch(start.probability * probability, rolls, visible, agent))
            if len(after) > MOST_BRANCHES:
                raise TooManyBranches
        return after

    def _compare(self, got: Any, expected: Any) -> None:
        (got_result, got_state), (result, state) = got, expected
        if result is not None:
            expect_close(got_result, result, atol=1e-10)
        for name, theirs, ours in zip(self._state, got_state, state, strict=True):
            expect_close(theirs, ours, name, atol=1e-10)

    def _placed(self, failure: Failure, args: Any, taken: list[Planned], seen: Any, n_branches: int) -> Failure:
        """The failure, shown as the calls that lead up to it."""
        lines = [f"After the last call: {failure.text}"]
        if taken and not taken[-1][2]:
            before = zip(self._state, seen[len(taken) - 1][1], strict=True)
            lines += ["Before it:", *(f"    {name} = {show(value)}" for name, value in before)] if self._state else []
        if n_branches > 1:
            lines.append("Other random draws would give other values, but none gives yours.")
        placed = Failure("\n".join(lines), failure.symptom)
        placed.script = lambda: _script(self._theirs, args, taken)
        return placed


def _script(theirs: StudentFunction, args: Any, taken: list[Planned]) -> list[tuple[str, Call]]:
    agent = Expression("agent")
    calls = [("agent", Call(theirs, tuple(args), {}))]
    for method, arguments, tables in taken:
        calls += [("", Call(write_attribute, (agent, name, ..., table), {})) for name, table in tables.items()]
        calls.append(("", Call(getattr(agent, method), arguments, {})))
    return calls


def _all_different(tables: dict[str, Any], rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Tables of these shapes, with no number twice."""
    count = sum(np.size(table) for table in tables.values())
    numbers = iter((rng.permutation(2 * count) - count) / 2)
    shapes = {name: np.shape(table) for name, table in tables.items()}
    return {name: np.fromiter(numbers, float, int(np.prod(shape))).reshape(shape) for name, shape in shapes.items()}


def _with_other_luck(args: Sequence[Any], plan: list[Planned], attempt: int) -> tuple[list[Any], list[Planned]]:
    """Each generator gets a seed of its own at each place where it is passed, and in each attempt."""
    places = itertools.count()

    def renewed(values: Sequence[Any]) -> list[Any]:
        return [
            np.random.default_rng(seed_from(value) + 2**20 * (attempt * (len(plan) + 2) + next(places)))
            if isinstance(value, np.random.Generator)
            else value
            for value in values
        ]

    return renewed(args), [(method, tuple(renewed(arguments)), tables) for method, arguments, tables in plan]


def _merged(found: list[Branch]) -> list[Branch]:
    """One branch for each state, hidden parts included, that the reference may now be in."""
    total = sum(branch.probability for branch in found)
    by_state: dict[Any, Branch] = {}
    for branch in found:
        state: Any = id(branch)
        with suppress(TypeError, pickle.PicklingError, AttributeError):
            state = pickle.dumps(vars(branch.agent)) if len(found) > 1 else None
        by_state.setdefault(state, Branch(0.0, [], None, branch.agent)).probability += branch.probability / total
    return list(by_state.values())
