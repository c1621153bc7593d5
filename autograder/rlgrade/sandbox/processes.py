"""Two ways to get a fresh worker process: fork it from a warm server (Linux), or start it anew (anywhere)."""

import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from rlgrade.course.layout import ENGINE
from rlgrade.errors import GraderFault, Interrupted
from rlgrade.sandbox.paths import library_path
from rlgrade.sandbox.seatbelt import seatbelt_command


@dataclass(frozen=True)
class Process:
    requests: IO[bytes]
    replies: IO[bytes]
    end: Callable[[], int]
    """Kills it, and returns its exit status."""


def _python(statement: str, prefix: Sequence[str] = (), **options: Any) -> subprocess.Popen[bytes]:
    """Python with the libraries, and none of the instructor's environment variables."""
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    environment = {name: os.environ[name] for name in needed if name in os.environ}
    environment |= {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
    environment["MALLOC_ARENA_MAX"] = "1"  # or each thread, such as tqdm's, takes 64 MB of the memory limit
    script = f"import sys; sys.path[:] = {[*library_path(), str(ENGINE.parent)]!a}; {statement}"
    command = [*prefix, sys.executable, "-P", "-S", "-X", "utf8", "-c", script]
    return subprocess.Popen(command, env=environment, start_new_session=True, **options)


class ForkServer:
    def __init__(self, scratch_root: Path, packages: Sequence[str] = ()) -> None:
        self._lock = threading.Lock()
        self.is_running, self._last_words = True, ""
        self._control, theirs = socket.socketpair()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed in close()
        with theirs:
            arguments = (theirs.fileno(), str(scratch_root), list(packages))
            statement = f"from rlgrade.sandbox.worker.fork_server import main; main{arguments!a}"
            quiet: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": self._errors}
            self._server = _python(statement, pass_fds=[theirs.fileno()], cwd=scratch_root, **quiet)

    def start(self, terms: dict[str, Any]) -> Process:
        from rlgrade.sandbox.worker import wire  # here, so that the server starts up while this process loads numpy

        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        writer, reader = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        try:
            pid = self._ask(b"fork", [their_requests, their_replies])
        except GraderFault:
            writer.close()
            reader.close()
            raise
        finally:
            os.close(their_requests)
            os.close(their_replies)
        with suppress(OSError):  # it was killed already, which shows when its greeting is read
            wire.send(writer, pickle.dumps(terms))
        return Process(writer, reader, lambda: self._end(pid))

    def _end(self, pid: int) -> int:
        try:
            return self._ask(b"%d" % pid, [])
        except GraderFault:  # the server is gone, and its workers were killed with it
            return -signal.SIGKILL

    def _ask(self, message: bytes, descriptors: list[int]) -> int:
        with self._lock:
            if self.is_running:
                with suppress(OSError, ValueError):
                    socket.send_fds(self._control, [message], descriptors)
                    return int(self._control.recv(16))
                self._stop()
            if self._server.returncode < 0:
                raise Interrupted(f"the worker server was killed (signal {-self._server.returncode})")
            raise GraderFault(f"the worker server stopped. {self._last_words}")

    def _stop(self) -> None:
        self.is_running = False
        self._control.close()
        # Waits without reaping, so that the id of its process group cannot go to another process.
        with suppress(ProcessLookupError, ChildProcessError):
            os.waitid(os.P_PID, self._server.pid, os.WEXITED | os.WNOWAIT)
            os.killpg(self._server.pid, signal.SIGKILL)  # a server that was killed leaves its workers behind
        self._server.wait()
        self._errors.seek(0)
        self._last_words = self._errors.read().decode(errors="replace")
        self._errors.close()

    def close(self) -> None:
        with self._lock:
            if self.is_running:
                self._stop()


class Spawner:
    """Its workers have budgets, and are confined only on macOS."""

    is_running = True

    def __init__(self, packages: Sequence[str] = ()) -> None:
        self._packages = list(packages)

    def start(self, terms: dict[str, Any]) -> Process:
        statement = f"from rlgrade.sandbox.worker import serve; serve.serve_standard_streams({self._packages!a})"
        prefix = seatbelt_command(terms["scratch"], terms["readable"]) if terms["method"] == "seatbelt" else []
        child = _python(statement, prefix, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=terms["scratch"])
        assert child.stdin and child.stdout

        def end() -> int:
            child.kill()
            return child.wait()

        return Process(child.stdin, child.stdout, end)

    def close(self) -> None:
        """Each worker is ended by itself, and there is no server."""
