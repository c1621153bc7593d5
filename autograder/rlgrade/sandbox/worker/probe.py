"""Tries what confinement forbids, before any student code runs."""

import os
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any


def find_breaches(secrets: list[str], outside: str) -> dict[str, Any]:
    """Which forbidden things worked. `secrets` are files, and `outside` is a folder that is not the worker's."""
    attempts: list[tuple[str, Callable[[], object]]] = [
        *(("read the solutions", Path(secret).read_bytes) for secret in secrets),
        ("write outside its folder", Path(outside, "probe").touch),
        ("open a socket", _open_socket),
        ("signal the grader", lambda: os.kill(os.getppid(), 0)),
        ("start a process", lambda: os.fork() or os._exit(0)),
    ]
    return {"breaches": sorted({what for what, attempt in attempts if _works(attempt)}), "imports": _can_import()}


def _open_socket() -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as opened:
        opened.bind(("", 0))  # macOS lets a socket be made, and forbids its use


def _works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True


def _can_import() -> bool:
    """Confinement that hides the libraries would fail correct code."""
    import numpy

    return all(_works(Path(module.__file__ or "").read_bytes) for module in (socket, numpy))
