"""Works out a download's layout, and from that who handed in what."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

from rlgrade.classroom.download import Download, ZipDownload, open_download
from rlgrade.classroom.layouts import blackboard, canvas, gradescope, moodle, plain
from rlgrade.classroom.records import HandIn, Layout, Student
from rlgrade.errors import UsageError
from rlgrade.submission.finding.files import Parts
from rlgrade.submission.finding.names import Likeness, kind_of, likeness

# Canvas comes last because its pattern is the loosest.
PLATFORMS: dict[Layout, Callable[[Download], list[HandIn]]] = {
    "Gradescope": gradescope.hand_ins,
    "Moodle": moodle.hand_ins,
    "Blackboard": blackboard.hand_ins,
    "Canvas": canvas.hand_ins,
}
MOST_WRAPPERS = 4


@dataclass(frozen=True)
class Roster:
    path: Path
    root: Parts
    layout: Layout
    hand_ins: list[HandIn]
    strays: list[str]
    """The entries that are nobody's work."""

    @property
    def students(self) -> list[Student]:
        return [student for hand_in in self.hand_ins for student in hand_in.students]


def read_roster(path: Path, assignments: Collection[str], ignore: Collection[Path] = ()) -> Roster:
    """`ignore` names the instructor's own files and folders, which may lie among the students'."""
    ignored = {each.resolve() for each in ignore}
    download = open_download(path.resolve() if path.exists() else path)
    roster = _roster(download, ignored)
    roster = _unwrapped(download, roster, ignored, assignments) or roster
    if not roster.hand_ins:
        raise UsageError(f"{path} holds no student's work. It should have a folder or a file for each student.")
    if roster.layout == "plain" and all(student.name in assignments for student in roster.students):
        raise UsageError(f"{path} looks like one student's work, not a class's. Use `rlgrade grade` for that.")
    return roster


def _roster(download: Download, ignored: set[Path]) -> Roster:
    folder = download.path.joinpath(*download.root)
    own = {each.name for each in ignored if each.parent == folder}
    entries = [entry for entry in download.entries if entry not in own]
    work = {entry for entry in entries if not plain.is_paperwork(download, entry)}
    layout, hand_ins = _platform(download, work)
    claimed = {entry for hand_in in hand_ins for entry in hand_in.entries}
    # What the instructor added by hand, such as work that came by mail, is graded under its own name.
    rest = [entry for entry in entries if entry not in claimed and not _is_bookkeeping(layout, entry)]
    hand_ins += plain.hand_ins(download, (entry for entry in rest if entry in work))
    _tell_apart(hand_ins)
    return Roster(download.path, download.root, layout, hand_ins, [entry for entry in rest if entry not in work])


def _platform(download: Download, work: set[str]) -> tuple[Layout, list[HandIn]]:
    for layout, read in PLATFORMS.items():
        hand_ins = read(download)
        claimed = sum(len(hand_in.entries) for hand_in in hand_ins)
        if hand_ins and (layout != "Canvas" or 2 * claimed >= len(work)):
            return layout, hand_ins
    return "plain", []


def _is_bookkeeping(layout: Layout, entry: str) -> bool:
    """Gradescope's list of submitters, and Blackboard's receipts and earlier attempts."""
    return entry == gradescope.METADATA or (layout == "Blackboard" and bool(blackboard.PATTERN.fullmatch(entry)))


def _unwrapped(download: Download, roster: Roster, ignored: set[Path], assignments: Collection[str]) -> Roster | None:
    """The class inside the download's only folder, if that folder wraps a class and is not a lone student's."""
    entries = [entry for hand_in in roster.hand_ins for entry in hand_in.entries]
    if roster.layout != "plain" or len(entries) != 1 or not download.entries[entries[0]]:
        return None
    if len(download.root) >= MOST_WRAPPERS:
        return None
    inner = download.inside(entries[0])
    inside = _roster(inner, ignored)
    inside = replace(inside, strays=roster.strays + inside.strays)
    if deeper := _unwrapped(inner, inside, ignored, assignments):
        return deeper
    return inside if inside.layout != "plain" or _looks_like_class(inner, assignments) else None


def _looks_like_class(download: Download, assignments: Collection[str]) -> bool:
    entries = download.entries
    if "assignments" in entries or any(
        likeness(entry, name) == Likeness.SAME for entry in entries for name in assignments
    ):
        return False
    bundles = sum(is_folder or kind_of(entry) == "zip" for entry, is_folder in entries.items())
    # Zipping a class's folder wraps it as a rule, whereas a wrapped folder is the exception.
    return bundles >= 1 or len(entries) > 1 if isinstance(download, ZipDownload) else bundles >= 3


def _tell_apart(hand_ins: list[HandIn]) -> None:
    """Numbers the students who would share a label, so that no row or page replaces another."""
    seen: Counter[str] = Counter()
    for hand_in in hand_ins:
        for index, student in enumerate(hand_in.students):
            seen[student.label] += 1
            if seen[student.label] > 1:
                hand_in.students[index] = replace(student, name=f"{student.name} #{seen[student.label]}")
