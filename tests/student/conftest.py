import pytest

from rlgrade.cli.main import main
from rlgrade.course.layout import load_course
from rlgrade.release.handout import handout_files


@pytest.fixture(scope="session")
def course():
    return load_course()


@pytest.fixture(scope="session")
def released(course):
    return handout_files(course)


@pytest.fixture
def handout(released, tmp_path, monkeypatch):
    """The unpacked handout, as the current folder."""
    root = tmp_path / "student"
    for path, data in released.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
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
