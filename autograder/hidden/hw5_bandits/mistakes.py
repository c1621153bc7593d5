from rlgrade.grading.diagnosis.catalogue import Mistake, edit, rewrite

from ..shared_mistakes import epsilon_greedy_mistakes, other_generator

MEAN = "(reward - means[arm]) / counts[arm]"
UNTRIED = "if not counts.all():"
FORCED = "np.where(counts == 0, np.inf, means)"
UCB = "c * np.sqrt(np.log(counts.sum()) / counts)"
Z = "NormalDist().inv_cdf(confidence)"
BETA = "rng.beta(1 + successes, 1 + failures)"
UPDATE = "update_estimates(counts, means, arm, float(reward))"


def ucb(*alternatives):
    return [edit("ucb1_arm", changes, inside="_ucb1_bounds") for changes in alternatives]


def gauss(*alternatives):
    return [edit("confidence_bound_arm", changes, inside="_confidence_bounds") for changes in alternatives]


def bonus(*formulas):
    return ucb(*({UCB: formula} for formula in formulas))


def posterior(*parameters):
    return [edit("thompson_arm", {BETA: f"rng.beta({pair})"}) for pair in parameters]


ESTIMATES = [
    Mistake(
        "mean-divided-twice",
        "The stored mean is divided by the count again. Only the reward's difference from it is.",
        edit("update_estimates", {f"+= {MEAN}": "= (means[arm] + reward) / counts[arm]"}),
    ),
    Mistake(
        "mean-global-t",
        "Your step size is one over all pulls. It should be one over this arm's pulls.",
        edit("update_estimates", {"/ counts[arm]": "/ counts.sum()"}),
    ),
    Mistake(
        "mean-count-one-short",
        "You divide by the count from before this pull. Count the pull first.",
        edit("update_estimates", {"/ counts[arm]": "/ (counts[arm] - 1)"}),
        edit("update_estimates", {"/ counts[arm]": "/ max(counts[arm] - 1, 1)"}),
    ),
    Mistake(
        "mc-count-from-one",
        "Your step is 1 / (count + 1), which shrinks every mean towards zero. The first reward has step 1.",
        edit("update_estimates", {"/ counts[arm]": "/ (counts[arm] + 1)"}),
    ),
    Mistake(
        "mean-constant-step",
        "Your step size is constant. A sample mean needs one over the arm's count.",
        *(edit("update_estimates", {"/ counts[arm]": f"* {step}"}) for step in (0.1, 0.5, 1)),
    ),
    Mistake(
        "q-old-not-subtracted",
        "You add a share of the reward without taking the old mean off it.",
        edit("update_estimates", {"(reward - means[arm])": "reward"}),
    ),
    Mistake(
        "q-bracket",
        "Only the mean is divided by the count. Put the difference in brackets.",
        edit("update_estimates", {"(reward - means[arm])": "reward - means[arm]"}),
    ),
    Mistake(
        "mean-count-not-stored",
        "The pull is not counted in the caller's array.",
        rewrite("update_estimates", "means[arm] += (reward - means[arm]) / (counts[arm] + 1)"),
    ),
    Mistake(
        "mean-zero-reward-skipped",
        "A reward of 0 does not move your mean: 0 is false in Python.",
        edit("update_estimates", {"means[arm] +=": "if reward: means[arm] +="}),
        edit("update_estimates", {"counts[arm] += 1": "if not reward: return\n    counts[arm] += 1"}),
    ),
    Mistake(
        "regret-is-reward",
        "You add up the rewards. Regret is what was missed: the gap to the best arm.",
        edit("cumulative_regret", {"true_means.max() - ": ""}),
    ),
    Mistake(
        "regret-not-cumulative",
        "You return each pull's gap, or their running mean. Regret is their running sum.",
        edit("cumulative_regret", {"np.cumsum(gaps)": "gaps"}),
        edit("cumulative_regret", {"np.cumsum(gaps)": "np.cumsum(gaps) / np.arange(1, len(arms) + 1)"}),
    ),
    Mistake(
        "regret-wrong-best",
        "You measure against the wrong best. It is the largest of all the true means, pulled or not, and it may be "
        "negative.",
        *(
            edit("cumulative_regret", {"true_means.max()": best})
            for best in (
                "true_means[arms].max()",
                "true_means.argmax()",
                "true_means.max(initial=0)",
                "true_means[0]",
                "1.0",
            )
        ),
    ),
    Mistake(
        "regret-shifted",
        "Your regret lags one pull behind. Entry t includes pull t.",
        edit("cumulative_regret", {"np.cumsum(gaps)": "np.cumsum(gaps) - gaps"}),
    ),
]

BOUNDS = [
    Mistake(
        "ucb-untried-by-mean",
        "You take an arm whose mean is 0 for one that is untried. Only its count says that.",
        *ucb({UNTRIED: "if not means.all():", "counts == 0": "means == 0"}),
        *gauss({UNTRIED: "if not means.all():", "counts == 0": "means == 0"}),
    ),
    Mistake(
        "ucb-counts-swapped",
        "The total number of pulls and the arm's own have changed places.",
        *bonus("c * np.sqrt(np.log(counts) / counts.sum())"),
    ),
    Mistake(
        "ucb-log-of-ratio",
        "Your logarithm covers the whole fraction. It covers only t.",
        *bonus("c * np.sqrt(np.log(counts.sum() / counts))"),
    ),
    Mistake(
        "ucb-log-zero",
        "Your clock is one behind, so it starts at zero inside the logarithm. t is the total number of pulls so far.",
        *bonus("c * np.sqrt(np.log(counts.sum() - 1) / counts)"),
    ),
    Mistake(
        "ucb-clock-ahead",
        "Your clock is one ahead. t counts the pulls so far, not the one being chosen.",
        *ucb({"counts.sum()": "counts.sum() + 1"}),
    ),
    Mistake(
        "ucb-wrong-clock",
        "Your t is not the total number of pulls.",
        *ucb({"counts.sum()": "counts.max()"}, {"counts.sum()": "len(counts)"}, {"counts.sum()": "counts"}),
    ),
    Mistake(
        "ucb-log-base",
        "Your logarithm has base 2 or 10. It is the natural one.",
        *ucb({"np.log(": "np.log2("}, {"np.log(": "np.log10("}),
    ),
    Mistake(
        "ucb-count-plus-one",
        "You add one to the counts, which changes every bonus and need not put untried arms first. Handle those "
        "separately.",
        *ucb(
            {UNTRIED: "if not counts.any():", "/ counts)": "/ (counts + 1))"},
            {"/ counts)": "/ (counts + 1))"},
            {UNTRIED: "if False:", "counts.sum()) / counts": "counts.sum() + 1) / (counts + 1)"},
        ),
        *gauss({UNTRIED: "if False:", "sqrt(counts)": "sqrt(counts + 1)"}, {"sqrt(counts)": "sqrt(counts + 1)"}),
    ),
    Mistake(
        "ucb-untried-zero",
        "An untried arm gets an ordinary score, so it can lose to the others. It always comes first.",
        *ucb(
            {UNTRIED: "if not counts.any():", f"means + {UCB}": f"np.where(counts == 0, 0, means + {UCB})"},
            {UNTRIED: "if not counts.any():", "/ counts)": "/ np.maximum(counts, 1))"},
            {FORCED: "np.where(counts == 0, 1e9, means)"},
        ),
        *gauss(
            {
                UNTRIED: "if False:",
                "means + z * sigma / np.sqrt(counts)": "np.where(counts == 0, 0, means + z * sigma / np.sqrt(counts))",
            },
            {UNTRIED: "if False:", "sqrt(counts)": "sqrt(np.maximum(counts, 1))"},
        ),
    ),
    Mistake(
        "ucb-nan",
        "With an untried arm you divide by zero, or by nearly zero, and that does not always put the arm first. "
        "Handle untried arms before the formula.",
        *ucb(
            {UNTRIED: "if not counts.any():", f"means + {UCB}": f"np.nan_to_num(means + {UCB}, nan=-np.inf)"},
            {UNTRIED: "if not counts.any():", "/ counts)": "/ (counts + 1e-9))"},
        ),
        *gauss({UNTRIED: "if False:", "sqrt(counts)": "sqrt(counts + 1e-9)"}),
    ),
    Mistake(
        "ucb-no-log",
        "Your bonus does not grow with the logarithm of time.",
        *bonus("c * np.sqrt(1 / counts)", "c * np.sqrt(counts.sum() / counts)"),
    ),
    Mistake(
        "ucb-root-misplaced",
        "Your square root does not cover the whole of ln(t) / counts.",
        *bonus(
            "c * np.log(counts.sum()) / counts",
            "c * np.sqrt(np.log(counts.sum())) / counts",
            "c * np.log(counts.sum()) / np.sqrt(counts)",
        ),
    ),
    Mistake(
        "ucb-c-as-exponent",
        "c sets the root. It should scale the bonus.",
        *bonus("(np.log(counts.sum()) / counts) ** (1 / c if c else 0)", "(np.log(counts.sum()) / counts) ** c"),
    ),
    Mistake(
        "ucb-c-under-root",
        "c stands under the square root. It multiplies the root.",
        *bonus("np.sqrt(c * np.log(counts.sum()) / counts)"),
    ),
    Mistake("ucb-constant-lost", "Your bonus does not use c.", *ucb({"c * ": ""}, {"c * ": "2**0.5 * "})),
    Mistake(
        "ucb-extra-two",
        "You have a 2 under the root as well as c. Here c = sqrt(2) supplies it.",
        *ucb({"c * ": "c * 2**0.5 * "}),
    ),
    Mistake(
        "ucb-zero-c-falsy",
        "With c = 0 you still add a bonus. Is 0 being read as 'not given'?",
        *ucb({"c * ": "(c or 2**0.5) * "}),
    ),
    Mistake(
        "ucb-pessimistic",
        "You subtract the bonus. Optimism adds it.",
        *ucb({"means + ": "means - "}),
        *gauss({"means + ": "means - "}),
    ),
    Mistake(
        "eg-argmax-from-zero",
        "When all bounds are negative you miss the best arm. Your running maximum starts at 0; start it at -inf.",
        edit("ucb1_arm confidence_bound_arm", {").argmax()": ").clip(min=0).argmax()"}),
    ),
    Mistake(
        "gauss-variance-for-sd",
        "You confuse variance and standard deviation. sigma is the standard deviation.",
        *gauss({"* sigma": "* sigma**2"}, {"* sigma": "* sigma**0.5"}),
    ),
    Mistake(
        "gauss-no-root-n",
        "Your bound does not shrink with the square root of the count. Use the standard error of the mean.",
        *gauss({" / np.sqrt(counts)": ""}, {"np.sqrt(counts)": "counts"}),
    ),
    Mistake(
        "gauss-z",
        "Your z is wrong. The bound is one-sided: z is the normal quantile at `confidence`, not a constant or the "
        "confidence itself.",
        *gauss(
            *(
                {Z: z}
                for z in (
                    "NormalDist().inv_cdf((1 + confidence) / 2)",
                    "confidence",
                    "1.96",
                    "1.645",
                    "NormalDist().cdf(confidence)",
                    f"round({Z}, 2)",
                )
            )
        ),
    ),
]

THOMPSON = [
    Mistake(
        "ts-untried-first",
        "You always pick an untried arm first. Thompson sampling draws for it like any other.",
        edit(
            "thompson_arm",
            {"return int(": "if not (n := successes + failures).all(): return int(n.argmin())\n    return int("},
        ),
    ),
    Mistake(
        "ts-pulls-as-failures",
        "Your second Beta parameter counts all pulls. It counts the failures.",
        *posterior("1 + successes, 1 + successes + failures"),
    ),
    Mistake("ts-swapped", "Successes and failures have changed places.", *posterior("1 + failures, 1 + successes")),
    Mistake(
        "ts-posterior-mean",
        "You choose by the posterior mean, with no draw, so you never explore.",
        edit("thompson_arm", {BETA: "((1 + successes) / (2 + successes + failures))"}),
    ),
    Mistake(
        "ts-no-prior",
        "Your Beta parameters start at zero. The Beta(1, 1) prior adds 1 to each.",
        *posterior("successes, failures", "np.maximum(successes, 1), np.maximum(failures, 1)"),
    ),
    Mistake(
        "ts-other-prior",
        "You use another prior. Beta(1, 1) adds exactly 1 to the successes and 1 to the failures.",
        *posterior(
            "0.5 + successes, 0.5 + failures",
            "2 + successes, 2 + failures",
            "1 + successes, 2 + failures",
            "2 + successes, 1 + failures",
        ),
    ),
    other_generator("thompson_arm epsilon_greedy_arm"),
]

RUNS = [
    Mistake(
        "bandit-no-update",
        "Your loop never updates the counts and means, so choose always sees zeros.",
        edit("run_bandit", {UPDATE: "pass"}),
    ),
    Mistake(
        "bandit-int-means",
        "Your means are an integer array, which swallows their fractions.",
        edit("run_bandit", {", np.zeros(n_arms)": ", np.zeros(n_arms, dtype=int)"}),
    ),
    Mistake(
        "bandit-float-counts",
        "Your counts are floats, or integers so small that they overflow. Use dtype=int.",
        edit("run_bandit", {", dtype=int": ""}),
        symptom="float-counts",
    ),
    Mistake(
        "bandit-nonzero-start",
        "Your counts or means do not start at zero.",
        edit("run_bandit", {"= np.zeros(n_arms, dtype=int)": "= np.ones(n_arms, dtype=int)"}),
        edit("run_bandit", {", np.zeros(n_arms)": ", np.ones(n_arms)"}),
    ),
    Mistake(
        "bandit-horizon",
        "You pull one time too few or too many.",
        *(edit("run_bandit", {"range(horizon)": f"range(horizon {off})"}) for off in ("- 1", "+ 1")),
    ),
    Mistake(
        "bandit-reset-every-pull",
        "You reset before every pull. Reset once.",
        edit("run_bandit", {"    env.reset()\n": "", "arm = choose": "env.reset(); arm = choose"}),
    ),
    Mistake(
        "bandit-own-first-round",
        "You pull each arm once before asking choose. Every pull is choose's to make.",
        edit("run_bandit", {"choose(counts, means)": "_pull if _pull < n_arms else choose(counts, means)"}),
    ),
    Mistake(
        "bandit-chooses-twice",
        "You call choose twice for one pull. A random rule then gives two different arms: call it once.",
        edit("run_bandit", {"env.step(arm)": "env.step(choose(counts, means))"}),
        edit(
            "run_bandit",
            {"        arms.append(arm)\n": "", "arm = choose": "arms.append(choose(counts, means)); arm = choose"},
        ),
    ),
    Mistake(
        "bandit-arguments-swapped",
        "You pass means and counts to choose in the wrong order.",
        edit("run_bandit", {"choose(counts, means)": "choose(means, counts)"}),
    ),
    Mistake(
        "loop-reseed",
        "You pass a fixed seed to reset, so every run has the same luck. The environment arrives seeded.",
        edit("run_bandit", {"reset()": "reset(seed=0)"}),
        symptom="reseeds",
    ),
]

MISTAKES = ESTIMATES + epsilon_greedy_mistakes("epsilon_greedy_arm") + BOUNDS + THOMPSON + RUNS
