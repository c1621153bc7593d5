import pytest

from rlgrade.cli.main import main
from rlgrade.course.layout import load_course

from .toy import write_course


@pytest.fixture
def root(tmp_path):
    """A course to change."""
    return write_course(tmp_path / "course")


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return load_course(write_course(tmp_path_factory.mktemp("course")))


@pytest.fixture
def rlgrade(capsys, monkeypatch):
    """Runs the command, and gives its status and all that it printed."""
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        status = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run
