"""One assignment's checks, ready to run against any number of students."""

from functools import cached_property

from rlgrade.course.layout import Assignment, Course
from rlgrade.course.solution import Solution
from rlgrade.errors import GraderFault, UsageError
from rlgrade.grading.collect import Check, collect
from rlgrade.grading.examples import Case, ExampleStore


class Suite:
    def __init__(self, course: Course, assignment: Assignment, seed: int, public: bool) -> None:
        self.assignment, self.seed, self.public, self._course = assignment, seed, public, course
        if not public and not assignment.solution.is_file():
            raise UsageError(
                f"{course.root} has no solution for {assignment.id}. For the public tests, use `rlgrade check`."
            )
        self.solution = None if public else self._load_solution()
        checks = collect(assignment.folder, only_graded=True) if public else collect(assignment.hidden)
        self.checks = {name: [check for check in checks if check.exercise == name] for name in assignment.points}
        if unchecked := [name for name, checks in self.checks.items() if not checks]:
            raise GraderFault(
                f"{assignment.id}: {unchecked[0]} has points but no {'public' if public else 'hidden'} test"
            )
        self._cases: dict[Check, list[Case]] = {}
        self.vouched_for: set[tuple[Check, int]] = set()
        """The cases that the reference has been seen to pass."""

    def _load_solution(self) -> Solution:
        try:
            return Solution.load(self.assignment.solution)
        except Exception as error:
            raise GraderFault(f"{self.assignment.solution} does not load: {error!r}") from error

    def cases(self, check: Check) -> list[Case]:
        if check not in self._cases:
            self._cases[check] = self._store.cases(check) if check.is_property else check.variants
        return self._cases[check]

    @cached_property
    def _store(self) -> ExampleStore:
        return ExampleStore(self._course.fingerprint[:32], self.seed)
