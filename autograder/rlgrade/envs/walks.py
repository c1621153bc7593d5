"""Small tasks on which multi-step and off-policy estimates can be held to known values."""

from rlgrade.envs.tabular import RandomWalk, TableEnv


class LongWalk(RandomWalk):
    """Sutton and Barto's Example 7.1: a random walk on which leaving on the left pays -1, and on the right 1.

    Under the uniform policy with gamma = 1, state `s` is worth 2 s / (n + 1) - 1.
    """

    def __init__(self, n: int = 19) -> None:
        super().__init__(n)
        self.P[1][0] = [(1.0, 0, -1.0, True)]


class Loop(TableEnv):
    """Sutton and Barto's Example 5.5: state 0, and the terminal state 1.

    Action 0 stays with probability 0.9, and otherwise ends the episode with reward 1. Action 1 ends it with reward 0.
    """

    def __init__(self) -> None:
        end = (1.0, 1, 0.0, True)
        super().__init__({0: {0: [(0.9, 0, 0.0, False), (0.1, 1, 1.0, True)], 1: [end]}, 1: {0: [end], 1: [end]}})
