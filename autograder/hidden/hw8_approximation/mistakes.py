"""Homework 8 has the shared mistakes, and those in the other mistakes_*.py files of this folder."""

from rlgrade.testing import mistakes_in

from ..mistakes import episodes, updates

ONLY_IN_TABLES = ("loop-cliff-ends", "q-self-loop-skipped")
MISTAKES = [each for each in mistakes_in(updates, episodes) if each.id not in ONLY_IN_TABLES]
