"""The files in a class's output folder."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rlgrade.classroom.out_folder import replace_files
from rlgrade.classroom.records import Grade, Student
from rlgrade.classroom.reports.grades_csv import grades_csv
from rlgrade.classroom.reports.pages import class_page, page_paths, student_page
from rlgrade.classroom.summary import Summary

GRADES = "grades.csv"
CLASS_PAGE = "index.html"
GRADEBOOK = "gradebook-filled.csv"


def class_file_names(students: Iterable[Student], has_gradebook: bool) -> list[str]:
    """What `write_class_files` will write for these students."""
    names = [GRADES, CLASS_PAGE, *page_paths(student.label for student in students).values()]
    return [*names, GRADEBOOK] if has_gradebook else names


def write_class_files(
    out: Path, title: str, summaries: Sequence[Summary], notices: Sequence[str], gradebook: bytes | None
) -> None:
    by_student: dict[str, list[Grade]] = defaultdict(list)
    for summary in summaries:
        for grade in summary.grades:
            by_student[grade.student.label].append(grade)
    pages = page_paths(by_student)
    files = {GRADES: grades_csv(summaries)}
    if gradebook is not None:
        files[GRADEBOOK] = gradebook
    for label, grades in by_student.items():
        files[pages[label]] = student_page(grades)
    files[CLASS_PAGE] = class_page(title, summaries, notices, pages)
    replace_files(out, files)
