"""The zips for Otter and Gradescope, made by Otter's own generate step."""

import json
import sys
import tempfile
from contextlib import chdir
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from rlgrade.course.layout import SETTINGS_FILE, Course
from rlgrade.errors import UsageError
from rlgrade.release.engine import engine_files
from rlgrade.release.hosted.layout import COURSE, ENGINE, PAYLOAD, PLUGIN
from rlgrade.release.requirements import pinned_requirements
from rlgrade.release.settings_file import settings_file
from rlgrade.release.sources import files_in, template
from rlgrade.zipping import Files, unzipped, within, zipped


def require_otter() -> None:
    if not find_spec("otter"):
        raise UsageError(
            "The bundles are made with Otter, which is not installed. `make release` installs it, and so does\n"
            f'    {sys.executable} -m pip install "otter-grader>=7,<8" ipykernel\n'
            "For the student handout alone, pass --handout-only."
        )


def bundle_files(course: Course, handout: Files) -> Files:
    """One zip per assignment. Each carries the whole course, as hidden tests may share code across assignments."""
    material = {path: data for path, data in handout.items() if path.startswith("assignments/") and _is_needed(path)}
    material[SETTINGS_FILE] = settings_file(course.settings, with_seed=True)
    for folder in course.secrets:
        material |= within(folder.relative_to(course.root).as_posix(), files_in(folder))
    payload = within(PAYLOAD, within(COURSE, material) | within(ENGINE, engine_files()))
    requirements = [f"otter-grader[grading]=={metadata.version('otter-grader')}", *pinned_requirements(course.settings)]
    inputs = payload | {
        "requirements.txt": "\n".join(requirements).encode(),
        "tests/placeholder.py": template("bundle/placeholder.py").encode(),
    }
    with tempfile.TemporaryDirectory() as staging, chdir(staging):  # Otter takes its files from the current folder
        for path, data in inputs.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(data)
        return {f"{assignment}.zip": _generate(assignment, course.settings.python) for assignment in course.assignments}


def _is_needed(path: str) -> bool:
    """The handout is, to tell written answers from its own text."""
    return path.endswith("/README.md") or ("/figures/" not in path and not path.endswith((".md", ".ipynb")))


def _generate(assignment: str, python: str) -> bytes:
    from otter.generate import main as generate

    config = {"plugins": [{PLUGIN: {"assignment": assignment}}], "print_summary": False}
    Path("otter_config.json").write_text(json.dumps(config), encoding="utf-8")
    generate(output_path="autograder.zip", files=[PAYLOAD], overwrite_requirements=True, python_version=python)
    files = dict(sorted(unzipped(Path("autograder.zip").read_bytes()).items()))
    files["setup.sh"] += template("bundle/setup.sh").encode()
    files["run_otter.py"] = template("bundle/run_otter.py", engine=f"files/{PAYLOAD}/{ENGINE}").encode()
    return zipped(files)
