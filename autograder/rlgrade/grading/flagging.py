"""Finds the losses that may not be about RL, and gives the student and the staff their reasons."""

from dataclasses import replace
from difflib import get_close_matches

from rlgrade.grading.retrying import Tries
from rlgrade.results import ExerciseResult
from rlgrade.submission.loading.loader import Loader
from rlgrade.submission.loading.program import Program
from rlgrade.testing.crashes import failure_in

MOST_REASONS = 3


def flag_losses(
    exercises: list[ExerciseResult], loader: Loader, tries: Tries
) -> tuple[list[ExerciseResult], list[str]]:
    """The exercises, with each reason in their messages, and the flags."""
    explained, flags = [], []
    for exercise in exercises:
        reasons = [] if exercise.status == "passed" else _reasons(exercise, loader, tries)[:MOST_REASONS]
        flags += [f"{exercise.name}: {reason}" for reason in reasons]
        unsaid = [reason for reason in reasons if reason not in exercise.message]
        explained.append(replace(exercise, message="\n".join(filter(None, [exercise.message, *unsaid]))))
    return explained, flags


def _reasons(exercise: ExerciseResult, loader: Loader, tries: Tries) -> list[str]:
    name, program = exercise.name, loader.program
    submission = program.submission
    is_helped = (name, True) in tries.incidents
    incidents = tries.incidents.get((name, is_helped), [])
    lacks_a_name = exercise.status == "not started" or any(
        each.reply.get("raised") == "NameError" for each in incidents
    )

    reasons = [submission.describe(slip) for slip in program.slips_behind(name)]
    failed = [each for each in program.statements_behind(name) if each in loader.failures]
    if lacks_a_name and not (exercise.status == "not started" and program.binds(name)):
        failed += [each for each in loader.failures if each.is_star_import]
    # Set-up that only calls a blank stub is no surprise.
    failed = [each for each in failed if loader.failures[each].get("raised") != "NotImplementedError"]
    reasons += map(loader.describe_failure, failed[:MOST_REASONS])

    if exercise.status == "not started" and not reasons:
        reasons += _misnamed(name, program)
    for incident in incidents:
        reply = incident.without_claims() if is_helped else incident.reply
        reasons.append(failure_in(reply, submission).text.partition("\n")[0])
    return list(dict.fromkeys(reasons))


def _misnamed(name: str, program: Program) -> list[str]:
    """Nothing for a blank stub, unless a function that no exercise uses has nearly its name."""
    sentences = [] if program.binds(name) else [f"There is no function named {name}."]
    spare = {other.lower(): other for other in sorted(program.unused_definitions)}
    for similar in get_close_matches(name.lower(), spare, n=1, cutoff=0.9 if program.binds(name) else 0.75):
        sentences.append(f"Did you mean {spare[similar]} to be named {name}?")
    return [" ".join(sentences)] if sentences else []
