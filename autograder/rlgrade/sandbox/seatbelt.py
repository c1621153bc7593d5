"""Starts a worker inside macOS's own sandbox, Seatbelt. The launcher's probe decides whether it holds."""

import sys
from pathlib import Path

from rlgrade.course.layout import ENGINE

PROGRAM = Path("/usr/bin/sandbox-exec")

# All else is denied: the network, system services, new processes and signals to others.
_PROFILE = r"""
(version 1)
(deny default)
(allow process-exec (subpath (param "PYTHON")) (literal (param "EXECUTABLE")))
(allow signal (target self))
(allow process-info* (target self))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.version" "kern.hostname" "kern.argmax" "kern.usrstack64" "kern.maxfilesperproc"))
(allow file-read-metadata file-map-executable)
(allow file-read*
  (literal "/") (literal "/dev/urandom")
  (literal (param "EXECUTABLE")) (literal (param "VENV_SETTINGS")) (literal (param "ABOVE_ENGINE"))
  (subpath "/System/Library") (subpath "/System/Volumes/Preboot/Cryptexes") (subpath "/private/var/db/dyld")
  (regex #"\.dylib$"))
(allow file-read* file-write-data (literal "/dev/null"))
(allow file-read* file-write* (subpath (param "SCRATCH")))
"""
_FRAMEWORK_PARTS = ("Python", "Resources")
"""A framework build, such as Homebrew's, keeps its real program and library here."""


def seatbelt_command(scratch: str, readable: list[str]) -> list[str]:
    """What goes before the worker's own command. Paths travel as parameters, so none can change the profile."""
    python = Path(sys.base_prefix).resolve()
    paths = {
        "PYTHON": python,
        "EXECUTABLE": Path(sys.executable).resolve(),
        "VENV_SETTINGS": Path(sys.prefix, "pyvenv.cfg").resolve(),
        "ABOVE_ENGINE": ENGINE.resolve().parent,  # Python lists it to find the engine
        "SCRATCH": Path(scratch).resolve(),
    }
    rules = [_PROFILE]
    for number, entry in enumerate([*readable, *(str(python / part) for part in _FRAMEWORK_PARTS)]):
        paths[f"READ{number}"] = Path(entry)
        place = f'(subpath (param "READ{number}"))'
        if entry.endswith("/"):  # it may only be listed
            place = f"(require-all {place} (vnode-type DIRECTORY))"
        rules.append(f"(allow file-read* {place})")
    return [str(PROGRAM), "-p", "\n".join(rules), *(f"-D{name}={path}" for name, path in paths.items()), "--"]
