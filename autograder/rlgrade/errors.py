"""The two ways a run can stop without a grade."""


class UsageError(Exception):
    """A wrong call or unusable input. The command prints the message and exits with status 2."""


class GraderFault(Exception):
    """The grader or the course is broken. It is never turned into a student's zero; the exit status is 1."""


class Interrupted(GraderFault):
    """A process of the grader's was killed from outside. The work is tried again."""
