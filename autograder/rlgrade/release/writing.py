"""Writes a release. It replaces or deletes only files that an earlier release wrote and nobody has changed."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from rlgrade.errors import UsageError
from rlgrade.saving import save
from rlgrade.submission.finding.choosing import shown_paths
from rlgrade.submission.finding.names import is_clutter
from rlgrade.zipping import Files

MANIFEST = ".rlgrade-release"


def write_release(out: Path, files: Files, handed_out: str) -> None:
    """The folder `handed_out` must end up with nothing else in it, since no other file was checked for leaks."""
    manifest = out / MANIFEST
    earlier = manifest.read_text(encoding="utf-8").splitlines() if manifest.is_file() else []
    entries = [_entry(path, data) for path, data in files.items()]
    known = {*earlier, *entries}

    def is_ours(path: str) -> bool:
        file = out / path
        return file.is_file() and not file.is_symlink() and _entry(path, file.read_bytes()) in known

    taken = [path for path in files if (out / path).exists() or (out / path).is_symlink()]
    strays = [path for path in _paths_in(out, handed_out) if path not in files]
    if foreign := [path for path in (*taken, *strays) if not is_ours(path)]:
        raise UsageError(
            f"Nothing was written: {out} holds {shown_paths(foreign)}, which a release did not write or "
            "someone has changed since. Move such files away, or choose another --out."
        )
    _note(manifest, [*earlier, *entries])  # first, so that a release that is interrupted can be made again
    for path, data in files.items():
        save(out / path, data)
    for path in {line.partition("  ")[2] for line in earlier} - files.keys():
        if ".." not in Path(path).parts and not Path(path).is_absolute() and is_ours(path):
            (out / path).unlink()
            _remove_empty_folders(out, path)
    _note(manifest, entries)


def _entry(path: str, data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()}  {path}"


def _note(manifest: Path, entries: Iterable[str]) -> None:
    save(manifest, "".join(f"{entry}\n" for entry in dict.fromkeys(entries)).encode())


def _paths_in(out: Path, folder: str) -> Iterator[str]:
    if not (out / folder).is_dir():
        return
    for entry in sorted((out / folder).iterdir()):
        if is_clutter(entry.name):
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from _paths_in(out, f"{folder}/{entry.name}")
        else:
            yield f"{folder}/{entry.name}"


def _remove_empty_folders(out: Path, path: str) -> None:
    with suppress(OSError):  # raised by the first folder that is not empty
        for folder in Path(path).parents[:-1]:
            (out / folder).rmdir()
