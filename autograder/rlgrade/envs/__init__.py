"""Environments and callbacks that checks and experiments hand to student code. They hold no answers."""

from rlgrade.envs.bandits import BernoulliBandit, GaussianBandit
from rlgrade.envs.chooser import Chooser
from rlgrade.envs.noisy import NoisyObservations, RandomMDP
from rlgrade.envs.recorder import Recorder, Spy
from rlgrade.envs.scripted import Scripted
from rlgrade.envs.short_corridor import ShortCorridor
from rlgrade.envs.tabular import Cliff, Corridor, RandomWalk, TableEnv
from rlgrade.envs.walks import LongWalk, Loop

__all__ = [
    "BernoulliBandit",
    "Chooser",
    "Cliff",
    "Corridor",
    "GaussianBandit",
    "LongWalk",
    "Loop",
    "NoisyObservations",
    "RandomMDP",
    "RandomWalk",
    "Recorder",
    "Scripted",
    "ShortCorridor",
    "Spy",
    "TableEnv",
]
