"""Gets a grade for every student on every assignment that the class handed in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from rlgrade.classroom.job import Fault, Graded, Plan, Task, job
from rlgrade.classroom.pool import Finished, Pool
from rlgrade.classroom.records import Grade
from rlgrade.classroom.roster import Roster
from rlgrade.errors import GraderFault, UsageError
from rlgrade.results import Result


@dataclass
class _Outcome:
    results: dict[str, Result] = field(default_factory=dict)
    faults: dict[str | None, str] = field(default_factory=dict)
    on_time: set[str] = field(default_factory=set)
    """The assignments to which the hand-in's late mark does not apply."""


@dataclass(frozen=True)
class ClassRun:
    grades: list[Grade]
    """By assignment, and within that in the roster's order."""
    newly_graded: int


def grade_class(
    roster: Roster, plan: Plan, jobs: int, required: Sequence[str] = (), advance: Callable[[], None] = lambda: None
) -> ClassRun:
    """`advance` is called once for each hand-in."""
    outcomes = [_Outcome() for _ in roster.hand_ins]
    with Pool(partial(job, plan, roster.path, roster.root), jobs) as pool:
        tasks = [Task(number, hand_in, tuple(required)) for number, hand_in in enumerate(roster.hand_ins)]
        new = _collect(pool, tasks, plan, outcomes, advance)
        seen = {*required, *(name for outcome in outcomes for name in (*outcome.results, *outcome.faults))}
        assignments = tuple(name for name in plan.assignments if name in seen)
        # Only now is it known what each student lacks. Work that met a fault gets its second try, too.
        lacking = [task for task in tasks if len(outcomes[task.number].results) < len(assignments)]
        new += _collect(pool, [replace(task, required=assignments) for task in lacking], plan, outcomes, lambda: None)
    if not assignments:
        if fault := next((outcome.faults[None] for outcome in outcomes if outcome.faults), None):
            raise GraderFault(fault)
        raise UsageError(
            f"{roster.path} holds no work on {', '.join(plan.assignments)}. "
            "Name the assignment with --assignment to see the cause for each student."
        )
    return ClassRun([grade for name in assignments for grade in _grades(roster, outcomes, name)], new)


def _collect(pool: Pool, tasks: list[Task], plan: Plan, outcomes: list[_Outcome], advance: Callable[[], None]) -> int:
    new = 0
    for task, report in pool.run(tasks):
        outcome = outcomes[task.number]
        match report:
            case Graded(key, result, is_new, is_on_time):
                # The job does not save it: Ctrl-C kills its worker, and the result of that must not be kept.
                if is_new:
                    plan.store.save(key, result)
                    new += 1
                outcome.results[result.assignment] = result
                if is_on_time:
                    outcome.on_time.add(result.assignment)
            case Fault(assignment, reason):
                outcome.faults[assignment] = reason
            case Finished(crash):
                if crash:
                    outcome.faults[None] = crash
                advance()
            case _:
                raise report
    return new


def _grades(roster: Roster, outcomes: list[_Outcome], assignment: str) -> list[Grade]:
    grades = []
    for hand_in, outcome in zip(roster.hand_ins, outcomes, strict=True):
        for student in hand_in.students:
            if assignment in outcome.on_time:
                student = replace(student, late=False)
            if result := outcome.results.get(assignment):
                result = replace(result, student=student.label, notes=[*hand_in.notes, *result.notes])
                grades.append(Grade(student, assignment, result))
            else:
                grades.append(Grade(student, assignment, None, outcome.faults.get(assignment) or outcome.faults[None]))
    return grades
