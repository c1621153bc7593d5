"""Mistakes in finding an observation's cell."""

import numpy as np

from rlgrade.testing import MISCONCEPTION, SLIP, mistake

from . import parts

Array = np.ndarray


@mistake("bin-top-edge", SLIP, parts.inside_the_grid)
def one_cell_past_the_end(cells: Array, bins: Array) -> Array:
    """A value on or above the upper bound lands one cell past the end. The last cell is bins - 1."""
    return np.clip(cells, 0, bins)


@one_cell_past_the_end.also(parts.inside_the_grid)
def one_cell_past_the_end_and_refused(cells: Array, bins: Array) -> Array:
    np.ravel_multi_index(tuple(np.clip(cells, 0, bins).astype(int)), tuple(bins))  # raises past the end
    return np.clip(cells, 0, bins)


@mistake("bin-no-clipping", SLIP, parts.inside_the_grid)
def not_clipped(cells: Array, bins: Array) -> Array:
    """Values outside the range get a cell that does not exist. They belong in the nearest one."""
    return cells


@not_clipped.also(parts.inside_the_grid)
def not_clipped_and_refused(cells: Array, bins: Array) -> Array:
    np.ravel_multi_index(tuple(cells.astype(int)), tuple(bins))  # raises outside the grid
    return cells


@not_clipped.also(parts.inside_the_grid)
def clipped_only_above(cells: Array, bins: Array) -> Array:
    return np.minimum(cells, bins - 1)


@not_clipped.also(parts.discretize, each=[True, False])
def cut_towards_zero(observation: Array, low: Array, high: Array, bins: Array, is_clipped_above: bool) -> int:
    cells = parts.position_in_cells(observation, low, high, bins).astype(int)
    return parts.flat_index(np.minimum(cells, bins - 1) if is_clipped_above else cells, bins)


@mistake("bin-fixed-nudge", SLIP, parts.position_in_cells, each=[1e-3, 1e-4, 1e-6, 1e-8, 1e-9])
def value_nudged(observation: Array, low: Array, high: Array, bins: Array, nudge: float) -> Array:
    """A fixed small offset at the upper bound spoils narrow ranges. Clip the cell's index, not the value."""
    return (np.minimum(observation, high - nudge) - low) / (high - low) * bins


@value_nudged.also(parts.position_in_cells, each=[1e-6, 1e-8, 1e-9])
def range_nudged(observation: Array, low: Array, high: Array, bins: Array, nudge: float) -> Array:
    return (observation - low) / (high - low + nudge) * bins


@mistake("bin-rounding", MISCONCEPTION, parts.whole_cells)
def rounded(position: Array, bins: Array) -> Array:
    """You round to the nearest grid point, so the cells are not equal. Round down."""
    return np.round(position)


@rounded.also(parts.whole_cells)
def rounded_among_points(position: Array, bins: Array) -> Array:
    return np.round(position / bins * (bins - 1))


@mistake("bin-off-by-one", SLIP, parts.whole_cells)
def counted_from_one(position: Array, bins: Array) -> Array:
    """Each coordinate lands one cell too high. Cells count from 0, and a position is rounded down."""
    return np.floor(position) + 1


@mistake("bin-one-cell-short", SLIP, parts.position_in_cells)
def one_cell_short(observation: Array, low: Array, high: Array, bins: Array) -> Array:
    """You cut the range into bins - 1 cells. With bins cells there are bins + 1 edges."""
    return (observation - low) / (high - low) * (bins - 1)


@mistake("bin-toward-zero", SLIP, parts.position_in_cells)
def cut_before_shifting(observation: Array, low: Array, high: Array, bins: Array) -> Array:
    """You convert to an integer before shifting by low, which merges the cells on either side of zero."""
    width = (high - low) / bins
    return np.trunc(observation / width) - np.trunc(low / width)


@cut_before_shifting.also(parts.position_in_cells)
def cut_from_the_middle(observation: Array, low: Array, high: Array, bins: Array) -> Array:
    return np.trunc((observation - (low + high) / 2) / (high - low) * bins) + bins // 2


@mistake("bin-low-ignored", MISCONCEPTION, parts.position_in_cells)
def low_ignored(observation: Array, low: Array, high: Array, bins: Array) -> Array:
    """You do not measure from low."""
    return observation / (high - low) * bins


@mistake("bin-column-major", SLIP, parts.flat_index)
def column_major(cells: Array, bins: Array) -> int:
    """You number the cells with the first coordinate changing fastest. Row-major order has the last."""
    return cells @ np.cumprod([1, *bins[:-1]])


@mistake("bin-collision", MISCONCEPTION, parts.flat_index)
def no_strides(cells: Array, bins: Array) -> int:
    """Different cells get the same index. Each coordinate's stride is the product of the bins after it."""
    return cells.sum()


@no_strides.also(parts.flat_index)
def powers_of_the_first_size(cells: Array, bins: Array) -> int:
    return cells @ bins[0] ** np.arange(len(bins))[::-1]


@no_strides.also(parts.flat_index)
def powers_of_each_size(cells: Array, bins: Array) -> int:
    return cells @ bins ** np.arange(len(bins))[::-1]


@no_strides.also(parts.flat_index)
def only_the_next_size(cells: Array, bins: Array) -> int:
    return cells @ np.append(bins[1:], 1)


@no_strides.also(parts.flat_index)
def sizes_one_place_off(cells: Array, bins: Array) -> int:
    return cells @ np.append(np.cumprod(bins[-2::-1])[::-1], 1)
