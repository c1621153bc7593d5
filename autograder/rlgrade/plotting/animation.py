"""Plays episodes side by side, as a GIF."""

import io
import math
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from rlgrade.plotting.episodes import Episode
from rlgrade.plotting.scenes import Scene

MOST_FRAMES = 80
"""After the first. A longer episode is sped up to fit."""
COLORS = 128
FIRST_FRAME_SECONDS, LAST_FRAME_SECONDS = 0.6, 2.5


@dataclass(frozen=True)
class Panel:
    title: str
    scene: Scene
    episode: Episode

    @property
    def last_step(self) -> int:
        return len(self.episode.states) - 1

    @property
    def speed(self) -> int:
        """Steps per frame. Each panel has its own, so that a short episode is not a blink beside a long one."""
        return max(1, math.ceil(self.last_step / MOST_FRAMES))

    @property
    def n_frames(self) -> int:
        return 1 + math.ceil(self.last_step / self.speed)

    def step_at(self, frame: int) -> int:
        return min(frame * self.speed, self.last_step)


class Animation:
    """The panels stand in one row, unless `columns` is given."""

    def __init__(self, title: str, *panels: Panel, columns: int | None = None) -> None:
        self.title, self.panels, self.columns = title, panels, columns or len(panels)

    def gif(self) -> bytes:
        stage = _Stage(self)
        n_frames = max(panel.n_frames for panel in self.panels)
        # One palette for all frames keeps colours steady, and lets a frame store only what changed.
        palette = _palette([stage.picture(frame) for frame in (0, n_frames // 2, n_frames - 1)])
        first, *others = (
            stage.picture(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in range(n_frames)
        )
        seconds = [max(panel.scene.frame_seconds for panel in self.panels)] * n_frames
        seconds[0], seconds[-1] = FIRST_FRAME_SECONDS, LAST_FRAME_SECONDS
        durations = [round(1000 * each) for each in seconds]
        gif = io.BytesIO()
        first.save(gif, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
        return gif.getvalue()


class _Stage:
    """Draws the backgrounds once, and for each frame only what moves: matplotlib's own writers draw all of it again."""

    def __init__(self, animation: Animation) -> None:
        rows = math.ceil(len(animation.panels) / animation.columns)
        height = 0.3 + rows * max(panel.scene.height for panel in animation.panels)
        figure = Figure(figsize=(8.5, height), dpi=96, layout=ConstrainedLayoutEngine(wspace=0.06), facecolor="white")
        figure.suptitle(animation.title)
        self._canvas = FigureCanvasAgg(figure)
        self._places: list[tuple[Panel, Axes]] = []
        for number, panel in enumerate(animation.panels, start=1):
            axes = figure.add_subplot(rows, animation.columns, number)
            panel.scene.draw_background(axes)
            speed = f" ({panel.speed}\N{MULTIPLICATION SIGN} speed)" if panel.speed > 1 else ""
            axes.set_title(panel.title + speed, pad=19)  # with room for the caption
            self._places.append((panel, axes))
        self._canvas.draw()
        for axes in figure.axes:
            axes.set_autoscale_on(False)
        self._background = self._canvas.copy_from_bbox(figure.bbox)

    def picture(self, frame: int) -> Image.Image:
        self._canvas.restore_region(self._background)
        for panel, axes in self._places:
            _draw_step(panel, axes, panel.step_at(frame))
        return Image.frombuffer("RGBA", self._canvas.get_width_height(), self._canvas.buffer_rgba()).convert("RGB")


def _draw_step(panel: Panel, axes: Axes, step: int) -> None:
    background = set(axes.get_children())
    panel.scene.draw_step(axes, panel.episode.states[: step + 1])
    axes.text(0.5, 1.03, panel.episode.caption(step), transform=axes.transAxes, ha="center", va="bottom", color="0.3")
    moving = [artist for artist in axes.get_children() if artist not in background]
    for artist in sorted(moving, key=lambda artist: artist.get_zorder()):
        axes.draw_artist(artist)
        artist.remove()


def _palette(samples: list[Image.Image]) -> Image.Image:
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * height))
    return sheet.quantize(COLORS, Image.Quantize.FASTOCTREE)
