"""Draws an assignment's experiments with a student's own functions, in the student's own process."""

from rlgrade.plotting.experiments import experiment
from rlgrade.plotting.lab import Lab
from rlgrade.plotting.notebook import show_figures

__all__ = ["Lab", "experiment", "show_figures"]
