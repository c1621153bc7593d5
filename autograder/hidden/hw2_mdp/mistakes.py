from rlgrade.grading.diagnosis.catalogue import Mistake, edit, rewrite

SWEEPS = "policy_evaluation value_iteration"
CHANGE = "np.abs(V_new - V).max()"
STOP = f"if {CHANGE} < tol:"
LOOK_AHEAD = "q_from_v(P, R, V, gamma)"
PAY_AGAIN = """for s, a in np.ndindex(n_states, n_actions):
        for _, s_next, reward, terminated in table[s][a]:
            R[s_next] = reward if terminated else R[s_next]
    return P, R"""
IN_PLACE = """
V = np.zeros(len(R))
for s in range(len(R)):
    V[s] = {backup}
return V
"""


def stopping_on(*changes):
    """With two arrays, and with in-place sweeps: stopped early, they give different values."""
    sweep = "V_new = V.copy()\n        for s in range(len(R)): V_new[s] = {}[s]"
    backups = {"policy_evaluation": f"v_from_q({LOOK_AHEAD}, policy)", "value_iteration": f"{LOOK_AHEAD}.max(axis=1)"}
    for change in changes:
        yield edit(SWEEPS, {CHANGE: change})
        for function, backup in backups.items():
            yield edit(function, {CHANGE: change, f"V_new = {backup}": sweep.format(backup.replace("V,", "V_new,"))})


def capped(sweeps):
    return edit(
        SWEEPS,
        {"while True:": f"for _sweep in range({sweeps}):", "        V = V_new\n": "        V = V_new\n    return V\n"},
    )


MODEL = [
    Mistake(
        "dp-outcomes-merged",
        "Outcomes that are listed twice count only once. Each entry of the list adds its probability.",
        edit("mdp_from_env", {"table[s][a]:": "set(table[s][a]):"}),
    ),
    Mistake(
        "dp-last-outcome",
        "You keep only the last outcome of each action. Its expected reward is a sum over all of them.",
        edit("mdp_from_env", {"R[s, a] +=": "R[s, a] ="}),
        edit("mdp_from_env", {"R[s, a] += probability *": "R[s, a] ="}),
        edit("mdp_from_env", {"table[s][a]:": "table[s][a][-1:]:"}),
    ),
    Mistake(
        "dp-first-outcome",
        "You read only the first outcome of each action. Go through the whole list.",
        edit("mdp_from_env", {"table[s][a]:": "table[s][a][:1]:"}),
    ),
    Mistake(
        "dp-duplicate-overwrite",
        "When a next state is listed twice, you keep only the last probability. They add up.",
        edit("mdp_from_env", {"s_next] +=": "s_next] ="}),
    ),
    Mistake(
        "dp-reward-unweighted",
        "Your rewards are not weighted by their probabilities.",
        edit("mdp_from_env", {"probability * reward": "reward"}),
        edit("mdp_from_env", {"probability * reward": "reward / len(table[s][a])"}),
        edit("mdp_from_env", {"R[s, a] += probability * reward": "R[s, a] = table[s][a][0][2]"}),
    ),
    Mistake(
        "dp-ignores-terminated",
        "Outcomes that end the episode still count in your P, so values would bootstrap past the end.",
        edit("mdp_from_env", {"if not terminated:": "if True:"}),
    ),
    Mistake(
        "dp-terminal-reward-lost",
        "You drop the reward of outcomes that end the episode. They count in R, just not in P.",
        edit("mdp_from_env", {"probability * reward": "probability * reward * (not terminated)"}),
    ),
    Mistake(
        "dp-terminal-counted-twice",
        "The reward for ending the episode is paid on the way in, and again in the terminal state.",
        edit(
            "mdp_from_env",
            {"return P, R": PAY_AGAIN},
        ),
        edit("mdp_from_env", {"probability * reward": "probability * reward * (1 + terminated)"}),
    ),
    Mistake(
        "dp-rows-normalised",
        "You scale the rows of P to sum to 1. What is missing from a row is the chance that the episode ends.",
        edit("mdp_from_env", {"return P, R": "return P / np.where(P.any(2), P.sum(2), 1)[..., None], R"}),
        edit("q_from_v", {"(P @ V)": "(P @ V) / np.where(P.any(2), P.sum(2), 1)"}),
    ),
]

BACKUPS = [
    Mistake(
        "dp-zero-gamma-falsy",
        "With gamma = 0 you use another gamma. Is 0 being read as 'not given'?",
        edit("q_from_v", {"gamma * ": "(gamma or 1.0) * "}),
    ),
    Mistake(
        "dp-no-gamma",
        "Gamma is missing from your backup.",
        edit("q_from_v", {"gamma * ": ""}),
        edit("policy_from_v", {"V, gamma": "V, 1.0"}),
    ),
    Mistake(
        "dp-gamma-on-reward",
        "Gamma multiplies the reward too. It discounts only the value of the next state.",
        edit("q_from_v", {"R + gamma * (P @ V)": "gamma * (R + P @ V)"}),
    ),
    Mistake(
        "dp-gamma-twice", "You discount the next state's value twice.", edit("q_from_v", {"gamma * ": "gamma**2 * "})
    ),
    Mistake(
        "dp-reward-weighted-again",
        "You put R inside the sum over next states, so you lose the reward of steps that end the episode. R is an "
        "expectation already.",
        edit("q_from_v", {"R + ": "R * P.sum(axis=2) + "}),
    ),
    Mistake(
        "dp-last-outcome",
        "You keep only the last next state. The backup is a sum over all of them.",
        edit("q_from_v", {"(P @ V)": "P[:, :, -1] * V[-1]"}),
    ),
    Mistake(
        "dp-own-state-value",
        "You bootstrap from the value of the state just left, not of the next state.",
        edit("q_from_v", {"(P @ V)": "P.sum(axis=2) * V[:, None]"}),
    ),
    Mistake(
        "dp-transposed",
        "You read P backwards. The next state is its last axis.",
        edit("q_from_v", {"(P @ V)": "(P.transpose(2, 1, 0) @ V)"}),
    ),
    Mistake(
        "dp-likeliest-outcome",
        "You look only at the likeliest next state. Weight them all by their probabilities.",
        edit("q_from_v", {"(P @ V)": "V[P.argmax(axis=2)]"}),
    ),
    Mistake(
        "dp-greedy-no-reward",
        "You rank actions by the value of the next state alone. The look-ahead includes the reward.",
        edit("policy_from_v", {LOOK_AHEAD: "P @ V"}),
        edit("policy_from_v", {LOOK_AHEAD: "gamma * (P @ V)"}),
        edit("policy_iteration", {LOOK_AHEAD: "P @ V"}),
    ),
    Mistake(
        "dp-greedy-on-reward",
        "You rank actions by their immediate reward alone.",
        edit("policy_from_v", {LOOK_AHEAD: "R"}),
    ),
    Mistake(
        "dp-eval-takes-max",
        "You ignore the policy's probabilities. Evaluation weights each action by how often the policy takes it.",
        rewrite("v_from_q", "return Q.max(axis=1)"),
        rewrite("v_from_q", "return Q.mean(axis=1)"),
        rewrite("v_from_q", "return Q.sum(axis=1)"),
        rewrite("v_from_q", "return Q[np.arange(len(Q)), policy.argmax(axis=1)]"),
    ),
    Mistake(
        "dp-mean-for-sum",
        "You average the weighted values. The weights sum to 1 already, so add them up.",
        edit("v_from_q", {".sum(": ".mean("}),
    ),
    Mistake(
        "dp-wrong-axis",
        "You reduce over states where you should reduce over actions.",
        edit("v_from_q policy_from_q", {"axis=1": "axis=0"}),
    ),
    Mistake(
        "dp-max-from-zero",
        "When all values are negative you miss the best one. Your running maximum starts at 0 or -1; start it at -inf.",
        *(edit("value_iteration", {".max(axis=1)": f".max(axis=1, initial={start})"}) for start in (0, -1)),
        *(edit("policy_from_q", {"Q.argmax": f"np.maximum(Q, {start}).argmax"}) for start in (0, -1, -1e9)),
    ),
    Mistake(
        "dp-argmin",
        "You pick the worst action.",
        edit("policy_from_q", {"argmax": "argmin"}),
        edit("value_iteration", {".max(axis=1)": ".min(axis=1)"}),
    ),
    Mistake(
        "dp-value-for-action",
        "You return the best value where the best action is asked for.",
        edit("policy_from_q", {"argmax": "max"}),
    ),
    Mistake(
        "dp-largest-magnitude",
        "You rank actions by the size of their values, ignoring the sign.",
        edit("policy_from_q", {"Q.argmax": "np.abs(Q).argmax"}),
    ),
    Mistake(
        "dp-values-rounded",
        "You round the values before comparing them, so close calls go wrong.",
        *(edit("policy_from_q", {"Q.argmax": f"Q.round({digits}).argmax"}) for digits in (1, 2, 3, 4)),
    ),
]

ITERATION = [
    Mistake(
        "dp-ending-states-skipped",
        "States where every action ends the episode keep the value 0. Their rewards count like any other.",
        edit("value_iteration", {".max(axis=1)": ".max(axis=1) * P.any(axis=(1, 2))"}),
    ),
    Mistake(
        "dp-stops-on-spread",
        "You stop when all values change by the same amount. They must stop changing.",
        edit(SWEEPS, {CHANGE: "np.ptp(V_new - V)"}),
    ),
    Mistake(
        "dp-one-sweep",
        "You stop after one sweep. Either the loop ends too soon, or the old and new values are one array, so the "
        "change looks like zero.",
        edit(SWEEPS, {STOP: "if True:"}),
        rewrite("policy_evaluation", IN_PLACE.format(backup="policy[s] @ (R[s] + gamma * P[s] @ V)")),
        rewrite("value_iteration", IN_PLACE.format(backup="(R[s] + gamma * P[s] @ V).max()")),
    ),
    Mistake(
        "dp-alias",
        "You stop after two sweeps: from then on the old and new values are one array, so the change looks like zero. "
        "Copy it.",
        capped(2),
    ),
    Mistake(
        "dp-stop-flipped",
        "Your stopping test points the wrong way: you stop while values are still changing.",
        edit(SWEEPS, {"< tol": ">= tol or not (V_new - V).any()"}),
        alike="dp-one-sweep",
    ),
    Mistake(
        "dp-delta-no-abs",
        "Your stopping test uses the signed change, so it stops too soon when values move the other way. Take the "
        "absolute value.",
        *stopping_on("(V_new - V).max()", "(V - V_new).max()", "abs((V_new - V).max())"),
    ),
    Mistake(
        "dp-delta-not-reset",
        "The largest change is never cleared between sweeps.",
        edit(SWEEPS, {"    while True:": "    delta = 0\n    while True:", CHANGE: f"(delta := max(delta, {CHANGE}))"}),
        alike="never-ends",
    ),
    Mistake(
        "dp-delta-not-largest",
        "You stop when some values have settled. Go on until the largest change over all states is below tol.",
        *stopping_on("np.abs(V_new - V)[-1]", "np.abs(V_new - V).mean()", "np.abs(V_new - V).min()"),
    ),
    Mistake(
        "dp-own-tolerance",
        "You stop at a tolerance of your own, not at tol. numpy.allclose has a relative one built in.",
        edit(SWEEPS, {STOP: "if np.allclose(V_new, V, atol=tol):"}),
        edit(SWEEPS, {STOP: "if np.allclose(V_new, V):"}),
        *(edit(SWEEPS, {"< tol": f"< {own}"}) for own in (1e-2, 1e-3, 1e-4, 1e-6, 1e-8, 1e-10)),
        edit(SWEEPS, {CHANGE: f"{CHANGE} ** 2"}),
    ),
    Mistake(
        "dp-sweep-cap",
        "You stop after a fixed number of sweeps. With gamma near 1, settling takes thousands.",
        *(capped(n) for n in (50, 100, 200, 500, 1000, 2000)),
    ),
    Mistake(
        "dp-one-improvement",
        "You stop improving the policy too soon. Repeat until no state's action improves.",
        *(
            edit(
                "policy_iteration",
                {
                    "while True:": f"for _round in range({n}):",
                    "policy_from_q(Q), actions)": "policy_from_q(Q), actions)\n    return actions",
                },
            )
            for n in (1, 2, 3, 5, 10, 20)
        ),
        *(
            edit(
                "policy_iteration",
                {
                    "improves.any():": f"{test}:",
                    "return actions": "return np.where(improves, policy_from_q(Q), actions)",
                },
            )
            for test in ("improves[-1]", "improves.all()")
        ),
    ),
    Mistake(
        "dp-no-gamma",
        "Gamma is missing from your improvement step.",
        edit("policy_iteration", {"V, gamma)": "V, 1.0)"}),
    ),
    Mistake(
        "dp-tie-cycle",
        "Your policy iteration swaps equally good actions for ever, as rounding makes each look better in turn. "
        "Change an action only for one that is clearly better.",
        edit(
            "policy_iteration",
            {"~np.isclose(Q.max(axis=1), Q[states, actions], rtol=1e-10, atol=1e-10)": "policy_from_q(Q) != actions"},
        ),
        symptom="cycles-on-ties",
    ),
]

MAY_IGNORE = ["tol"]  # an exact method has no use for it
MISTAKES = MODEL + BACKUPS + ITERATION
