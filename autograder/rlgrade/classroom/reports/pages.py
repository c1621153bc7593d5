"""The HTML pages. Each is one file, with no script and nothing to fetch."""

import hashlib
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby

import jinja2

from rlgrade.classroom.records import Grade
from rlgrade.classroom.reports.curve_chart import curve_chart
from rlgrade.classroom.spreadsheet import number
from rlgrade.classroom.summary import Summary
from rlgrade.grading.rubric import price
from rlgrade.results import ExerciseResult
from rlgrade.text import printable

STUDENTS_FOLDER = "students"


def student_page(grades: Sequence[Grade]) -> bytes:
    comments = {grade.comment for grade in grades}
    shared_comment = grades[0].comment if len(grades) > 1 and len(comments) == 1 else ""
    template = _templates().get_template("student.html")
    return template.render(student=grades[0].student, grades=grades, shared_comment=shared_comment).encode()


def class_page(title: str, summaries: Sequence[Summary], notices: Sequence[str], pages: dict[str, str]) -> bytes:
    template = _templates().get_template("class.html")
    return template.render(title=title, summaries=summaries, notices=notices, pages=pages).encode()


def page_paths(labels: Iterable[str]) -> dict[str, str]:
    """A file for each student, whose name is safe in a link and on any file system."""
    slugs = {label: _slug(label) for label in labels}
    uses = Counter(slugs.values())
    for label, slug in slugs.items():
        if uses[slug] > 1 or re.fullmatch(r"|con|prn|aux|nul|com\d|lpt\d", slug):  # Windows reserves these
            slugs[label] = f"{slug or 'student'}--{hashlib.sha256(ascii(label).encode()).hexdigest()[:10]}"
    return {label: f"{STUDENTS_FOLDER}/{slug}.html" for label, slug in slugs.items()}


def _slug(label: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", label).casefold() if not unicodedata.combining(c))
    return "-".join(re.findall(r"\w+", letters))[:50].rstrip("-")


def _blocks(message: str) -> list[tuple[bool, str]]:
    """A message's runs of lines, each with whether it is code."""
    runs = groupby(message.split("\n"), key=lambda line: line.startswith("    "))
    blocks = [(is_code, textwrap.dedent("\n".join(lines)).strip("\n")) for is_code, lines in runs]
    return [(is_code, text) for is_code, text in blocks if text]


def _has_details(exercise: ExerciseResult) -> bool:
    """Whether there is more to say than the table of points does."""
    return exercise.message not in ("", "Not started.") or exercise.curve is not None


def _visible(value: object) -> object:
    # Escaping handles markup. This handles control characters, such as those that reverse the text after them.
    return printable(value) if type(value) is str and not value.isprintable() else value


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("rlgrade.classroom.reports"),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(price=price, number=number, blocks=_blocks, chart=curve_chart)
    templates.tests.update(detailed=_has_details)
    return templates
