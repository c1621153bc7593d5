"""A class's folder or zip, seen as a list of entries."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from rlgrade.errors import UsageError
from rlgrade.submission.finding.archives import DAMAGE, entry_parts, is_folder, member_files
from rlgrade.submission.finding.files import File, Parts, files_at

SYSTEM_FILES = {".ds_store", "__macosx", "thumbs.db", "desktop.ini"}


def _is_system_file(name: str) -> bool:
    """Added by macOS or Windows. These are the only entries that are passed over without a word."""
    return name.casefold() in SYSTEM_FILES or name.startswith("._")


class FolderDownload:
    def __init__(self, path: Path, root: Parts) -> None:
        self.path, self.root = path, root
        self._folder = path.joinpath(*root)

    @cached_property
    def entries(self) -> dict[str, bool]:
        """Each entry's name, and whether it is a folder. A link never counts as one."""
        try:
            paths = sorted(path for path in self._folder.iterdir() if not _is_system_file(path.name))
            return {path.name: not path.is_symlink() and path.is_dir() for path in paths}
        except OSError as error:
            raise UsageError(f"{self._folder} cannot be read: {error.strerror}.") from None

    def files(self, entry: str, parts: Parts) -> Iterable[File]:
        return files_at(self._folder / entry, parts)

    def inside(self, entry: str) -> "Download":
        return FolderDownload(self.path, (*self.root, entry))


class ZipDownload:
    def __init__(self, path: Path, root: Parts, archive: zipfile.ZipFile) -> None:
        self.path, self.root, self._archive = path, root, archive
        self._members: dict[str, list[tuple[Parts, zipfile.ZipInfo]]] = defaultdict(list)
        for member in archive.infolist():
            parts, depth = entry_parts(member), len(root)
            if len(parts) > depth and parts[:depth] == root and not _is_system_file(parts[depth]):
                self._members[parts[depth]].append((parts[depth + 1 :], member))

    @cached_property
    def entries(self) -> dict[str, bool]:
        return {
            name: any(below or is_folder(member) for below, member in self._members[name])
            for name in sorted(self._members)
        }

    def files(self, entry: str, parts: Parts) -> Iterable[File]:
        return member_files(self._archive, (((*parts, *below), member) for below, member in self._members[entry]))

    def inside(self, entry: str) -> "Download":
        return ZipDownload(self.path, (*self.root, entry), self._archive)


class LoneEntry(FolderDownload):
    """One student's file or folder, seen as a download that holds nothing else."""

    def __init__(self, path: Path) -> None:
        super().__init__(path.parent, ())
        self.entries = {path.name: path.is_dir()}


Download = FolderDownload | ZipDownload


def open_download(path: Path, root: Parts = ()) -> Download:
    """`root` is the folder inside `path` that holds the students' entries."""
    try:
        if path.is_dir():
            return FolderDownload(path, root)
        # macOS and some learning platforms write UTF-8 names without marking them so.
        return ZipDownload(path, root, zipfile.ZipFile(path, metadata_encoding="utf-8"))
    except FileNotFoundError:
        raise UsageError(f"{path} does not exist.") from None
    except PermissionError:
        raise UsageError(f"{path} cannot be read: permission denied.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} has file names that are not UTF-8. Unzip it and name the folder instead.") from None
    except DAMAGE:
        raise UsageError(
            f"{path} is neither a folder nor a whole zip. Download it again or, for one student's work, use --student."
        ) from None
