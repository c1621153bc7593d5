"""A handout's written questions, and the staff's key to them."""

import hashlib
import re
from collections.abc import Iterator

from rlgrade.course.layout import Assignment
from rlgrade.errors import UsageError
from rlgrade.text import listed

QUESTION = re.compile(
    r"^\*\*Question (?P<number>\d+)\.\*\* (?:\([\d.]+ points?\) )?(?P<text>.*(?:\n[ \t]*\S.*)*)", re.MULTILINE
)
"""One paragraph. The points are there only in a student's copy."""
KEY_HEADING = re.compile(r"^## Question (\d+)\b.*", re.MULTILINE)
SEAL = "rlgrade_handout"
"""The key in a cell's metadata."""
PLACEHOLDER = "*Replace this with your answer.*"


def read_handout(assignment: Assignment) -> str:
    return assignment.handout.read_text(encoding="utf-8-sig", errors="replace") if assignment.handout.is_file() else ""


def questions_in(handout: str) -> dict[int, str]:
    return {int(found["number"]): found["text"] for found in QUESTION.finditer(handout)}


def answers_in_key(key: str) -> dict[int, str]:
    _, *parts = KEY_HEADING.split(key)
    return {int(number): text.strip() for number, text in zip(parts[::2], parts[1::2], strict=True)}


def read_key(assignment: Assignment) -> dict[int, str]:
    """It is empty if the course has none."""
    if not assignment.key.is_file():
        return {}
    return answers_in_key(assignment.key.read_text(encoding="utf-8-sig", errors="replace"))


def question_problems(assignment: Assignment) -> Iterator[str]:
    """Each question with points must be in the handout, once."""
    numbers = [int(found["number"]) for found in QUESTION.finditer(read_handout(assignment))]
    for number in assignment.questions:
        opening = f"[questions.{assignment.id}] gives points to question {number}, but {assignment.handout} has"
        if number not in numbers:
            yield f"{opening} no paragraph that starts with **Question {number}.**"
        elif numbers.count(number) > 1:
            yield f"{opening} {numbers.count(number)} questions with that number."


def require_questions(assignment: Assignment) -> None:
    if problems := list(question_problems(assignment)):
        raise UsageError("\n".join(problems))


def seal(text: str) -> str:
    """Kept in a notebook's cell beside the handout's text, to show later that the student has added nothing to it."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def named(numbers: list[int]) -> str:
    """As in "questions 1 and 3"."""
    return f"{'question' if len(numbers) == 1 else 'questions'} {listed(map(str, numbers))}"


def worth(points: float) -> str:
    return "1 point" if points == 1 else f"{points:g} points"


def question_paragraph(number: int, points: float, text: str) -> str:
    return f"**Question {number}.** ({worth(points)}) {text}"


def answer_paragraph(number: int, text: str = PLACEHOLDER) -> str:
    return f"**Answer {number}.** {text}"
