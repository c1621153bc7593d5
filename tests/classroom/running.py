"""Runs `rlgrade class` as its own process, and stops it part-way."""

import json
import subprocess
import sys
import time

import psutil

from .samples import SOLUTION


def command(path, out, *options):
    return [sys.executable, "-m", "rlgrade", "class", str(path), "--out", str(out), "--json", *map(str, options)]


def run_class(path, out, *options):
    """The JSON document's submissions, and what was said on standard error."""
    done = subprocess.run(command(path, out, *options), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["submissions"], done.stderr


def saved(out):
    return len([path for path in out.glob(".results/*.json") if path.name != "written.json"])


def wait_until(condition, patience=900):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def stop_part_way(path, out, results, stop, *options):
    """Calls `stop(pid)` once so many results are saved, and waits until every process of the run has gone."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command(path, out, *options), **quiet) as process:
        wait_until(lambda: saved(out) >= results or process.poll() is not None)
        family = psutil.Process(process.pid).children(recursive=True)
        assert family
        stop(process.pid)
        wait_until(lambda: not any(map(is_running, family)), patience=60)
        return process.wait(), process.stderr.read()


def with_body(function, body, source=SOLUTION):
    return f"{source}\n\ndef {function}(*arguments):\n    {body}\n"
