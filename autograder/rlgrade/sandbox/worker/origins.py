"""Tells a stub from what top-level code may have put in its place."""

from types import FunctionType, ModuleType

from rlgrade.sandbox.worker.frames import MAIN_FILE


def written_names(module: ModuleType, stubs: dict[str, range]) -> list[str]:
    """The names that hold something callable, other than the stub on those lines."""
    values = vars(module)
    return [name for name in stubs if callable(values.get(name)) and not _is_stub(values[name], stubs[name])]


def _is_stub(value: object, lines: range) -> bool:
    if isinstance(value, type):
        methods = [member for member in vars(value).values() if isinstance(member, FunctionType)]
        own = [method for method in methods if method.__code__.co_filename.startswith(MAIN_FILE)]
        return bool(lines) and all(_is_stub(method, lines) for method in own)
    if not isinstance(value, FunctionType):
        return False
    return value.__code__.co_filename == MAIN_FILE and value.__code__.co_firstlineno in lines
