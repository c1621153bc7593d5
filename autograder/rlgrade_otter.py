"""Lets Otter find rlgrade's plugin without looking in the student's folder.

Otter enters that folder before it imports a plugin, and a notebook, a REPL or `python -c` searches the current folder
first. So rlgrade_otter.pth imports this module as Python starts, and it enters itself under a name inside Otter's own
package, where no file of a student's can be found. It imports nothing more until Otter asks.

PYTEST_DONT_REWRITE, or every pytest run would warn that this module was imported first.
"""

import os
import sys

NAME = "otter.plugins.rlgrade"
sys.modules[NAME] = sys.modules[__name__]


def __getattr__(name: str) -> type:
    if name != "Plugin":
        raise AttributeError(name)
    search_path = sys.path
    sys.path = [entry for entry in search_path if os.path.isabs(entry)]  # noqa: PTH117 - pathlib may not be loaded yet
    try:
        from rlgrade.release.hosted.plugin import Plugin
    finally:
        sys.path = search_path
    return Plugin
