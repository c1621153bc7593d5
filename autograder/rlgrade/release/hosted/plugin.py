"""The Otter plugin. Otter would run its tests in the student's own kernel, so it gets nothing of theirs to run."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin
from otter.test_files import ExceptionTestFile, GradingResults, TestCase, TestCaseResult

from rlgrade.errors import GraderFault
from rlgrade.release.hosted.layout import ENGINE, PAYLOAD, Autograder, move_contents

EMPTY_NOTEBOOK = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


class Plugin(AbstractOtterPlugin):
    def before_grading(self, config: Any) -> None:
        # Otter has more to import, and the file that stays here may have a library's name.
        sys.path_importer_cache[str(Path.cwd())] = None
        chosen = Path(self.submission_path)
        self._autograder = autograder = Autograder(chosen.parents[1])
        # Where workers are confined by user, this is what keeps them from the course and from earlier results.
        autograder.root.chmod(0o700)
        # Otter has put these beside the student's files, and the first holds the solutions.
        for copy in (autograder.submission / PAYLOAD, autograder.submission / "tests"):
            shutil.rmtree(copy, ignore_errors=True)
        marker = autograder.submission / "__init__.py"
        if not marker.stat().st_size:  # Otter made it
            marker.unlink()
        if not autograder.handed_in.exists():  # on Gradescope they were moved before Otter started
            move_contents(autograder.submission, autograder.handed_in)
        chosen.write_text(json.dumps(EMPTY_NOTEBOOK) if chosen.suffix == ".ipynb" else "", encoding="utf-8")

    def before_execution(self, submission: Any) -> Any:
        Path(self.submission_path).unlink()  # even empty, a random.py would break the kernel's imports
        return submission

    def after_grading(self, results: Any) -> None:
        report = self._run_engine()
        GradingResults.__init__(results, [_test_file(exercise) for exercise in report["result"]["exercises"]])
        results.set_plugin_data("rlgrade", report)
        results.__class__ = Results

    def _run_engine(self) -> Any:
        """The bundle's own engine, in a process that has neither Otter nor the student's folder on its path."""
        engine = str(self._autograder.payload / ENGINE)
        script = f"import sys; sys.path.insert(0, {engine!a}); from rlgrade.release.hosted.grading import main; main()"
        command = [sys.executable, "-P", "-c", script, str(self._autograder.root), self.plugin_config["assignment"]]
        done = subprocess.run(command, cwd=engine, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode:  # not an OtterRuntimeError, which Otter turns into a score of 0
            raise GraderFault(done.stderr.decode(errors="replace") or f"the engine ended with status {done.returncode}")
        return json.loads(done.stdout.splitlines()[-1])


class Results(GradingResults):
    """Otter's own results.json has only two of Gradescope's four kinds of visibility."""

    def to_gradescope_dict(self, config: Any) -> Any:
        return self.get_plugin_data("rlgrade")["gradescope"]

    def __reduce__(self) -> tuple[Any, ...]:
        return GradingResults, ([],), vars(self)  # so that results.pkl loads where rlgrade is not installed


def _test_file(exercise: dict[str, Any]) -> Any:
    name = exercise["name"]
    case = TestCase(name, None, True, exercise["max_score"], None, None)
    file = ExceptionTestFile(name, name, [case], all_or_nothing=False)
    file.test_case_results = [TestCaseResult(case, exercise["message"], exercise["status"] == "passed")]
    file.update_score(exercise["score"])
    return file
