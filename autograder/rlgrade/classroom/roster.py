"""Works out a download's layout, and from that who handed in what."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from rlgrade.classroom.download import Download, LoneEntry, ZipDownload, open_download
from rlgrade.classroom.layouts import gradescope, plain
from rlgrade.classroom.layouts.detection import claimed_entries, detect
from rlgrade.classroom.records import HandIn, Layout, Student
from rlgrade.errors import UsageError
from rlgrade.submission.finding.files import Parts
from rlgrade.submission.finding.names import Likeness, is_clutter, kind_of, likeness
from rlgrade.text import listed

MOST_WRAPPERS = 4
SAY_WHOSE = "Say whose it is with --student, or use `rlgrade grade` to see its score alone."


@dataclass(frozen=True)
class Roster:
    path: Path
    root: Parts
    layout: Layout
    hand_ins: list[HandIn]
    strays: list[str]
    """The entries that are nobody's work."""
    source: Path
    """What the instructor named. For one student's work by itself, `path` is the folder around it."""

    @property
    def folder(self) -> Path:
        """Where the entries are, if the download is not a zip."""
        return self.path.joinpath(*self.root)

    @property
    def students(self) -> list[Student]:
        return [student for hand_in in self.hand_ins for student in hand_in.students]


def read_roster(
    path: Path,
    assignments: Collection[str],
    ignore: Collection[Path] = (),
    in_gradebook: Callable[[str], bool] = lambda canvas_id: False,
    student: str | None = None,
) -> Roster:
    """`ignore` names the instructor's own files and folders, which may lie among the students'.

    With `student`, the path is the work of that one student.
    """
    if path.exists() and (alone := _one_hand_in(path.resolve(), assignments, in_gradebook, student)):
        return alone
    read = partial(_roster, ignored={each.resolve() for each in ignore}, in_gradebook=in_gradebook)
    download = open_download(path.resolve() if path.exists() else path)
    roster = read(download)
    roster = _unwrapped(download, roster, read, assignments) or roster
    if not roster.hand_ins:
        strays = f" Not taken for work: {listed(roster.strays)}." if roster.strays else ""
        raise UsageError(f"{path} holds no student's work. It should have a folder or a file for each student.{strays}")
    if roster.layout == "plain" and all(student.name in assignments for student in roster.students):
        raise UsageError(f"{path} looks like one student's work, not a class's. {SAY_WHOSE}")
    return roster


def _one_hand_in(
    path: Path, assignments: Collection[str], in_gradebook: Callable[[str], bool], student: str | None
) -> Roster | None:
    """The roster for one student's work, if `path` is that and not a class's."""
    download = LoneEntry(path)
    if student is not None:
        hand_in = HandIn([Student(student)], {path.name: () if path.is_dir() else (path.name,)})
        return Roster(download.path, (), "plain", [hand_in], [], path)
    roster = replace(_roster(download, set(), in_gradebook), source=path)
    if not roster.hand_ins:
        return None
    (owner,) = roster.students
    if kind_of(path.name) in ("python", "notebook") and path.is_file():
        if roster.layout == "plain" and _is_named_for(path.name, assignments):
            raise UsageError(f"The name of {path.name} does not tell whose work it is. {SAY_WHOSE}")
        return roster
    if roster.layout == "Canvas":  # the name of a whole download may have two numbers in it too
        is_one = owner.late or in_gradebook(owner.id) or _is_named_for(path.name, assignments)
        return roster if is_one else None
    return None if roster.layout == "plain" else roster


def _is_named_for(name: str, assignments: Collection[str]) -> bool:
    return any(likeness(name, assignment) >= Likeness.SIMILAR for assignment in assignments)


def _roster(download: Download, ignored: set[Path], in_gradebook: Callable[[str], bool]) -> Roster:
    folder = download.path.joinpath(*download.root)
    own = {each.name for each in ignored if each.parent == folder}
    entries = [entry for entry in download.entries if entry not in own]
    work = {entry for entry in entries if plain.is_work(download, entry)}
    layout, hand_ins = detect(download, work, in_gradebook)
    claimed = claimed_entries(hand_ins)
    if layout == "Gradescope":
        claimed.add(gradescope.METADATA)
    # What the instructor added by hand, such as work that came by mail, is graded under its own name.
    rest = [entry for entry in entries if entry not in claimed]
    hand_ins += plain.hand_ins(download, (entry for entry in rest if entry in work))
    _tell_apart(hand_ins)
    strays = [entry for entry in rest if entry not in work]
    return Roster(download.path, download.root, layout, hand_ins, strays, download.path)


def _unwrapped(
    download: Download, roster: Roster, read: Callable[[Download], Roster], assignments: Collection[str]
) -> Roster | None:
    """The class inside the download's only folder, if that folder wraps a class and is not a lone student's."""
    entries = [entry for hand_in in roster.hand_ins for entry in hand_in.entries]
    if roster.layout != "plain" or len(entries) != 1 or not download.entries[entries[0]]:
        return None
    if len(download.root) >= MOST_WRAPPERS:
        return None
    inner = download.inside(entries[0])
    inside = read(inner)
    inside = replace(inside, strays=roster.strays + inside.strays)
    if deeper := _unwrapped(inner, inside, read, assignments):
        return deeper
    return inside if inside.layout != "plain" or _looks_like_class(inner, assignments) else None


def _looks_like_class(download: Download, assignments: Collection[str]) -> bool:
    entries = {entry: is_folder for entry, is_folder in download.entries.items() if not is_clutter(entry)}
    if "assignments" in entries or any(
        likeness(entry, name) == Likeness.SAME for entry in entries for name in assignments
    ):
        return False
    bundles = sum(is_folder or kind_of(entry) == "zip" for entry, is_folder in entries.items())
    if isinstance(download, ZipDownload):  # zipping a class's folder usually wraps it, so less evidence is needed
        return bundles >= 1 or len(entries) > 1
    return bundles >= 3


def _tell_apart(hand_ins: list[HandIn]) -> None:
    """Numbers the students who would share a label, so that no row or page replaces another."""
    seen: Counter[str] = Counter()
    for hand_in in hand_ins:
        for index, student in enumerate(hand_in.students):
            seen[student.label] += 1
            if seen[student.label] > 1:
                hand_in.students[index] = replace(student, name=f"{student.name} #{seen[student.label]}")
