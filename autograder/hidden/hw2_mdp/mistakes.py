"""Homework 2's mistakes are in the other mistakes_*.py files of this folder."""

MAY_IGNORE = ["tol"]  # an exact method has no use for it
