"""Writes a class's output folder."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rlgrade.classroom.records import Grade
from rlgrade.classroom.reports.grades_csv import grades_csv
from rlgrade.classroom.reports.pages import STUDENTS_FOLDER, class_page, page_paths, student_page
from rlgrade.classroom.store import FOLDER
from rlgrade.classroom.summary import Summary
from rlgrade.saving import save

GRADES = "grades.csv"
CLASS_PAGE = "index.html"
GRADEBOOK = "gradebook-filled.csv"
WRITTEN = f"{FOLDER}/written.json"


def write_class_files(
    out: Path, title: str, summaries: Sequence[Summary], notices: Sequence[str], gradebook: bytes | None
) -> None:
    written = []
    for name, data in _files(title, summaries, notices, gradebook):
        save(out / name, data)
        written.append(name)
    _remove_earlier(out, keep=set(written))
    save(out / WRITTEN, json.dumps(written).encode())


def _files(
    title: str, summaries: Sequence[Summary], notices: Sequence[str], gradebook: bytes | None
) -> Iterator[tuple[str, bytes]]:
    by_student: dict[str, list[Grade]] = defaultdict(list)
    for summary in summaries:
        for grade in summary.grades:
            by_student[grade.student.label].append(grade)
    pages = page_paths(by_student)
    yield GRADES, grades_csv(summaries)
    if gradebook is not None:
        yield GRADEBOOK, gradebook
    for label, grades in by_student.items():
        yield pages[label], student_page(grades)
    yield CLASS_PAGE, class_page(title, summaries, notices, pages)


def _remove_earlier(out: Path, keep: set[str]) -> None:
    """An earlier run's page or gradebook would be taken for a current one. The user's own files stay."""
    with suppress(OSError, ValueError):
        outdated = set(json.loads((out / WRITTEN).read_bytes())) - keep
        for path in (out / GRADEBOOK, *(out / STUDENTS_FOLDER).iterdir()):
            if path.relative_to(out).as_posix() in outdated:
                path.unlink(missing_ok=True)
