"""Two ways to get a fresh worker process: fork it from a warm server (Linux), or start it anew (anywhere)."""

import os
import pickle
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from rlgrade.course.layout import ENGINE
from rlgrade.errors import GraderFault
from rlgrade.sandbox.paths import library_path


@dataclass(frozen=True)
class Process:
    requests: IO[bytes]
    replies: IO[bytes]
    end: Callable[[], int]
    """Kills it, and returns its exit status."""


def _python(statement: str, **options: Any) -> subprocess.Popen[bytes]:
    """Python with the libraries, and none of the instructor's environment variables."""
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    environment = {name: os.environ[name] for name in needed if name in os.environ}
    environment |= {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
    script = f"import sys; sys.path[:] = {[*library_path(), str(ENGINE.parent)]!a}; {statement}"
    command = [sys.executable, "-P", "-S", "-X", "utf8", "-c", script]
    return subprocess.Popen(command, env=environment, start_new_session=True, **options)


class ForkServer:
    def __init__(self, scratch_root: Path) -> None:
        self._lock = threading.Lock()
        self._control, theirs = socket.socketpair()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed in close()
        with theirs:
            statement = (
                f"from rlgrade.sandbox.worker.fork_server import main; main({theirs.fileno()}, {str(scratch_root)!a})"
            )
            quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": self._errors}
            self._server = _python(statement, pass_fds=[theirs.fileno()], cwd=scratch_root, **quiet)

    def start(self, terms: dict[str, Any]) -> Process:
        from rlgrade.sandbox.worker import wire  # here, so that the server starts up while this process loads numpy

        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        pid = self._ask(b"fork", [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        process = Process(os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), lambda: self._ask(b"%d" % pid, []))
        wire.send(process.requests, pickle.dumps(terms))
        return process

    def _ask(self, message: bytes, descriptors: list[int]) -> int:
        with self._lock:
            try:
                socket.send_fds(self._control, [message], descriptors)
                return int(self._control.recv(16))
            except (OSError, ValueError):
                self._errors.seek(0)
                raise GraderFault(
                    f"the worker server stopped. {self._errors.read().decode(errors='replace')}"
                ) from None

    def close(self) -> None:
        self._control.close()
        self._server.wait()
        self._errors.close()


class Spawner:
    """Its workers have budgets, but no confinement."""

    def start(self, terms: dict[str, Any]) -> Process:
        statement = "from rlgrade.sandbox.worker.serve import serve_standard_streams; serve_standard_streams()"
        child = _python(statement, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=terms["scratch"])
        assert child.stdin and child.stdout

        def end() -> int:
            child.kill()
            return child.wait()

        return Process(child.stdin, child.stdout, end)

    def close(self) -> None:
        """Each worker is ended by itself, and there is no server."""
