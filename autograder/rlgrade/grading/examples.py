"""Runs hypothesis once per course and seed, not once per student: every student gets the same examples."""

import os
import pickle
import shutil
import tempfile
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from rlgrade.errors import GraderFault
from rlgrade.grading.collect import Check
from rlgrade.testing.showing import as_code

Case = dict[str, Any]
MAX_SHRINK_CALLS = 150
KEPT_CACHES = 64
_hypothesis_lock = threading.Lock()


class _Enough(BaseException):
    """Leaves hypothesis at once; it would try to shrink an ordinary exception."""


def size(case: Case) -> int:
    return sum(len(as_code(value)) for value in case.values())


def _explore(check: Check, variant: Case, seed: int, visit: Callable[[Case], None]) -> None:
    """Lets hypothesis drive `visit` in place of the test's body."""
    import hypothesis
    from hypothesis.internal.conjecture import providers

    test: Any = check.test
    placeholders = dict.fromkeys(check.fixtures)
    with _hypothesis_lock:
        gather_constants = providers._get_local_constants
        # Hypothesis mixes in constants from whatever modules are imported, which would tie a grade to the command.
        providers._get_local_constants = providers.Constants
        test.hypothesis.inner_test = lambda **case: visit({k: v for k, v in case.items() if k not in placeholders})
        try:
            hypothesis.seed(seed << 32 | zlib.crc32(check.id.encode()))(test)(**placeholders, **variant)
        finally:
            test.hypothesis.inner_test, providers._get_local_constants = check.body, gather_constants


def generate(check: Check, seed: int) -> list[Case]:
    """Smallest first, so the first that fails is the one to show."""
    cases: list[Case] = []
    try:
        for variant in check.variants:
            _explore(check, variant, seed, cases.append)
        pickle.dumps(cases)
    except Exception as error:
        raise GraderFault(
            f"{check.id} cannot make plain examples (in place of st.data, use st.composite): {error!r}"
        ) from error
    return sorted(cases, key=size)


def shrink(check: Check, case: Case, seed: int, fails: Callable[[Case], bool]) -> Case:
    """The smallest failing case that hypothesis finds in a fixed number of calls."""
    failing, calls = [case], 0

    def visit(candidate: Case) -> None:
        nonlocal calls
        calls += 1
        if calls > MAX_SHRINK_CALLS:
            raise _Enough
        if fails(candidate):
            failing.append(candidate)
            raise AssertionError

    with suppress(_Enough, Exception):  # it ends by raising what it found
        _explore(check, {name: case[name] for name in check.variants[0]}, seed, visit)
    return min(failing, key=size)


class ExampleStore:
    """Keeps generated examples in the user's cache folder, where no worker can read or write."""

    def __init__(self, key: str, seed: int) -> None:
        from platformdirs import user_cache_path

        self._seed = seed
        self._folder = (
            Path(os.environ.get("RLGRADE_CACHE") or user_cache_path("rlgrade")) / "examples" / f"{key}-{seed}"
        )

    def cases(self, check: Check) -> list[Case]:
        path = self._folder / f"{zlib.crc32(check.test.__module__.encode()):x}-{check.test.__name__}-{check.exercise}"
        with suppress(Exception):  # absent or damaged: make it again
            cases: list[Case] = pickle.loads(path.read_bytes())
            return cases
        cases = generate(check, self._seed)
        with suppress(OSError):  # a read-only home only costs time
            self._make_folder()
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                pickle.dump(cases, file)
            Path(file.name).replace(path)
        return cases

    def _make_folder(self) -> None:
        if not self._folder.exists():
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            for old in sorted(self._folder.parent.iterdir(), key=os.path.getmtime)[:-KEPT_CACHES]:
                shutil.rmtree(old, ignore_errors=True)
