"""Small gymnasium environments for experiments and checks. Students have them too, so they hold no answers."""

from rlgrade.envs.bandits import BernoulliBandit, GaussianBandit
from rlgrade.envs.tabular import Cliff, Corridor, RandomWalk, TableEnv

__all__ = ["BernoulliBandit", "Cliff", "Corridor", "GaussianBandit", "RandomWalk", "TableEnv"]
