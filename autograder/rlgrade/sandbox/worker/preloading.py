"""Imports a course's large packages before any budget starts."""

import importlib
from contextlib import suppress

LIGHT = {"numpy", "gymnasium", "tqdm"}
"""These are always loaded, or cost a worker next to nothing."""
# A fixed list, since this runs unconfined and so must not import a submodule of the student's choosing.
_LOADED_LATER = {"matplotlib": ["matplotlib.pyplot"], "scipy": ["scipy.stats"], "torch": ["torch._dynamo"]}


def preload(packages: list[str]) -> None:
    for package in packages:
        importlib.import_module(package)
        for module in _LOADED_LATER.get(package, []):
            with suppress(ImportError):  # another version may not have it
                importlib.import_module(module)
