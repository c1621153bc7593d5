"""The files that students get."""

from rlgrade.authoring.generated import handout_text, stub_text
from rlgrade.course.layout import SETTINGS_FILE, Assignment, Course
from rlgrade.errors import UsageError
from rlgrade.release.engine import engine_wheel, wheel_name
from rlgrade.release.notebooks import make_notebook
from rlgrade.release.settings_file import settings_file
from rlgrade.release.sources import files_in, template
from rlgrade.zipping import Files, within

SHARED_FOLDERS = ("figures", "data")
"""These go out whole. Any other file in an assignment's folder may be the instructor's own answer."""


def handout_files(course: Course) -> Files:
    values = {"assignments": list(course.assignments), "wheel": wheel_name()}
    files = {name: template(f"handout/{name}", **values).encode() for name in ("README.md", "Makefile", "install.py")}
    files[".gitignore"] = template("handout/gitignore").encode()
    files[SETTINGS_FILE] = settings_file(course.settings, with_seed=False)
    files[f"engine/{wheel_name()}"] = engine_wheel()
    for assignment in course.assignments.values():
        files |= within(f"assignments/{assignment.id}", _assignment_files(assignment))
    return files


def left_out(course: Course, handout: Files) -> list[str]:
    paths = [path for name, each in course.assignments.items() for path in within(name, files_in(each.folder))]
    return [f"assignments/{path}" for path in paths if f"assignments/{path}" not in handout]


def _assignment_files(assignment: Assignment) -> Files:
    stub, text = stub_text(assignment), handout_text(assignment)
    try:
        compile(stub, assignment.stub.name, "exec")
    except SyntaxError as error:
        raise UsageError(f"The stub made from {assignment.solution} is not valid Python: {error}") from None
    files = {
        assignment.handout.name: text.encode(),
        assignment.stub.name: stub.encode(),
        f"{assignment.id}.ipynb": make_notebook(assignment, text, stub),
    }
    for path in (assignment.folder / f"test_{assignment.id}.py", assignment.experiments):
        if path.is_file():
            files[path.name] = path.read_bytes()
    for folder in SHARED_FOLDERS:
        files |= within(folder, files_in(assignment.folder / folder))
    return files
