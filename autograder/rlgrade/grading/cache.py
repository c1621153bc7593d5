"""Keeps what is slow to make and the same for every student, in a folder that no worker can read or write."""

import os
import pickle
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

KEPT_FOLDERS = 64
Value = TypeVar("Value")


class Cache:
    def __init__(self, key: str) -> None:
        """`key` must change with everything that the values depend on."""
        self._folder = Path(os.environ.get("RLGRADE_CACHE") or user_cache_path("rlgrade")) / "examples" / key

    def remembered(self, name: str, make: Callable[[], Value]) -> Value:
        path = self._folder / name
        with suppress(Exception):  # absent or damaged: make it again
            stored: Value = pickle.loads(path.read_bytes())
            return stored
        value = make()
        # A read-only home, or an example that holds a lambda, only costs time.
        with suppress(OSError, pickle.PicklingError, AttributeError, TypeError):
            data = pickle.dumps(value)
            self._make_folder()
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(data)
            Path(file.name).replace(path)
        return value

    def _make_folder(self) -> None:
        if not self._folder.exists():
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            for old in sorted(self._folder.parent.iterdir(), key=os.path.getmtime)[:-KEPT_FOLDERS]:
                shutil.rmtree(old, ignore_errors=True)
