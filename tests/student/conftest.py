import pytest

from rlgrade.cli.main import main
from rlgrade.course.layout import load_course
from rlgrade.grading.grader import Grader
from rlgrade.release.handout import handout_files
from rlgrade.submission.record import Submission


@pytest.fixture(scope="session")
def course():
    return load_course()


@pytest.fixture(scope="session")
def released(course):
    return handout_files(course)


def unpack(files, root):
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    return root


@pytest.fixture(scope="session")
def released_course(released, tmp_path_factory):
    """The course as students have it, for tests that change no file."""
    return load_course(unpack(released, tmp_path_factory.mktemp("released")))


@pytest.fixture(scope="module")
def check(released_course):
    """The public tests' result on some source."""
    with Grader(released_course, confinement="if-possible", public=True) as grader:
        yield lambda name, source, only=None: grader.grade(Submission("s", name, source=source), only)


@pytest.fixture
def handout(released, tmp_path, monkeypatch):
    """The unpacked handout, as the current folder."""
    root = unpack(released, tmp_path / "student")
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def hw1(handout):
    return handout / "assignments" / "hw1_returns" / "hw1_returns.py"


@pytest.fixture(scope="session")
def solved(course):
    return course.assignment("hw1_returns").solution.read_text()


@pytest.fixture
def rlgrade(capsys, monkeypatch):
    """Runs the command, and gives its status and all that it printed."""
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        status = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run
