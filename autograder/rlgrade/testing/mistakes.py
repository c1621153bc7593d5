"""How a course declares its known mistakes. Each replaces one named part of a correct program."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from types import ModuleType
from typing import Any, Final

from rlgrade.results import Kind

SLIP: Final = "slip"
MISCONCEPTION: Final = "misconception"
OTHER_ALGORITHM: Final = "algorithm"

Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Override:
    """`function` in the place of `part`: a function or method of parts.py, or the name of one, such as "Agent.act"."""

    part: Function | str
    function: Function


@dataclass(frozen=True, eq=False)
class Edit:
    functions: tuple[str, ...]
    changes: Mapping[str, str] = field(default_factory=dict)
    body: str | None = None
    inside: str | None = None


def edit(functions: str, changes: Mapping[str, str], *, inside: str | None = None) -> Edit:
    """Replaces text in each of these functions in solutions/, or `inside` a helper that only they use."""
    return Edit(tuple(functions.split()), changes, inside=inside)


def rewrite(functions: str, body: str) -> Edit:
    """Replaces the whole body of each of these functions in solutions/."""
    return Edit(tuple(functions.split()), body=body)


class Mistake:
    """A student has made it if they pass the checks once one of its `ways` has been made in the reference.

    symptom: for one that is not told by its results, the symptom that gives it away, such as "input-changed".
    alike: for one that cannot be told from another, the id that both get.
    not_in: the exercises that use its part, and in which it does no harm or is another mistake.
    """

    def __init__(
        self,
        id: str,
        message: str,
        *ways: Override | Edit,
        kind: Kind = MISCONCEPTION,
        symptom: str | None = None,
        alike: str | None = None,
        not_in: Sequence[str] = (),
    ) -> None:
        if kind not in (SLIP, MISCONCEPTION, OTHER_ALGORITHM):
            raise ValueError(f"the kind of {id} must be SLIP, MISCONCEPTION or OTHER_ALGORITHM, not {kind!r}")
        self.id, self.message, self.ways, self.kind = id, message, list(ways), kind
        self.symptom, self.alike, self.not_in = symptom, alike, not_in

    def also(self, part: Function | str, *, each: Sequence[Any] | None = None) -> Callable[[Function], Function]:
        """Declares another way of making this mistake."""

        def declare(function: Function) -> Function:
            if each is None:
                self.ways.append(Override(part, function))
            else:
                self.ways += [Override(part, _with_last_argument(function, value)) for value in each]
            return function

        return declare


def mistake(
    id: str,
    kind: Kind,
    part: Function | str | None = None,
    *,
    each: Sequence[Any] | None = None,
    symptom: str | None = None,
    alike: str | None = None,
    not_in: Sequence[str] = (),
) -> Callable[[Function], Mistake]:
    """Declares a function as a wrong version of `part`, by default its namesake. Its docstring is what students read.

    each: values for one more parameter, the last. Each gives a way of making the mistake.
    """

    def declare(function: Function) -> Mistake:
        if not function.__doc__:
            raise ValueError(f"{function.__name__} needs a docstring, to tell the student what is wrong")
        message = " ".join(function.__doc__.split())
        declared = Mistake(id, message, kind=kind, symptom=symptom, alike=alike, not_in=not_in)
        declared.also(part or function.__name__, each=each)(function)
        return declared

    return declare


def _with_last_argument(function: Function, value: Any) -> Function:
    *usual, last = inspect.signature(function).parameters.values()
    filled = partial(function, **{last.name: value})

    def variant(*args: Any, **kwargs: Any) -> Any:  # unlike a partial, a function can serve as a method
        return filled(*args, **kwargs)

    vars(variant)["__signature__"] = inspect.Signature(usual)
    variant.__name__ = f"{function.__name__}({last.name}={value!r})"
    return variant


def mistakes_in(*modules: ModuleType) -> list[Mistake]:
    return [value for module in modules for value in vars(module).values() if isinstance(value, Mistake)]
