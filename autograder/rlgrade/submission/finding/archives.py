"""Reads zips in memory. No entry is ever written to disk, so none can land outside its folder."""

import io
import stat
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from rlgrade.submission.finding import limits
from rlgrade.submission.finding.files import LINK, File, Parts, is_engine, refused
from rlgrade.submission.finding.limits import Unusable
from rlgrade.submission.finding.names import is_clutter

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)
ENTRY_SIGNATURE = b"PK\x01\x02"
ENCRYPTED = 0x1


def files_in_zip(file: File) -> list[File]:
    """The files in a student's zip, named as if the zip were a folder."""
    data = file.read()
    # Counted first, because merely opening a zip of millions of entries takes gigabytes.
    if data.count(ENTRY_SIGNATURE) > limits.ARCHIVE_ENTRIES:
        raise Unusable(f"has too many entries: the limit is {limits.ARCHIVE_ENTRIES:,}.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except DAMAGE:
        raise Unusable("is damaged, or is not a zip. Zip the work again.") from None
    return member_files(archive, (((*file.parts, *entry_parts(entry)), entry) for entry in archive.infolist()))


def entry_parts(entry: zipfile.ZipInfo) -> Parts:
    # Some Windows tools separate folders with backslashes.
    return tuple(part for part in entry.filename.replace("\\", "/").split("/") if part not in ("", "."))


def is_folder(entry: zipfile.ZipInfo) -> bool:
    return entry.filename.endswith(("/", "\\"))


def member_files(archive: zipfile.ZipFile, entries: Iterable[tuple[Parts, zipfile.ZipInfo]]) -> list[File]:
    """`entries` as files with the given paths, leaving out what the walk of a folder would."""
    files = [
        _member(archive, entry, parts)
        for parts, entry in entries
        if parts and not is_folder(entry) and not any(map(is_clutter, parts))
    ]
    folders: dict[Parts, set[str]] = defaultdict(set)
    for file in files:
        folders[file.parts[:-1]].add(file.name)
    engines = {folder for folder, names in folders.items() if folder and is_engine(folder[-1], names)}
    return [file for file in files if not any(file.parts[:end] in engines for end in range(1, len(file.parts)))]


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, parts: Parts) -> File:
    if len(parts) > limits.FOLDER_DEPTH + 1:
        return refused(parts[: limits.FOLDER_DEPTH + 1], limits.TOO_DEEP)
    if stat.S_ISLNK(entry.external_attr >> 16):
        return refused(parts, LINK)
    if entry.flag_bits & ENCRYPTED:
        return refused(parts, "is protected by a password. Zip the work again without one.")
    # zipfile bounds the memory it uses only for these two methods.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return refused(parts, "is compressed by an unusual method. Zip the work again with the standard one, Deflate.")
    return File(parts, entry.file_size, partial(_read, archive, entry))


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)  # with a count, an entry that understates its size stops there
    except DAMAGE:
        raise Unusable("is damaged inside its zip. Zip the work again.") from None
