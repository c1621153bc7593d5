"""Writes a call as code that a student can paste: with its arrays, environments, lambdas and classes."""

import ast
import inspect
import linecache
import re
import sys
import textwrap
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType
from typing import Any

import cloudpickle
import gymnasium as gym
import numpy as np

from rlgrade.course.importing import PREFIX

LONGEST_ARRAY = 2000
LONGEST_INLINED = 80
_SCALARS = (bool, int, str, bytes, type(None), range, slice)
_ALIASES = {"numpy": "np", "gymnasium": "gym"}


class Expression:
    """A value that is already code."""

    def __init__(self, code: str) -> None:
        self.code = code

    def __getattr__(self, name: str) -> "Expression":
        if name.startswith("__"):
            raise AttributeError(name)
        return Expression(f"{self.code}.{name}")


class Writer:
    """Gives the expression for a value, and collects the imports and definitions that it needs."""

    def __init__(self) -> None:
        self._imports: dict[str, set[str]] = defaultdict(set)
        self._definitions: list[str] = []
        self.names: set[str] = set()
        self.environments: dict[int, str] = {}
        """The variables that hold one already, by its id, for a callback that refers to it."""

    @property
    def preamble(self) -> list[str]:
        """Every stub imports numpy as np and gymnasium as gym, so those are left out."""
        imports = [f"from {module} import {', '.join(sorted(names))}" for module, names in self._imports.items()]
        return sorted(imports) + [line for definition in self._definitions for line in definition.split("\n")]

    def code(self, value: Any) -> str:
        if isinstance(value, Expression):
            return value.code
        if id(value) in self.environments:
            return self.environments[id(value)]
        if isinstance(value, np.generic):
            return self.code(value.item())
        if isinstance(value, float):
            return repr(value) if np.isfinite(value) else f"float('{value}')"
        if value is ...:
            return "..."
        if type(value) in _SCALARS:
            return repr(value)
        if type(value) is np.ndarray:
            return _array(value)
        if type(value) in (list, tuple, dict, set, deque):
            return self._container(value)
        if isinstance(value, np.random.Generator) and (seed := _seed_of(value)) is not None:
            return f"np.random.default_rng({seed})"
        if inspect.isfunction(value) or inspect.isclass(value) or inspect.isbuiltin(value):
            return self._definition(value)
        return self._space(value) or self._made_env(value) or self._constructed(value) or self._rebuilt(value)

    def _container(self, value: Any) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self.code(key)}: {self.code(item)}" for key, item in value.items()) + "}"
        items = ", ".join(map(self.code, value))
        if isinstance(value, tuple):
            return f"({items},)" if len(value) == 1 else f"({items})"
        if isinstance(value, deque):
            return f"{self.code(deque)}([{items}], maxlen={value.maxlen})"
        return f"[{items}]" if isinstance(value, list) else f"set([{items}])"

    def _space(self, space: Any) -> str | None:
        if type(space) is gym.spaces.Discrete:
            return f"gym.spaces.Discrete({space.n}, start={space.start})"
        if type(space) is gym.spaces.Box:
            return f"gym.spaces.Box({_array(space.low)}, {_array(space.high)}, dtype=np.{space.dtype})"
        return None

    def _made_env(self, env: Any) -> str | None:
        """One from gym.make, with nothing wrapped around it since."""
        if not isinstance(env, gym.Env) or not type(env).__module__.startswith("gymnasium."):
            return None
        spec = env.spec
        if spec is None or spec.id not in gym.registry or spec.additional_wrappers:
            return None
        usual = gym.registry[spec.id]
        options = {name: value for name, value in spec.kwargs.items() if value != usual.kwargs.get(name)}
        if spec.max_episode_steps != usual.max_episode_steps:
            options["max_episode_steps"] = spec.max_episode_steps
        return f"gym.make({', '.join([repr(spec.id), *self._keywords(options)])})"

    def _constructed(self, value: Any) -> str | None:
        """A call of its class, if its attributes are named after the parameters and do make it again."""
        try:
            arguments = {}
            for name, parameter in inspect.signature(type(value)).parameters.items():
                argument = vars(value)[name if name in vars(value) else f"_{name}"]
                if type(argument) is not type(parameter.default) or argument != parameter.default:
                    arguments[name] = argument
            if Writer().code(vars(type(value)(**arguments))) != Writer().code(vars(value)):
                return None
        except Exception:  # whatever the class makes of a wrong guess
            return None
        return f"{self.code(type(value))}({', '.join(self._keywords(arguments))})"

    def _rebuilt(self, value: Any) -> str:
        if not _is_the_courses(type(value)) or not hasattr(value, "__dict__"):
            self._imports["pickle"].add("loads")
            return f"loads({cloudpickle.dumps(value)!r})"
        kind, name = self.code(type(value)), self.new_name(type(value).__name__.lower())
        self._definitions.append(f"{name} = object.__new__({kind})\nvars({name}).update({self.code(vars(value))})")
        return name

    def _keywords(self, arguments: dict[str, Any]) -> list[str]:
        return [f"{name}={self.code(argument)}" for name, argument in arguments.items()]

    def new_name(self, name: str) -> str:
        while name in self.names:
            name += "_"
        self.names.add(name)
        return name

    def _definition(self, value: Any) -> str:
        name = value.__name__
        if not _is_the_courses(value):
            return self._imported(value)
        if name in self.names:
            return str(name)
        if name != "<lambda>":
            self.names.add(name)
        node = _syntax_of(value)
        constants = {}
        for mentioned, meaning in _names_used(value, node):
            if inspect.ismodule(meaning):
                if _ALIASES.get(meaning.__name__) != mentioned:
                    self._definitions.append(f"import {meaning.__name__} as {mentioned}")
            elif (code := self.code(meaning)) != mentioned:
                is_constant = isinstance(meaning, int | float | str | tuple | None)
                if len(code) <= LONGEST_INLINED and (is_constant or isinstance(node, ast.Lambda)):
                    constants[mentioned] = ast.parse(code, mode="eval").body
                else:
                    self.names.add(mentioned)
                    self._definitions.append(f"{mentioned} = {code}")
        source = ast.unparse(_Inline(constants).visit(node))
        if name == "<lambda>":
            return source
        self._definitions.append(source)
        return str(name)

    def _imported(self, value: Any) -> str:
        """From the shortest path that has it."""
        steps = value.__module__.split(".")
        paths = [".".join(steps[:length]) for length in range(1, len(steps) + 1)]
        module = next((path for path in paths if getattr(sys.modules[path], value.__name__, None) is value), paths[-1])
        if steps[0] in _ALIASES:
            return f"{module.replace(steps[0], _ALIASES[steps[0]], 1)}.{value.__name__}"
        if module != "builtins":
            self._imports[module].add(value.__name__)
        return str(value.__name__)


class _Inline(ast.NodeTransformer):
    def __init__(self, constants: dict[str, ast.expr]) -> None:
        self._constants = constants

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._constants.get(node.id, node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """The length of an inlined sequence becomes a number, so that the sequence is not written twice."""
        match node:
            case ast.Call(ast.Name("len"), [ast.Name(name)]):
                if isinstance(sequence := self._constants.get(name), ast.Tuple | ast.List):
                    return ast.Constant(len(sequence.elts))
        return self.generic_visit(node)


def _array(array: np.ndarray) -> str:
    dtype = "" if array.dtype == np.array(array.tolist()).dtype else f", dtype=np.{array.dtype}"
    if array.size > 12 and (array == array.flat[0]).all():
        return f"np.full({array.shape}, {array.flat[0]}{dtype})"
    if array.size > LONGEST_ARRAY:
        return f"'an array of shape {array.shape}, too large to show'"
    if array.size == 0 and array.ndim > 1:
        return f"np.zeros({array.shape}{dtype})"
    return "np.array(" + re.sub(r"\b(inf|nan)\b", r"np.\1", str(array.tolist())) + f"{dtype})"


def _seed_of(rng: np.random.Generator) -> int | None:
    seed = getattr(rng.bit_generator.seed_seq, "entropy", None)
    is_fresh = isinstance(seed, int) and np.random.default_rng(seed).bit_generator.state == rng.bit_generator.state
    return seed if is_fresh else None


def _is_the_courses(code: Any) -> bool:
    return (code.__module__ or "").startswith(PREFIX) or "<" in code.__qualname__


def _syntax_of(value: Any) -> ast.AST:
    if inspect.isclass(value):
        return ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]
    code, file = value.__code__, value.__globals__["__file__"]  # a pickled function forgets its own file
    candidates = [node for node in _functions_in(file) if _first_line(node) == code.co_firstlineno]
    if len(candidates) > 1:  # several lambdas on one line
        places = {(line, column) for line, _, column, end in code.co_positions() if column != end}
        counts = Counter({node: sum(_holds(node.body, *place) for place in places) for node in candidates})
        candidates = [node for node in reversed(candidates) if counts[node] == max(counts.values())]
    return ast.parse(ast.unparse(candidates[0])).body[0] if code.co_name != "<lambda>" else _copy(candidates[0])


def _copy(node: ast.AST) -> ast.AST:
    return ast.parse(ast.unparse(node), mode="eval").body


def _holds(node: Any, line: int | None, column: int | None) -> bool:
    if isinstance(node, list) or line is None or column is None:
        return False
    return bool((node.lineno, node.col_offset) <= (line, column) < (node.end_lineno, node.end_col_offset))


def _first_line(node: Any) -> int:
    return int(min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))))


@cache
def _functions_in(file: str) -> list[Any]:
    tree = ast.parse("".join(linecache.getlines(file)))
    return [node for node in ast.walk(tree) if isinstance(node, ast.Lambda | ast.FunctionDef)]


def _names_used(value: Any, node: ast.AST) -> Iterator[tuple[str, Any]]:
    """Each outside name in this function or class, with its value."""
    if inspect.isclass(value):
        functions = [member for member in vars(value).values() if isinstance(member, FunctionType)]
        known = dict(vars(sys.modules[value.__module__]))
    else:
        functions, known = [value], dict(vars(sys.modules.get(value.__module__, sys))) | value.__globals__
    own: set[str] = set()
    for function in functions:
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        known |= {name: cell.cell_contents for name, cell in cells}
        own |= _locals_of(function.__code__)
    mentioned = dict.fromkeys(each.id for each in ast.walk(node) if isinstance(each, ast.Name))
    return ((name, known[name]) for name in mentioned if name in known and name not in own)


def _locals_of(code: CodeType) -> set[str]:
    inner = [_locals_of(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return {*code.co_varnames, *code.co_cellvars}.union(*inner)
