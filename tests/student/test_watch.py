import json
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager


@contextmanager
def watching(*arguments):
    command = [sys.executable, "-m", "rlgrade", "check", *arguments, "--watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        backstop = threading.Timer(120, process.kill)
        backstop.start()
        try:
            yield process
            process.send_signal(signal.SIGINT)
            assert process.wait() == 0
        finally:
            backstop.cancel()
            process.kill()


def next_check(process):
    return {entry["assignment"]: entry for entry in json.loads(process.stdout.readline())["submissions"]}


def save(file, text):
    """As many editors do, by replacing the file."""
    file.with_name(".swap").write_text(text)
    file.with_name(".swap").replace(file)


def test_each_save_checks_the_assignment_that_changed(course, hw1, solved):
    with watching() as process:
        assert list(next_check(process)) == list(course.assignments)
        save(hw1, "def discounted_return(:\n")
        assert "line 1" in next_check(process)["hw1_returns"]["problem"]
        save(hw1, solved)
        assert {name: entry["score"] for name, entry in next_check(process).items()} == {"hw1_returns": 100}


def test_a_file_may_vanish_and_come_back(handout, solved):
    mine = handout / "mine.py"
    mine.write_text(solved)
    with watching("mine.py") as process:
        assert next_check(process)["hw1_returns"]["score"] == 100
        mine.unlink()
        assert "does not exist" in process.stderr.readline()
        save(mine, solved)
        assert next_check(process)["hw1_returns"]["score"] == 100
