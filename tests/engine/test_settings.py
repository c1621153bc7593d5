import pytest

from rlgrade.course.layout import load_course
from rlgrade.course.settings import read_settings
from rlgrade.errors import UsageError
from rlgrade.grading.grader import Grader

POINTS = "[points.hw1_returns]\ndiscounted_return = 7.5\n"


def test_settings_choose_the_exercises_and_their_points(tmp_path, amended):
    (tmp_path / "mine.toml").write_bytes(f"seed = 4\n{POINTS}".replace("\n", "\r\n").encode("utf-8-sig"))
    with Grader(load_course(settings=tmp_path / "mine.toml")) as grader:
        result = grader.grade(amended(""))
    assert (result.seed, result.score, result.max_score) == (4, 7.5, 7.5)


@pytest.mark.parametrize(
    "text, words",
    [
        (f"sead = 1\n{POINTS}", "Unknown setting `sead`"),
        (f"seed = -1\n{POINTS}", ">= 0, at `seed`"),
        (f"format = 2\n{POINTS}", "reads format 1"),
        (f"python = '3.9'\n{POINTS}", "python must be a version"),
        (f"packages = ['scipy 1']\n{POINTS}", "not a pip requirement"),
        (f"assignments = ['hw9']\n{POINTS}", "no [points.hw9] table"),
        (f"{POINTS}rollout = '5'", "points.hw1_returns.rollout must be a number above 0"),
        (f"{POINTS}[limits]\ncpu_seconds = 0", "> 0.0, at `limits.cpu_seconds`"),
        (f"{POINTS}[visibility]\nhidden = 'later'", "'later', at `visibility.hidden`"),
        (f"{POINTS}rollout = 2,5", "line 3"),
        ("", "at least one name"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, words):
    (tmp_path / "course.toml").write_text(text)
    with pytest.raises(UsageError) as error:
        read_settings(tmp_path / "course.toml")
    assert words in str(error.value)
