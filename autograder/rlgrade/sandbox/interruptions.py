"""Tries again when a process was killed from outside, so that this never decides a score."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from rlgrade.errors import GraderFault, Interrupted

TRIES = 3
Outcome = TypeVar("Outcome")


def despite_interruptions(work: Callable[[], Outcome]) -> Outcome:
    for _ in range(TRIES - 1):
        with suppress(Interrupted):
            return work()
    try:
        return work()
    except Interrupted as error:
        raise GraderFault(f"{error}, on the last of {TRIES} tries. The machine may be short of memory.") from None
