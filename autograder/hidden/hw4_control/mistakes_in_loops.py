"""Mistakes in how a training loop is put together."""

from rlgrade.grading.diagnosis.catalogue import Mistake, edit

TD = "train_sarsa train_q_learning train_expected_sarsa"
TRAINERS = f"{TD} train_mc_control"
STEP = "s_next, r, terminated, truncated, _ = env.step(a)"
ZEROS = "= _zero_q(env)"
RETURN = "G = reward + gamma * G"
FIRST = "first_returns[pair] = G"
STEP_SIZE = "(1 / N[pair] if alpha is None else alpha)"
A_NEXT = "a_next = epsilon_greedy(Q[s_next], eps, rng)"
Q_STEP = "q_learning_step(Q, s, a, float(r), s_next, terminated, alpha, gamma)"


def loop(id, message, *alternatives, functions=TRAINERS, symptom=None):
    return Mistake(id, message, *(edit(functions, changes) for changes in alternatives), symptom=symptom)


def monte_carlo(id, message, *alternatives):
    return loop(id, message, *alternatives, functions="train_mc_control")


def unless(condition):
    """Edits that skip the update when `condition` holds."""
    names = ("sarsa", "q_learning", "expected_sarsa")
    return [edit(f"train_{name}", {f"{name}_step(": f"if not ({condition}): {name}_step("}) for name in names]


LOOPS = [
    loop(
        "sarsa-first-action-stale-epsilon",
        "An episode's first action is drawn with the previous episode's epsilon. Read the schedule first.",
        {"a = epsilon_greedy(Q[s], eps": "a = epsilon_greedy(Q[s], epsilon(max(episode - 1, 0))"},
        functions="train_sarsa",
    ),
    loop(
        "q-truncation-hides-termination",
        "When a step is both terminated and truncated, you still bootstrap. Terminated removes the bootstrap in any "
        "case.",
        {"terminated, alpha": "terminated and not truncated, alpha"},
        functions=TD,
    ),
    Mistake("q-self-loop-skipped", "You do not learn from steps that stay in the same state.", *unless("s == s_next")),
    loop(
        "returns-whole-numbers",
        "Your episode returns lose their fractions. Are they kept in an integer array?",
        {"return Q, episode_returns": "return Q, np.trunc(episode_returns)"},
    ),
    loop(
        "q-mask-truncation",
        "You drop the bootstrap when an episode is truncated. Only terminated removes it: a time limit does not end "
        "the task.",
        {"terminated, alpha": "terminated or truncated, alpha"},
        functions=TD,
    ),
    Mistake(
        "q-skip-last-update",
        "You do not learn from the last step of an episode. Update before you leave the loop.",
        *unless("terminated or truncated"),
        *unless("truncated"),
        *unless("truncated and not terminated"),
    ),
    loop(
        "decay-never-applied",
        "Every episode uses the first episode's epsilon. Call the schedule again for each one.",
        {"epsilon(episode)": "epsilon(0)"},
    ),
    loop(
        "decay-off-by-one",
        "Each episode uses its neighbour's epsilon. Episodes count from 0, and episode i uses epsilon(i).",
        {"epsilon(episode)": "epsilon(episode + 1)"},
        {"epsilon(episode)": "epsilon(max(episode - 1, 0))"},
    ),
    loop(
        "decay-per-step",
        "You advance the schedule with every step. It takes the number of the episode.",
        {
            "    for episode in": "    clock = 0\n    for episode in",
            "epsilon(episode)": "epsilon(clock)",
            STEP: f"{STEP}; clock += 1; eps_next = epsilon(clock)",
            "terminated or truncated": "terminated or truncated; eps = eps_next",
        },
        {
            "    for episode in": "    clock = 0\n    for episode in",
            "epsilon(episode)": "epsilon(clock)",
            STEP: f"{STEP}; clock += 1; eps = epsilon(clock)",
        },
        {
            "epsilon(episode)": "epsilon(clock := 0)",
            "terminated or truncated": "terminated or truncated; clock += 1; eps = epsilon(clock)",
        },
    ),
    loop(
        "q-int-table",
        "Your table holds integers, which swallows the fractions of every update.",
        {ZEROS: f"{ZEROS}.astype(int)"},
    ),
    loop(
        "q-float32-table",
        "Your table is float32. Tables are float64.",
        {ZEROS: f"{ZEROS}.astype(np.float32)"},
        symptom="float32-table",
    ),
    loop(
        "q-shared-rows",
        "All states share one row: [row] * n repeats the same object.",
        {ZEROS: "= np.lib.stride_tricks.as_strided(z := _zero_q(env), z.shape, (0, 8))"},
    ),
    loop("q-nonzero-start", "Your table does not start from zeros.", {ZEROS: f"{ZEROS} + 1"}),
    loop(
        "q-table-reset",
        "Your table starts again with each episode.",
        {"s, _ = env.reset()": "s, _ = env.reset(); Q = _zero_q(env)"},
    ),
    loop(
        "returns-not-reset",
        "Your episode returns keep adding up across episodes. Start each from 0.",
        {"return Q, episode_returns": "return Q, np.cumsum(episode_returns)"},
    ),
    Mistake(
        "returns-discounted",
        "Your episode returns are discounted. They are plain sums of rewards.",
        edit(
            TD,
            {
                "s, _ = env.reset()": "s, _ = env.reset(); discount = 1.0",
                "total += float(r)": "total += discount * r; discount *= gamma",
            },
        ),
        edit("train_mc_control", {"sum(reward for _, reward in steps)": "first_returns[steps[0][0]]"}),
    ),
    loop(
        "returns-last-reward",
        "Your episode returns are not the sum of all rewards: the last one is left out, or is all that is kept.",
        {"total += float(r)": "total += r * (not (terminated or truncated))"},
        {"total += float(r)": "total += r * (not terminated)"},
        {"total +=": "total ="},
        functions=TD,
    ),
    loop(
        "sarsa-resample",
        "You draw a next action for the target, then draw again and take another. SARSA must take the action that its "
        "target used.",
        {
            "            s_next, r,": "            a = epsilon_greedy(Q[s], eps, rng)\n            s_next, r,",
            "        a = epsilon_greedy(Q[s], eps, rng)\n        while": "        while",
        },
        functions="train_sarsa",
    ),
    loop(
        "sarsa-stale-action",
        "You keep taking the episode's first action. Advance the action together with the state.",
        {"s_next, a_next, terminated or": "s_next, a, terminated or"},
        functions="train_sarsa",
        symptom="one-action-per-episode",
    ),
    loop(
        "sarsa-action-from-old-state",
        "You choose the next action from the row of the state just left.",
        {"epsilon_greedy(Q[s_next]": "epsilon_greedy(Q[s]"},
        functions="train_sarsa",
    ),
    loop(
        "sarsa-greedy-at-truncation",
        "At truncation your target uses the best next action. Draw one epsilon-greedily, as on any other step.",
        {"Q[s_next], eps,": "Q[s_next], 0.0 if truncated else eps,"},
        functions="train_sarsa",
    ),
    loop(
        "sarsa-undrawn-at-truncation",
        "At truncation your target uses an action that was not drawn for the next state. Draw one, as on any other "
        "step.",
        {A_NEXT: "a_next = a if truncated else epsilon_greedy(Q[s_next], eps, rng)"},
        {A_NEXT: "a_next = 0 if truncated else epsilon_greedy(Q[s_next], eps, rng)"},
        functions="train_sarsa",
    ),
    loop(
        "q-is-sarsa",
        "You bootstrap from the action taken next, as SARSA does. Q-learning uses the best one.",
        {
            "            a = epsilon_greedy(Q[s], eps, rng)\n": "",
            "        while": "        a = epsilon_greedy(Q[s], eps, rng)\n        while",
            Q_STEP: f"{A_NEXT}; sarsa_step(Q, s, a, r, s_next, a_next, terminated, alpha, gamma); a = a_next",
        },
        {Q_STEP: f"{A_NEXT}; sarsa_step(Q, s, a, r, s_next, a_next, terminated, alpha, gamma)"},
        functions="train_q_learning",
    ),
    loop(
        "es-target-epsilon",
        "Your target uses another epsilon than the one you act with. Both are the episode's own.",
        *({"gamma, eps)": f"gamma, {other})"} for other in ("epsilon(0)", "epsilon(episode + 1)", "0.1")),
        functions="train_expected_sarsa",
    ),
    loop(
        "eg-stale-values",
        "You act on a copy of Q from the start of the episode. Act on the current table.",
        {"s, _ = env.reset()": "s, _ = env.reset(); frozen = Q.copy()", "epsilon_greedy(Q[": "epsilon_greedy(frozen["},
        functions=TD,
    ),
]

MONTE_CARLO = [
    monte_carlo(
        "mc-every-for-first",
        "You update a pair at every visit. Only its first visit in the episode counts.",
        {"0.0, {}": "0.0, []", FIRST: "first_returns.append((pair, G))", "first_returns.items()": "first_returns"},
        {
            "0.0, {}": "0.0, []",
            FIRST: "first_returns.append((pair, G))",
            "first_returns.items()": "first_returns[::-1]",
        },
    ),
    monte_carlo(
        "mc-last-visit",
        "You use each pair's last visit, not its first. Walking backwards, the first time you meet a pair is its last "
        "visit.",
        {FIRST: "first_returns.setdefault(pair, G)"},
    ),
    monte_carlo(
        "mc-visit-by-state",
        "You test for a first visit by state alone. Each (state, action) pair has its own first visit.",
        {FIRST: "first_returns[pair[0]] = pair, G", "first_returns.items()": "first_returns.values()"},
    ),
    monte_carlo(
        "mc-return-inside-check",
        "Your return only grows at first visits, so the rewards of repeat visits are lost. Update it at every step.",
        {"reversed(steps)": "reversed([step for t, step in enumerate(steps) if step[0] not in dict(steps[:t])])"},
        {RETURN: f"if pair in first_returns: continue\n            {RETURN}"},
    ),
    monte_carlo(
        "mc-start-only",
        "Only the episode's first pair is updated. Every visited pair has a return.",
        {"first_returns.items()": "[(steps[0][0], G)]"},
    ),
    monte_carlo(
        "mc-start-dropped",
        "The first step of each episode is left out of the updates.",
        {"reversed(steps)": "reversed(steps[1:])"},
    ),
    monte_carlo(
        "q-skip-last-update",
        "The last step of each episode is left out of the updates.",
        {"reversed(steps)": "reversed(steps[:-1])"},
    ),
    monte_carlo(
        "mc-partial-return",
        "You update while the return is still being added up, so a pair learns from the rewards before it, not after.",
        {"reversed(steps)": "steps", FIRST: "first_returns.setdefault(pair, G)"},
    ),
    monte_carlo(
        "mc-update-every-step",
        "The whole-episode update runs after every step. Run it once, when the episode has ended.",
        {
            "\n        G, first_returns": "\n            G, first_returns",
            "\n        for pair": "\n            for pair",
            f"\n            {RETURN}": f"\n                {RETURN}",
            f"\n            {FIRST}": f"\n                {FIRST}",
            "\n            N[pair] +=": "\n                N[pair] +=",
            "\n            Q[pair] +=": "\n                Q[pair] +=",
        },
    ),
    monte_carlo(
        "mc-greedy-on-sums",
        "You act greedily on summed returns, not on their means, so often-tried actions look better or worse than "
        "they are.",
        {"epsilon_greedy(Q[s],": "epsilon_greedy(Q[s] * N[s],"},
        {f"{STEP_SIZE} * (G - Q[pair])": "G if alpha is None else alpha * (G - Q[pair])"},
    ),
    monte_carlo(
        "mc-count-from-one",
        "Your counts start at one, which shrinks every mean towards zero. A pair's first return has step 1.",
        {"1 / N[pair]": "1 / (N[pair] + 1)"},
    ),
    monte_carlo(
        "mc-frozen-policy",
        "Your episodes keep coming from the initial, uniform policy. Act on the current Q.",
        {"epsilon_greedy(Q[s],": "epsilon_greedy(0 * Q[s],"},
    ),
    monte_carlo(
        "mc-counts-per-episode",
        "Your counts start again with each episode, so earlier episodes are forgotten.",
        {"1 / N[pair]": "1"},
    ),
    monte_carlo(
        "mean-global-t",
        "Your step size counts the wrong thing. It should count the updates of this (state, action) pair.",
        {"1 / N[pair]": "1 / (episode + 1)"},
        {"1 / N[pair]": "1 / N[pair[0]].sum()"},
        {"N[pair] += 1": "N[pair] += [seen for seen, _ in steps].count(pair)"},
    ),
    monte_carlo(
        "mc-alpha-ignored", "You take the sample average even when alpha is given.", {STEP_SIZE: "1 / N[pair]"}
    ),
    monte_carlo(
        "zero-alpha-falsy",
        "With alpha = 0 you take the sample average. 0 is false in Python: test for None with `is None`.",
        {"alpha is None": "not alpha"},
    ),
    monte_carlo(
        "mc-truncated-skipped",
        "You learn nothing from truncated episodes. They count with the rewards seen.",
        {"reversed(steps)": "reversed(steps if terminated else [])"},
    ),
    monte_carlo(
        "mc-return-not-reset",
        "The return carries over from one episode into the next. Start it at 0 each time.",
        {
            "    for episode in": "    G = 0.0\n    for episode in",
            "G, first_returns = 0.0, {}": "first_returns = {}",
            "for pair, G in": "for pair, first in",
            "(G - Q": "(first - Q",
        },
    ),
    monte_carlo("ret-gamma-unused", "Your returns are not discounted.", {"gamma * G": "G"}),
    monte_carlo(
        "ret-first-discounted", "Your return discounts the immediate reward too.", {RETURN: "G = gamma * (reward + G)"}
    ),
    monte_carlo(
        "ret-plus-equals",
        "Your recursion adds to the running return where it should replace it.",
        {"G = reward": "G += reward"},
    ),
]
