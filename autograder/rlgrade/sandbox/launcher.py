"""Hands out workers, after proving that their confinement holds."""

import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rlgrade.errors import GraderFault, UsageError
from rlgrade.sandbox import seatbelt
from rlgrade.sandbox.interruptions import despite_interruptions
from rlgrade.sandbox.paths import readable_paths
from rlgrade.sandbox.processes import ForkServer, Spawner
from rlgrade.sandbox.watchdog import Watchdog
from rlgrade.sandbox.worker.preloading import LIGHT

if TYPE_CHECKING:
    from rlgrade.sandbox.connection import Worker

FORKS = sys.platform == "linux"
IS_MACOS = sys.platform == "darwin"
Confinement = Literal["full", "full-or-user", "if-possible"]
_METHODS = {"full": ["kernel"], "full-or-user": ["kernel", "user"], "if-possible": ["kernel", "none"]}
_METHODS_ON_MACOS = {"full": ["seatbelt"], "full-or-user": ["seatbelt"], "if-possible": ["none"]}
"""There, trusted code is spared the probe, which costs a whole start of Python."""
_NEEDS_SECCOMP = {"open a socket"}
"""What a change of user alone cannot prevent."""

_WAYS_FORWARD = """Student code cannot be confined on this machine ({why}).
It could read the solutions and your files. You can:
  - grade on Linux 5.13 or later, with Landlock enabled and libseccomp installed (a virtual machine will do);
  - upload the bundles from `rlgrade release` to Gradescope, or run them with `otter grade`;
  - pass --unconfined, if you trust this code as you would your own."""


class Launcher:
    """Creating one starts the fork server in the background, so do it before slow imports."""

    def __init__(self, secrets: Sequence[Path], memory_mb: float, confinement: Confinement) -> None:
        self._secrets, self._memory_mb, self._confinement = secrets, memory_mb, confinement
        self._root = Path(tempfile.mkdtemp(prefix="rlgrade-"))
        self._servers: dict[tuple[str, ...], ForkServer | Spawner] = {}
        self._servers_lock = threading.Lock()
        self._server(())
        self._watchdog = Watchdog()
        self._lock = threading.Lock()
        self._method: str | None = None

    @property
    def method(self) -> str:
        """The confinement in force: "kernel", "user", "seatbelt" or "none"."""
        with self._lock:
            self._method = self._method or despite_interruptions(self._choose_method)
        return self._method

    def start(self, packages: Collection[str] = ()) -> "Worker":
        """`packages` are loaded already in the worker, outside its budgets. Name only those that the course trusts."""
        worker = self._start(self.method, tuple(sorted(set(packages) - LIGHT)))
        if "pid" not in worker.greeting:
            worker.close()
            raise GraderFault(f"a worker did not start: {worker.greeting}")
        return worker

    def close(self) -> None:
        for server in reversed(self._servers.values()):
            server.close()
        self._watchdog.close()
        shutil.rmtree(self._root, ignore_errors=True)

    @cached_property
    def _readable(self) -> list[str]:
        return readable_paths(self._secrets) if FORKS or IS_MACOS else []

    def _server(self, packages: tuple[str, ...]) -> ForkServer | Spawner:
        """One for each set of packages, so that what a worker holds never depends on an earlier student."""
        with self._servers_lock:
            if packages not in self._servers or not self._servers[packages].is_running:
                self._root.mkdir(mode=0o700, exist_ok=True)
                folder = Path(tempfile.mkdtemp(dir=self._root)) if packages else self._root
                self._servers[packages] = ForkServer(folder, packages) if FORKS else Spawner(packages)
            return self._servers[packages]

    def _start(self, method: str, packages: tuple[str, ...] = ()) -> "Worker":
        from rlgrade.sandbox.connection import Worker

        server = self._server(packages)
        scratch = tempfile.mkdtemp(dir=self._root)
        terms = {"method": method, "scratch": scratch, "readable": self._readable, "memory_mb": self._memory_mb}
        return Worker(server.start(terms), self._watchdog, scratch, self._memory_mb)

    def _choose_method(self) -> str:
        reasons = []
        for method in (_METHODS_ON_MACOS if IS_MACOS else _METHODS)[self._confinement]:
            if method == "none" or not (reason := self._why_not(method)):
                return method
            reasons.append(reason)
        raise UsageError(_WAYS_FORWARD.format(why="; ".join(reasons)))

    def _why_not(self, method: str) -> str | None:
        if method == "seatbelt" and not seatbelt.PROGRAM.exists():
            return f"{seatbelt.PROGRAM} is missing"
        if method != "seatbelt" and not FORKS:
            return "it is neither Linux nor macOS"
        if method == "user" and os.geteuid() != 0:
            return "only root can change user"
        worker = self._start(method)
        try:
            if "pid" not in worker.greeting:
                return str(worker.greeting.get("refused", f"a confined worker did not start: {worker.greeting}"))
            files = [str(file) for folder in self._secrets if (file := next(folder.rglob("*.py"), None))]
            worker.allow(30)
            findings = worker.request("probe", files, str(self._root))
        finally:
            worker.close()
        if not findings.get("imports"):
            return "a confined worker cannot read Python's libraries"
        breaches = set(findings["breaches"]) - (_NEEDS_SECCOMP if method == "user" else set())
        return f"a worker could still {', '.join(sorted(breaches))}" if breaches else None
