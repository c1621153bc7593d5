"""Autograded reinforcement-learning homework. `rlgrade.grade(path)` grades one student's work."""

from typing import Any

__all__ = ["grade"]


def __getattr__(name: str) -> Any:
    # Lazy, as every worker imports this package and must not load the grader with it.
    if name != "grade":
        raise AttributeError(f"module 'rlgrade' has no attribute {name!r}")
    from rlgrade.api import grade

    return grade
