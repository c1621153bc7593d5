"""Homework 1 has these shared mistakes, and those in the other mistakes_*.py files of this folder."""

from ..mistakes import episodes

MISTAKES = [
    episodes.old_reset,
    episodes.truncation_ignored,
    episodes.fall_ends_episode,
    episodes.stale_state,
    episodes.other_generator,
]
