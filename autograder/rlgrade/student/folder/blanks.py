"""Makes the working files from the blanks. One that the student has changed is never written."""

import zipfile
import zlib
from pathlib import Path, PurePosixPath

from rlgrade.errors import UsageError
from rlgrade.saving import save
from rlgrade.student.folder.contents import fingerprint, first_release
from rlgrade.student.folder.history import has_had, remember
from rlgrade.student.folder.layout import BLANKS, CHANGES, TOP, USED_BLANKS, stays_inside
from rlgrade.student.folder.stub_changes import changed_lines, stub_changes
from rlgrade.zipping import Files, unzipped


def refresh(root: Path) -> list[str]:
    """Creates the files that are missing, and renews the untouched ones. Gives the lines that say what changed."""
    if not (root / BLANKS).is_file():
        return []
    blanks, earlier = _blanks_in(root / BLANKS), _blanks_in(root / USED_BLANKS)
    lines, created = [], []
    left_alone: Files = {}
    for path, blank in blanks.items():
        file = root / path
        if not file.exists() and not file.is_symlink():
            save(file, blank)
            created.append(path)
        elif blank != earlier.get(path) and file.is_file():
            current = file.read_bytes()
            given = fingerprint(path, earlier[path]) if path in earlier else first_release().get(path)
            found = fingerprint(path, current)
            if found == given:
                earlier[path] = current  # the first release kept no other copy of its blanks
            if fingerprint(path, blank) in (given, found):
                continue
            if found == given:
                save(file, blank)
                lines.append(f"Renewed {path}, which you had not changed.")
            else:
                left_alone[path] = current
    lines = [*_about_created(created), *lines, *_about_left_alone(left_alone, earlier, blanks)]
    if left_alone:
        save(root / CHANGES, "\n".join([*lines, ""]).encode())
        lines.append(f"To read this again, open {CHANGES}.")
    _note_release(root)  # last, so that an interrupted run is taken up again
    return lines + _about_misplaced(root)


def _note_release(root: Path) -> None:
    used, released = root / USED_BLANKS, (root / BLANKS).read_bytes()
    remember(root, released)
    if used.is_file() and used.read_bytes() == released:
        return
    # Python knows a changed test by its date and size, and the files of every release have the same date.
    for cached in root.glob("assignments/*/__pycache__/*.pyc"):
        cached.unlink(missing_ok=True)
    save(used, released)


def _blanks_in(archive: Path) -> Files:
    try:
        blanks = unzipped(archive.read_bytes()) if archive.is_file() else {}
    except (zipfile.BadZipFile, zlib.error):
        raise UsageError(f"{archive} is damaged. Delete it, and take the latest release again.") from None
    return {path: data for path, data in blanks.items() if stays_inside(path)}


def _about_misplaced(root: Path) -> list[str]:
    """Unzipping in the folder, and not in the one above it, leaves the release one level too deep."""
    nested = root / TOP / BLANKS
    if not nested.is_file() or has_had(root, nested.read_bytes()):
        return []
    return [
        f"A release was unzipped inside your folder, not over it. To take it, run `rlgrade update {TOP}` in {root}."
    ]


def _about_created(paths: list[str]) -> list[str]:
    by_folder: dict[PurePosixPath, list[str]] = {}
    for path in map(PurePosixPath, paths):
        by_folder.setdefault(path.parent, []).append(path.name)
    return [f"Created in {folder}: {', '.join(names)}" for folder, names in by_folder.items()]


def _about_left_alone(left_alone: Files, earlier: Files, blanks: Files) -> list[str]:
    lines = []
    for path, current in left_alone.items():
        lines.append(f"Kept your {path} as it is. Its blank has changed.")
        stub, notebook = (str(PurePosixPath(path).with_suffix(suffix)) for suffix in (".py", ".ipynb"))
        if notebook not in blanks:  # it holds no exercises
            if path in earlier:
                old_lines, new_lines = (each[path].decode(errors="replace").splitlines() for each in (earlier, blanks))
                lines += changed_lines(old_lines, new_lines)
            continue
        # The two blanks hold the same code, so either will do as the old stub.
        old = next((name for name in (stub, notebook) if name in earlier), None)
        if old:
            changes = stub_changes(old, earlier[old], blanks[stub], is_blank=True)
        else:
            changes = stub_changes(path, current, blanks[stub], is_blank=False)
        lines += [f"  {line}" for line in changes]
    if left_alone:
        lines.append(f"The new blanks are in {BLANKS}. To start a file afresh, move it away and run `rlgrade check`.")
    return lines
