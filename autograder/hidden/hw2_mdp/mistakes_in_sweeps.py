"""Mistakes in the loops of policy evaluation and value iteration."""

from collections.abc import Callable, Iterable

import numpy as np

from rlgrade.testing import MISCONCEPTION, SLIP, mistake

from . import parts
from .parts import Backup, optimality_backup

Measure = Callable[[np.ndarray], float]


def swept_in_place(backup: Backup, V: np.ndarray) -> np.ndarray:
    """This is a correct sweep too, but a loop that stops early then gives other values."""
    V = V.copy()
    for s in range(len(V)):
        V[s] = backup(V)[s]
    return V


@mistake("dp-ending-states-skipped", SLIP, parts.optimality_backup)
def ending_states_skipped(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    """States where every action ends the episode keep the value 0. Their rewards count like any other."""
    return np.where(P.any(axis=(1, 2)), optimality_backup(P, R, V, gamma), 0.0)


@mistake("dp-own-value-cleared", MISCONCEPTION, parts.evaluation_backup)
def own_value_cleared(P: np.ndarray, R: np.ndarray, policy: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    """You add up a state's new value in V itself, so an action that stays there reads a half-finished sum."""
    V = V.copy()
    for s in range(len(V)):
        V[s] = 0.0
        for a in range(R.shape[1]):
            V[s] += policy[s, a] * (R[s, a] + gamma * P[s, a] @ V)
    return V


@mistake("dp-gamma-capped", SLIP, parts.sweep_discount, each=[0.999, 0.99999, 0.999999])
def gamma_capped(gamma: float, most: float) -> float:
    """With gamma = 1 you use a slightly smaller gamma. Episodes end, so 1 itself is safe."""
    return min(gamma, most)


# Counting sweeps


@mistake("dp-one-sweep", MISCONCEPTION, parts.sweep_numbers)
def one_sweep(n_states: int) -> Iterable[int]:
    """You stop after one sweep. Either the loop ends too soon, or the old and new values are one array, so the change
    looks like zero."""
    return range(1)


@one_sweep.also(parts.sweep)
def one_sweep_in_place(backup: Backup, V: np.ndarray) -> tuple[np.ndarray, float]:
    return swept_in_place(backup, V), 0.0


@mistake("dp-alias", SLIP, parts.sweep_numbers)
def two_sweeps(n_states: int) -> Iterable[int]:
    """You stop after two sweeps. That happens when the old and new values become one array, so that the change looks
    like zero. Assigning an array does not copy it."""
    return range(2)


@mistake("dp-sweep-cap", SLIP, parts.sweep_numbers, each=[50, 100])
def few_sweeps(n_states: int, cap: int) -> Iterable[int]:
    """You stop after a fixed number of sweeps. With gamma near 1, settling takes thousands."""
    return range(cap)


@few_sweeps.also(parts.sweep_numbers)
def few_sweeps_per_state(n_states: int) -> Iterable[int]:
    return range(100 * n_states)


# Only the long run reaches these caps, and it knows them by a symptom: trying each mistake on it would take too long.
@mistake("dp-sweep-cap", SLIP, parts.sweep_numbers, each=[200, 500, 1000, 2000, 10_000], symptom="sweep-cap")
def many_sweeps(n_states: int, cap: int) -> Iterable[int]:
    """You stop after a fixed number of sweeps. With gamma near 1, settling takes thousands."""
    return range(cap)


# Measuring the change


def largest_rise(change: np.ndarray) -> float:
    return change.max()


def largest_fall(change: np.ndarray) -> float:
    return -change.min()


def size_of_largest_rise(change: np.ndarray) -> float:
    return abs(change.max())


def last_change(change: np.ndarray) -> float:
    return abs(change[-1])


def mean_change(change: np.ndarray) -> float:
    return np.abs(change).mean()


def smallest_change(change: np.ndarray) -> float:
    return np.abs(change).min()


SIGNED = [largest_rise, largest_fall, size_of_largest_rise]
NOT_LARGEST = [last_change, mean_change, smallest_change]


def measured_in_place(backup: Backup, V: np.ndarray, measure: Measure) -> tuple[np.ndarray, float]:
    V_new = swept_in_place(backup, V)
    return V_new, measure(V_new - V)


@mistake("dp-delta-no-abs", SLIP, parts.largest_change, each=SIGNED)
def signed_change(change: np.ndarray, measure: Measure) -> float:
    """Your stopping test uses the signed change, so it stops too soon when values move the other way. Compare the
    largest absolute change with tol."""
    return measure(change)


@mistake("dp-delta-not-largest", SLIP, parts.largest_change, each=NOT_LARGEST)
def not_the_largest_change(change: np.ndarray, measure: Measure) -> float:
    """You stop while some values are still changing. Go on until the largest change over all states is below tol."""
    return measure(change)


signed_change.also(parts.sweep, each=SIGNED)(measured_in_place)
not_the_largest_change.also(parts.sweep, each=NOT_LARGEST)(measured_in_place)


@mistake("dp-stops-on-spread", MISCONCEPTION, parts.largest_change)
def spread(change: np.ndarray) -> float:
    """You stop when all values change by the same amount. They must stop changing."""
    return np.ptp(change)


@mistake("dp-delta-not-reset", SLIP, parts.delta_after, alike="never-ends")
def delta_not_reset(delta: float, change: float) -> float:
    """The largest change is never cleared between sweeps."""
    return max(delta, change)


# Deciding to stop


@mistake("dp-stop-flipped", SLIP, parts.has_settled, alike="dp-one-sweep")
def stop_flipped(V: np.ndarray, V_new: np.ndarray, delta: float, tol: float) -> bool:
    """Your stopping test points the wrong way: you stop while values are still changing."""
    return delta >= tol or delta == 0


@mistake("dp-own-tolerance", SLIP, parts.tolerance, each=[1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8, 1e-9, 1e-10])
def own_tolerance(tol: float, V: np.ndarray, own: float) -> float:
    """You stop at a looser tolerance than tol. A number of your own does that, and so do a squared change and a
    relative tolerance, which numpy.allclose has built in."""
    return own


@own_tolerance.also(parts.tolerance)
def relative_tolerance(tol: float, V: np.ndarray) -> float:
    return tol * max(1.0, np.abs(V).max())


@own_tolerance.also(parts.has_settled)
def all_close_within_tol(V: np.ndarray, V_new: np.ndarray, delta: float, tol: float) -> bool:
    return np.allclose(V_new, V, atol=tol)


@own_tolerance.also(parts.has_settled)
def all_close(V: np.ndarray, V_new: np.ndarray, delta: float, tol: float) -> bool:
    return np.allclose(V_new, V)


@own_tolerance.also(parts.largest_change)
def largest_square(change: np.ndarray) -> float:
    return (change**2).max()


@own_tolerance.also(parts.largest_change)
def sum_of_squares(change: np.ndarray) -> float:
    return (change**2).sum()
