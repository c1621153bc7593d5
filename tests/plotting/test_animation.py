"""Episodes, scenes, and the GIF that they make."""

import io
import re

import gymnasium as gym
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image, ImageSequence

from rlgrade.envs import Cliff, Corridor
from rlgrade.plotting import scenes
from rlgrade.plotting.animation import MOST_FRAMES, Animation, Panel
from rlgrade.plotting.charts import CLIFF_MAP, new_figure
from rlgrade.plotting.episodes import Camera, Episode, play


def frames(gif):
    return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(Image.open(io.BytesIO(gif)))]


def agent_in(frame):
    """The middle of the pixels that have the agent's colour, as (right, up)."""
    rows, columns = np.nonzero(np.abs(frame - 255 * np.array(to_rgb(scenes.AGENT))).max(axis=-1) < 20)
    return np.array([columns.mean(), -rows.mean()])


def test_a_camera_keeps_each_episode_but_not_an_idle_reset():
    camera = Camera(Corridor(2))
    for steps in (0, 2, 1, 0):
        camera.reset()
        for _ in range(steps):
            camera.step(0)
    assert camera.episodes == [Episode([0, 1, 2], [-1, -1], "terminated"), Episode([0, 1], [-1])]


def test_a_policy_that_never_arrives_is_truncated():
    episode = play(Cliff(), lambda s: 1, most_steps=12)
    assert episode.caption(1) == "step 1, return -100"
    assert episode.caption(12) == "step 12, return -1,200, truncated"


@pytest.mark.parametrize("steps", [0, 1, MOST_FRAMES, MOST_FRAMES + 1, 6453])
def test_an_episode_of_any_length_is_shown_from_start_to_end_in_few_frames(steps):
    panel = Panel("", scenes.Walk(1), Episode([0] * (steps + 1)))
    shown = [panel.step_at(frame) for frame in range(panel.n_frames)]
    assert (shown[0], shown[-1]) == (0, steps)
    assert len(set(shown)) == len(shown) <= MOST_FRAMES + 1


@pytest.mark.parametrize(
    ("scene", "states", "direction"),
    [
        (scenes.Grid(["S#", ".G"], values=[0, 0, 1, 0], arrows="↓.→."), [0, 3], [1, -1]),
        (scenes.Walk(5), [3, 2], [-1, 0]),
        (scenes.WalkWithValues([0.3, 0.6]), [(1, [0, 0, 0, 0]), (2, [0, 0.5, 9, 0])], [1, 0]),
        (scenes.CartPole(), [[0, 0, 0, 0], [0, 0, 0.8, 0]], [1, -1]),
        (scenes.MountainCar(), [[-0.5, 0], [0.5, 0]], [1, 1]),
        (scenes.Pendulum(), [[1, 0, 0], [0, 1, 0]], [-1, -1]),
    ],
)
def test_the_agent_moves_the_way_that_its_state_does(scene, states, direction):
    first, last = frames(Animation("", Panel("", scene, Episode(states))).gif())
    assert np.sign(np.round((agent_in(last) - agent_in(first)) / 4)).tolist() == direction


def test_a_frame_keeps_nothing_of_earlier_ones():
    there_and_back = Episode([1, 2, 1], captions=["a", "b", "a"])
    first, middle, last = frames(Animation("", Panel("", scenes.Walk(2), there_and_back)).gif())
    assert (first == last).all()
    assert (first != middle).any()


def test_a_fall_is_marked_and_the_way_back_is_not_drawn():
    axes = new_figure("").subplots()
    scenes.Grid(CLIFF_MAP).draw_step(axes, [36, 24, 25, 26, 36])
    trail, falls, _ = axes.lines
    np.testing.assert_array_equal(trail.get_xdata(), [0, 0, 1, 2, np.nan, 0])
    assert falls.get_xdata().tolist() == [2]


def test_a_long_episode_makes_a_small_file():
    env = gym.make("MountainCar-v0")
    env.reset(seed=0)
    swinging = Panel("", scenes.MountainCar(), play(env, lambda seen: 2 if seen[1] >= 0 else 0))
    assert len(Animation("", swinging, swinging).gif()) < 150_000


def test_the_documented_experiment_is_drawn_confined_and_an_edited_gif_is_kept(plot, handout, course):
    guide = (course.root / "docs/adding-an-exercise.md").read_text(encoding="utf-8")
    (example,) = [code for code in re.findall(r"```python\n(.*?)```", guide, re.DOTALL) if "Animation(" in code]
    (handout / "assignments/hw4_control/experiments.py").write_text(example.replace("episodes[0]", "episodes[-1]"))
    solution, gif = course.assignment("hw4_control").solution, handout / "plots/learning.gif"
    status, output, _ = plot("hw4_control", solution)
    assert status == 0, output
    assert len(frames(gif.read_bytes())) >= 14  # the shortest path has 13 steps

    edited = gif.read_bytes().replace(b"NETSCAPE2.0\3\1\0", b"NETSCAPE2.0\3\1\1")
    gif.write_bytes(edited)
    assert "kept learning.gif" in plot("hw4_control", solution)[1]
    assert gif.read_bytes() == edited
    assert {file.name for file in gif.parent.iterdir()} == {"learning.png", "learning.gif", "learning-2.gif"}
