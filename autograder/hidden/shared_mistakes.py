"""Mistakes that more than one assignment can have. Each function takes the names of the exercises to edit."""

from rlgrade.grading.diagnosis.catalogue import Mistake, edit
from rlgrade.grading.diagnosis.symptoms import GENERAL

SPREAD, SHARE = "epsilon / len(q)", "(1 - epsilon) / np.count_nonzero(best) * best"
BEST = "best = q == q.max()"


def epsilon_greedy_mistakes(function):
    def mistake(id, message, *alternatives):
        return Mistake(id, message, *(edit(function, changes) for changes in alternatives))

    def with_epsilon(value):
        return {BEST: f"epsilon = {value}; {BEST}"}

    def with_best(value):
        return {BEST: f"best = {value}"}

    first, last = "np.arange(len(q)) == q.argmax()", "np.arange(len(q)) == len(q) - 1 - q[::-1].argmax()"
    only_others = "(epsilon * ~best / (~best).sum() if (~best).any() else epsilon / len(q))"
    return [
        mistake(
            "eg-flipped",
            "You explore with probability 1 - epsilon and exploit with epsilon. It is the other way round.",
            with_epsilon("1 - epsilon"),
        ),
        mistake(
            "eg-first-tie",
            "Ties always go to the lowest index, as argmax gives them. All best actions share the greedy choice "
            "equally.",
            with_best(first),
            with_best(f"q == q.max() if np.ptp(q) == 0 else {first}"),
        ),
        mistake(
            "eg-last-tie",
            "Ties always go to the highest index. All best actions share the greedy choice equally.",
            with_best(last),
        ),
        mistake(
            "eg-biased-ties",
            "Among tied actions, the first is twice as likely as the others. Is it entered twice in your list of ties?",
            {SHARE: f"(1 - epsilon) * (w := best * 1.0 + ({first})) / w.sum()"},
            {SHARE: "(1 - epsilon) * (w := best * (1.0 + (np.arange(len(q)) == 0))) / w.sum()"},
        ),
        mistake(
            "eg-coin-flip-ties",
            "With three or more tied actions, later ones are likelier. A coin flip at each tie is not an even choice.",
            {SHARE: "(1 - epsilon) * best * 0.5 ** (best.sum() + 1 - np.maximum(best.cumsum(), 2))"},
        ),
        mistake(
            "eg-excludes-greedy",
            "Exploration leaves out the best actions. It is uniform over all actions, the best included.",
            {SPREAD: only_others},
            {SPREAD: "(epsilon * (1 - best / best.sum()) / (len(q) - 1) if len(q) > 1 else epsilon)"},
        ),
        mistake(
            "eg-last-action-missed",
            "Exploration never picks the last action. The upper bound of rng.integers is already exclusive.",
            {SPREAD: "epsilon * (np.arange(len(q)) < max(len(q) - 1, 1)) / max(len(q) - 1, 1)"},
        ),
        mistake(
            "eg-first-action-missed",
            "Exploration never picks action 0. Actions count from 0.",
            {SPREAD: "epsilon * (np.arange(len(q))[::-1] < max(len(q) - 1, 1)) / max(len(q) - 1, 1)"},
        ),
        mistake(
            "eg-index-vs-value",
            "You look for ties by comparing values with argmax, which is an index. Compare them with the maximum.",
            with_best("q == q.argmax()"),
        ),
        mistake(
            "eg-action-zero-falsy",
            "When the best action is 0 you act at random, as if there were none: 0 is false in Python.",
            with_best("q == q.max() if q.argmax() else np.ones(len(q), bool)"),
            {SHARE: "(1 - epsilon) * ((best & (np.arange(len(q)) > 0)) + best[0] / len(q)) / best.sum()"},
        ),
        mistake(
            "eg-argmax-from-zero",
            "When all values are negative you miss the best action. Your running maximum starts at 0; start it at the "
            "first value.",
            with_best("q == q.max() if q.max() >= 0 else np.arange(len(q)) == 0"),
            with_best("q == q.max() if q.max() >= 0 else np.ones(len(q), bool)"),
            with_best("q == max(q.max(), 0)"),
        ),
        mistake("eg-argmin", "Your greedy choice is the action with the lowest value.", with_best("q == q.min()")),
        mistake("eg-always-random", "Your choice ignores the values: it is always uniform.", with_epsilon("1.0")),
        mistake(
            "eg-never-explores", "You never explore: the choice is greedy whatever epsilon is.", with_epsilon("0.0")
        ),
        mistake(
            "eg-applied-twice",
            "Epsilon is mixed in twice, so you explore at the wrong rate. Either flip a coin or draw from the "
            "probabilities, not both.",
            with_epsilon("2 * epsilon - epsilon**2"),
            with_epsilon("epsilon**2"),
        ),
        mistake(
            "eg-explores-at-zero",
            "With epsilon = 0 you still explore. Look for a default that replaces 0, a floor, or <= where < belongs.",
            *(with_epsilon(f"epsilon or {default}") for default in (0.1, 0.05, 0.01, 1.0)),
        ),
        mistake(
            "eg-loose-ties",
            "You treat clearly different values as tied. Compare them unrounded, and no more loosely than "
            "numpy.isclose.",
            *(with_best(f"q >= q.max() - {gap}") for gap in (1e-2, 1e-3, 1e-4, 1e-6)),
            *(with_best(f"q.round({digits}) == q.round({digits}).max()") for digits in (2, 3, 4, 6)),
        ),
    ]


def episode_loop_mistakes(functions):
    def mistake(id, message, *alternatives, symptom=None):
        return Mistake(id, message, *(edit(functions, changes) for changes in alternatives), symptom=symptom)

    step, ends = "s_next, r, terminated, truncated, _ = env.step(a)", "terminated or truncated"
    return [
        mistake(
            "loop-old-api",
            GENERAL["loop-old-api"],
            {"s, _ = env.reset()": "s = env.reset()"},
            {step: "s_next, r, terminated, _ = env.step(a); truncated = False"},
            symptom="loop-old-api",
        ),
        mistake(
            "loop-precedence",
            GENERAL["steps-when-truncated"],
            {ends: "terminated"},
            symptom="steps-when-truncated",
        ),
        mistake(
            "loop-reseed",
            "You pass the same seed to every reset, so each episode has the same luck. The environment arrives seeded.",
            {"env.reset()": "env.reset(seed=42)"},
            symptom="reseeds",
        ),
        mistake(
            "loop-cliff-ends",
            "You end the episode at a fall. A fall pays -100 and puts the agent back at the start, but the episode "
            "goes on.",
            {ends: f"{ends} or r == -100"},
            symptom="fall-ends",
        ),
        mistake(
            "loop-step-cap",
            "You leave an episode before the environment ends it. Play on until terminated or truncated, however long "
            "that takes.",
            {"while not done:": "for _t in range(1000):\n            if done: break"},
            symptom="episode-cut-short",
        ),
        mistake(
            "loop-episode-count",
            "You do not play exactly n_episodes episodes. Check the loop's range, and any early stop.",
            {"range(n_episodes)": "range(n_episodes + 1)"},
            symptom="episode-count",
        ),
        mistake(
            "loop-array-action",
            "You pass an array to step, where it takes a single action. Leave out `size` when you draw.",
            {"env.step(a)": "env.step(np.array([a]))"},
            symptom="array-action",
        ),
        mistake(
            "loop-stale-state",
            "Your state never advances: every step is treated as if it began in the episode's first state.",
            {"done = s_next,": "done = s,"},
        ),
        mistake(
            "loop-reward-changed",
            "You learn from clipped or whole-number rewards, not from the rewards as they come.",
            {step: f"{step}; r = int(r)"},
            {step: f"{step}; r = max(min(r, 1), -1)"},
        ),
    ]


def other_generator(functions):
    message = GENERAL["other-generator"]
    return Mistake(
        "eg-other-rng", message, edit(functions, {"rng": "np.random.default_rng()"}), symptom="other-generator"
    )
