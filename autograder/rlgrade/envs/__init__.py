"""Environments and callbacks that checks and experiments hand to student code. They hold no answers."""

from rlgrade.envs.bandits import BernoulliBandit, GaussianBandit
from rlgrade.envs.chooser import Chooser
from rlgrade.envs.noisy import NoisyObservations, RandomMDP
from rlgrade.envs.recorder import Recorder, Spy
from rlgrade.envs.scripted import Scripted
from rlgrade.envs.tabular import Cliff, Corridor, RandomWalk, TableEnv

__all__ = [
    "BernoulliBandit",
    "Chooser",
    "Cliff",
    "Corridor",
    "GaussianBandit",
    "NoisyObservations",
    "RandomMDP",
    "RandomWalk",
    "Recorder",
    "Scripted",
    "Spy",
    "TableEnv",
]
