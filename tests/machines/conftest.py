import zipfile

import pytest

from rlgrade.course.layout import load_course
from rlgrade.release.build import release


@pytest.fixture(scope="session")
def course():
    return load_course()


@pytest.fixture(scope="session")
def released(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    release(course, folder)
    return folder


@pytest.fixture
def home(released, tmp_path):
    """A student's folder, just unzipped."""
    with zipfile.ZipFile(released / "student.zip") as archive:
        archive.extractall(tmp_path / "home")
    return tmp_path / "home/student"


@pytest.fixture(scope="session")
def troubled(course):
    """Homework 1 with a slip, a Greek name and an endless loop."""
    solution = course.assignment("hw1_returns").solution.read_text()
    slip = solution.replace("np.zeros(len(rewards))", "0 * rewards")
    return f"{slip}\n\ndef trajectory_probability(P, \u03c0, states, actions):\n    while True:\n        pass\n"
