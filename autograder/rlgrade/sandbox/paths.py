"""What a worker may import and read."""

import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from rlgrade.course.layout import BUNDLE, ENGINE

_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom")


def library_path() -> list[str]:
    """`sys.path`, without the current folder and other places where people keep their own files."""
    standard = Path(sysconfig.get_path("stdlib")).resolve().parent  # Homebrew's is named through a link
    searched = [Path(entry) for entry in sys.path if entry]
    entries = [path for path in searched if path.name in _PACKAGE_FOLDERS or standard in path.resolve().parents]
    entries += [Path(entry) for entry in sys.path if Path(entry).name == "DLLs"]
    for package in ("numpy", "gymnasium", "msgpack"):
        if (spec := find_spec(package)) and spec.origin:
            entries.append(Path(spec.origin).parents[1])
    return list(dict.fromkeys(map(str, entries)))


def readable_paths(secrets: Sequence[Path]) -> list[str]:
    """Paths that cover the libraries and leave out `secrets`, even where those lie among the libraries."""
    libraries = [Path(entry).resolve() for entry in library_path()]
    shared_objects = [Path(sys.base_prefix, "lib"), *map(Path, _SYSTEM)]
    roots = {path.resolve() for path in (*libraries, *shared_objects, ENGINE) if path.exists()}
    # Another installation of the course may sit in a packages folder that this environment does not use.
    patterns = [f"{parent}{name}/{BUNDLE}" for name in _PACKAGE_FOLDERS for parent in ("", "python*/")]
    copies = [copy for root in roots if root.is_dir() for pattern in (BUNDLE, *patterns) for copy in root.glob(pattern)]
    hidden = [path.resolve() for path in (*secrets, *copies)]
    listable = [f"{library}/" for library in (*libraries, ENGINE) if library.is_dir()]
    return listable + list(dict.fromkeys(str(path) for root in sorted(roots) for path in _around(root, hidden)))


def _around(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds a secret is replaced by its other entries."""
    inside = [secret for secret in hidden if secret.is_relative_to(path)]
    if not inside:
        yield path
    elif path not in inside:
        for entry in os.scandir(path):
            if not entry.is_symlink():  # a link could lead back to a folder that holds a secret
                yield from _around(Path(entry.path), inside)
