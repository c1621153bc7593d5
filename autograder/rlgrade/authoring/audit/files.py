"""Whether a course's files agree with each other."""

from collections.abc import Iterator

from rlgrade.authoring.audit.claims import styles
from rlgrade.authoring.generated import generated_files, handout_points
from rlgrade.course.layout import Assignment
from rlgrade.grading.collect import collect

USUAL_STYLES = 3
USUAL_TOTAL = 100


def file_problems(assignment: Assignment) -> Iterator[str]:
    for path, text in generated_files(assignment).items():
        if not path.is_file() or path.read_text(encoding="utf-8-sig") != text:
            yield f"{path.name} is out of step with the solution or course.toml. Run `rlgrade stubs`."
    for name in sorted(assignment.points.keys() - handout_points(assignment).keys()):
        yield f"The handout has no heading like ### `{name}` (10 points)."


def recommendations(assignment: Assignment) -> Iterator[str]:
    total = sum(assignment.points.values())
    if total != USUAL_TOTAL:
        yield f"The points add up to {total:g}; the shipped assignments have {USUAL_TOTAL}."
    for name in sorted({check.exercise for check in collect(assignment.hidden)} - assignment.points.keys()):
        yield f"{name} has hidden tests but no points, so it is not graded."
    if len(styles(assignment)) < USUAL_STYLES:
        yield f"{USUAL_STYLES} other correct solutions in {assignment.id}/styles would show that the tests are fair."
