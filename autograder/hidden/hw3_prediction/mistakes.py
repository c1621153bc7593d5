from rlgrade.grading.diagnosis.catalogue import Mistake, edit, rewrite

from ..shared_mistakes import episode_loop_mistakes, other_generator

FIRST = "if not first_visit or states.index(states[t]) == t:"
RETURN = "G = rewards[t] + gamma * G"
TARGET = "r if terminated else r + gamma * V[s_next]"
UPDATE = "V[s] += alpha * td_error(V, s, r, s_next, terminated, gamma)"
LEARN = "td0_update(V, s, float(r), s_next, terminated, alpha, gamma)"


def visits(changes):
    return edit("mc_prediction", changes, inside="_visits")


STEP_SIZES = [
    Mistake(
        "mc-count-from-one",
        "Your step is 1 / (count + 1), which shrinks every mean towards zero. The first sample has step 1.",
        edit("sample_average_update", {"/ count": "/ (count + 1)"}),
    ),
    Mistake(
        "mean-count-one-short",
        "Your step is 1 / (count - 1). The count already includes this sample.",
        edit("sample_average_update", {"/ count": "/ (count - 1)"}),
        edit("sample_average_update", {"/ count": "/ max(count - 1, 1)"}),
    ),
    Mistake(
        "mean-divided-twice",
        "The old mean is divided by the count again. Only the difference from it is.",
        rewrite("sample_average_update", "return (value + target) / count"),
        rewrite("sample_average_update", "return (value + target - value) / count"),
    ),
    Mistake(
        "mean-of-two",
        "You average the old mean and the sample as equals, whatever the count.",
        rewrite("sample_average_update", "return (value + target) / 2"),
    ),
    Mistake(
        "mean-int-division",
        "You divide with //, which drops the fraction.",
        edit("sample_average_update", {"/ count": "// count"}),
    ),
    Mistake(
        "q-old-not-subtracted",
        "You add a share of the target without taking the old value off it. Step along the difference.",
        edit("sample_average_update constant_step_update", {"(target - value)": "target"}),
        edit("td_error", {"target - V[s]": "target"}),
    ),
    Mistake(
        "q-sign",
        "You step away from the target. The error is target minus estimate.",
        edit("sample_average_update constant_step_update", {"target - value": "value - target"}),
        edit("td_error", {"target - V[s]": "V[s] - target"}),
    ),
    Mistake(
        "q-bracket",
        "The step size multiplies only one term of the difference. Put it in brackets.",
        edit("constant_step_update", {"(target - value)": "target - value"}),
        edit("sample_average_update", {"(target - value)": "target - value"}),
    ),
    Mistake(
        "q-alpha-swapped",
        "Alpha and 1 - alpha have changed places. Alpha is the weight of the target.",
        edit("constant_step_update td0_update", {"alpha *": "(1 - alpha) *"}),
    ),
    Mistake(
        "q-assign-delta",
        "You keep the increment in place of adding it to the old value.",
        edit("sample_average_update constant_step_update", {"value + ": ""}),
        edit("td0_update", {"+=": "="}),
    ),
    Mistake(
        "q-no-alpha",
        "You jump all the way to the target. Alpha sets how far to go.",
        edit("constant_step_update td0_update", {"alpha * ": ""}),
    ),
    Mistake(
        "q-convex-plus-equals",
        "You add (1 - alpha) * old + alpha * target on top of the old value. That form replaces it.",
        edit("td0_update", {"+= alpha": "+= V[s] + alpha"}),
    ),
    Mistake(
        "zero-alpha-falsy",
        "With alpha = 0 you use another step size. 0 is false in Python: test for None with `is None`.",
        edit("mc_prediction", {"alpha is None": "not alpha"}),
        *(edit("constant_step_update td0_update", {"alpha *": f"(alpha or {default}) *"}) for default in (1.0, 0.1)),
    ),
]

MONTE_CARLO = [
    Mistake(
        "mc-counts-every-visit",
        "With first_visit, N still counts the repeat visits that you skip. It counts updates.",
        edit("mc_prediction", {"N[s] += 1": "N[s] += states[:-1].count(s) if first_visit else 1"}),
        edit(
            "mc_prediction",
            {
                "N[s] += 1": "N[s] += 1; again = first_visit * (states[:-1].count(s) - 1)",
                "G, alpha)": "G, alpha); N[s] += again",
            },
        ),
    ),
    Mistake(
        "mc-bootstraps",
        "You add the estimate of the last state to an episode that did not terminate. Monte Carlo uses only the "
        "rewards seen.",
        edit(
            "mc_prediction",
            {
                "in episodes:": "in episodes:\n        if not _terminated: "
                "rewards = [*rewards[:-1], rewards[-1] + gamma * V[states[-1]]]"
            },
        ),
    ),
    Mistake("mc-every-for-first", "You count every visit although first_visit is set.", visits({FIRST: "if True:"})),
    Mistake(
        "mc-first-for-every",
        "You count only first visits although first_visit is off.",
        visits({"not first_visit or ": ""}),
    ),
    Mistake(
        "mc-last-visit",
        "You use each state's last visit, not its first. Walking backwards, the first time you meet a state is its "
        "last visit.",
        visits({"states.index(states[t]) == t": "states[t] not in states[t + 1 : len(rewards)]"}),
        visits({"states.index(states[t]) == t": "states[t] not in states[t + 1 :]"}),
    ),
    Mistake(
        "mc-return-inside-check",
        "Your return only grows at first visits, so the rewards of repeat visits are lost. Update it at every step.",
        visits({f"        {RETURN}\n": "", "visits.append": f"{RETURN}; visits.append"}),
        visits(
            {
                f"        {RETURN}\n": "",
                "visits.append": f"{RETURN}; visits.append",
                "states.index(states[t]) == t": "states[t] not in states[t + 1 : len(rewards)]",
            }
        ),
    ),
    Mistake(
        "mc-seen-not-reset",
        "A state counts once in all, not once per episode. Clear what you have seen at each new episode.",
        edit(
            "mc_prediction",
            {"            N[s] += 1": "            if first_visit and N[s]: continue\n            N[s] += 1"},
        ),
    ),
    Mistake(
        "mc-start-only",
        "Only each episode's first state is updated. Every visited state has a return.",
        visits({FIRST: "if t == 0:"}),
    ),
    Mistake(
        "mc-start-dropped",
        "The first step of each episode is left out. A range that counts down stops before its end value.",
        visits({"range(len(rewards))": "range(1, len(rewards))"}),
    ),
    Mistake(
        "mc-last-state-visited",
        "You count the last state of an episode as a visit. No reward follows it, so it is not one.",
        visits({"visits, G = [], 0.0": "visits, G, rewards = [], 0.0, [*rewards, 0]"}),
    ),
    Mistake(
        "mc-partial-return",
        "You update while the return is still being added up, so a state learns from the rewards before it, not after.",
        visits(
            {
                "reversed(range(len(rewards)))": "range(len(rewards))",
                RETURN: "G += gamma**t * rewards[t]",
                "visits[::-1]": "visits",
            }
        ),
        visits({"reversed(range(len(rewards)))": "range(len(rewards))", "visits[::-1]": "visits"}),
    ),
    Mistake(
        "mc-return-not-reset",
        "The return carries over from one episode into the next. Start it at 0 each time.",
        edit(
            "mc_prediction",
            {
                "V, N = ": "carried = 0.0; V, N = ",
                "in episodes:": """in episodes:
        rewards = [*rewards[:-1], rewards[-1] + gamma * carried]
        carried = _visits(states, rewards, gamma, False)[0][1]""",
            },
        ),
    ),
    Mistake("ret-gamma-unused", "Your returns are not discounted.", visits({"gamma * G": "G"})),
    Mistake(
        "ret-first-discounted",
        "Your return discounts the immediate reward too.",
        visits({RETURN: "G = gamma * (rewards[t] + G)"}),
    ),
    Mistake(
        "ret-plus-equals",
        "Your recursion adds to the running return where it should replace it.",
        visits({"G = rewards": "G += rewards"}),
    ),
    Mistake(
        "ret-discount-from-start",
        "You discount from the start of the episode. In G_t, the powers of gamma count from step t.",
        visits({RETURN: "G += gamma**t * rewards[t]"}),
    ),
    Mistake(
        "ret-shifted",
        "You pair each return with the wrong state. G_t, which starts with rewards[t], belongs to states[t].",
        visits({"visits, G = [], 0.0": "visits, G, states = [], 0.0, states[1:]"}),
        visits({"(states[t], G)": "(states[t], (G - rewards[t]) / gamma if gamma else [*rewards, 0][t + 1])"}),
    ),
    Mistake(
        "mc-counts-per-episode",
        "Your counts start again with each episode, so earlier episodes are forgotten.",
        edit("mc_prediction", {"in episodes:": "in episodes:\n        N = np.zeros(n_states)"}),
    ),
    Mistake(
        "mean-global-t",
        "Your step size counts episodes or all updates. It should count the updates of this state.",
        edit("mc_prediction", {"G, N[s])": "G, N.sum())"}),
        edit(
            "mc_prediction",
            {
                "V, N = ": "i = 0; V, N = ",
                "in episodes:": "in episodes:\n        i += 1",
                "G, N[s])": "G, i)",
            },
        ),
    ),
    Mistake(
        "mc-alpha-ignored",
        "You take the sample average even when alpha is given.",
        edit("mc_prediction", {"alpha is None": "True"}),
    ),
    Mistake(
        "mc-truncated-skipped",
        "You leave out episodes that did not terminate. They count with the rewards seen.",
        edit("mc_prediction", {"in episodes:": "in [episode for episode in episodes if episode[3]]:"}),
    ),
]

TEMPORAL_DIFFERENCE = [
    Mistake(
        "td-terminal-value",
        "On a terminal step your target still adds gamma * V[s_next]. Nothing follows the end of an episode.",
        edit("td_error", {"r if terminated else ": ""}),
    ),
    Mistake(
        "td-terminal-reward-lost",
        "On a terminal step you drop the reward too. Only the bootstrap term goes.",
        edit("td_error", {"r if terminated": "0 if terminated"}),
    ),
    Mistake(
        "td-terminal-old-value-lost",
        "On a terminal step you forget to subtract V[s].",
        edit("td_error", {"r if terminated": "r + V[s] if terminated"}),
    ),
    Mistake(
        "q-mask-flipped",
        "You bootstrap only on terminal steps. It is the other way round.",
        edit("td_error", {"if terminated": "if not terminated"}),
    ),
    Mistake("q-no-gamma", "Gamma is missing from your target.", edit("td_error", {"gamma * ": ""})),
    Mistake(
        "q-gamma-on-reward",
        "Gamma multiplies the reward too. It discounts only the next value.",
        edit("td_error", {"r + gamma * V[s_next]": "gamma * (r + V[s_next])"}),
        edit("td_error", {TARGET: "gamma * (r + V[s_next] * (not terminated))"}),
    ),
    Mistake(
        "q-gamma-on-difference",
        "A bracket puts the old value under gamma. Only the next value is discounted.",
        rewrite("td_error", "return r + gamma * (V[s_next] * (not terminated) - V[s])"),
        rewrite("td_error", "return r - V[s] if terminated else r + gamma * (V[s_next] - V[s])"),
    ),
    Mistake(
        "q-current-state",
        "You bootstrap from the state just left, not from the next one.",
        edit("td_error", {"V[s_next]": "V[s]"}),
    ),
    Mistake(
        "q-alpha-as-gamma",
        "The step size stands where the discount belongs.",
        edit("td0_update", {"terminated, gamma": "terminated, alpha"}),
    ),
    Mistake(
        "td-updates-next",
        "You write the update to the next state. It belongs to the state just left.",
        edit("td0_update", {"V[s] +=": "V[s_next] +="}),
        edit("td0_update", {"V[s] +=": "V[s_next] = V[s] +"}),
    ),
    Mistake(
        "td-terminal-zeroed",
        "You set the terminal state's entry to zero. Only V[s] may change.",
        edit("td0_update", {UPDATE: f"V[s_next] *= not terminated; {UPDATE}"}),
        edit("td0_update", {UPDATE: f"{UPDATE}; V[s_next] *= not terminated"}),
    ),
    Mistake(
        "td-self-loop",
        "When s_next equals s, you bootstrap from a value that you have already changed. Work out the target first.",
        rewrite("td0_update", "V[s] *= 1 - alpha\nV[s] += alpha * (r if terminated else r + gamma * V[s_next])"),
    ),
    Mistake(
        "q-skip-last-update",
        "You do not learn from the last step of an episode. Update before you leave the loop.",
        edit("td0_prediction", {LEARN: f"if not (terminated or truncated): {LEARN}"}),
        edit("td0_prediction", {LEARN: f"if not truncated: {LEARN}"}),
        edit("td0_update", {UPDATE: f"if not terminated: {UPDATE}"}),
    ),
    Mistake(
        "q-mask-truncation",
        "You drop the bootstrap when an episode is truncated. Only terminated removes it: a time limit does not end "
        "the task.",
        edit("td0_prediction", {"s_next, terminated, alpha": "s_next, terminated or truncated, alpha"}),
    ),
    Mistake(
        "td-wrong-reward",
        "You learn from the reward of the step before. Use the one that this step returned.",
        edit(
            "td0_prediction",
            {
                "done = False": "done, earlier = False, 0.0",
                LEARN: LEARN.replace("float(r)", "earlier") + "; earlier = r",
            },
        ),
    ),
    Mistake(
        "td-table-reset",
        "Your table starts again with each episode.",
        edit("td0_prediction", {"done = False": "done, V = False, np.zeros(len(policy))"}),
    ),
    Mistake(
        "q-nonzero-start",
        "Your table does not start from zeros.",
        *(edit("td0_prediction", {"np.zeros(len(policy))": f"np.full(len(policy), {start})"}) for start in (0.5, 1.0)),
    ),
    Mistake(
        "q-int-table",
        "Your table holds integers, which swallows the fractions of every update.",
        edit("td0_prediction", {"np.zeros(len(policy))": "np.zeros(len(policy), int)"}),
    ),
    Mistake(
        "td-policy-ignored",
        "Your actions do not follow the policy: draw each from the current state's row.",
        *(
            edit("td0_prediction", {"p=policy[s]": f"p={row}"})
            for row in (
                "np.full(policy.shape[1], 1 / policy.shape[1])",
                "np.eye(policy.shape[1])[policy[s].argmax()]",
                "policy[0]",
            )
        ),
        edit("td0_prediction", {"done = False": "done, start = False, s", "p=policy[s]": "p=policy[start]"}),
    ),
    Mistake(
        "q-truncation-hides-termination",
        "When a step is both terminated and truncated, you still bootstrap. Terminated removes the bootstrap in any "
        "case.",
        edit("td0_prediction", {"s_next, terminated, alpha": "s_next, terminated and not truncated, alpha"}),
    ),
    Mistake(
        "q-self-loop-skipped",
        "You do not learn from steps that stay in the same state.",
        edit("td0_prediction", {LEARN: f"if s != s_next: {LEARN}"}),
    ),
    other_generator("td0_prediction"),
]

MISTAKES = STEP_SIZES + MONTE_CARLO + TEMPORAL_DIFFERENCE + episode_loop_mistakes("td0_prediction")
