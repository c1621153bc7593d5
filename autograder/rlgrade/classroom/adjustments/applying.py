"""Writes each row's account: regrades, then lateness, then points added, unless the score is set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rlgrade.classroom.adjustments.file import ForTerm, ForWork, Policy
from rlgrade.classroom.adjustments.lateness import days_late, needs_days, percent_off, slip_days_spent
from rlgrade.classroom.adjustments.reading import Adjustments
from rlgrade.classroom.records import AccountLine, Grade
from rlgrade.classroom.spreadsheet import number


@dataclass
class _SlipDays:
    """One student's, as the term goes on."""

    left: int
    unsure_since: str = ""
    """An assignment that may have taken some, and whose lateness is not known."""


def adjusted(grades: Sequence[Grade], adjustments: Adjustments) -> list[Grade]:
    """`grades` come in the course's order, which is the one that slip days are spent in."""
    slip_days: dict[str, _SlipDays] = {}
    done = []
    for grade in grades:
        label = grade.student.label
        if label not in slip_days:
            own_days = adjustments.students.get(label, ForTerm()).slip_days
            slip_days[label] = _SlipDays(adjustments.slip_days if own_days is None else own_days)
        own = adjustments.for_work(grade.student, grade.assignment)
        done.append(_adjusted(grade, adjustments.policies.get(grade.assignment), own, slip_days[label]))
    return done


def _adjusted(grade: Grade, policy: Policy | None, own: ForWork, slip_days: _SlipDays) -> Grade:
    days = 0 if grade.is_missing else days_late(grade.student, policy or Policy(), own)
    student = replace(grade.student, late=days != 0)
    grade = replace(grade, student=student, days_late=days or 0, comment=own.comment or "")
    if own.score is not None:
        return replace(_with_line(grade, "Set by the instructor", own.score - grade.earned), override=own.score)
    if grade.result is None:
        return grade
    grade = _regraded(grade, own)
    if own.due or own.extension_days:
        length = f"to {own.due:%Y-%m-%d %H:%M}" if own.due else f"of {_days(own.extension_days or 0)}"
        grade = _with_line(grade, f"Extension {length}", 0)
    if policy and days != 0 and (grade.subtotal or grade.unmarked):
        grade = _penalised(grade, days, policy, own, slip_days)
    if own.add:
        points = min(max(own.add, -grade.subtotal), grade.max_score - grade.subtotal)
        grade = _with_line(grade, _added(own.add, points).capitalize(), points)
    return grade


def _regraded(grade: Grade, own: ForWork) -> Grade:
    for exercise in grade.result.exercises if grade.result else []:
        if regrade := (own.regrade or {}).get(exercise.name):
            wanted = exercise.score + (regrade.add or 0) if regrade.score is None else regrade.score
            points = min(max(wanted, 0), exercise.max_score) - exercise.score
            what = _added(regrade.add or 0, points) if regrade.score is None else f"set to {number(regrade.score)}"
            line = AccountLine(f"Regrade of {exercise.name}: {what}", round(points, 2), regrade.comment, exercise.name)
            grade = replace(grade, account=(*grade.account, line))
    return grade


def _added(asked: float, given: float) -> str:
    if not asked:
        return "no change"
    limit = "" if round(asked - given, 2) == 0 else ", up to full marks" if asked > 0 else ", down to 0"
    return f"{number(abs(asked))} {'added' if asked > 0 else 'taken off'}{limit}"


def _penalised(grade: Grade, days: int | None, policy: Policy, own: ForWork, slip_days: _SlipDays) -> Grade:
    may_spend = slip_days_spent(1, slip_days.left, policy) > 0
    if days is None and needs_days(policy, own, slip_days.left):
        if may_spend:
            slip_days.unsure_since = slip_days.unsure_since or grade.assignment
        return replace(grade, late_doubt=f"It is marked late, with no time. Give days_late in {_table_name(grade)}.")
    if may_spend and slip_days.unsure_since:
        return replace(grade, late_doubt=f"Its slip days depend on how late {slip_days.unsure_since} was.")
    if spent := slip_days_spent(days or 0, slip_days.left, policy):
        slip_days.left -= spent
        label = f"{_days(days or 0)} late: {_days(spent, 'slip ')} used, {slip_days.left} left"
        grade = replace(_with_line(grade, label, 0), slip_days=spent)
    charged = 1 if days is None else days - spent
    if percent := percent_off(charged, policy):
        reason = f"{_days(charged, 'more ' if spent else '')} late" if policy.percent_per_day else "lateness"
        points = round(grade.subtotal * (1 - percent / 100), 2) - grade.subtotal
        grade = _with_line(grade, f"{percent:g}% off for {reason}", points, policy.comment or "")
    return grade


def _table_name(grade: Grade) -> str:
    name = grade.student.id or grade.student.label
    return f"[students.{name if name.isascii() and name.isalnum() else repr(name)}.{grade.assignment}]"


def _with_line(grade: Grade, label: str, points: float, comment: str = "") -> Grade:
    return replace(grade, account=(*grade.account, AccountLine(label, round(points, 2) or 0, comment)))


def _days(count: int, kind: str = "") -> str:
    return f"{count} {kind}day{'' if count == 1 else 's'}"


def policy_notices(grades: Sequence[Grade], adjustments: Adjustments, assignments: Sequence[str]) -> list[str]:
    """Says where a line of the file could do nothing."""
    notices = list(adjustments.notices)
    for name in assignments:
        policy = adjustments.policies.get(name, Policy())
        students = [grade.student for grade in grades if grade.assignment == name]
        has_times = any(student.submitted for student in students)
        if (policy.percent or policy.percent_per_day) and not any(student.late for student in students):
            if not has_times:
                notices.append(f"{name}: the late penalty applied to nobody, as no work has a late mark or a time.")
            elif not policy.due:
                notices.append(f"{name}: the late penalty applied to nobody. Is a due date missing in [late.{name}]?")
    for grade in grades:
        if grade.is_missing and grade.override is None:
            own = adjustments.for_work(grade.student, grade.assignment)
            if own.add or own.regrade:
                notices.append(
                    f"{grade.assignment}: {grade.student.label} has no work to add points to. Set a score instead."
                )
    return notices
