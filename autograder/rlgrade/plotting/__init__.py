"""Draws an assignment's experiments with a student's own functions, in a worker or in their notebook."""

from rlgrade.plotting.experiments import experiment
from rlgrade.plotting.lab import Lab
from rlgrade.plotting.notebook import show_figures

__all__ = ["Lab", "experiment", "show_figures"]
