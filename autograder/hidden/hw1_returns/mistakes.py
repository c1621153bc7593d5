from rlgrade.grading.diagnosis.catalogue import Mistake, edit, rewrite
from rlgrade.grading.diagnosis.symptoms import GENERAL

from ..shared_mistakes import other_generator

RECURSION = "G = rewards[t] + gamma * G"
BY_DIVISION = "d = gamma ** np.arange(len(rewards))\nreturn np.cumsum((d * rewards)[::-1])[::-1] / d"
ENDS = "if terminated or truncated:"
FACTOR = "probability *= policy[s, a] * P[s, a, s_next]"
UNIFORM = "rng.uniform(space.low, space.high, size=space.shape)"

RETURNS = [
    Mistake(
        "ret-gamma-unused",
        "You add up the rewards without discounting them.",
        edit("discounted_return", {"gamma **": "1.0 **"}),
        edit("returns_to_go", {"gamma * G": "G"}),
    ),
    Mistake(
        "ret-first-discounted",
        "You discount the immediate reward too. It counts in full: the first power of gamma is 0.",
        edit("discounted_return", {"np.arange(len(rewards))": "np.arange(1, len(rewards) + 1)"}),
        edit("returns_to_go", {RECURSION: "G = gamma * (rewards[t] + G)"}),
    ),
    Mistake(
        "ret-forward",
        "You discount the past, not the future. A return is built from the last reward backwards.",
        edit("discounted_return", {"* rewards)": "* rewards[::-1])"}),
        edit("returns_to_go", {"reversed(range(len(rewards)))": "range(len(rewards))"}),
    ),
    Mistake(
        "ret-discount-not-compounded",
        "Every later reward is discounted by gamma just once. The reward k steps ahead counts gamma^k.",
        edit("discounted_return", {"np.arange(len(rewards))": "np.minimum(np.arange(len(rewards)), 1)"}),
        edit("returns_to_go", {"gamma * G": "gamma * rewards[t + 1 :].sum()"}),
    ),
    Mistake(
        "ret-times-for-power",
        "You multiply gamma by the step where it should be raised to that power.",
        edit("discounted_return", {"gamma **": "gamma *"}),
    ),
    Mistake(
        "ret-last-reward-dropped",
        "The last reward is left out. Check the end of your range.",
        edit("discounted_return", {"discounts * rewards": "(discounts * rewards)[:-1]"}),
        edit("returns_to_go", {"range(len(rewards))": "range(len(rewards) - 1)"}),
    ),
    Mistake(
        "ret-first-step-dropped",
        "The first step is left out. A range that counts down stops before its end value.",
        edit("discounted_return", {"discounts * rewards": "(discounts * rewards)[1:]"}),
        edit("returns_to_go", {"range(len(rewards))": "range(1, len(rewards))"}),
    ),
    Mistake(
        "ret-no-suffix-sum",
        "You scale each reward by gamma^t but never add up the later ones. G_t is a sum over all that follows.",
        rewrite("returns_to_go", "return gamma ** np.arange(len(rewards)) * rewards"),
    ),
    Mistake(
        "ret-discount-from-start",
        "You discount from the start of the episode. In G_t, the powers of gamma count from step t.",
        edit("returns_to_go", {RECURSION: "G += gamma**t * rewards[t]"}),
    ),
    Mistake(
        "ret-int-dtype",
        "With integer rewards your returns lose their fractions: the result array has inherited the integer type.",
        edit("returns_to_go", {"np.zeros(len(rewards))": "np.zeros_like(rewards)"}),
        edit(
            "returns_to_go",
            {"np.zeros(len(rewards))": "np.zeros_like(rewards)", "returns[t] = G": "returns[t] = G; G = returns[t]"},
        ),
        edit("discounted_return", {"discounts * rewards": "discounts.astype(rewards.dtype) * rewards"}),
    ),
    Mistake(
        "ret-reverse-in-loop",
        "Your returns are in a jumbled order. You reverse the list on every pass; do it once, after the loop.",
        edit(
            "returns_to_go", {"np.zeros(len(rewards))": "[]", "returns[t] = G": "returns.append(G); returns.reverse()"}
        ),
    ),
    Mistake(
        "ret-not-reversed",
        "Your returns are right but in reverse order: entry 0 should be G_0.",
        edit("returns_to_go", {"return returns": "return returns[::-1]"}),
    ),
    Mistake(
        "ret-plus-equals",
        "Your recursion adds to the running return where it should replace it, so later rewards count again and again.",
        edit("returns_to_go", {RECURSION: "G += rewards[t] + gamma * G"}),
        rewrite("discounted_return", "G = 0.0\nfor reward in rewards[::-1]:\n    G += reward + gamma * G\nreturn G"),
    ),
    Mistake(
        "ret-shifted",
        "Your returns are stored one step off. G_t starts with rewards[t].",
        edit("returns_to_go", {"return returns": "return np.append(returns[1:], 0.0)[: len(rewards)]"}),
        edit("returns_to_go", {"return returns": "return np.append(0.0, returns[:-1])[: len(rewards)]"}),
    ),
    Mistake(
        "ret-zero-gamma-falsy",
        "With gamma = 0 you use another gamma. Is 0 being read as 'not given'?",
        *(edit("discounted_return", {"gamma **": f"(gamma or {default}) **"}) for default in (1.0, 0.99, 0.9)),
        *(edit("returns_to_go", {"gamma * G": f"(gamma or {default}) * G"}) for default in (1.0, 0.99, 0.9)),
    ),
    Mistake(
        "ret-divides-by-discount",
        "You divide by gamma^t, which is 0 when gamma is 0 and underflows in long episodes. Use the backward "
        "recursion.",
        rewrite("returns_to_go", f"if gamma == 0: return rewards * 1.0\n{BY_DIVISION}"),
        rewrite("returns_to_go", BY_DIVISION),
    ),
    Mistake(
        "ret-horizon-cut",
        "You stop adding up after a while. Every reward counts, however distant.",
        *(
            edit("discounted_return", {"discounts * rewards": f"(discounts * rewards)[:{cap}]"})
            for cap in (50, 100, 200, 256, 500, 512, 1000, 1024)
        ),
        *(
            edit("discounted_return", {"discounts * rewards": f"discounts * rewards * (discounts >= {tiny})"})
            for tiny in (1e-3, 1e-4, 1e-6, 1e-8)
        ),
    ),
    Mistake(
        "ret-mutates-input",
        "You reverse or overwrite the caller's rewards. Write the returns into a new array.",
        edit("returns_to_go", {"np.zeros(len(rewards))": "np.asarray(rewards, dtype=float)"}),
        edit(
            "discounted_return",
            {"discounts = ": "rewards[:] = rewards[::-1]; discounts = ", "* rewards)": "* rewards[::-1])"},
        ),
        symptom="input-changed",
    ),
]

POLICIES = [
    Mistake(
        "sample-redraws",
        "You draw a new random number for each action that you consider, which favours some. Draw one, and compare it "
        "with the running sum.",
        edit(
            "sample_action",
            {"p=probs": "p=(c := probs.cumsum().round(15).clip(0, 1)) * np.append(1, (1 - c[:-1]).cumprod())"},
        ),
    ),
    Mistake(
        "space-ends-halved",
        "The first and last actions come up half as often as the others. Draw an integer, not a float to round.",
        edit("random_action", {"rng.integers(space.n)": "(rng.integers(max(2 * space.n - 2, 1)) + 1) // 2"}),
    ),
    Mistake(
        "policy-width-from-actions",
        "You size the table from the actions that occur. It has n_actions columns, taken or not.",
        edit("deterministic_policy", {"n_actions))": "actions.max() + 1))"}),
    ),
    Mistake(
        "policy-whole-columns",
        "Every row gets the actions of all states. Index with a row and a column together.",
        edit("deterministic_policy", {"np.arange(len(actions)), actions": ":, actions"}),
    ),
    Mistake(
        "policy-transposed",
        "Your table has a row per action. It should have a row per state.",
        edit("deterministic_policy", {"return policy": "return policy.T"}),
    ),
    Mistake(
        "policy-zero-falsy",
        "States whose action is 0 get no action at all: 0 is false in Python.",
        edit("deterministic_policy", {"= 1.0": "= actions > 0"}),
    ),
    Mistake(
        "sample-argmax",
        "You return the likeliest action. Draw one, so that each has its probability.",
        rewrite("sample_action", "return int(policy[state].argmax())"),
    ),
    Mistake(
        "sample-uniform",
        "You draw uniformly, ignoring the probabilities.",
        edit("sample_action", {"p=probs": "p=np.full(len(probs), 1 / len(probs))"}),
        edit("sample_action", {"p=probs": "p=(probs > 0) / np.count_nonzero(probs)"}),
    ),
    Mistake(
        "sample-wrong-row",
        "You draw from the first state's row, whatever the state.",
        edit("sample_action", {"policy[state]": "policy[0]"}),
    ),
    Mistake(
        "sample-softmax",
        "You put the row through a softmax, but it holds probabilities already.",
        edit("sample_action", {"p=probs": "p=np.exp(probs) / np.exp(probs).sum()"}),
    ),
    Mistake(
        "space-start-ignored",
        "Your Discrete actions count from 0. They should count from space.start.",
        edit("random_action", {"space.start + ": ""}),
    ),
    Mistake(
        "space-last-missed",
        "The last action of a Discrete space never comes up. The upper bound of rng.integers is already exclusive.",
        edit("random_action", {"integers(space.n)": "integers(max(space.n - 1, 1))"}),
        edit("random_action", {"integers(space.n)": "integers(space.n - 1)"}),
    ),
    Mistake(
        "space-one-too-many",
        "You draw one action past the end of a Discrete space.",
        edit("random_action", {"integers(space.n)": "integers(space.n + 1)"}),
    ),
    Mistake(
        "space-dtype",
        "Your Box action does not have the space's dtype. Convert it.",
        edit("random_action", {".astype(space.dtype)": ""}),
        symptom="wrong-dtype",
    ),
    Mistake(
        "space-one-draw",
        "You use one random number for all coordinates of a Box. Each needs its own.",
        edit("random_action", {UNIFORM: "(space.low + rng.random() * (space.high - space.low))"}),
        symptom="one-draw-for-all",
    ),
    Mistake(
        "space-bounds-ignored",
        "Your Box action can leave the space. Each coordinate has its own low and high.",
        edit("random_action", {"space.low, space.high": "-1, 1"}),
        symptom="outside-box",
    ),
    other_generator("sample_action random_action"),
]

TRAJECTORIES = [
    Mistake(
        "loop-old-api",
        GENERAL["loop-old-api"],
        edit("rollout", {"state, _ = env.reset()": "state = env.reset()"}),
        edit(
            "rollout",
            {"terminated, truncated, _ = env.step(action)": "terminated, _ = env.step(action); truncated = False"},
        ),
        symptom="loop-old-api",
    ),
    Mistake(
        "loop-precedence",
        GENERAL["steps-when-truncated"],
        edit("rollout", {ENDS: "if terminated:"}),
        symptom="steps-when-truncated",
    ),
    Mistake(
        "loop-reseed",
        "You pass a fixed seed to reset, so every rollout has the same luck. The environment arrives seeded.",
        edit("rollout", {"env.reset()": "env.reset(seed=0)"}),
        symptom="reseeds",
    ),
    Mistake(
        "loop-stale-state",
        "You keep showing act the first observation. Pass it the latest.",
        edit("rollout", {"act(state)": "act(states[0])"}),
    ),
    Mistake(
        "loop-cliff-ends",
        "You end the episode at a fall. Only terminated or truncated ends it.",
        edit("rollout", {ENDS: "if terminated or truncated or reward == -100:"}),
    ),
    Mistake(
        "rollout-truncation-as-termination",
        "You report terminated when the episode only ran out of time. Return the last step's terminated alone.",
        edit("rollout", {"rewards, terminated\n": "rewards, terminated or truncated\n"}),
        edit("rollout", {"rewards, terminated\n": "rewards, terminated or len(actions) == max_steps\n"}),
        edit("rollout", {"rewards, terminated\n": "rewards, True\n"}),
    ),
    Mistake(
        "rollout-termination-lost",
        "You report False when the episode terminates on the very step that time runs out. Return the last step's "
        "terminated.",
        edit("rollout", {"rewards, terminated\n": "rewards, terminated and not truncated\n"}),
        edit("rollout", {"rewards, terminated\n": "rewards, terminated and len(actions) < max_steps\n"}),
    ),
    Mistake(
        "rollout-last-state-missing",
        "The last observation is missing from states. There is one more state than actions.",
        edit("rollout", {"return states,": "return states[:-1],"}),
    ),
    Mistake(
        "mc-start-dropped",
        "The first observation is missing from states. They start with the one from reset.",
        edit("rollout", {"return states,": "return states[1:],"}),
    ),
    Mistake(
        "rollout-last-step-missing",
        "The step that ends the episode is not recorded. Store it before you leave the loop.",
        edit("rollout", {"break": "return states[:-1], actions[:-1], rewards[:-1], terminated"}),
    ),
    Mistake(
        "rollout-step-limit",
        "Your step limit is one off: at most max_steps actions are taken.",
        edit("rollout", {"range(max_steps)": "range(max_steps + 1)"}),
        edit("rollout", {"range(max_steps)": "range(max(max_steps - 1, 1))"}),
        edit(
            "rollout",
            {"range(max_steps)": "range(max_steps - 1)", "[state], [], []": "[state], [], []; terminated = False"},
        ),
    ),
    Mistake(
        "rollout-acts-twice",
        "You call act twice in a step. A random policy then gives two different actions: call it once.",
        edit("rollout", {"actions.append(action)": "actions.append(act(states[-2]))"}),
    ),
    Mistake(
        "trajectory-no-policy",
        "You leave out the policy's probability of each action.",
        edit("trajectory_probability", {"policy[s, a] * ": ""}),
    ),
    Mistake(
        "trajectory-no-transition",
        "You leave out the probability of each transition.",
        edit("trajectory_probability", {" * P[s, a, s_next]": ""}),
    ),
    Mistake(
        "trajectory-sum",
        "You add probabilities that should be multiplied.",
        edit("trajectory_probability", {"*=": "+="}),
        edit("trajectory_probability", {"*=": "+=", "= 1.0": "= float(not len(actions))"}),
    ),
    Mistake(
        "trajectory-last-step-only",
        "Only the last step counts: you overwrite the product where you should multiply into it.",
        edit("trajectory_probability", {"*=": "="}),
    ),
    Mistake(
        "trajectory-last-step-dropped",
        "The last step is left out. There is one step per action.",
        edit("trajectory_probability", {"enumerate(actions)": "enumerate(actions[:-1])"}),
    ),
    Mistake(
        "trajectory-wrong-state",
        "You index with the wrong state. A step uses policy[s, a] and P[s, a, s_next].",
        edit("trajectory_probability", {"P[s, a, s_next]": "P[s_next, a, s]"}),
        edit("trajectory_probability", {"P[s, a, s_next]": "P[s, a, s]"}),
        edit("trajectory_probability", {"policy[s, a]": "policy[s_next, a]"}),
        edit("trajectory_probability", {"states[t],": "states[0],"}),
    ),
    Mistake(
        "trajectory-zero-skipped",
        "You pass over a step with probability 0. One impossible step makes the whole trajectory impossible.",
        edit("trajectory_probability", {FACTOR: f"{FACTOR} or 1"}),
    ),
]

MISTAKES = RETURNS + POLICIES + TRAJECTORIES
