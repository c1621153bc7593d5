"""Opens an output folder of the first format, which had grades.csv and saved results but no record of the term."""

import csv
import hashlib
import io
import json
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from rlgrade.classroom import store
from rlgrade.classroom.gradebook.book import plain_id
from rlgrade.classroom.out_folder import MANIFEST, first_format_files
from rlgrade.classroom.records import Layout, Student
from rlgrade.classroom.spreadsheet import number
from rlgrade.classroom.term.adding import EARLIER_VERSION
from rlgrade.classroom.term.people import UNKNOWN_KIND, Sighting, add_person, moodle_kind, note, sighting
from rlgrade.classroom.term.record import FOLDER, Contents, GivenFile, Homework, Standing, Term, Work
from rlgrade.course.layout import Course
from rlgrade.errors import UsageError
from rlgrade.results import ExerciseResult, Finding, Result
from rlgrade.saving import save
from rlgrade.zipping import zipped

BACKUP = f"{FOLDER}/earlier-reports.zip"
NOT_KEPT = "Only the points of this exercise were kept."
CANVAS_LABEL = re.compile(r"\w+ \(\d+\)")
"""The other platforms give names as people write them."""
Cells = dict[str, str]


def migrated(out: Path, course: Course) -> Term | None:
    """None unless `out` is such a folder. Every score stays as its grades.csv has it."""
    files = first_format_files(out)
    if "grades.csv" not in files:
        return None
    try:
        rows = list(csv.DictReader(io.StringIO(files["grades.csv"].decode("utf-8-sig"), newline="")))
        term = _term([{title: _unescaped(cell) for title, cell in row.items()} for row in rows], out, course)
    except (KeyError, ValueError, TypeError, csv.Error):
        raise UsageError(
            f"{out / 'grades.csv'} is no longer as rlgrade wrote it, so its scores cannot be taken into the term. "
            f"Put the original back, or choose a new --out and give the download again."
        ) from None
    save(out / BACKUP, zipped({**files, MANIFEST: (out / MANIFEST).read_bytes()}))
    return term


def _unescaped(cell: str) -> str:
    """Without the apostrophes that kept a spreadsheet from seeing formulas."""
    return re.sub(r"""(^|[;\t])'(?=[\s"]*[=+\-@])""", r"\1", cell)


def _term(rows: list[Cells], out: Path, course: Course) -> Term:
    term, saved = Term(), _saved_results(out)
    numbers: dict[str, int] = {}
    labels = [row["student"] for row in rows if row["id"]]
    is_from_canvas = bool(labels) and all(CANVAS_LABEL.fullmatch(label) and label == label.lower() for label in labels)
    for row in rows:
        label, name = row["student"], row["assignment"]
        student = Student(label.removesuffix(f" ({row['id']})"), row["id"], group=row["group"], late=bool(row["late"]))
        layout: Layout = "Canvas" if is_from_canvas else "plain"
        seen = sighting(student, layout, [name])
        if student.id and not is_from_canvas:
            seen = Sighting(student, dict.fromkeys([UNKNOWN_KIND, moodle_kind(name)], plain_id(student.id)))
        if label not in numbers:
            numbers[label] = add_person(term, seen)
        note(term.people[numbers[label]], seen)

        result = _result(row, saved[name], course) if row["earned"] else None
        work = Work(student, layout, EARLIER_VERSION, Contents.UNREAD, fault=row["needs_a_look"].partition(": ")[2])
        homework = term.homeworks.setdefault(name, Homework({}))
        if result:
            homework.points = {exercise.name: exercise.max_score for exercise in result.exercises}
            work.contents, work.fault = Contents.UNUSABLE if result.problem else Contents.WORK, ""
            work.result = hashlib.sha256(json.dumps(result.to_dict()).encode()).hexdigest()
            store.Store(out).save(work.result, result)
        homework.works[numbers[label]] = work
        account = (row["adjustment"][:1].upper() + row["adjustment"][1:],) if row["adjustment"] else ()
        score = float(row["score"]) if row["score"] else None
        standing = Standing(score, "", work.result, result.score if result else None, account=account)
        term.standings.setdefault(name, {})[label] = standing
    term.downloads[EARLIER_VERSION] = list(term.homeworks)
    for name in term.homeworks:
        if text := _adjustments([row for row in rows if row["assignment"] == name]):
            term.adjustments.append(GivenFile("", text, [name]))
    return term


def _saved_results(out: Path) -> dict[str, list[Result]]:
    """By assignment, the newest first."""
    paths = sorted((out / store.FOLDER).glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)
    results = defaultdict(list)
    for path in paths:
        if result := store.Store(out).load(path.stem):
            results[result.assignment].append(result)
    return results


def _result(row: Cells, saved: list[Result], course: Course) -> Result:
    """A result names only the first student who handed in that code, so another's may be this student's too."""
    fitting = [result for result in saved if _fits(result, row)]
    own = [result for result in fitting if result.student == row["student"]]
    if own or (fitting and all(_is_alike(result, fitting[0]) for result in fitting)):
        result = (own or fitting)[0]
        return replace(result, student="", exercises=list(map(_in_todays_form, result.exercises)))
    # It is not known which feedback is theirs, so they get none rather than a classmate's.
    like = next(iter(fitting or saved), None)
    points = {each.name: each.max_score for each in like.exercises} if like else None
    exercises = []
    for name, most in (points or course.assignment(row["assignment"]).points).items():
        score = float(row[name])
        is_passed = score == most
        message = "" if is_passed else NOT_KEPT
        exercises.append(ExerciseResult(name, score, most, "passed" if is_passed else "failed", message=message))
    is_ungraded = any(result.problem for result in fitting) or not row["file"]
    problem = (row["needs_a_look"] or "It could not be graded.") if is_ungraded else None
    return Result("", row["assignment"], exercises, like.seed if like else 0, row["file"], problem=problem)


def _fits(result: Result, row: Cells) -> bool:
    mistakes = ", ".join(f"{each.name}: {each.mistake}" for each in result.exercises if each.mistake)
    if (result.file, mistakes) != (row["file"], row["mistakes"]):
        return False
    if result.problem and row["needs_a_look"] and result.problem.split() != row["needs_a_look"].split():
        return False
    return all(number(each.score) == row.get(each.name) for each in result.exercises)


def _is_alike(result: Result, other: Result) -> bool:
    return replace(result, student="") == replace(other, student="")


def _in_todays_form(exercise: ExerciseResult) -> ExerciseResult:
    checks = [replace(check, verdict="passed" if check.passed else "failed") for check in exercise.checks]
    if not exercise.mistake or exercise.findings:
        return replace(exercise, checks=checks)
    # That format had no kinds. The finding has no cost, so its kind decides nothing.
    finding = Finding(exercise.mistake, "misconception", exercise.diagnosis)
    details = exercise.message.replace(exercise.diagnosis, "", 1).strip("\n")
    return replace(exercise, checks=checks, mistakes=[exercise.mistake], findings=[finding], details=details)


def _adjustments(rows: list[Cells]) -> str:
    """An adjustments file that gives one assignment's rows the scores that they have."""
    file: dict[str, Any] = defaultdict(dict)
    has_penalty = any("% off" in row["adjustment"] for row in rows)
    for row in rows:
        own: dict[str, Any] = {"comment": row["comment"]} if row["comment"] else {}
        if has_penalty:  # whoever was excused stays so when the download's late marks come in again
            own["late"] = bool(row["late"])
        penalty = re.match(r"([\d.]+)% off", row["adjustment"])
        percent = float(penalty[1]) if penalty else 0
        if penalty:
            file["late"]["percent"] = percent
        expected = round(float(row["earned"]) * (1 - percent / 100), 2) if row["earned"] else None
        if row["score"] and (row["adjustment"] == "set by the instructor" or float(row["score"]) != expected):
            own["score"] = float(row["score"])
        if own:
            file["students"][row["student"]] = own
    return tomlkit.dumps(dict(file))
