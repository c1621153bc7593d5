"""Puts into words a call that did not return. The reply is the worker's claim, so no part of it is taken on trust."""

import ast
import re
import signal
import warnings
from typing import Any

from rlgrade.sandbox.connection import Reply
from rlgrade.submission.record import Submission
from rlgrade.testing.failure import Failure, Runaway
from rlgrade.text import clipped, printable

FLOOD_CHARACTERS = 200_000
_OVERRUNS = {
    "cpu": ("It used up its {seconds:g} seconds of CPU time: an endless loop, or far too much work.", "never-ends"),
    "asleep": ("It slept or waited for more than {seconds:g} seconds.", "sleeps"),
    "wall": ("It ran far past its time limit.", None),
    "memory": ("It ran out of memory.", "memory-hog"),
    "disk": ("It wrote too much to disk.", None),
    "garbled": ("It interfered with the connection to the grader.", None),
}


def failure_in(reply: Reply, submission: Submission) -> Failure:
    places = _places(reply.get("lines", []), submission)
    if "stopped" in reply:
        return _runaway(reply, places, submission)
    if reply.get("unsendable"):
        return Failure("Its result is far too large or too deeply nested.", "wrong-shape")
    raised, text = _text(reply.get("raised")), _text(reply.get("text"))
    where = _quote(places[-1], submission) if places else ""
    if raised == "MemoryError":
        return Runaway(_OVERRUNS["memory"][0] + where, "memory-hog")
    if raised == "SystemExit":
        return Failure(f"It called sys.exit, which ends the whole program.{where}", "exits")
    if raised == "Misuse":
        return Failure(text + where, _text(reply.get("symptom")) or None)
    words = f"It raised {raised}{f': {text}' if text else '.'}{where}"
    if raised == "TimeoutError":  # how a declared mistake says that it would never end
        return Runaway(words, "never-ends")
    return Failure(words)


def _runaway(reply: Reply, places: list[tuple[str, int]], submission: Submission) -> Runaway:
    if reply["stopped"] == "exit":
        if reply["status"] >= 0:
            return Runaway(f"It ended its own process, as os._exit does (status {reply['status']}).", "exits")
        return Runaway(f"It crashed Python ({signal.strsignal(-reply['status'])}).")
    text, symptom = _OVERRUNS[reply["stopped"]]
    text = text.format(seconds=reply.get("seconds"))
    if symptom == "never-ends" and reply.get("printed", 0) > FLOOD_CHARACTERS:
        text, symptom = f"{text} All the while it printed a flood of output.", "print-flood"
    if not places:
        return Runaway(text, symptom)
    return Runaway(
        text + _quote(places[-1] if symptom == "sleeps" else _loop_around(places, submission), submission), symptom
    )


def _text(value: str | None) -> str:
    """Addresses are left out, as they differ from run to run."""
    text = re.sub(r"0x[0-9a-fA-F]{6,}", "0x...", (value or "")[:1000])
    return clipped(printable(" ".join(text.split())), 300)


def _lines(module: str, submission: Submission) -> list[str]:
    return re.split(r"\r\n|\r|\n", submission.helpers.get(module, "") if module else submission.source)


def _places(claimed: Any, submission: Submission) -> list[tuple[str, int]]:
    try:
        places = [(module, line) for module, line in claimed[:20] if type(line) is int and type(module) is str]
    except (TypeError, ValueError):
        return []
    known = ("", *submission.helpers)
    return [
        (module, line) for module, line in places if module in known and 0 < line <= len(_lines(module, submission))
    ]


def _loop_around(places: list[tuple[str, int]], submission: Submission) -> tuple[str, int]:
    """The outermost loop being run. The line where it happened to be stopped would differ from run to run."""
    for kind in (ast.While, ast.For):
        for module, line in places:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse("\n".join(_lines(module, submission)))
            for node in ast.walk(tree):
                if isinstance(node, kind) and node.lineno <= line <= (node.end_lineno or 0):
                    return module, node.lineno
    return places[0]


def _quote(place: tuple[str, int], submission: Submission) -> str:
    module, line = place
    where = f"line {line} of your module {module}" if module else submission.place(line)
    return f"\nAt {printable(where)}:\n    {clipped(printable(_lines(module, submission)[line - 1].strip()), 200)}"
