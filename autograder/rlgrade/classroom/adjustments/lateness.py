"""How late a piece of work is, and what that costs."""

import math
from datetime import datetime, timedelta

from rlgrade.classroom.adjustments.file import ForWork, Policy
from rlgrade.classroom.records import Student

DAY = timedelta(days=1)


def days_late(student: Student, policy: Policy, own: ForWork) -> int | None:
    """The days begun since the grace period ended. None for work that is only known to be late."""
    if own.late is False:
        return 0
    overdue = _overdue(student, policy, own)
    if overdue is None:
        return None if student.late or own.late else 0
    overdue -= (own.extension_days or 0) * DAY + timedelta(minutes=policy.grace_minutes or 0)
    return max(math.ceil(overdue / DAY), 1 if own.late else 0)


def _overdue(student: Student, policy: Policy, own: ForWork) -> timedelta | None:
    due, submitted = own.due or policy.due, own.submitted or student.submitted
    if due and submitted and own.days_late is None:
        return _between(due, submitted)
    overdue = student.late_by if own.days_late is None else own.days_late * DAY
    if overdue is not None and own.due and policy.due:
        return overdue - _between(policy.due, own.due)
    return None if own.due and own.days_late is None else overdue


def _between(start: datetime, end: datetime) -> timedelta:
    """A time with no zone, such as Blackboard's, is read in the zone of the other."""
    return end - start if start.tzinfo and end.tzinfo else end.replace(tzinfo=None) - start.replace(tzinfo=None)


def percent_off(days: int, policy: Policy) -> float:
    if not days:
        return 0
    most = 100 if policy.most_percent is None else policy.most_percent
    return min((policy.percent or 0) + days * (policy.percent_per_day or 0), most)


def slip_days_spent(days: int, left: int, policy: Policy) -> int:
    """As many as it takes. None are spent on work so late that it would lose as much with them."""
    spent = min(days, left, left if policy.most_slip_days is None else policy.most_slip_days)
    return 0 if 0 < percent_off(days - spent, policy) == percent_off(days, policy) else spent


def needs_days(policy: Policy, own: ForWork, slip_days_left: int) -> bool:
    """Whether a late mark is too little to work out the penalty."""
    may_be_excused = policy.grace_minutes or own.extension_days or own.due or slip_days_spent(1, slip_days_left, policy)
    return bool(policy.percent_per_day or (policy.percent and may_be_excused))
