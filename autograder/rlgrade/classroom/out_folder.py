"""Guards a class's output folder. Only files that an earlier run wrote, and nobody has changed, are replaced."""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from rlgrade.classroom.roster import Roster
from rlgrade.classroom.store import FOLDER
from rlgrade.classroom.term.record import FOLDER as TERM_FOLDER
from rlgrade.course.layout import ENGINE
from rlgrade.errors import UsageError
from rlgrade.saving import save
from rlgrade.submission.finding.names import is_clutter, kind_of
from rlgrade.text import listed

MARKING = "marking"
"""The one folder where staff keep files of their own beside ours."""
MANIFEST = f"{FOLDER}/written.json"
"""For each file written, the hashes that it may have, and one of what it was made from.
The first format kept only a list of names."""
COPYING_NANOSECONDS = 5 * 10**9
"""In a copy of a folder the files are all new, and in any order."""


@dataclass(frozen=True)
class Costly:
    """A file that is made again only when what it is made from has changed."""

    made_from: object
    make: Callable[[], bytes]


Content = bytes | Costly


def check_apart_from_work(out: Path, roster: Roster) -> None:
    """Refuses an `out` that is a student's folder, lies inside one, or holds them."""
    if not roster.path.is_dir():
        return
    if roster.source == roster.path and _is_within(roster.folder, out):
        raise UsageError("The reports would be written among the students' work. Choose another folder for --out.")
    entries = [entry for hand_in in roster.hand_ins for entry in hand_in.entries]
    for entry in (*entries, *roster.strays):
        if _is_within(out, roster.folder / entry) or _is_within(roster.folder / entry, out):
            raise UsageError(
                f"The reports would be written among the students' work: {listed([entry])} is part of the download. "
                "Choose a new folder for --out."
            )


def report_folders(out: Path) -> list[Path]:
    """`out` and the folders around it, as far as they hold nothing but reports. These are no student's work."""
    folders = []
    for folder in (out.resolve(), *out.resolve().parents):
        if folder.exists() and not _holds_only_reports(folder):
            break
        folders.append(folder)
    return folders


def check_replaceable(out: Path, names: Collection[str]) -> None:
    """Refuses if writing the files `names` would replace the user's work, or mix with a folder of theirs."""
    _replaceable(out, names)


def _replaceable(out: Path, names: Collection[str]) -> dict[str, list[str]]:
    """The earlier run's files that nobody has changed."""
    written = _read_manifest(out)
    ours = _unchanged(out, written)
    foreign = [name for name in names if name not in ours and _is_taken(out / name)]
    for subfolder in {name.partition("/")[0] for name in names if "/" in name} - {MARKING}:
        was_written = any(name.startswith(f"{subfolder}/") for name in written)
        if not was_written and _is_in_use(out / subfolder):
            foreign.append(f"{subfolder}/")
    if foreign:
        raise UsageError(
            f"Nothing was replaced: {out} holds {listed(foreign)}, which `rlgrade class` did not write or "
            "someone has changed since. Move such files away, or choose another --out. "
            "Changes to scores belong in an --adjustments file."
        )
    return ours


def replace_files(out: Path, files: Mapping[str, Content]) -> None:
    """Also removes an earlier run's other files, which would be taken for current ones."""
    earlier = _replaceable(out, files)
    new, to_write = {}, {}
    for name, content in files.items():
        source = _digest_of_source(content.made_from) if isinstance(content, Costly) else ""
        if earlier.get(name, [])[1:] == [source]:
            new[name] = earlier[name]
        else:
            to_write[name] = content.make() if isinstance(content, Costly) else content
            new[name] = [_digest(to_write[name]), source] if source else [_digest(to_write[name])]
    # Both versions are noted first, so that a run which is killed while it writes can be made again.
    both = {**earlier, **{name: earlier.get(name, []) + new[name][:1] for name in to_write}}
    save(out / MANIFEST, msgspec.json.encode(both))
    for name, data in to_write.items():
        save(out / name, data)
    for name in earlier.keys() - files.keys():
        try:
            (out / name).unlink()
        except OSError as error:
            raise UsageError(f"{out / name} is out of date, and cannot be removed: {error.strerror}.") from None
    save(out / MANIFEST, msgspec.json.encode(new))


def first_format_files(out: Path) -> dict[str, bytes]:
    """The reports in `out`, if a version that kept only a list of their names wrote them."""
    try:
        names = msgspec.json.decode((out / MANIFEST).read_bytes(), type=list[str])
    except (OSError, ValueError):
        return {}
    return {name: (out / name).read_bytes() for name in names if _digest_of_file(out, name)}


def _read_manifest(out: Path) -> dict[str, list[str]]:
    manifest = out / MANIFEST
    try:
        written = msgspec.json.decode(manifest.read_bytes(), type=dict[str, list[str]] | list[str])
    except (OSError, ValueError):
        return {}
    if isinstance(written, dict):
        return written
    # A list of names was saved after the files that it names, so a newer file has been changed since.
    hashes: dict[str, list[str]] = {name: [] for name in written}
    for name in written:
        digest = _digest_of_file(out, name)
        if digest and (out / name).stat().st_mtime_ns <= manifest.stat().st_mtime_ns + COPYING_NANOSECONDS:
            hashes[name].append(digest)
    return hashes


def _unchanged(out: Path, written: dict[str, list[str]]) -> dict[str, list[str]]:
    """The part of the manifest `written` that is still true."""
    return {name: hashes for name, hashes in written.items() if _digest_of_file(out, name) in hashes}


def _digest_of_file(out: Path, name: str) -> str | None:
    """None unless `name` is an ordinary file inside `out`."""
    path = out / name
    try:
        if path.is_symlink() or not path.is_file() or not path.resolve().is_relative_to(out.resolve()):
            return None
        return _digest(path.read_bytes())
    except OSError:
        return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _digest_of_source(made_from: object) -> str:
    try:
        data = msgspec.json.encode(made_from)
    except UnicodeEncodeError:  # a file name that is not valid Unicode
        data = json.dumps(msgspec.to_builtins(made_from)).encode()
    return f"from {_digest(_engine_stamp() + data)}"


@cache
def _engine_stamp() -> bytes:
    """Changes with the code and the templates that make the reports."""
    paths = sorted(path for path in ENGINE.rglob("*.*") if path.is_file() and "__pycache__" not in path.parts)
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


def _is_taken(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def _is_in_use(folder: Path) -> bool:
    if folder.is_symlink() or folder.is_file():
        return True
    return any(not is_clutter(entry.name) for entry in folder.glob("*"))


def _is_within(path: Path, folder: Path) -> bool:
    # samefile sees through links, and through upper and lower case where the file system ignores it.
    path = Path(os.path.realpath(path))  # Path.resolve raises on a link that leads to itself
    return folder.exists() and any(each.exists() and each.samefile(folder) for each in (path, *path.parents))


def _holds_only_reports(folder: Path) -> bool:
    if (folder / FOLDER).is_dir():
        written = _read_manifest(folder)
        code_and_zips = [path.relative_to(folder) for path in folder.rglob("*") if kind_of(path.name)]
        return all(path.as_posix() in written or path.parts[0] == TERM_FOLDER for path in code_and_zips)
    contents = [path for path in folder.glob("*") if not is_clutter(path.name)]
    return bool(contents) and all(not path.is_symlink() and _holds_only_reports(path) for path in contents)
