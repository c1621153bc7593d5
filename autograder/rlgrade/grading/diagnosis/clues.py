"""What the student's source shows for certain. A clue only ever explains a failure; it never causes one."""

import ast
import re

from rlgrade.submission.loading.program import Program

_OTHER_GENERATOR = re.compile(r"((np|numpy)\.)?random\.(?!Generator|SeedSequence|PCG64)\w+|.*space\.sample|default_rng")


def _nodes(program: Program, exercise: str) -> list[ast.AST]:
    return [node for statement in program.code_reached(exercise) for node in statement.nodes]


def uses_other_generator(program: Program, exercise: str) -> bool:
    calls = [node for node in _nodes(program, exercise) if isinstance(node, ast.Call)]
    return any(_OTHER_GENERATOR.fullmatch(ast.unparse(call.func)) for call in calls)


def uses_old_api(program: Program, exercise: str) -> bool:
    """Four values taken from `step`, or the pair from `reset` kept as one value and never taken apart."""
    nodes = _nodes(program, exercise)
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    taken_apart = {ast.unparse(node.value) for node in nodes if isinstance(node, ast.Subscript)}
    taken_apart |= {ast.unparse(node.value) for node in assignments if isinstance(node.targets[0], ast.Tuple)}
    for node in assignments:
        match node:
            case ast.Assign([ast.Tuple(parts)], ast.Call(ast.Attribute(attr="step"))):
                if len(parts) == 4 and not any(isinstance(part, ast.Starred) for part in parts):
                    return True
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(attr="reset"))):
                if name != "_" and name not in taken_apart:
                    return True
    return False


def unused_parameters(definition: ast.FunctionDef | None) -> dict[int, str]:
    """The parameters that the body never reads, by position."""
    if definition is None:
        return {}
    names = [node for statement in definition.body for node in ast.walk(statement) if isinstance(node, ast.Name)]
    mentioned = {name.id for name in names}
    if mentioned & {"locals", "vars", "eval"}:
        return {}
    parameters = [*definition.args.posonlyargs, *definition.args.args]
    return {i: parameter.arg for i, parameter in enumerate(parameters) if parameter.arg not in mentioned}
