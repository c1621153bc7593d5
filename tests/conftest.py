import os
import signal

import pytest

# A shell's background job ignores Ctrl-C, and so would the commands that these tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _own_example_cache(tmp_path_factory):
    """Keeps the tests out of the user's cache. The processes of one parallel run share theirs."""
    base = tmp_path_factory.getbasetemp()
    os.environ["RLGRADE_CACHE"] = str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")
