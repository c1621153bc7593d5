import shutil

import pytest

from rlgrade.course.layout import load_course
from rlgrade.release.build import release

SEED = 48151623


def copy_course(root):
    """The course with homework 1 alone, and a seed of its own."""
    original = load_course().root
    for folder in ("solutions", "autograder/hidden", "assignments/hw1_returns"):
        shutil.copytree(original / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    points = (original / "course.toml").read_text().partition("[points.")
    settings = f'seed = {SEED}  # keep {SEED} secret\nassignments = ["hw1_returns"]\n[limits]\ncpu_seconds = 1\n'
    (root / "course.toml").write_text(settings + "".join(points[1:]))
    return root


@pytest.fixture
def root(tmp_path):
    """A course to change."""
    return copy_course(tmp_path / "course")


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return load_course(copy_course(tmp_path_factory.mktemp("course")))


@pytest.fixture(scope="session")
def out(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    release(course, folder)
    return folder


@pytest.fixture(scope="session")
def bundle(out):
    return out / "autograder" / "hw1_returns.zip"


@pytest.fixture(scope="session")
def buggy(course):
    """Right but for one exercise, which earns part of its points."""
    return course.assignment("hw1_returns").solution.read_text().replace("np.zeros(len(rewards))", "0 * rewards")
