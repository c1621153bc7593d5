"""The `student` fixture: the student's functions and classes, used as if they were in this process."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from rlgrade.sandbox.worker import calls
from rlgrade.sandbox.worker.wire import Opaque
from rlgrade.testing.conversation import Call, Conversation, Outcome
from rlgrade.testing.showing import Unshowable


class Student:
    """`student.f(...)` or `student["f"](...)` calls the student's `f`."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    def __getitem__(self, name: str) -> "StudentFunction":
        return StudentFunction(self._conversation, name)

    def __getattr__(self, name: str) -> "StudentFunction":
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __repr__(self) -> str:
        return "student"


class StudentFunction:
    """A function, a class or, with an `owner`, a method."""

    def __init__(self, conversation: Conversation, name: str, owner: "StudentObject | None" = None) -> None:
        self._conversation, self.name, self._owner = conversation, name, owner

    def __reduce__(self) -> tuple[Any, ...]:
        return (calls.named, (self.name,)) if self._owner is None else (getattr, (self._owner, self.name))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Its result. The check fails if it raises, runs away or changes an argument."""
        __tracebackhide__ = True
        return _result(self._conversation, self, *args, **kwargs)

    def outcome(self, *args: Any, may_change: bool = False, **kwargs: Any) -> Outcome:
        """Its result, and what became of its arguments."""
        __tracebackhide__ = True
        return self._conversation.make(Call(self, args, kwargs), may_change)

    def repeat(self, times: int, *args: Any, **kwargs: Any) -> list[Any]:
        """The results of many calls with the same argument objects, so an `rng` carries on from one to the next."""
        __tracebackhide__ = True
        results: list[Any] = self._conversation.make(Call(self, args, kwargs, times)).value
        if len(results) != times:
            raise ValueError("the worker left out results")
        return results


class StudentObject(Unshowable):
    """A handle on an object in the worker: its methods, attributes, items and `len` work as usual."""

    _conversation: Conversation
    _number: int

    def __init__(self, conversation: Conversation, remote: Opaque) -> None:
        vars(self).update(_conversation=conversation, _number=remote.number, _type_name=remote.type_name)

    def __reduce__(self) -> tuple[Any, ...]:
        return calls.kept, (self._number,)

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        if name.startswith("__"):
            raise AttributeError(name)
        value = _result(self._conversation, getattr, self, name)
        if isinstance(value, StudentObject) and value._type_name == calls.METHOD:
            value = vars(self)[name] = StudentFunction(self._conversation, name, self)
        elif type(value) is np.ndarray:
            array = value.copy().view(_AttributeArray)
            array.source = self, name
            return array
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        _result(self._conversation, setattr, self, name, value)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return _result(self._conversation, self, *args, **kwargs)

    def __len__(self) -> int:
        return operator.index(_result(self._conversation, len, self))

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: Any) -> Any:
        return _result(self._conversation, operator.getitem, self, index)


class _AttributeArray(np.ndarray):
    """A copy of an object's array. `agent.Q[...] = table` changes the real one too."""

    source: tuple[StudentObject, str] | None = None

    def __array_finalize__(self, parent: Any) -> None:
        if isinstance(parent, _AttributeArray) and self.base is parent:
            self.flags.writeable = False  # `agent.Q[0][1] = 2` would not reach the worker

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value)
        if self.source:
            owner, name = self.source
            _result(owner._conversation, calls.write_attribute, owner, name, index, value)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)


def _result(conversation: Conversation, function: Any, /, *args: Any, **kwargs: Any) -> Any:
    __tracebackhide__ = True
    value = conversation.make(Call(function, args, kwargs)).value
    return StudentObject(conversation, value) if isinstance(value, Opaque) and value.number is not None else value


def conversation_of(theirs: Student | StudentFunction | StudentObject) -> Conversation:
    return theirs._conversation


def in_worker(function: Callable[..., Any], theirs: StudentFunction | StudentObject, *args: Any) -> Outcome:
    """Runs the test's own `function(theirs, *args)` beside the student's code, which spares a trip for each call."""
    __tracebackhide__ = True
    return conversation_of(theirs).make(Call(function, (theirs, *args), {}))


def observe(student: Student, observation: Any) -> None:
    """Notes a Curve for the student's page."""
    conversation_of(student).observations.append(observation)
