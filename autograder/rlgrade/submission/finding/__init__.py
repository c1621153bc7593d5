"""Turns what a student handed in into Python source. It runs none of it and unpacks nothing to disk."""

from rlgrade.submission.finding.search import find_submissions

__all__ = ["find_submissions"]
