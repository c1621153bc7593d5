"""Turns what a student handed in into Python source. It runs none of it and unpacks nothing to disk."""

from rlgrade.intake.finding import find_submissions

__all__ = ["find_submissions"]
