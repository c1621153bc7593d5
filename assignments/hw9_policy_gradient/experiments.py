"""The figures of Homework 9, drawn with your functions by `rlgrade plot hw9_policy_gradient`. Change them freely."""

from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from matplotlib.figure import Figure

from rlgrade.envs import ShortCorridor
from rlgrade.plotting import Lab, experiment
from rlgrade.plotting.animation import Animation, Panel
from rlgrade.plotting.charts import block_means, new_figure
from rlgrade.plotting.episodes import Camera, Episode, play
from rlgrade.plotting.network import Adam, Network
from rlgrade.plotting.scenes import CartPole, Pendulum

CORRIDOR_RUNS, CORRIDOR_EPISODES, CORRIDOR_START = 40, 300, 0.1
CARTPOLE_RUNS, CARTPOLE_EPISODES, CARTPOLE_STEPS = 5, 200, 200
PPO_RUNS, PPO_BATCHES, PPO_EPISODES, PPO_EPOCHS, PPO_MINIBATCHES = 3, 25, 8, 10, 8
PENDULUM_STEPS = 200
NEARLY_NEVER = 0.005
PAIRS = np.triu_indices(5)


@experiment("softmax", "reinforce_gradient")
def short_corridor(lab: Lab) -> Figure:
    figure = new_figure("REINFORCE on the short corridor, where all states look alike")
    landscape, learning = figure.subplots(1, 2, width_ratios=(2, 3))
    chances = np.linspace(0.02, 0.98, 481)
    values = _corridor_value(chances)
    landscape.plot(chances, values, color="0.25")
    best = f"the best: {chances[values.argmax()]:.2f}, worth {values.max():.2f}"
    landscape.plot(chances[values.argmax()], values.max(), "*", color="C4", markersize=12, label=best)
    landscape.plot(CORRIDOR_START, _corridor_value(CORRIDOR_START), "o", color="C3", label="where learning starts")
    landscape.set(title="Every policy", xlabel="chance of choosing right", ylabel="value of the start", ylim=(-50, -8))
    landscape.legend(loc="lower center")
    for power, has_baseline in [(-12, False), (-8, False), (-8, True)]:
        runs = [_learn_corridor(lab, 2.0**power, has_baseline, seed) for seed in lab.track(range(CORRIDOR_RUNS))]
        shortfalls = values.max() - _corridor_value(np.array(runs))
        episodes, means = block_means(shortfalls, range(0, CORRIDOR_EPISODES + 1, 20))
        low, median, high = np.percentile(means, [25, 50, 75], axis=0)
        label = rf"$\alpha = 2^{{{power}}}$, {'with a' if has_baseline else 'no'} baseline"
        (line,) = learning.plot(episodes, median, label=label)
        learning.fill_between(episodes, low, high, color=line.get_color(), alpha=0.18, linewidth=0)
    learning.set(title=f"Learning: the median of {CORRIDOR_RUNS} runs, and the middle half of them", xlabel="episode")
    learning.set(ylabel="shortfall from the best value (log scale)", yscale="log")
    learning.yaxis.set_major_formatter("{x:g}")
    learning.legend(loc="upper right")
    return figure


def _corridor_value(chance_of_right: Any) -> np.ndarray:
    """The value of the start, from the Bellman equations. The chance is kept off 0 and 1, which never arrive."""
    p = np.clip(chance_of_right, NEARLY_NEVER, 1 - NEARLY_NEVER)[..., None, None]
    moves = np.zeros((2, 4, 4))
    for s, a in np.ndindex(3, 2):
        [(_, s_next, _, _)] = ShortCorridor().P[s][a]
        moves[a, s, s_next] = 1
    visits = np.linalg.inv(np.eye(4) - (1 - p) * moves[0] - p * moves[1])
    return -visits[..., 0, :3].sum(axis=-1)


def _learn_corridor(lab: Lab, alpha: float, has_baseline: bool, seed: int) -> list[float]:
    """The chance of choosing right before each episode. The one feature is 1 in every state."""
    env, rng = ShortCorridor(time_limit=150), np.random.default_rng(seed)
    theta, usual_return, chances = np.log([[1 - CORRIDOR_START], [CORRIDOR_START]]), 0.0, []
    for _ in range(CORRIDOR_EPISODES):
        chances.append(float(lab.softmax(theta[:, 0].copy())[1]))
        if not NEARLY_NEVER < chances[-1] < 1 - NEARLY_NEVER:
            continue  # it has all but stopped arriving, so the run counts as lost
        actions = (rng.random(env.time_limit) < chances[-1]).astype(int)
        env.reset()
        n_steps, terminated, truncated = 0, False, False
        while not (terminated or truncated):
            _, _, terminated, truncated, _ = env.step(actions[n_steps])
            n_steps += 1
        baseline = np.full(n_steps, usual_return if has_baseline else 0.0)
        episode = np.ones((n_steps, 1)), actions[:n_steps], -np.ones(n_steps)
        theta = theta + alpha * np.asarray(lab.reinforce_gradient(theta, *episode, baseline, 1.0))
        usual_return += 0.2 * (-(n_steps + 1) / 2 - usual_return)  # towards the mean of this episode's returns
    return chances


@experiment("train_reinforce", "train_actor_critic")
def cartpole(lab: Lab) -> tuple[Figure, Animation]:
    figure = new_figure(f"CartPole, for {CARTPOLE_STEPS} steps at most: mean of {CARTPOLE_RUNS} runs, and each run")
    axes, n_features = figure.subplots(), len(_cartpole_features(np.zeros(4)))
    methods = {"REINFORCE": (lab.train_reinforce, (0.0005,)), "actor-critic": (lab.train_actor_critic, (0.02, 0.2))}
    for color, (name, (train, step_sizes)) in enumerate(methods.items()):
        runs = []
        for seed in lab.track(range(CARTPOLE_RUNS)):
            camera = Camera(gym.make("CartPole-v1", max_episode_steps=CARTPOLE_STEPS, disable_env_checker=True))
            task = lab.seeded(camera, seed), _cartpole_features, n_features, CARTPOLE_EPISODES
            runs.append(train(*task, *step_sizes, 0.99, np.random.default_rng(seed))[-1])
        episodes, means = block_means(runs, range(0, CARTPOLE_EPISODES + 1, 10))
        axes.plot(episodes, means.T, color=f"C{color}", linewidth=0.7, alpha=0.4)
        axes.plot(episodes, means.mean(axis=0), color=f"C{color}", linewidth=2.2, label=name)
    axes.set(xlabel="episode", ylabel="return, mean of 10 episodes", ylim=(0, 1.05 * CARTPOLE_STEPS))
    axes.legend(loc="lower right")
    before = Panel("The first episode", CartPole(), camera.episodes[0])
    after = Panel(f"Episode {len(camera.episodes)}", CartPole(), camera.episodes[-1])
    return figure, Animation("Actor-critic on CartPole", before, after)


def _cartpole_features(observation: np.ndarray) -> np.ndarray:
    """1, the four readings squeezed into (-1, 1), and their products in pairs, which the critic needs."""
    readings = np.append(1.0, np.tanh(observation / (2.4, 2.0, 0.2, 1.5)))
    return np.outer(readings, readings)[PAIRS]


@experiment("gaussian_score", "gae", "ppo_objective")
def ppo_pendulum(lab: Lab) -> tuple[Figure, Animation]:
    figure = new_figure(f"PPO on Pendulum, with {PPO_EPOCHS} passes over each batch: {PPO_RUNS} runs of each")
    learning, moving = figure.subplots(1, 2)
    steps = np.arange(1, PPO_BATCHES + 1) * PPO_EPISODES * PENDULUM_STEPS / 1000
    for color, (label, clip) in {"C1": ("no clipping", 1e9), "C0": ("clip = 0.2", 0.2)}.items():
        for seed in range(PPO_RUNS):
            agent = _PPO(lab, clip, seed)
            before = agent.film()
            returns, distances = zip(*(agent.improve() for _ in lab.track(range(PPO_BATCHES))), strict=True)
            learning.plot(steps, returns, color=color, label=None if seed else label)
            moving.plot(steps, distances, color=color)
    learning.set(title="What it earns", xlabel="thousands of steps", ylabel="mean return in the batch")
    moving.set(title="How far each batch moves the policy", xlabel="thousands of steps", yscale="log")
    moving.set(ylabel="KL divergence from old to new (log scale)")
    learning.legend(loc="upper left")
    panels = Panel("Before learning", Pendulum(), before), Panel("After learning", Pendulum(), agent.film())
    return figure, Animation("PPO on Pendulum, with clip = 0.2", *panels)


class _Batch(NamedTuple):
    """One entry, or row, for each step. The episodes follow one another."""

    X: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    X_next: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray


class _PPO:
    """One network gives the mean of the torque, and another the state's value. log_std is the same in all states."""

    GAMMA, LAM, STEP_SIZE = 0.9, 0.9, 3e-3
    SCALES = np.array([1.0, 1.0, 4.0])
    """Of an observation: the angle's cosine and sine, and its speed."""

    def __init__(self, lab: Lab, clip: float, seed: int) -> None:
        self.lab, self.clip, self.rng = lab, clip, np.random.default_rng(seed)
        self.envs = [gym.make("Pendulum-v1", disable_env_checker=True) for _ in range(PPO_EPISODES)]
        self.actor, self.critic = Network([3, 32, 32, 1], self.rng, 0.01), Network([3, 32, 32, 1], self.rng)
        self.log_std = np.zeros(1)
        self.optimiser = Adam([*self.actor.parameters, self.log_std, *self.critic.parameters], self.STEP_SIZE)

    def improve(self) -> tuple[float, float]:
        """Plays one batch and learns from it. Gives its mean return, and how far the policy moved."""
        batch = self._play()
        values, next_values = self.critic.forward(batch.X)[:, 0], self.critic.forward(batch.X_next)[:, 0]
        flags = batch.terminated, batch.truncated
        # Smaller rewards keep the values within the critic's easy reach.
        advantages = np.array(self.lab.gae(batch.rewards / 10, values, next_values, *flags, self.GAMMA, self.LAM))
        targets, advantages = values + advantages, (advantages - advantages.mean()) / advantages.std()
        old_means, old_log_std = self.actor.forward(batch.X)[:, 0], self.log_std[0]
        old_log_probs = self._log_probs(old_means, batch.actions)
        for _ in range(PPO_EPOCHS):
            for rows in np.array_split(self.rng.permutation(len(values)), PPO_MINIBATCHES):
                self._step(batch.X[rows], batch.actions[rows], old_log_probs[rows], advantages[rows], targets[rows])
        spread = np.exp(2 * old_log_std) + np.mean((self.actor.forward(batch.X)[:, 0] - old_means) ** 2)
        distance = self.log_std[0] - old_log_std + spread / (2 * np.exp(2 * self.log_std[0])) - 0.5
        return batch.rewards.sum() / PPO_EPISODES, distance

    def film(self) -> Episode:
        """An episode that starts near the bottom."""
        env = gym.make("Pendulum-v1", disable_env_checker=True)
        env.reset(seed=0)
        return play(env, lambda observation: self._draw(observation / self.SCALES), most_steps=160)

    def _draw(self, X: np.ndarray) -> np.ndarray:
        """Pendulum itself keeps a torque within its limits."""
        return self.rng.normal(self.actor.forward(X), np.exp(self.log_std))

    def _play(self) -> _Batch:
        """All the episodes side by side. They are equally long, as only the time limit ends one."""
        X = np.array([env.reset(seed=int(self.rng.integers(2**31)))[0] for env in self.envs]) / self.SCALES
        steps = []
        for _ in range(PENDULUM_STEPS):
            actions = self._draw(X)
            outcomes = [env.step(action)[:4] for env, action in zip(self.envs, actions, strict=True)]
            observations, rewards, terminated, truncated = map(np.array, zip(*outcomes, strict=True))
            steps.append((X, actions[:, 0], rewards, observations / self.SCALES, terminated, truncated))
            X = observations / self.SCALES
        return _Batch(*(np.concatenate(np.stack(column, axis=1)) for column in zip(*steps, strict=True)))

    def _log_probs(self, means: np.ndarray, actions: np.ndarray) -> np.ndarray:
        return -(((actions - means) / np.exp(self.log_std)) ** 2) / 2 - self.log_std - np.log(2 * np.pi) / 2

    def _step(
        self, X: np.ndarray, actions: np.ndarray, old_log_probs: np.ndarray, advantages: np.ndarray, targets: np.ndarray
    ) -> None:
        """The chain rule: from the objective to the log probabilities, on to the normals, and into the network."""
        means = self.actor.forward(X)[:, 0]
        _, gradient = self.lab.ppo_objective(self._log_probs(means, actions), old_log_probs, advantages, self.clip)
        # The samples are independent normals, so they can be the coordinates of one call.
        for_means, for_log_stds = self.lab.gaussian_score(means, np.repeat(self.log_std, len(X)), actions)
        downhill = -np.asarray(gradient)
        for_actor = self.actor.backward((downhill * for_means)[:, None])
        for_critic = self.critic.backward((self.critic.forward(X) - targets[:, None]) / len(X))
        self.optimiser.descend([*for_actor, np.sum(downhill * for_log_stds, keepdims=True), *for_critic])
