"""Forks workers from a process that has the libraries loaded and has never seen a solution or a submission."""

import gc
import os
import pickle
import shutil
import signal
import socket
import statistics  # noqa: F401 - loaded once here, not in every worker
import tempfile
from typing import Any, NoReturn

import cloudpickle  # noqa: F401 - likewise

from rlgrade.sandbox.worker import confine, wire
from rlgrade.sandbox.worker.preloading import preload
from rlgrade.sandbox.worker.serve import serve


def main(control_descriptor: int, scratch_root: str, packages: list[str]) -> NoReturn:
    control = socket.socket(fileno=control_descriptor)
    if packages:
        os.environ.update(HOME=scratch_root, TMPDIR=scratch_root)  # for their caches, and away from the user's settings
        preload(packages)
        tempfile.tempdir = None  # each worker has its own
    confine.prepare()
    gc.freeze()  # a collection in a worker would copy every page
    workers = set()
    try:
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 16, 2)
            if not message:
                break
            if descriptors:
                answer = os.fork() or _become_worker(control, *descriptors)
                workers.add(answer)
                for descriptor in descriptors:
                    os.close(descriptor)
            else:
                workers.remove(int(message))
                answer = _end(int(message))
            control.send(b"%d" % answer)
    finally:  # also when the grader was killed
        for pid in workers:
            _end(pid)
        shutil.rmtree(scratch_root, ignore_errors=True)
        os._exit(0)


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _become_worker(control: socket.socket, reading: int, writing: int) -> NoReturn:
    try:
        control.close()
        os.dup2(1, 2)
        requests, replies = os.fdopen(reading, "rb"), os.fdopen(writing, "wb")
        terms: dict[str, Any] = pickle.loads(wire.receive(requests))
        try:
            os.chdir(terms["scratch"])
            os.environ.update(HOME=terms["scratch"], TMPDIR=terms["scratch"])
            confine.confine(**terms)
        except Exception as error:
            wire.send(replies, wire.encode({"refused": f"{type(error).__name__}: {error}"}))
        else:
            serve(requests, replies)
    finally:
        os._exit(0)
