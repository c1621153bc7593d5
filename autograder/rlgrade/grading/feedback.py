"""The evidence that a student reads: a failing call as code to paste, and what came of it."""

import inspect
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import gymnasium as gym
import numpy as np

from rlgrade.grading.prints import printed_in
from rlgrade.grading.trial import Trial
from rlgrade.sandbox.worker import calls
from rlgrade.sandbox.worker.wire import Opaque
from rlgrade.submission.loading.program import Program
from rlgrade.testing.conversation import Call, Exchange
from rlgrade.testing.pasting import Expression, Writer
from rlgrade.text import clipped

LONGEST_LINE = 4000
MOST_CALLS = 60


def counterexample(trial: Trial, program: Program, with_output: bool) -> list[str]:
    assert trial.failure
    n_calls = len(trial.exchanges)
    in_detail = trial.failure.in_detail() if trial.failure.in_detail else None
    del trial.exchanges[n_calls:]  # those that it took to look closer
    lines = [*failing_call(trial, program), in_detail or trial.failure.text]
    return lines + (printed_in(exchanges_shown(trial)) if with_output else [])


def exchanges_shown(trial: Trial) -> list[Exchange]:
    """The last one and, if it uses an object, all that led up to it."""
    return list(trial.exchanges) if _objects(trial) else trial.exchanges[-1:]


def up_to(trial: Trial, last: Exchange) -> Trial:
    length = next(position for position, each in enumerate(trial.exchanges, start=1) if each is last)
    return replace(trial, conversation=replace(trial.conversation, exchanges=trial.exchanges[:length]))


def failing_call(trial: Trial, program: Program) -> list[str]:
    """The check's title and the call. No text in it came from the worker."""
    return [f"Failed: {trial.check.title}.", *(f"    {line}" for line in script_of(trial, program))]


def script_of(trial: Trial, program: Program) -> list[str]:
    """The last call and, if it uses an object, all that led up to it."""
    lines = whole_script(trial, program)
    if len(lines) > MOST_CALLS:
        lines[MOST_CALLS // 2 : -MOST_CALLS // 2] = [f"# {len(lines) - MOST_CALLS} more lines"]
    return [clipped(line, LONGEST_LINE) for line in lines]


def calls_made_in_bulk(trial: Trial) -> Callable[[], list[tuple[str, Call]]] | None:
    """Gives them one by one, if the check made many calls in one trip."""
    if trial.failure and trial.failure.script:
        return trial.failure.script
    return trial.exchanges[-1].memo.get("script") if trial.exchanges else None


def whole_script(trial: Trial, program: Program) -> list[str]:
    one_by_one = calls_made_in_bulk(trial)
    steps = one_by_one() if one_by_one else _steps(trial)
    if not steps:
        return []
    script = _Script(program, {number: variable for variable, number in _objects(trial)})
    for variable, call in steps:
        script.add(variable, call, with_variables=len(steps) == 1)
    return script.writer.preamble + script.lines


def _objects(trial: Trial) -> list[tuple[str, int]]:
    """A variable for each of the worker's objects that this trial was given, with its number."""
    values = [exchange.reply.get("value") for exchange in trial.exchanges]
    numbers = [each.number for each in values if isinstance(each, Opaque) and each.type_name != calls.METHOD]
    return [(f"obj{i + 1 if i else ''}", number) for i, number in enumerate(numbers) if number is not None]


def _steps(trial: Trial) -> list[tuple[str, Call]]:
    variables = {number: variable for variable, number in _objects(trial)}
    if not variables:
        return [("", exchange.call) for exchange in trial.exchanges[-1:]]
    steps = []
    for exchange in trial.exchanges:
        value = exchange.reply.get("value")
        variable = (
            variables.get(value.number or 0, "") if isinstance(value, Opaque) and value.number is not None else ""
        )
        if variable or exchange.call.function is not getattr or exchange is trial.exchanges[-1]:
            steps.append((variable, exchange.call))
    return steps


class _Script:
    def __init__(self, program: Program, variables: dict[int, str]) -> None:
        self.writer = Writer()
        self.lines: list[str] = []
        self._program = program
        self._callee = calls.Callee(Expression)
        self._callee.objects = _Variables(variables)  # type: ignore[assignment]

    def add(self, variable: str, call: Call, with_variables: bool) -> None:
        # From the payload, as the test may have changed its arguments since.
        function, args, kwargs = self._callee.unpack(call.payload)
        code = self._operation(function, args) or self._call(function, args, kwargs, with_variables)
        if call.times is not None:
            code = f"[{code} for _ in range({call.times})]"
        self.lines.append(f"{variable} = {code}" if variable else code)

    def _operation(self, function: Any, args: Sequence[Any]) -> str | None:
        """What a test does to an object, other than call it."""
        code = self.writer.code
        if function is getattr:
            return f"{code(args[0])}.{args[1]}"
        if function is setattr:
            return f"{code(args[0])}.{args[1]} = {code(args[2])}"
        if function is operator.getitem:
            return f"{code(args[0])}[{code(args[1])}]"
        if function is calls.write_attribute:
            return f"{code(args[0])}.{args[1]}[{code(args[2])}] = {code(args[3])}"
        return None

    def _call(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any], with_variables: bool) -> str:
        """In a lone call, tables get variables of their own, so that they can be looked at afterwards."""
        name = self.writer.code(function)
        parameters = self._program.parameters(name)
        has_names = len(parameters) >= len(args)
        if not has_names and inspect.isfunction(function):
            parameters = self._passed_on(function, args)
        passed: list[str] = []
        by_keyword = False
        for position, arg in enumerate(args):
            parameter = parameters[position] if position < len(parameters) else _name_by_kind(arg)
            code = self.writer.code(arg)
            is_small = isinstance(arg, int | float | np.generic | Expression | None) or code.isidentifier()
            if with_variables and not is_small:
                variable = self.writer.new_name(parameter)
                self.lines.append(f"{variable} = {code}")
                code = variable
                if isinstance(arg, gym.Env):
                    self.writer.environments[id(arg)] = variable
            by_keyword = by_keyword or (has_names and code != parameter and (is_small or not with_variables))
            passed.append(f"{parameter}={code}" if by_keyword else code)
        passed += [f"{keyword}={self.writer.code(value)}" for keyword, value in kwargs.items()]
        return f"{name}({', '.join(passed)})"

    def _passed_on(self, function: Any, args: Sequence[Any]) -> list[str]:
        """The parameters of a test's own function, whose `*args` go to the student's function, its first argument."""
        own = inspect.getfullargspec(function).args
        theirs = self._program.parameters(args[0].code) if args and isinstance(args[0], Expression) else []
        return own + [name for name in theirs if name not in own]


def _name_by_kind(value: Any) -> str:
    kinds = {gym.Env: "env", np.random.Generator: "rng", np.ndarray: "array"}
    fallback = "function" if callable(value) else "values"
    return next((name for kind, name in kinds.items() if isinstance(value, kind)), fallback)


class _Variables:
    def __init__(self, variables: dict[int, str]) -> None:
        self._variables = variables

    def __getitem__(self, number: int) -> Expression:
        return Expression(self._variables.get(number, "obj"))
