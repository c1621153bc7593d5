"""What Gradescope and `otter grade` start. Left alone, Otter gives up unless it gets exactly one readable file."""

import json
import shutil
import sys
import traceback
from pathlib import Path

from rlgrade.release.hosted.layout import PLUGIN_MODULE, Autograder, move_contents
from rlgrade.release.hosted.results_json import not_graded


def main(root: Path) -> int:
    autograder = Autograder(root)
    _write_not_graded(autograder, "The grader was stopped, probably at the limit on time or memory.")
    if not autograder.metadata.is_file() or not autograder.metadata.stat().st_size:  # as in `otter grade`
        autograder.metadata.write_text("{}", encoding="utf-8")
    if autograder.handed_in.exists():
        _write_not_graded(autograder, f"{autograder.handed_in} holds the files of a run that was killed. Move it away.")
        return 1
    move_contents(autograder.submission, autograder.handed_in)
    try:
        (autograder.submission / "placeholder.py").touch()
        from otter.run.run_autograder import main as run_otter

        from rlgrade.release.hosted import plugin

        sys.modules[PLUGIN_MODULE] = plugin  # here rlgrade is not installed, and runs from the bundle
        run_otter(str(root), zips=False, logo=False)  # the engine reads zips itself, within limits
    except Exception:
        traceback.print_exc()
        _write_not_graded(autograder, traceback.format_exc())
        return 1
    finally:
        _empty(autograder.submission)
        move_contents(autograder.handed_in, autograder.submission)
        autograder.handed_in.rmdir()
    return 0


def _write_not_graded(autograder: Autograder, cause: str) -> None:
    autograder.results.parent.mkdir(exist_ok=True)
    autograder.results.write_text(json.dumps(not_graded(cause), indent=4), encoding="utf-8")


def _empty(folder: Path) -> None:
    for entry in folder.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
