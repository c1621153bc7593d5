"""Mistakes in the functions that do one calculation. A training loop that inlines one is diagnosed from here too."""

from rlgrade.grading.diagnosis.catalogue import Mistake, edit, rewrite

from ..shared_mistakes import SHARE, SPREAD

STEPS = "sarsa_step q_learning_step expected_sarsa_step"
TARGET = "r if terminated else r + gamma * next_value"
UPDATE = "Q[s, a] += alpha * (target - Q[s, a])"
MAX, SAMPLED = "Q[s_next].max()", "Q[s_next, a_next]"
EXPECTED = "epsilon * q.sum() / len(q) + (1 - epsilon) * q.max()"
CELLS = "np.clip(np.floor(position), 0, bins - 1)"
FLATTEN = "np.ravel_multi_index(tuple(cells), tuple(bins))"
BY_HAND = "cells @ np.append(np.cumprod(bins[:0:-1])[::-1], 1)"


def step(id, message, *alternatives):
    return Mistake(id, message, *(edit(STEPS, changes) for changes in alternatives))


def expectation(id, message, *formulas):
    return Mistake(id, message, *(edit("expected_sarsa_step", {EXPECTED: formula}) for formula in formulas))


TARGETS = [
    step(
        "q-state-zero-falsy",
        "When the next state is 0 you do not bootstrap: 0 is false in Python.",
        {"r if terminated": "r if terminated or not s_next"},
    ),
    step(
        "q-no-terminal-mask",
        "On a terminal step your target still adds gamma times the next value. Nothing follows the end of an episode.",
        {"r if terminated else ": ""},
    ),
    step(
        "q-terminal-reward-lost",
        "On a terminal step you drop the reward too. Only the bootstrap term goes.",
        {"r if terminated": "0 if terminated"},
    ),
    step(
        "q-mask-flipped",
        "You bootstrap only on terminal steps. It is the other way round.",
        {"if terminated": "if not terminated"},
    ),
    step("q-no-gamma", "Gamma is missing from your target.", {"gamma * ": ""}),
    step("q-alpha-as-gamma", "The step size stands where the discount belongs.", {"gamma * ": "alpha * "}),
    step(
        "q-gamma-on-reward",
        "Gamma multiplies the reward too. It discounts only the next value.",
        {"r + gamma * next_value": "gamma * (r + next_value)"},
        {TARGET: "gamma * (r + next_value * (not terminated))"},
    ),
    step(
        "q-gamma-on-difference",
        "A bracket puts the old value under gamma. Only the next value is discounted.",
        {"(target - Q[s, a])": "(target - gamma * Q[s, a])"},
        {"(target - Q[s, a])": "(target - (1 if terminated else gamma) * Q[s, a])"},
    ),
    step(
        "q-minus-for-times",
        "A minus or plus stands between gamma and the next value. They are multiplied.",
        {"gamma * next_value": "gamma - next_value"},
        {TARGET: "r + gamma - next_value * (not terminated)"},
        {"gamma * next_value": "gamma + next_value"},
    ),
    step(
        "q-zero-gamma-falsy",
        "With gamma = 0 you use another gamma. Is 0 being read as 'not given'?",
        *({"gamma * ": f"(gamma or {default}) * "} for default in (1.0, 0.99)),
    ),
    Mistake(
        "q-current-state",
        "You bootstrap from the state just left, not from the next one.",
        edit("q_learning_step expected_sarsa_step", {"Q[s_next]": "Q[s]"}),
        edit("sarsa_step", {SAMPLED: "Q[s, a_next]"}),
    ),
    Mistake(
        "q-same-action",
        "You bootstrap from the action just taken, in the next state. Look again at which next value this method uses.",
        edit("q_learning_step", {MAX: "Q[s_next, a]"}),
        edit("sarsa_step", {SAMPLED: "Q[s_next, a]"}),
    ),
    Mistake(
        "q-argmax-as-value",
        "You bootstrap from the index of the best action, not from its value.",
        edit("q_learning_step", {".max()": ".argmax()"}),
    ),
    Mistake(
        "q-max-from-zero",
        "Your maximum over the next state is never below zero. Start it from the first value, not from 0.",
        edit("q_learning_step expected_sarsa_step", {".max()": ".max(initial=0)"}),
    ),
    Mistake(
        "q-max-over-wrong-entries",
        "Your maximum covers the wrong entries. It is over all actions in the row of the next state.",
        *(
            edit("q_learning_step", {MAX: wrong})
            for wrong in ("Q.max()", "Q[:, a].max()", "Q[s_next, :-1].max()", "Q[s_next, Q[s].argmax()]")
        ),
    ),
    Mistake(
        "q-not-the-max",
        "You bootstrap from the next state's mean or minimum. Q-learning takes the maximum.",
        edit("q_learning_step", {".max()": ".mean()"}),
        edit("q_learning_step", {".max()": ".min()"}),
    ),
    Mistake(
        "sarsa-is-q",
        "You bootstrap from the best next action, as Q-learning does. SARSA uses the one that it takes next.",
        edit("sarsa_step", {SAMPLED: MAX}),
    ),
    Mistake(
        "sarsa-action-zero-falsy",
        "When the next action is 0 you treat it as missing: 0 is false in Python.",
        *(edit("sarsa_step", {SAMPLED: f"{SAMPLED} if a_next else {other}"}) for other in ("0", MAX, "Q[s_next, a]")),
    ),
]

UPDATES = [
    step(
        "q-terminal-old-value-lost",
        "On a terminal step you do not subtract the old value. Only the bootstrap term goes.",
        {"r if terminated": "r + Q[s, a] if terminated"},
    ),
    step(
        "q-old-not-subtracted",
        "You add alpha times the target and never take off the old value. Step along the difference.",
        {"(target - Q[s, a])": "target"},
    ),
    step(
        "q-bracket",
        "Alpha multiplies the target but not the old value. Put their difference in brackets.",
        {"(target - Q[s, a])": "target - Q[s, a]"},
    ),
    step("q-no-alpha", "You overwrite the entry with the target. Alpha sets how far to move.", {"alpha * ": ""}),
    step(
        "q-terminal-no-alpha",
        "On a terminal step you overwrite the entry with the reward. It is still a step of size alpha.",
        {"alpha * ": "(1 if terminated else alpha) * "},
    ),
    step(
        "q-sign",
        "A sign is wrong: your update moves away from the target.",
        {UPDATE: "Q[s, a] = (1 - alpha) * Q[s, a] - alpha * target"},
        {"+=": "-="},
    ),
    step(
        "q-alpha-swapped",
        "Alpha and 1 - alpha have changed places. Alpha is the weight of the target.",
        {"alpha * ": "(1 - alpha) * "},
    ),
    step("q-assign-delta", "You store the increment in place of adding it to the old value.", {"+=": "="}),
    step(
        "q-convex-plus-equals",
        "You add (1 - alpha) * old + alpha * target on top of the old value. That form replaces it.",
        {"+= alpha": "+= Q[s, a] + alpha"},
    ),
    step(
        "q-skip-last-update",
        "You do not learn from a terminal step. Its reward is often the one that matters most.",
        {UPDATE: f"if not terminated: {UPDATE}"},
    ),
    step(
        "q-terminal-row-zeroed",
        "You set the terminal state's row to zero. Only Q[s, a] may change.",
        {UPDATE: f"Q[s_next] *= not terminated; {UPDATE}"},
    ),
    step(
        "q-whole-row",
        "You update the whole row of the state. Only the action taken changes.",
        {UPDATE: "Q[s] += alpha * (target - Q[s, a])"},
        {UPDATE: "Q[s] += alpha * (target - Q[s])"},
    ),
    step(
        "q-error-clipped",
        "You clip the TD error. Use it as it is.",
        *({"(target - Q[s, a])": f"np.clip(target - Q[s, a], -{bound}, {bound})"} for bound in (1, 10, 100)),
    ),
    step(
        "zero-alpha-falsy",
        "With alpha = 0 you use another step size. Is 0 being read as 'not given'?",
        *({"alpha * ": f"(alpha or {default}) * "} for default in (1.0, 0.1)),
    ),
    Mistake(
        "q-self-loop",
        "When s_next equals s, you bootstrap from a value that you have already changed. Work out the target first.",
        edit(
            "sarsa_step q_learning_step",
            {"next_value = ": "Q[s, a] *= 1 - alpha; next_value = ", "(target - Q[s, a])": "target"},
        ),
    ),
]

EXPECTATIONS = [
    expectation(
        "es-divides-by-states",
        "You spread epsilon over the number of states. len(Q) counts rows; the actions are its columns.",
        "epsilon * q.sum() / len(Q) + (1 - epsilon) * q.max()",
    ),
    expectation(
        "es-epsilon-undivided",
        "Each action gets the weight epsilon. It should be epsilon divided by the number of actions.",
        "epsilon * q.sum() + (1 - epsilon) * q.max()",
    ),
    expectation(
        "es-other-policy",
        "Your expectation gives the best action 1 - epsilon and the others the rest. That is not the policy: "
        "exploration covers the best action too.",
        "epsilon * (q.sum() - q.max()) / (len(q) - 1) + (1 - epsilon) * q.max() if len(q) > 1 else q.max()",
        "epsilon * q[q < q.max()].mean() + (1 - epsilon) * q.max() if np.ptp(q) else q.max()",
        "epsilon * (q.sum() - q.max()) + (1 - epsilon) * q.max()",
    ),
    expectation(
        "es-greedy-share-lost",
        "The best action misses its share of the exploration, so your weights sum to less than 1.",
        "epsilon * (q.sum() - q.max()) / len(q) + (1 - epsilon) * q.max()",
        "epsilon * q[q < q.max()].sum() / len(q) + (1 - epsilon) * q.max()",
    ),
    expectation(
        "es-ties-overcounted",
        "Every tied action gets the whole greedy weight, so your weights sum to more than 1. They share it.",
        "epsilon * q.mean() + (1 - epsilon) * q[q == q.max()].sum()",
    ),
    expectation(
        "es-uniform",
        "You take the plain mean over actions. Weight them by the epsilon-greedy probabilities.",
        "q.mean()",
    ),
    expectation(
        "es-is-q",
        "Your expectation collapses to the maximum, which is Q-learning. Epsilon must play a part.",
        "q.max()",
    ),
    expectation(
        "eg-flipped",
        "In your expectation, epsilon and 1 - epsilon have changed places.",
        "(1 - epsilon) * q.mean() + epsilon * q.max()",
    ),
    expectation(
        "es-policy-of-wrong-state",
        "You take the probabilities from the state just left. They belong to the next state.",
        "epsilon_greedy_probs(Q[s], epsilon) @ q",
    ),
    expectation(
        "es-mean-for-sum",
        "You average the weighted values. The weights sum to 1 already, so add them up.",
        f"({EXPECTED}) / len(q)",
    ),
]

PROBABILITIES = [
    Mistake(
        "es-ties-overcounted",
        "Every tied action gets the whole 1 - epsilon, so your probabilities sum to more than 1. They share it.",
        edit("epsilon_greedy_probs", {" / np.count_nonzero(best)": ""}),
    ),
    Mistake(
        "es-greedy-share-lost",
        "The best actions miss their share of the exploration, so your probabilities sum to less than 1.",
        edit("epsilon_greedy_probs", {SPREAD: f"{SPREAD} * ~best"}),
    ),
    Mistake(
        "es-epsilon-undivided",
        "Each action gets epsilon. It should be epsilon divided by the number of actions.",
        edit("epsilon_greedy_probs", {SPREAD: "epsilon"}),
    ),
    Mistake(
        "eg-greedy-share-undivided",
        "The greedy share is wrong: it is 1 - epsilon in all, split among the best actions.",
        edit("epsilon_greedy_probs", {SHARE: "(1 - epsilon) / len(q) * best"}),
        edit("epsilon_greedy_probs", {SHARE: "(1 - epsilon / best.sum()) * best"}),
    ),
]

DECAY = [
    Mistake(
        "decay-min-for-max",
        "Your floor acts as a ceiling: epsilon should never go below end.",
        edit("exponential_epsilon", {"max(": "min("}),
        rewrite("linear_epsilon", "return min(end, start + episode / duration * (end - start))"),
    ),
    Mistake(
        "decay-no-floor",
        "Epsilon keeps falling past end. It stays there.",
        edit("linear_epsilon", {"min(episode / duration, 1.0)": "episode / duration"}),
        rewrite("exponential_epsilon", "return start * rate**episode"),
        rewrite("linear_epsilon", "return max(0, start + episode / duration * (end - start))"),
    ),
    Mistake(
        "decay-precedence",
        "Brackets are missing or misplaced, so epsilon does not fall at the right pace. Check what is divided, or "
        "raised to the power.",
        rewrite("linear_epsilon", "return max(end, start - (start - end / duration) * episode)"),
        rewrite("linear_epsilon", "return max(end, start - start - end / duration * episode)"),
        rewrite("linear_epsilon", "return max(end, start - episode * start - end / duration)"),
        edit("exponential_epsilon", {"start * rate**episode": "(start * rate) ** episode"}),
    ),
    Mistake(
        "decay-int-division",
        "You divide with //, so epsilon does not fall smoothly.",
        edit("linear_epsilon", {"episode / duration": "episode // duration"}),
        rewrite("linear_epsilon", "return max(end, start - (start - end) // duration * episode)"),
    ),
    Mistake(
        "decay-off-by-one",
        "Your schedule is one episode off. Episode 0 gives start exactly, and a linear one reaches end at episode "
        "`duration`.",
        edit("linear_epsilon", {"episode / duration": "(episode + 1) / duration"}),
        edit("linear_epsilon", {"/ duration": "/ (duration + 1)"}),
        edit("linear_epsilon", {"/ duration": "/ max(duration - 1, 1)"}),
        edit("linear_epsilon", {"/ duration": "/ (duration - 1)"}),
        edit("exponential_epsilon", {"**episode": "** (episode + 1)"}),
        edit("exponential_epsilon", {"**episode": "** max(episode - 1, 0)"}),
    ),
    Mistake(
        "decay-towards-zero",
        "Your line heads for 0, so it reaches end too early. It should fall by start - end over the duration.",
        rewrite("linear_epsilon", "return max(end, start * (1 - episode / duration))"),
        rewrite("linear_epsilon", "return max(end, start - episode / duration)"),
    ),
    Mistake(
        "decay-other-formula",
        "You use another decay formula. This one multiplies start by rate once per episode, and stops at end.",
        *(
            rewrite("exponential_epsilon", f"return {formula}")
            for formula in (
                "end + (start - end) * rate**episode",
                "max(end, start * np.exp(-rate * episode))",
                "max(end, start * (1 - rate) ** episode)",
                "max(end, start * rate * episode)",
                "max(end, start * np.exp((rate - 1) * episode))",
            )
        ),
    ),
]

DISCRETISATION = [
    Mistake(
        "bin-top-edge",
        "A value on or above the upper bound lands one cell past the end. The last cell is bins - 1.",
        edit("discretize", {"bins - 1": "bins", FLATTEN: BY_HAND}),
        edit("discretize", {"bins - 1": "bins"}),
    ),
    Mistake(
        "bin-no-clipping",
        "Values outside the range get a cell that does not exist. They belong in the nearest one.",
        edit("discretize", {CELLS: "np.minimum(np.floor(position), bins - 1)", FLATTEN: BY_HAND}),
        edit("discretize", {CELLS: "np.minimum(np.trunc(position), bins - 1)", FLATTEN: BY_HAND}),
        edit("discretize", {CELLS: "np.floor(position)", FLATTEN: BY_HAND}),
    ),
    Mistake(
        "bin-fixed-nudge",
        "A fixed small offset at the upper bound spoils narrow ranges. Clip the cell's index, not the value.",
        *(
            edit("discretize", {"(observation - low)": f"(np.minimum(observation, high - {nudge}) - low)"})
            for nudge in (1e-3, 1e-4, 1e-6, 1e-8, 1e-9)
        ),
        *(edit("discretize", {"(high - low)": f"(high - low + {nudge})"}) for nudge in (1e-6, 1e-8, 1e-9)),
    ),
    Mistake(
        "bin-rounding",
        "You round to the nearest grid point, so the cells are not equal. Round down.",
        edit("discretize", {"np.floor(position)": "np.round(position / bins * (bins - 1))"}),
        edit("discretize", {"np.floor": "np.round"}),
    ),
    Mistake(
        "bin-one-cell-short",
        "You cut the range into bins - 1 cells. With bins cells there are bins + 1 edges.",
        edit("discretize", {"* bins": "* (bins - 1)"}),
    ),
    Mistake(
        "bin-toward-zero",
        "You convert to an integer before shifting by low, which merges the cells on either side of zero.",
        edit(
            "discretize",
            {"np.floor(position)": "np.trunc(observation / (high - low) * bins) - np.trunc(low / (high - low) * bins)"},
        ),
        edit(
            "discretize",
            {"np.floor(position)": "np.trunc((observation - (low + high) / 2) / (high - low) * bins) + bins // 2"},
        ),
    ),
    Mistake(
        "bin-low-ignored", "You do not measure from low.", edit("discretize", {"(observation - low)": "observation"})
    ),
    Mistake(
        "bin-column-major",
        "You number the cells with the first coordinate changing fastest. Row-major order has the last.",
        edit("discretize", {"tuple(bins))": "tuple(bins), order='F')"}),
    ),
    Mistake(
        "bin-collision",
        "Different cells get the same index. Each coordinate's stride is the product of the bins after it.",
        *(
            edit("discretize", {FLATTEN: wrong})
            for wrong in (
                "cells.sum()",
                "cells @ bins[0] ** np.arange(len(bins))[::-1]",
                "cells @ bins ** np.arange(len(bins))[::-1]",
                "cells @ np.append(bins[1:], 1)",
                "cells @ np.append(np.cumprod(bins[-2::-1])[::-1], 1)",
            )
        ),
    ),
]
