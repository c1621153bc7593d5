"""What the student's code printed, for the public tests only: a hidden test's inputs would show through it."""

from collections.abc import Sequence

from rlgrade.grading.attempt import Attempt
from rlgrade.sandbox.worker.printed import LONGEST_EXCERPT, Printed
from rlgrade.testing.conversation import Exchange
from rlgrade.text import printable

MOST_LINES = 25


def printed_in(exchanges: Sequence[Exchange]) -> list[str]:
    """Indented, so that no line of it passes for one of ours."""
    text = "".join(exchange.reply.get("output", "") for exchange in exchanges)
    if len(text) > LONGEST_EXCERPT or text.count("\n") > MOST_LINES:  # several calls, or a worker that did not cut it
        printed = Printed()
        printed.write(text)
        text = printed.excerpt()
    if not text.strip():
        return []
    # A progress bar draws each state over the last.
    lines = [line.rstrip("\r").rpartition("\r")[2] for line in text.rstrip().split("\n")]
    return ["It printed:", *(f"    {printable(line.expandtabs())}" for line in lines)]


def printed_on_a_pass(attempt: Attempt) -> list[str]:
    """The first call that printed anything, and a count of the others."""
    trials = [attempt.trial(check, case) for check in attempt.passed for case in attempt.suite.cases(check)]
    printing = [(trial, each) for trial in trials for each in trial.exchanges if each.reply.get("output", "").strip()]
    if not printing:
        return []
    from rlgrade.grading.feedback import script_of, up_to

    trial, exchange = printing[0]
    call = [f"    {line}" for line in script_of(up_to(trial, exchange), attempt.program)]
    others = len(printing) - 1
    rest = [f"[What {others:,} more call{'s' * (others > 1)} printed is left out.]"] if others else []
    return [f"Passed: {trial.check.title}.", *call, *printed_in([exchange]), *rest]
