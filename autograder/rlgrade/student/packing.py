"""Makes the zip that a student hands in."""

import json
import zipfile
from pathlib import Path

from rlgrade.errors import UsageError
from rlgrade.saving import save
from rlgrade.student.selection import file_of
from rlgrade.student.written import OwnAnswers
from rlgrade.submission.finding.files import File
from rlgrade.submission.finding.search import submissions_in
from rlgrade.submission.record import Submission
from rlgrade.zipping import Files, zipped

MARK = b"made by rlgrade pack"
NO_DATE = zipfile.ZipInfo().date_time


def pack(work: Submission, place: Path, answers: OwnAnswers, target: Path) -> list[str]:
    """Writes the zip, and gives the names in it. `work` is what was found in `place`."""
    assignment = answers.assignment
    files = _answer(work, place) | _helpers(work) | answers.to_pack()
    data = zipped(files, MARK)
    handed_in = File((target.name,), len(data), read=lambda: data)
    (again,) = submissions_in([handed_in], [assignment], student="", required=[assignment])
    if (again.source, again.helpers) != (work.source, work.helpers):
        raise UsageError(f"The zip would not be graded as {work.file} is. Put your answers in {assignment.stub.name}.")
    packed = answers.found_in([handed_in])
    for number in assignment.questions:
        if {each.words for each in answers.written.to(number)} - {each.words for each in packed.to(number)}:
            raise UsageError(
                f"The zip would lack your answer to question {number}. Put it in {assignment.answers.name}."
            )
    if target.exists() and not _is_earlier_pack(target):
        raise UsageError(f"{target} exists, and `rlgrade pack` did not leave it so. Move it, or choose another --out.")
    save(target, data)
    return list(files)


def _answer(work: Submission, place: Path) -> Files:
    file = file_of(work, place)
    if file is None:
        text = work.source if work.cells else work.originals.get("", work.source)  # a notebook's magics are not Python
        return {f"{work.assignment}.py": text.encode()}
    suffix = ".ipynb" if work.cells else ".py"
    name = file.name if file.suffix in (".py", ".ipynb") else work.assignment + suffix
    return {name: _without_outputs(file.read_bytes()) if work.cells else file.read_bytes()}


def _without_outputs(data: bytes) -> bytes:
    """Grading reads only the code, and one forgotten `print` can make the outputs too large to upload."""
    notebook = json.loads(data)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    notebook.get("metadata", {}).pop("widgets", None)  # where progress bars keep their outputs
    return json.dumps(notebook, indent=1).encode()


def _helpers(work: Submission) -> Files:
    """They go in a folder, as Otter takes only one .py file at the top of a zip."""
    files = {}
    for name, source in work.helpers.items():
        is_package = any(other.startswith(f"{name}.") for other in work.helpers)
        path = name.replace(".", "/") + ("/__init__.py" if is_package else ".py")
        files[f"own-modules/{path}"] = work.originals.get(name, source).encode()
    return files


def _is_earlier_pack(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            # Our entries have no date, unlike one that the student has added or edited.
            return archive.comment == MARK and all(entry.date_time == NO_DATE for entry in archive.infolist())
    except (OSError, zipfile.BadZipFile):
        return False
