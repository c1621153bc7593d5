"""Further calls that show something for certain about a function that has failed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlgrade.grading.attempt import Attempt
from rlgrade.grading.diagnosis.repairs import written_back
from rlgrade.grading.diagnosis.suspect import Suspect
from rlgrade.grading.trial import Trial, answered_by
from rlgrade.sandbox.worker import wire
from rlgrade.sandbox.worker.calls import reseed_other_generators
from rlgrade.testing.conversation import Answer, Call, Exchange
from rlgrade.testing.mistakes import MISCONCEPTION
from rlgrade.testing.student import StudentFunction

CALLS_COMPARED = 12


def uses_other_generator(attempt: Attempt, trial: Trial) -> bool:
    """Whether its results do repeat when every generator other than `rng` is seeded too."""

    def answer(call: Call) -> Exchange:
        attempt.ask(Call(reseed_other_generators, (), {}))
        return attempt.ask(call)

    if not attempt.worker.alive:
        return False
    attempt.renew_budget(trial.check)
    again = attempt.run_case(trial.check, trial.case, answer)
    got_further = len(again.exchanges) > len(trial.exchanges)  # a later call may make several runs on one seeding
    return not again.failure or again.failure.symptom == "other-generator" or got_further


def updates_a_copy(attempt: Attempt, trials: list[Trial]) -> bool:
    """Whether a function that seems to do nothing has given its table's name to a new array with other values."""
    idle = [trial for trial in trials if trial.failure and trial.failure.symptom == "unchanged"][:CALLS_COMPARED]
    attempt.renew_budget(trials[0].check)
    ask = written_back(attempt.ask)
    return any(attempt.worker.alive and ask(trial.exchanges[-1].call).reply.get("changed") for trial in idle)


def ignored_parameter(attempt: Attempt, trials: list[Trial], parameters: Sequence[str]) -> Suspect | None:
    """A number that changes the reference's results and never the student's."""
    failing = [trial for trial in trials if trial.failure]
    exchanges = [trial.exchanges[-1] for trial in reversed(failing) if trial.exchanges]
    calls = [each.call for each in exchanges if "value" in each.reply and _is_plain(each.call, len(parameters))]
    calls = calls[:: max(len(calls) // CALLS_COMPARED, 1)]
    if len(calls) < CALLS_COMPARED // 2 or not attempt.suite.reference or not attempt.worker.alive:
        return None
    attempt.renew_budget(failing[0].check)
    reference = answered_by(attempt.suite.solution.__getitem__)
    ignored = []
    for position, name in enumerate(parameters):
        if name not in attempt.suite.lineup.may_ignore and all(type(c.args[position]) in (float, bool) for c in calls):
            matters = sum(_changes_reply(reference, call, position) for call in calls) >= len(calls) // 2
            is_unseen = matters and not any(_changes_reply(attempt.ask, call, position) for call in calls)
            if is_unseen and not depends_on(attempt, trials, position):  # it may count in the cases that pass
                ignored.append(name)
    if not ignored:
        return None
    message = f"Your result does not change with {' or '.join(ignored)}, and the right one does."
    return Suspect("parameter-ignored", MISCONCEPTION, message, is_general=True)


def depends_on(attempt: Attempt, trials: list[Trial], position: int) -> bool:
    """Whether another value of this argument is seen to change a result, in calls that leave nothing to chance."""
    calls = [each.call for trial in trials for each in trial.exchanges[-1:] if "value" in each.reply]
    calls = [call for call in calls if isinstance(call.function, StudentFunction) and position < len(call.args)]
    calls = [call for call in calls if not any(isinstance(arg, np.random.Generator) for arg in call.args)]
    attempt.renew_budget(trials[0].check)
    varied = (call for call in calls if type(call.args[position]) in (float, bool))
    return attempt.worker.alive and any(_changes_reply(attempt.ask, call, position) for call in varied)


def _is_plain(call: Call, n_parameters: int) -> bool:
    return isinstance(call.function, StudentFunction) and len(call.args) == n_parameters


def _changes_reply(answer: Answer, call: Call, position: int) -> bool:
    old = call.args[position]
    new = (not old) if isinstance(old, bool) else (0.8 if old < 0.5 else 0.2)
    varied = call.with_args((*call.args[:position], new, *call.args[position + 1 :]))
    return _seen(answer(call)) != _seen(answer(varied))


def _seen(exchange: Exchange) -> Any:
    return wire.encode([exchange.reply.get(part) for part in ("value", "changed", "raised", "stopped")])
