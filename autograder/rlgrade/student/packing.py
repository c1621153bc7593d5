"""Makes the zip that a student hands in."""

import zipfile
from functools import partial
from pathlib import Path

from rlgrade.course.layout import Assignment
from rlgrade.errors import UsageError
from rlgrade.saving import save
from rlgrade.submission.finding.files import File
from rlgrade.submission.finding.search import submissions_in
from rlgrade.submission.record import Submission
from rlgrade.zipping import Files, zipped

MARK = b"made by rlgrade pack"


def pack(work: Submission, place: Path, assignment: Assignment, target: Path) -> list[str]:
    """Writes the zip, and gives the names in it. `work` is what was found in `place`."""
    files = _answer(work, place) | _helpers(work)
    data = zipped(files, MARK)
    (again,) = submissions_in([File((target.name,), len(data), partial(bytes, data))], [assignment], "", [assignment])
    if (again.source, again.helpers) != (work.source, work.helpers):
        raise UsageError(f"The zip would not be graded as {work.file} is. Put your answers in {assignment.stub.name}.")
    if target.exists() and not _is_earlier_pack(target):
        raise UsageError(f"{target} exists, and `rlgrade pack` did not make it. Move it, or choose another --out.")
    save(target, data)
    return list(files)


def _answer(work: Submission, place: Path) -> Files:
    file = place / work.file if place.is_dir() else place.with_name(Path(work.file).name)
    if not file.is_file() or not (place.is_dir() or file == place):  # it is in a zip, or a notebook writes it
        return {f"{work.assignment}.py": work.source.encode()}
    name = file.name if file.suffix in (".py", ".ipynb") else work.assignment + (".ipynb" if work.cells else ".py")
    return {name: file.read_bytes()}


def _helpers(work: Submission) -> Files:
    """They go in a folder, as Otter takes only one .py file at the top of a zip."""
    files = {}
    for name, source in work.helpers.items():
        is_package = any(other.startswith(f"{name}.") for other in work.helpers)
        files[f"own-modules/{name.replace('.', '/')}{'/__init__' * is_package}.py"] = source.encode()
    return files


def _is_earlier_pack(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == MARK
    except (OSError, zipfile.BadZipFile):
        return False
