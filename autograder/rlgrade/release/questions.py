"""Tells students what the written questions are worth, and gives them a place to answer."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from rlgrade.course.layout import Assignment
from rlgrade.course.questions import (
    QUESTION,
    SEAL,
    answer_paragraph,
    named,
    question_paragraph,
    questions_in,
    seal,
    worth,
)
from rlgrade.release.sources import template

IF_GRADED = re.compile(r"questions\s+only\s+if\s+your\s+instructor\s+says\s+so")
"""The shipped handouts say that the figures are not graded, and go on like this."""
NOT_GRADED = re.compile(r"figures\s+and\s+questions\s+are\s+not\s+graded")
"""The first release's handouts say this, and so may a course that was copied from them."""
FIRST_SECTION = re.compile(r"^(?=## )|^(?=\*\*Question \d)", re.MULTILINE)


def with_question_points(handout: str, assignment: Assignment) -> str:
    """The students' copy of a handout."""
    points = assignment.questions
    if not points:
        return handout

    def priced(found: re.Match[str]) -> str:
        number = int(found["number"])
        return question_paragraph(number, points[number], found["text"]) if number in points else found[0]

    notice = (
        f"**Written answers.** Your answers to {named(list(points))} are marked by hand, for "
        f"{worth(sum(points.values()))} on top of the {sum(assignment.points.values()):g} for your code.\n"
        f"Write them in `{assignment.answers.name}`, or in the notebook's answer cells.\n\n"
    )
    handout = IF_GRADED.sub("questions only where they show points", QUESTION.sub(priced, handout))
    handout = NOT_GRADED.sub("figures are not graded", handout)
    return FIRST_SECTION.sub(lambda _: notice, handout, count=1)


def answers_file(handout: str, assignment: Assignment) -> bytes:
    texts, paragraphs = questions_in(handout), []
    for number, points in assignment.questions.items():
        paragraphs += [question_paragraph(number, points, texts[number]), answer_paragraph(number)]
    return template("handout/answers.md", id=assignment.id, paragraphs=paragraphs).encode()


def with_answer_cells(cells: list[NotebookNode], assignment: Assignment) -> Iterator[NotebookNode]:
    """Cuts a text cell after each question that has points, and puts a cell for the answer there."""
    for cell in cells:
        start = 0
        for found in QUESTION.finditer(cell.source if cell.cell_type == "markdown" else ""):
            if int(found["number"]) in assignment.questions:
                yield _sealed_cell(cell.source[start : found.end()].strip())
                yield new_markdown_cell(answer_paragraph(int(found["number"])))
                start = found.end()
        if not start:
            yield cell
        elif rest := cell.source[start:].strip():
            yield _sealed_cell(rest)


def _sealed_cell(text: str) -> NotebookNode:
    return new_markdown_cell(text, metadata={SEAL: seal(text)})
