"""Mistakes in the two epsilon schedules."""

import math

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts


@mistake("decay-min-for-max", SLIP, parts.floored)
def ceiling(value: float, end: float) -> float:
    """Your floor acts as a ceiling: epsilon should never go below end."""
    return min(value, end)


@mistake("decay-no-floor", SLIP, parts.floored)
def no_floor(value: float, end: float) -> float:
    """Epsilon keeps falling past end. It stays there."""
    return value


@no_floor.also(parts.floored)
def floor_at_zero(value: float, end: float) -> float:
    return max(value, 0.0)


@mistake("decay-precedence", SLIP, parts.straight_line)
def only_end_divided(episode: int, start: float, end: float, duration: int) -> float:
    """Brackets are missing or misplaced, so epsilon does not fall at the right pace. Check what is divided, or raised
    to the power."""
    return start - (start - end / duration) * episode


@only_end_divided.also(parts.straight_line)
def no_brackets(episode: int, start: float, end: float, duration: int) -> float:
    return start - episode * start - end / duration


@only_end_divided.also(parts.decayed)
def start_raised_too(episode: int, start: float, end: float, rate: float) -> float:
    return (start * rate) ** episode


@mistake("decay-int-division", SLIP, parts.progress)
def whole_progress(episode: int, duration: int) -> float:
    """You divide with //, so epsilon does not fall smoothly."""
    return episode // duration


@whole_progress.also(parts.straight_line)
def whole_slope(episode: int, start: float, end: float, duration: int) -> float:
    return start - (start - end) // duration * episode


@mistake("decay-off-by-one", SLIP, parts.episodes_passed)
def one_ahead(episode: int) -> int:
    """Your schedule is one episode off. Episode 0 gives start exactly, and a linear one reaches end at episode
    `duration`."""
    return episode + 1


@one_ahead.also(parts.episodes_passed)
def one_behind(episode: int) -> int:
    return max(episode - 1, 0)


@one_ahead.also(parts.progress, each=[1, -1])
def duration_one_off(episode: int, duration: int, off: int) -> float:
    return episode / (duration + off)


@one_ahead.also(parts.progress)
def duration_one_short_but_never_zero(episode: int, duration: int) -> float:
    return episode / max(duration - 1, 1)


@mistake("decay-towards-zero", MISCONCEPTION, parts.straight_line)
def line_to_zero(episode: int, start: float, end: float, duration: int) -> float:
    """Your line has the wrong slope, so it reaches end too early. It should fall by start - end over the duration."""
    return start * (1 - parts.progress(episode, duration))


@line_to_zero.also(parts.straight_line)
def line_that_falls_by_one(episode: int, start: float, end: float, duration: int) -> float:
    return start - parts.progress(episode, duration)


@mistake("decay-other-formula", OTHER_ALGORITHM, parts.decayed)
def gap_decays(episode: int, start: float, end: float, rate: float) -> float:
    """You use another decay formula. This one multiplies start by rate once per episode, and stops at end."""
    return end + (start - end) * rate**episode


@gap_decays.also(parts.exponential_epsilon)
def gap_decays_and_needs_no_floor(episode: int, start: float, end: float, rate: float) -> float:
    return end + (start - end) * rate**episode


@gap_decays.also(parts.decayed)
def rate_in_the_exponent(episode: int, start: float, end: float, rate: float) -> float:
    return start * math.exp(-rate * episode)


@gap_decays.also(parts.decayed)
def rate_is_the_loss(episode: int, start: float, end: float, rate: float) -> float:
    return start * (1 - rate) ** episode


@gap_decays.also(parts.decayed)
def times_for_power(episode: int, start: float, end: float, rate: float) -> float:
    return start * rate * episode


@gap_decays.also(parts.decayed)
def continuous_decay(episode: int, start: float, end: float, rate: float) -> float:
    return start * math.exp((rate - 1) * episode)
