"""Mistakes in scaling an observation, in tile coding and in the Fourier basis."""

import itertools

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Array, index_in_tiling, tile_indices

# Scaling


@mistake("scale-no-clipping", SLIP, parts.within_bounds, each=[(None, None), (0, None), (None, 1), (-1, 1)])
def not_clipped(u: Array, bounds: tuple[int | None, int | None]) -> Array:
    """A value past a bound is used as it is. Keep u within [0, 1], at both ends."""
    return u if bounds == (None, None) else np.clip(u, *bounds)


@mistake("scale-short-of-one", SLIP, parts.within_bounds, each=[1e-3, 1e-4, 1e-6, 1e-8])
def kept_below_one(u: Array, gap: float) -> Array:
    """You keep u just below 1. At the upper bound it is exactly 1, and the formula holds there too."""
    return np.clip(u, 0, 1 - gap)


@mistake("scale-padded-range", SLIP, parts.fraction, each=[1e-6, 1e-8, 1e-9, 1e-12])
def padded_range(observation: Array, low: Array, high: Array, padding: float) -> Array:
    """You add a small constant to high - low, which moves u. No guard is needed, as high is above low."""
    return (observation - low) / (high - low + padding)


@mistake("scale-low-ignored", MISCONCEPTION, parts.fraction)
def low_not_subtracted(observation: Array, low: Array, high: Array) -> Array:
    """Your scaling is right only where low is 0. Measure both the observation and the range from low."""
    return observation / (high - low)


@low_not_subtracted.also(parts.fraction)
def divided_by_high(observation: Array, low: Array, high: Array) -> Array:
    return (observation - low) / high


@mistake("scale-bracket", SLIP, parts.fraction)
def bracket_missing(observation: Array, low: Array, high: Array) -> Array:
    """A pair of brackets is missing where you scale the observation."""
    return observation - low / (high - low)


@bracket_missing.also(parts.fraction)
def other_bracket_missing(observation: Array, low: Array, high: Array) -> Array:
    return (observation - low) / high - low


@mistake("scale-missing", MISCONCEPTION, parts.fraction)
def only_clipped(observation: Array, low: Array, high: Array) -> Array:
    """You do not scale the observation by the range from low to high."""
    return observation


@only_clipped.also(parts.scaled, each=[False, True])
def raw_observation(observation: Array, low: Array, high: Array, is_clipped: bool) -> Array:
    return np.clip(observation, low, high) if is_clipped else observation


@mistake("scale-clipped-first", SLIP, parts.scaled)
def clipped_before_scaling(observation: Array, low: Array, high: Array) -> Array:
    """You keep the observation itself within [0, 1]. It is u, after scaling, that has those bounds."""
    return parts.fraction(np.clip(observation, 0, 1), low, high)


@mistake("scale-symmetric", MISCONCEPTION, parts.within_bounds, not_in=["tile_indices"])
def symmetric(u: Array) -> Array:
    """You scale the observation to [-1, 1]. Here u runs from 0 to 1."""
    return 2 * np.clip(u, 0, 1) - 1


# Tiles


@mistake("tile-no-shift", OTHER_ALGORITHM, parts.shifts)
def no_shift(k: Array, n_tiles: int, n_tilings: int, d: int) -> Array:
    """All your tilings lie exactly over each other, so they are a single grid. Tiling k is shifted by k / n_tilings of
    a tile."""
    return np.zeros((len(k), 1))


@mistake("tile-shift-size", SLIP, parts.shifts, each=["tiles", "both", "more", "fewer"])
def shift_of_another_size(k: Array, n_tiles: int, n_tilings: int, d: int, which: str) -> Array:
    """Your tilings are shifted by the wrong share of a tile. Check what you divide k by."""
    divisors = {"tiles": n_tiles, "both": n_tiles * n_tilings, "more": n_tilings + 1, "fewer": max(n_tilings - 1, 1)}
    return k[:, None] / divisors[which]


@mistake("tile-shift-unit", MISCONCEPTION, parts.shifts)
def shift_of_the_range(k: Array, n_tiles: int, n_tilings: int, d: int) -> Array:
    """Your shifts are in the wrong unit. Each is less than one tile, and is added after u is multiplied by n_tiles."""
    return k[:, None] / n_tilings * n_tiles


@shift_of_the_range.also(parts.shifts)
def shift_by_whole_tiles(k: Array, n_tiles: int, n_tilings: int, d: int) -> Array:
    return k[:, None]


@mistake("tile-shift-off-by-one", SLIP, parts.shifts)
def shift_counted_from_one(k: Array, n_tiles: int, n_tilings: int, d: int) -> Array:
    """Each tiling has the shift of the next. Tilings count from 0, and the first is not shifted."""
    return (k[:, None] + 1) / n_tilings


@mistake("tile-shift-sign", SLIP, parts.shifts)
def shift_subtracted(k: Array, n_tiles: int, n_tilings: int, d: int) -> Array:
    """You subtract the shift. It is added."""
    return -k[:, None] / n_tilings


@mistake("tile-asymmetric", SLIP, parts.shifts, each=[False, True])
def odd_displacements(k: Array, n_tiles: int, n_tilings: int, d: int, wraps: bool) -> Array:
    """You shift the coordinates by 1, 3, 5, ... steps, as the book recommends. Here they all have the same shift."""
    steps = k[:, None] * (2 * np.arange(d) + 1)
    return (steps % n_tilings if wraps else steps) / n_tilings


@mistake("tile-rounding", SLIP, parts.whole_tiles)
def rounded_to_nearest(positions: Array, shift: Array) -> Array:
    """You round a position to the nearest whole number, or up. Round it down."""
    return np.round(positions + shift)


@rounded_to_nearest.also(parts.whole_tiles)
def rounded_up(positions: Array, shift: Array) -> Array:
    return np.ceil(positions + shift)


@mistake("tile-count", SLIP, parts.position_in_tiles, each=[1, -1])
def other_number_of_tiles(u: Array, n_tiles: int, extra: int) -> Array:
    """You cut the range into one tile too many or too few. It is n_tiles wide; the spare tile is for the shift."""
    return u * (n_tiles + extra)


@mistake("tile-no-spare", SLIP, parts.inside_the_grid)
def spare_tile_unused(tiles: Array, n_tiles: int) -> Array:
    """You never use the spare tile. A coordinate of c may be as large as n_tiles."""
    return np.minimum(tiles, n_tiles - 1)


@spare_tile_unused.also(parts.inside_the_grid)
def wrapped_round(tiles: Array, n_tiles: int) -> Array:
    return tiles % n_tiles


@not_clipped.also(parts.tile_indices, each=["cut towards zero", "refused"])
def tiles_past_the_bounds(observation: Array, low: Array, high: Array, n_tiles: int, n_tilings: int, how: str) -> Array:
    u, k = parts.fraction(observation, low, high), parts.tiling_numbers(n_tilings)
    positions, shift = parts.position_in_tiles(u, n_tiles), parts.shifts(k, n_tiles, n_tilings, len(u))
    tiles = np.trunc(positions + shift) if how == "cut towards zero" else parts.whole_tiles(positions, shift)
    if how == "refused":
        np.ravel_multi_index(tuple(tiles.astype(int).T), (n_tiles + 1,) * len(u))  # raises outside the grid
    return parts.as_integers(parts.first_indices(k, n_tiles, len(u)) + parts.index_in_tiling(tiles, n_tiles))


@mistake("tile-side", SLIP, parts.side)
def side_too_short(n_tiles: int) -> int:
    """You number the tiles as if the grid's side were n_tiles. It is n_tiles + 1, within a tiling and between them."""
    return n_tiles


@side_too_short.also(parts.index_in_tiling)
def short_side_within_a_tiling(tiles: Array, n_tiles: int) -> Array:
    return tiles @ parts.strides(n_tiles, tiles.shape[1])


@side_too_short.also(parts.first_indices)
def short_side_between_tilings(k: Array, n_tiles: int, d: int) -> Array:
    return k * n_tiles**d


@side_too_short.also(parts.tile_indices)
def grid_without_a_spare(observation: Array, low: Array, high: Array, n_tiles: int, n_tilings: int) -> Array:
    u, k = parts.scaled(observation, low, high), parts.tiling_numbers(n_tilings)
    tiles = parts.whole_tiles(parts.position_in_tiles(u, n_tiles), parts.shifts(k, n_tiles, n_tilings, len(u)))
    return parts.as_integers(k * n_tiles ** len(u) + np.minimum(tiles, n_tiles - 1) @ parts.strides(n_tiles, len(u)))


@mistake("tile-column-major", SLIP, parts.strides)
def column_major_tiles(size: int, d: int) -> Array:
    """You number the tiles with the first coordinate changing fastest. Row-major order has the last."""
    return size ** np.arange(d)


@mistake("tile-collision", MISCONCEPTION, parts.strides)
def no_strides(size: int, d: int) -> Array:
    """Different tiles of one tiling get the same index. Each coordinate's stride is a power of the grid's side."""
    return np.ones(d)


@no_strides.also(parts.strides)
def one_stride(size: int, d: int) -> Array:
    return np.append(np.full(d - 1, size), 1)


@mistake("tile-two-dimensions", SLIP, parts.index_in_tiling)
def first_two_coordinates(tiles: Array, n_tiles: int) -> Array:
    """You use only the first two coordinates. There may be any number."""
    return index_in_tiling(tiles[:, [0, 1]], n_tiles)


@mistake("tile-shared-indices", MISCONCEPTION, parts.first_indices)
def no_first_index(k: Array, n_tiles: int, d: int) -> Array:
    """Your tilings share their indices, and so their weights. Each starts after all the tiles of those before it."""
    return 0 * k


@no_first_index.also(parts.first_indices)
def first_index_is_k(k: Array, n_tiles: int, d: int) -> Array:
    return k


@mistake("tile-tiling-size", SLIP, parts.first_indices, each=["side", "product", "square"])
def other_tiling_size(k: Array, n_tiles: int, d: int, which: str) -> Array:
    """The step from one tiling to the next is wrong. A tiling's size is its side to the power d."""
    side = parts.side(n_tiles)
    return k * {"side": side, "product": side * d, "square": side**2}[which]


@mistake("tile-interleaved", SLIP, parts.tile_indices)
def tilings_interleaved(observation: Array, low: Array, high: Array, n_tiles: int, n_tilings: int) -> Array:
    """Your indices take the tilings in turn. All the tiles of one tiling come before those of the next."""
    k, within = np.divmod(tile_indices(observation, low, high, n_tiles, n_tilings), (n_tiles + 1) ** len(low))
    return within * n_tilings + k


@mistake("tile-tiling-numbers", SLIP, parts.tiling_numbers, each=[(1, 1), (1, 0), (0, 1), (0, -1)])
def other_tilings(n_tilings: int, ends: tuple[int, int]) -> Array:
    """Your tilings do not run from 0 to n_tilings - 1. Check the loop's range."""
    return np.arange(ends[0], n_tilings + ends[1])


@mistake("tile-float-indices", SLIP, parts.as_integers, symptom="float-indices")
def float_indices(indices: Array) -> Array:
    """Your indices are floats, which cannot index an array. np.floor does not change the type."""
    return indices.astype(float)


# The Fourier basis


@mistake("fourier-frequencies", SLIP, parts.frequencies, each=[(0, 0), (1, 1), (1, 2), (0, 2)])
def other_frequencies(order: int, ends: tuple[int, int]) -> range:
    """Your frequencies do not run from 0 to order, both included. Check the range."""
    return range(ends[0], order + ends[1])


@mistake("fourier-no-constant", SLIP, parts.in_order)
def no_constant(vectors: Array) -> Array:
    """You leave out the first feature, whose c is all zeros."""
    return vectors[1:]


@mistake("fourier-order", SLIP, parts.in_order)
def column_major_waves(vectors: Array) -> Array:
    """Your features are in another order. In row-major order the last coordinate of c changes fastest, which is not
    what np.meshgrid gives by default."""
    return vectors[:, ::-1]


@column_major_waves.also(parts.in_order, each=[False, True])
def meshgrid_order(vectors: Array, is_transposed: bool) -> Array:
    grid = np.array(np.meshgrid(*[np.unique(vectors)] * vectors.shape[1]))
    return (grid.T if is_transposed else np.moveaxis(grid, 0, -1)).reshape(vectors.shape)


@mistake("fourier-some-vectors", MISCONCEPTION, parts.combined)
def sorted_vectors(numbers: range, d: int) -> list[tuple[int, ...]]:
    """Some vectors c are missing. Each coordinate takes every value, whatever the others are."""
    return list(itertools.combinations_with_replacement(numbers, d))


@sorted_vectors.also(parts.combined)
def vectors_without_repeats(numbers: range, d: int) -> list[tuple[int, ...]]:
    return list(itertools.permutations(numbers, d))


@sorted_vectors.also(parts.combined)
def vectors_of_low_degree(numbers: range, d: int) -> list[tuple[int, ...]]:
    return [c for c in itertools.product(numbers, repeat=d) if sum(c) < numbers.stop]


@mistake("fourier-uncoupled", OTHER_ALGORITHM, parts.combined, each=[False, True])
def one_coordinate_each(numbers: range, d: int, by_frequency: bool) -> list[tuple[int, ...]]:
    """Each of your features depends on one coordinate alone. The basis has a feature for every combination of
    frequencies."""
    pairs = sorted(itertools.product(range(d), numbers), key=lambda pair: pair[by_frequency])
    return [tuple(n * (i == axis) for i in range(d)) for axis, n in pairs]


@mistake("fourier-two-pi", SLIP, parts.angle)
def two_pi(turns: Array) -> Array:
    """You use 2 pi where pi belongs."""
    return 2 * np.pi * turns


@mistake("fourier-rough-pi", SLIP, parts.angle, each=[3.14, 3.1416, 3.14159])
def rough_pi(turns: Array, pi: float) -> Array:
    """Your value of pi has too few digits. Use np.pi."""
    return pi * turns


@mistake("fourier-no-pi", MISCONCEPTION, parts.angle)
def no_pi(turns: Array) -> Array:
    """Pi is missing from inside the cosine."""
    return turns


@no_pi.also(parts.wave)
def pi_outside(turns: Array) -> Array:
    return np.pi * np.cos(turns)


@mistake("fourier-sine", MISCONCEPTION, parts.wave)
def sine(turns: Array) -> Array:
    """You take the sine. This basis has cosines."""
    return np.sin(parts.angle(turns))


@mistake("fourier-cosine-each", MISCONCEPTION, parts.waves, each=["prod", "sum"])
def cosine_of_each_coordinate(vectors: Array, u: Array, joined_by: str) -> Array:
    """You take a cosine for each coordinate. A feature is one cosine, of the dot product c . u."""
    return getattr(np, joined_by)(parts.wave(vectors * u), axis=1)


@cosine_of_each_coordinate.also(parts.waves)
def cosines_left_apart(vectors: Array, u: Array) -> Array:
    return parts.wave(vectors * u)


@mistake("fourier-polynomial", OTHER_ALGORITHM, parts.waves)
def polynomial(vectors: Array, u: Array) -> Array:
    """Your features are powers of u, which is the polynomial basis. These are cosines."""
    return np.prod(u**vectors, axis=1)


@mistake("fourier-no-cosine", OTHER_ALGORITHM, parts.wave)
def no_cosine(turns: Array) -> Array:
    """You return the angles, which are linear in u. The features are their cosines."""
    return parts.angle(turns)
