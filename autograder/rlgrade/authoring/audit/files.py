"""Whether a course's files agree with each other."""

from collections.abc import Iterator

from rlgrade.authoring.audit.claims import styles
from rlgrade.authoring.generated import generated_files, handout_points
from rlgrade.course.layout import Assignment
from rlgrade.grading.collect import collect

MIN_STYLES = 3
TOTAL_POINTS = 100


def file_problems(assignment: Assignment) -> Iterator[str]:
    for path, text in generated_files(assignment).items():
        if not path.is_file() or path.read_text(encoding="utf-8-sig") != text:
            yield f"{path.name} is out of step with the solution or course.toml. Run `make stubs`."
    if (total := sum(assignment.points.values())) != TOTAL_POINTS:
        yield f"The points add up to {total:g}, not {TOTAL_POINTS}."
    if undescribed := assignment.points.keys() - handout_points(assignment).keys():
        yield f"The handout has no heading like ### `{min(undescribed)}` (10 points)."
    if unpaid := {check.exercise for check in collect(assignment.hidden)} - assignment.points.keys():
        yield f"{min(unpaid)} has hidden tests but no points."
    if len(styles(assignment)) < MIN_STYLES:
        yield f"There are fewer than {MIN_STYLES} correct solutions in {assignment.id}/styles."
