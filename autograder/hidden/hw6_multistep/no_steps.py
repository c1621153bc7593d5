"""Names a failure that only an empty episode causes."""

from contextlib import contextmanager

from rlgrade.testing import Failure


@contextmanager
def blaming_the_lack_of_steps():
    """Enter it once the function has been seen to run on an episode that has steps."""
    try:
        yield
    except Failure as failure:
        failure.symptom = failure.symptom or "no-steps"
        raise
