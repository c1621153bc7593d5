"""Puts into words a call that did not return. The reply is the worker's claim, so no part of it is taken on trust."""

import ast
import re
import signal
import warnings
from contextlib import suppress

from rlgrade.sandbox.connection import Reply, is_out_of_memory
from rlgrade.sandbox.worker.frames import MOST_FRAMES, Frame
from rlgrade.submission.record import Submission
from rlgrade.testing.failure import Failure, Runaway
from rlgrade.text import clipped, printable

FLOOD_CHARACTERS = 200_000
_OVERRUNS = {
    "cpu": ("It used up its {seconds:g} seconds of CPU time: an endless loop, or far too much work.", "never-ends"),
    "asleep": ("It slept or waited for more than {seconds:g} seconds.", "sleeps"),
    "wall": ("It ran far past its time limit.", None),
    "memory": ("It ran out of memory: the course's limits.memory_mb{memory} was not enough.", "memory-hog"),
    "disk": ("It wrote too much to disk.", None),
    "ended": ("Its process ended.", None),
    "garbled": ("It interfered with the connection to the grader.", None),
}


def failure_in(reply: Reply, submission: Submission) -> Failure:
    places = places_in(reply, submission)
    if "stopped" in reply:
        return _runaway(reply, places, submission)
    if reply.get("unsendable"):
        return Failure("Its result is far too large or too deeply nested.", "wrong-shape")
    raised, text = _text(reply.get("raised")), _text(reply.get("text"))
    where = _traceback(places, submission)
    if is_out_of_memory(reply):
        return Runaway(_overrun_text("memory", reply) + where, "memory-hog")
    if raised == "SyntaxError" and places:
        for slip in submission.slips:
            if (slip.module, slip.placeholder) == places[-1][:2]:
                return Failure(f"It needs {slip.names[0]}, which is missing. {submission.describe(slip)}{where}")
    if raised == "SystemExit":
        return Failure(f"It called sys.exit, which ends the whole program.{where}", "exits")
    if raised == "Misuse":
        return Failure(text + where, _text(reply.get("symptom")) or None)
    words = f"It raised {raised}{f': {text}' if text else '.'}{where}"
    if raised == "TimeoutError":  # how a declared mistake says that it would never end
        return Runaway(words, "never-ends")
    return Failure(words)


def _runaway(reply: Reply, places: list[Frame], submission: Submission) -> Runaway:
    if reply["stopped"] == "exit":
        if reply["status"] >= 0:
            return Runaway(f"It ended its own process, as os._exit does (status {reply['status']}).", "exits")
        return Runaway(f"It crashed Python ({signal.strsignal(-reply['status'])}).")
    text, symptom = _overrun_text(reply["stopped"], reply), _OVERRUNS[reply["stopped"]][1]
    if symptom == "never-ends" and reply.get("printed", 0) > FLOOD_CHARACTERS:
        text, symptom = f"{text} All the while it printed a flood of output.", "print-flood"
    shown = places if symptom == "sleeps" else _as_far_as_the_loop(places, submission)
    return Runaway(text + _traceback(shown, submission), symptom)


def _overrun_text(kind: str, reply: Reply) -> str:
    memory = f" of {reply['memory_mb']:g}" if "memory_mb" in reply else ""
    return _OVERRUNS[kind][0].format(seconds=reply.get("seconds"), memory=memory)


def _text(value: str | None) -> str:
    """Addresses are left out, as they differ from run to run."""
    text = re.sub(r"0x[0-9a-fA-F]{6,}", "0x...", (value or "")[:1000])
    return clipped(printable(" ".join(text.split())), 300)


def places_in(reply: Reply, submission: Submission) -> list[Frame]:
    """The student's lines that were running, outermost first."""
    places = []
    for entry in reply.get("lines", [])[:MOST_FRAMES]:
        match entry:
            case [str(module), int(line), str(name), int(folded)] if 0 < line <= len(submission.lines.get(module, [])):
                places.append(Frame(module, line, name, folded))
    return places


def _as_far_as_the_loop(places: list[Frame], submission: Submission) -> list[Frame]:
    """Up to the outermost loop being run. The line where it happened to be stopped would differ from run to run."""
    for kind in (ast.While, ast.For):
        for depth, place in enumerate(places):
            with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):  # a kernel's cell may hold magics
                for node in ast.walk(ast.parse("\n".join(submission.lines[place.module]))):
                    if isinstance(node, kind) and node.lineno <= place.line <= (node.end_lineno or 0):
                        return [*places[:depth], place._replace(line=node.lineno, folded=0)]
    return [place._replace(folded=0) for place in places[:1]]


def _traceback(places: list[Frame], submission: Submission) -> str:
    lines = [""]
    own = [place for place in places if not submission.is_placeholder(place.line, place.module)]
    for depth, (module, line, function, folded) in enumerate(own):
        inside = f", in {clipped(printable(' '.join(function.split())), 60)}" if len(own) > 1 else ""
        lines.append(f"{'Then at' if depth else 'At'} {printable(submission.place(line, module))}{inside}:")
        lines.append(f"    {clipped(printable(submission.lines[module][line - 1].strip()), 200)}")
        if folded > 0:
            lines.append(f"[{folded:,} more nested call{'s' * (folded > 1)} left out.]")
    return "\n".join(lines)
