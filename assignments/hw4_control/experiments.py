"""The figures of Homework 4, drawn with your functions by `rlgrade plot hw4_control`. Change them as you like."""

from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from rlgrade.envs import Cliff
from rlgrade.plotting import Lab, experiment
from rlgrade.plotting.animation import Animation, Panel
from rlgrade.plotting.charts import CLIFF_LANDMARKS, CLIFF_MAP, band, block_means, cliff_path, grid, level, new_figure
from rlgrade.plotting.episodes import Camera, Episode, play
from rlgrade.plotting.scenes import CartPole, Grid

Schedule = Callable[[int], float]
Learner = Callable[..., tuple[np.ndarray, list[float]]]
CLIFF_RUNS, CLIFF_EPISODES = 9, 400
CLIFF_BLOCKS = range(0, CLIFF_EPISODES + 1, 25)
TAXI_OPTIMUM = 7.93


@experiment("train_sarsa", "train_q_learning", "train_expected_sarsa", "epsilon_greedy")
def cliff(lab: Lab) -> tuple[Figure, Animation]:
    figure = new_figure(r"On-policy and off-policy on the cliff, with $\varepsilon$ = 0.1 and $\alpha$ = 0.5")
    curves, paths = figure.subplots(1, 2)
    grid(paths, CLIFF_MAP, CLIFF_LANDMARKS)
    learners = {"SARSA": lab.train_sarsa, "Q-learning": lab.train_q_learning}
    learners["Expected SARSA"] = lab.train_expected_sarsa
    panels = [Panel("Before learning: all actions tie", Grid(CLIFF_MAP), _greedy_on_cliff(lab, np.zeros((48, 4))))]
    for index, (name, train) in enumerate(learners.items()):
        tables, returns = _cliff_runs(lab, train, lambda _: 0.1)
        band(curves, *block_means(returns, CLIFF_BLOCKS), name)
        walks = sorted((_greedy_on_cliff(lab, Q) for Q in tables), key=lambda walk: sum(walk.rewards))
        median = walks[len(walks) // 2]
        outcome = f"return {sum(median.rewards):g}" if median.ending == "terminated" else "never arrives"
        cliff_path(
            paths, median.states, 0.14 * (index - 1), color=f"C{index}", linewidth=2.5, label=f"{name}: {outcome}"
        )
        panels.append(Panel(f"After {name}", Grid(CLIFF_MAP), median))
    level(curves, -13, "optimal, without exploring")
    curves.set(title=f"While learning: mean of {CLIFF_RUNS} runs", xlabel="episode", ylabel="return", ylim=(-120, 0))
    curves.legend(loc="lower right", ncols=2)
    paths.set_title("The greedy path afterwards: the median run")
    paths.legend(loc="upper center", bbox_to_anchor=(0.5, 0))
    return figure, Animation(f"Acting greedily, before and after {CLIFF_EPISODES} episodes", *panels, columns=2)


@experiment("train_q_learning", "linear_epsilon", "exponential_epsilon")
def epsilon_schedules(lab: Lab) -> Figure:
    figure = new_figure("Constant against decaying epsilon: Q-learning on the cliff")
    shapes, curves = figure.subplots(1, 2)
    schedules: dict[str, Schedule] = {
        "constant 0.1": lambda _: 0.1,
        "constant 0.01": lambda _: 0.01,
        "linear": lambda i: lab.linear_epsilon(i, 0.3, 0.0, 300),
        "exponential": lambda i: lab.exponential_epsilon(i, 0.3, 0.001, 0.98),
    }
    for name, schedule in schedules.items():
        _, returns = _cliff_runs(lab, lab.train_q_learning, schedule)
        shapes.plot([schedule(i) for i in range(CLIFF_EPISODES)], label=name)
        band(curves, *block_means(returns, CLIFF_BLOCKS), f"{name}: {np.mean(returns):.0f} overall")
    level(curves, -13, "optimal")
    shapes.set(title="The schedules", xlabel="episode", ylabel=r"$\varepsilon$")
    curves.set(title=f"Mean of {CLIFF_RUNS} runs", xlabel="episode", ylabel="return", ylim=(-200, 0))
    shapes.legend()
    curves.legend(loc="lower right")
    return figure


@experiment("train_q_learning", "linear_epsilon", "epsilon_greedy")
def taxi(lab: Lab) -> Figure:
    env = lab.seeded("Taxi-v4", 0)
    alpha = 1.0  # Taxi is deterministic, so there is no noise for a smaller step size to average out
    Q, returns = _long_run(
        lab, lab.train_q_learning, env, 3000, alpha, 0.99, lambda i: lab.linear_epsilon(i, 0.3, 0.0, 2000)
    )
    starts = np.flatnonzero(env.get_wrapper_attr("initial_state_distrib"))
    greedy = np.mean([_greedy_return(lab, env, Q, int(start)) for start in starts])
    figure = new_figure(f"Q-learning on Taxi: the greedy policy averages {greedy:.2f} over all {len(starts)} starts")
    whole, close = figure.subplots(1, 2)
    for axes in (whole, close):
        _learning_curve(axes, returns, 100)
        level(axes, TAXI_OPTIMUM, f"optimal mean, {TAXI_OPTIMUM}")
    whole.set_title(r"$\varepsilon$ falls from 0.3 to 0 over 2,000 episodes")
    whole.legend(loc="lower right", markerscale=4)
    close.set(title="The same run, close up", ylim=(-20, 17))
    return figure


@experiment("train_q_learning", "exponential_epsilon", "discretize")
def cartpole(lab: Lab) -> tuple[Figure, Animation]:
    # Cart position and speed, then pole angle and angular speed. One cell ignores a coordinate.
    high, bins = np.array([2.4, 3.0, 0.21, 1.5]), np.array([1, 1, 6, 12])

    def run(n_episodes: int, epsilon: Schedule) -> tuple[list[float], list[Episode]]:
        camera = Camera(gym.make("CartPole-v1", disable_env_checker=True))
        env = _numbered(camera, int(bins.prod()), lambda x: lab.discretize(x, -high, high, bins))
        _, returns = _long_run(lab, lab.train_q_learning, lab.seeded(env, 0), n_episodes, 0.2, 0.99, epsilon)
        return returns, camera.episodes

    figure = new_figure(
        f"Q-learning on CartPole, with {bins[2]} cells for the pole's angle and {bins[3]} for its speed"
    )
    axes = figure.subplots()
    returns, episodes = run(350, lambda i: lab.exponential_epsilon(i, 1.0, 0.02, 0.985))
    _learning_curve(axes, returns, 25)
    random_returns, _ = run(100, lambda _: 1.0)
    random_mean = float(np.mean(random_returns))
    level(axes, random_mean, f"random agent, {random_mean:.0f}")
    axes.legend(loc="upper left", markerscale=4)
    first, last = Panel("The first episode", CartPole(), episodes[0]), Panel("The last", CartPole(), episodes[-1])
    return figure, Animation("Q-learning on CartPole", first, last)


@experiment("train_mc_control")
def blackjack(lab: Lab) -> Figure:
    n_episodes, shape = 100_000, (32, 11, 2)  # the player's sum, the dealer's card, and whether an ace counts as 11
    env = gym.make("Blackjack-v1", disable_env_checker=True)
    env = _numbered(env, int(np.prod(shape)), lambda hand: np.ravel_multi_index(hand, shape))
    env = lab.seeded(env, 0, step_budget=5 * n_episodes)
    Q, _ = _long_run(lab, lab.train_mc_control, env, n_episodes, None, 1.0, lambda _: 0.2)
    stick, hit = np.moveaxis(np.reshape(Q, (*shape, 2))[12:22, 1:], -1, 0)
    figure = new_figure(f"Monte Carlo control on Blackjack: the greedy policy after {n_episodes:,} hands", height=4.2)
    colors = {"stick": "#cfe3f0", "hit": "#d55e00"}
    for ace, axes in enumerate(figure.subplots(1, 2)):
        hits = hit[..., ace] > stick[..., ace]
        palette = ListedColormap(list(colors.values()))
        axes.pcolormesh(range(1, 11), range(12, 22), hits, cmap=palette, vmin=0, vmax=1, edgecolor="white")
        axes.set(title="With an ace that counts as 11" if ace else "Without such an ace", yticks=range(12, 22))
        axes.set(xlabel="the dealer's card", ylabel="the player's sum")
        axes.set_xticks(range(1, 11), ["A", *map(str, range(2, 11))])
    figure.legend(
        handles=[Patch(color=color, label=name) for name, color in colors.items()], loc="outside right center"
    )
    return figure


def _cliff_runs(lab: Lab, train: Learner, epsilon: Schedule) -> tuple[list[Any], list[Any]]:
    runs = [
        train(lab.seeded(Cliff(), seed), CLIFF_EPISODES, 0.5, 1.0, epsilon, np.random.default_rng(seed))
        for seed in lab.track(range(CLIFF_RUNS))
    ]
    return [Q for Q, _ in runs], [returns for _, returns in runs]


def _long_run(
    lab: Lab, train: Learner, env: gym.Env, n_episodes: int, alpha: float | None, gamma: float, epsilon: Schedule
) -> tuple[np.ndarray, list[float]]:
    """One run, whose schedule also moves the progress bar."""

    def reporting(episode: int) -> float:
        lab.progress(episode, n_episodes)
        return epsilon(episode)

    return train(env, n_episodes, alpha, gamma, reporting, np.random.default_rng(0))


def _greedy_on_cliff(lab: Lab, Q: np.ndarray) -> Episode:
    rng = np.random.default_rng(0)
    return play(lab.seeded(Cliff(), 0), lambda s: lab.epsilon_greedy(np.asarray(Q[s]), 0.0, rng), most_steps=60)


def _greedy_return(lab: Lab, env: gym.Env, Q: np.ndarray, s: int) -> float:
    """What the greedy policy earns from `s` in at most 200 steps, read off a deterministic environment's table."""
    table, rng, total = env.get_wrapper_attr("P"), np.random.default_rng(0), 0.0
    for _ in range(200):
        [(_, s, reward, arrived)] = table[s][lab.epsilon_greedy(np.asarray(Q[s]), 0.0, rng)]
        total += reward
        if arrived:
            break
    return total


def _numbered(env: gym.Env, n_states: int, number: Callable[[Any], Any]) -> gym.Env:
    """The environment with each observation replaced by its number, so that a table can hold it."""
    return gym.wrappers.TransformObservation(env, lambda seen: int(number(seen)), gym.spaces.Discrete(n_states))


def _learning_curve(axes: Axes, returns: list[float], block: int) -> None:
    axes.plot(range(1, len(returns) + 1), returns, ".", markersize=2.5, alpha=0.35, label="one episode")
    axes.plot(*block_means(returns, range(0, len(returns) + 1, block)), linewidth=2, label=f"mean of {block}")
    axes.set(xlabel="episode", ylabel="return")
