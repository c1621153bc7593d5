"""Compares a loop's calls of a Chooser with the reference's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rlgrade.rl.recording import Step
from rlgrade.testing.compare import expect_close
from rlgrade.testing.failure import Failure, mismatch


@dataclass
class _Decision:
    when: str
    moment: tuple[int, bool]
    """As in the Chooser's log."""
    action: Any
    """None after a truncation, where no action is taken."""


def _decisions(episodes: list[list[Step]]) -> Iterator[_Decision]:
    """A terminal state is left out, as a call there is optional and its row means nothing."""
    taken = 0
    for episode, steps in enumerate(episodes):
        for t, step in enumerate(steps):
            yield _Decision(f"step {t} of episode {episode}", (taken, False), step.a)
            taken += 1
        if steps[-1].truncated and not steps[-1].terminated:
            yield _Decision(f"the state at which episode {episode} was truncated", (taken, True), None)


def _by_moment(log: list[Any]) -> dict[tuple[int, bool], list[tuple[Any, int]]]:
    calls = defaultdict(list)
    for steps, is_over, q, answer in log:
        calls[steps, is_over].append((q, answer))
    return calls


def disobedience(log: list[Any], episodes: list[list[Step]]) -> Failure | None:
    """The first step whose action did not come from exactly one call."""
    calls = _by_moment(log)
    for decision in _decisions(episodes):
        answers = [answer for _, answer in calls[decision.moment]]
        if decision.action is not None and len(answers) != 1:
            return mismatch(f"For {decision.when} it called choose the wrong number of times.", len(answers), 1)
        if decision.action is not None and answers[0] != decision.action:
            return mismatch(f"At {decision.when} it did not take what choose gave.", decision.action, answers[0])
    return None


def expect_same_choices(got: list[Any], expected: list[Any], episodes: list[list[Step]], atol: float) -> None:
    theirs, ours = _by_moment(got), _by_moment(expected)
    for decision in _decisions(episodes):
        their_calls, our_calls = theirs[decision.moment], ours[decision.moment]
        # After a truncation a spare call is harmless, and a missing one shows in the result.
        if decision.action is not None and len(their_calls) != len(our_calls):
            text = f"For {decision.when} it called choose the wrong number of times."
            raise mismatch(text, len(their_calls), len(our_calls))
        for (their_row, _), (our_row, _) in zip(their_calls, our_calls, strict=False):
            try:
                rounding = 1e-9 * float(abs(our_row).max(initial=0))
                expect_close(their_row, our_row, f"argument to choose for {decision.when}", atol=atol + rounding)
            except Failure as failure:
                failure.symptom = None  # a wrong shape here is not that of its result
                raise
