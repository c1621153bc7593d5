"""Each attempt is made from inside an exercise, which reports the outcome in its error message."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from rlgrade.errors import UsageError
from rlgrade.grading.grader import Grader
from rlgrade.sandbox import launcher
from rlgrade.sandbox.paths import readable_paths

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement is for Linux")


@pytest.fixture
def attempt(mark):
    def attempt(statement):
        code = f"import os, socket, subprocess\ndef discounted_return(rewards, gamma):\n    {statement}\n    1 / 0"
        message = mark(code, "discounted_return")["discounted_return"].message
        return "worked" if "ZeroDivisionError" in message else message.partition("It raised ")[2].partition(":")[0]

    return attempt


def test_the_course_cannot_be_read(attempt, course):
    hw1 = course.assignment("hw1_returns")
    for path in (hw1.solution, hw1.hidden / "test_returns.py", course.root / "course.toml"):
        assert attempt(f"open({str(path)!r}).read()") == "PermissionError"


@pytest.mark.parametrize(
    "statement",
    [
        "open(PATH).read()",
        "open(PATH, 'w')",
        "open(PATH + '2', 'w')",
        "os.remove(PATH)",
        "os.chmod(PATH, 0o777)",
        "os.truncate(PATH, 0)",
        "os.listdir(os.path.dirname(PATH))",
        "os.link(PATH, 'mine')",
    ],
)
def test_other_files_are_out_of_reach(attempt, tmp_path, statement):
    other = tmp_path / "other_student.py"
    other.write_text("theirs")
    assert attempt(statement.replace("PATH", repr(str(other)))) == "PermissionError"
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]


@pytest.mark.parametrize(
    "statement",
    [
        "open(f'/proc/{os.getppid()}/environ').read()",
        "os.listdir('..')",
        "os.kill(os.getppid(), 0)",
        "os.fork() or os._exit(0)",
        "subprocess.run(['true'])",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX)",
    ],
)
def test_other_processes_and_sockets_are_out_of_reach(attempt, statement):
    assert attempt(statement) == "PermissionError"


def test_a_local_server_cannot_be_reached(attempt):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert attempt(f"socket.socket().connect({server.getsockname()})") == "PermissionError"


@pytest.mark.parametrize(
    "statement",
    [
        "open('notes.txt', 'w').write('mine')",
        "import tempfile; tempfile.TemporaryFile().close()",
        "import fractions, decimal, sqlite3, numpy.polynomial",
        "import threading; t = threading.Thread(); t.start(); t.join()",
        "gym.make('Taxi-v4')",
    ],
)
def test_ordinary_code_is_not_hindered(attempt, statement):
    assert attempt(statement) == "worked"


def test_a_worker_inherits_no_secret(course, amended, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "secret")
    code = """
    import gc, os, sys
    def discounted_return(rewards, gamma):
        gc.unfreeze()
        files = {f.__code__.co_filename for f in gc.get_objects() if type(f).__name__ == "function"}
        secret = [file for file in files if "hidden" in file or "solution" in file]
        raise ValueError(secret, "INSTRUCTOR_TOKEN" in os.environ)
    """
    with Grader(course) as grader:
        assert "ValueError: ([], False)" in grader.grade(amended(code), ["discounted_return"]).exercises[0].message


def test_no_process_or_folder_is_left(course, amended):
    before = set(psutil.Process().children(recursive=True))
    with Grader(course) as grader:
        grader.grade(amended("def discounted_return(rewards, gamma):\n    while True: pass"), ["discounted_return"])
        (server,) = set(psutil.Process().children(recursive=True)) - before
        scratch = Path(server.cwd())
        assert list(scratch.iterdir()) == []
    assert not server.is_running()
    assert not scratch.exists()


@pytest.mark.parametrize(
    "forgery",
    [
        "{'score': 100}",
        "{'stopped': 'cpu'}",
        "{'value': 0.0}",
        "{'value': 0.0, 'changed': {9: 1}, 'logs': np.ones(2)}",
        "{'raised': 'X', 'lines': [[[], 1], 5, ['', 10**9]]}",
    ],
)
def test_forged_replies_earn_nothing(mark, forgery):
    code = f"""
    import sys
    def discounted_return(rewards, gamma):
        wire = sys.modules["rlgrade.sandbox.worker.wire"]
        encode = wire.encode
        wire.encode = lambda reply: encode({forgery})
    """
    marks = mark(code, "discounted_return", "returns_to_go")
    assert (marks["discounted_return"].score, marks["returns_to_go"].status) == (0, "passed")


@pytest.mark.parametrize("forgery", ["{'stopped': 'cpu'}", "{'cpu': 'x'}", "{'text': None}", "{1: 2}", "[]"])
def test_a_reply_with_an_unknown_part_or_a_wrong_type_ends_the_worker(mark, forgery):
    code = f"""
    import sys
    def discounted_return(rewards, gamma):
        wire = sys.modules["rlgrade.sandbox.worker.wire"]
        encode = wire.encode
        wire.encode = lambda reply: encode({forgery})
    """
    assert "interfered with the connection" in mark(code, "discounted_return")["discounted_return"].message


def test_a_forged_log_of_episodes_earns_nothing(mark):
    code = """
    def train_q_learning(env, n_episodes, alpha, gamma, epsilon, rng):
        env.log[:] = [[None, [0]]] * n_episodes
        return np.zeros((env.observation_space.n, env.action_space.n)), [0.0] * n_episodes
    """
    assert mark(code, "train_q_learning", assignment="hw4_control")["train_q_learning"].score == 0


def test_grading_stops_where_confinement_cannot_be_had(course, amended, monkeypatch):
    monkeypatch.setattr(launcher, "FORKS", False)
    with Grader(course) as grader, pytest.raises(UsageError, match="--unconfined"):
        grader.grade(amended(""))


def test_the_probe_notices_a_hole(course, amended, monkeypatch):
    monkeypatch.setattr(launcher, "readable_paths", lambda secrets: [*readable_paths(secrets), str(course.root)])
    with Grader(course) as grader, pytest.raises(UsageError, match="could still read the solutions"):
        grader.grade(amended(""))


@pytest.mark.skipif(sys.platform == "linux" and os.geteuid() != 0, reason="the other tests are unprivileged already")
def test_confinement_needs_no_privilege(course):
    """As `nobody`, keeping only the right to read, since Python itself may be installed under root's home."""
    unprivileged = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    reading = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    script = "from rlgrade.api import Grader, load_course; print(Grader(load_course()).launcher.method)"
    run = subprocess.run([*unprivileged, *reading, sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "kernel\n", run.stderr
