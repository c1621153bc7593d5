"""The process that the plugin starts: it grades what was handed in, and prints one line of JSON."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from rlgrade.course.layout import load_course
from rlgrade.errors import GraderFault, UsageError
from rlgrade.grading.grader import Grader
from rlgrade.release.hosted.layout import COURSE, Autograder
from rlgrade.release.hosted.results_json import graded, with_written
from rlgrade.sandbox.launcher import Confinement

UNCONFINED = "RLGRADE_UNCONFINED"
HANDOUT_SEED = 0


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.umask(0o077)  # the cache of hidden examples must be closed to a worker that is confined by user
    try:
        print("\n" + json.dumps(_report(Autograder(Path(sys.argv[1])), sys.argv[2]), allow_nan=False))
    except (GraderFault, UsageError) as error:
        sys.exit(str(error).replace("pass --unconfined", f"set {UNCONFINED}=1"))


def _report(autograder: Autograder, name: str) -> dict[str, Any]:
    course = load_course(autograder.payload / COURSE)
    confinement: Confinement = "if-possible" if os.environ.get(UNCONFINED) == "1" else "full-or-user"
    # Public tests come first: code that has seen hidden inputs must have no later chance to print them.
    with Grader(course, HANDOUT_SEED, confinement, public=True) as grader:
        from rlgrade.submission.finding import find_submissions
        from rlgrade.submission.finding.written import written_at

        (work,) = find_submissions(autograder.handed_in, [course.assignment(name)], student="student", required=True)
        public = grader.grade(work)
    with Grader(course, confinement=confinement) as grader:
        hidden = grader.grade(work)
        method = grader.launcher.method
    document = graded(public, hidden, course.settings.visibility)
    if course.assignment(name).questions:
        written = written_at(autograder.handed_in, course.assignment(name), list(course.assignments), work.file)
        document = with_written(document, course.assignment(name), written)
    return {"result": hidden.to_dict(), "gradescope": document, "confinement": method}
