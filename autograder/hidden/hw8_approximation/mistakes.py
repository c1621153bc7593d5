"""Homework 8 has the shared mistakes, and those in the other mistakes_*.py files of this folder."""

from rlgrade.testing import mistakes_in

from ..mistakes import episodes, updates

MISTAKES = mistakes_in(updates, episodes)
