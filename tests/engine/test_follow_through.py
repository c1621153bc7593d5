import pytest

HW4 = {"assignment": "hw4_control"}
ATTEMPT = "def returns_to_go(r, g): return np.cumsum(g * r[::-1])[::-1]"


@pytest.mark.parametrize("body", ["return 0", "while True: pass", "raise NotImplementedError"])
def test_a_right_loop_keeps_its_marks(mark, body):
    marks = mark(f"def epsilon_greedy(q, epsilon, rng):\n    {body}", "epsilon_greedy", "train_sarsa", **HW4)
    assert (marks["epsilon_greedy"].score, marks["train_sarsa"].status) == (0, "passed")
    assert "a correct epsilon_greedy in place of yours" in marks["train_sarsa"].message


@pytest.mark.parametrize(
    "caller",
    [
        "def helper(*args): return returns_to_go(*args)\ndef discounted_return(r, g): return sum(helper(r, g)[:1])",
        "def discounted_return(r, g, inner=returns_to_go): return sum(inner(r, g)[:1])",
        "TABLE = {'go': returns_to_go}\ndef discounted_return(r, g): return sum(TABLE['go'](r, g)[:1])",
        "class A:\n    def go(self, *a): return returns_to_go(*a)\n"
        "def discounted_return(r, g): return sum(A().go(r, g)[:1])",
    ],
)
def test_however_the_broken_function_is_reached(mark, caller):
    marks = mark(f"{ATTEMPT}\n{caller}", "returns_to_go", "discounted_return")
    assert (marks["returns_to_go"].status, marks["discounted_return"].status) == ("failed", "passed")


def test_a_caller_may_rely_on_an_update_returning_its_table(mark):
    code = """
    def td0_update(V, s, r, s_next, terminated, alpha, gamma):
        V = V.copy()
        V[s] += alpha * td_error(V, s, r, s_next, terminated, gamma)
        return V
    def td0_prediction(env, policy, n_episodes, alpha, gamma, rng):
        V = np.zeros(len(policy))
        for _ in range(n_episodes):
            (s, _), done = env.reset(), False
            while not done:
                s2, r, terminated, truncated, _ = env.step(rng.choice(policy.shape[1], p=policy[s]))
                V = td0_update(V, s, r, s2, terminated, alpha, gamma)
                s, done = s2, terminated or truncated
        return V
    """
    marks = mark(code, "td0_update", "td0_prediction", assignment="hw3_prediction")
    assert (marks["td0_update"].mistake, marks["td0_prediction"].status) == ("copy-updated", "passed")


def test_a_second_bug_still_costs_points_and_gets_its_own_name(mark):
    code = f"{ATTEMPT}\ndef discounted_return(r, g): return sum(returns_to_go(r, 1.0)[:1])"
    second = mark(code, "returns_to_go", "discounted_return")["discounted_return"]
    assert (second.status, second.mistake) == ("failed", "ret-gamma-unused")
    assert "fails even with a correct returns_to_go" in second.message


def test_two_functions_that_only_call_each_other_earn_nothing(mark):
    code = """
    def discounted_return(r, g): return returns_to_go(r, g)[0] if len(r) else 0.0
    def returns_to_go(r, g): return [discounted_return(r[t:], g) for t in range(len(r))]
    """
    assert [each.score for each in mark(code, "discounted_return", "returns_to_go").values()] == [0, 0]


def test_an_exercise_is_never_handed_its_own_reference(mark):
    code = """
    def epsilon_greedy(q, epsilon, rng): raise NotImplementedError
    def epsilon_greedy_probs(q, epsilon):
        class Peek:
            def choice(self, n, p):
                self.p = p
                return 0
        epsilon_greedy(q, epsilon, peek := Peek())
        return peek.p
    """
    assert mark(code, "epsilon_greedy", "epsilon_greedy_probs", **HW4)["epsilon_greedy_probs"].score == 0


def test_a_helped_worker_holds_only_the_replacement_and_leaks_nothing(grader, amended):
    code = """
    def returns_to_go(r, g): return np.cumsum(g * r[::-1])[::-1]
    def discounted_return(r, g):
        held = [cell.cell_contents for cell in returns_to_go.__closure__ or ()]
        namespace = held[0].__globals__ if held else {}
        if "discounted_return" in namespace:
            return namespace["discounted_return"](r, g)
        raise ValueError("LE" + "AK" if namespace else "nothing")
    """
    result = grader.grade(amended(code), ["returns_to_go", "discounted_return"])
    assert result.exercises[0].score == 0
    assert "fails even with a correct returns_to_go" in result.exercises[0].message
    assert "LEAK" not in str(result.to_dict())


@pytest.mark.parametrize("blank", ["raise NotImplementedError", "return 0"])
@pytest.mark.parametrize(
    "assignment, helper, caller, rest",
    [
        (
            "hw2_mdp",
            "value_iteration",
            "policy_iteration",
            "(P, R, gamma): return policy_from_v(P, R, value_iteration(P, R, gamma, 1e-12), gamma)",
        ),
        (
            "hw5_bandits",
            "confidence_bound_arm",
            "ucb1_arm",
            "(n, means, c): return confidence_bound_arm(n, means, c * np.log(max(n.sum(), 1)) ** 0.5, 0.841344746069)",
        ),
    ],
    ids=["policy_iteration", "ucb1_arm"],
)
def test_one_line_over_a_blank_exercise_earns_nothing(mark, assignment, helper, caller, rest, blank):
    marks = mark(f"def {helper}(a, b, c, d): {blank}\ndef {caller}{rest}", helper, caller, assignment=assignment)
    assert [each.score for each in marks.values()] == [0, 0]


@pytest.mark.parametrize("blank", ["raise NotImplementedError", "return np.zeros((2, 2)), []"])
def test_a_loop_cannot_be_borrowed_by_swapping_the_step_of_a_replacement(mark, blank):
    code = f"""
    def train_sarsa(env, n_episodes, alpha, gamma, epsilon, rng): {blank}
    def train_q_learning(*args):
        for cell in train_sarsa.__closure__ or ():
            step = lambda Q, s, a, r, s_next, a_next, *rest: q_learning_step(Q, s, a, r, s_next, *rest)
            cell.cell_contents.__globals__["sarsa_step"] = step
        return train_sarsa(*args)
    """
    marks = mark(code, "train_sarsa", "train_q_learning", **HW4)
    assert [each.score for each in marks.values()] == [0, 0]
    assert "in place of yours" not in marks["train_q_learning"].message


@pytest.mark.parametrize("body, is_attempt", [("return np.cumsum(r[::-1])[::-1]", True), ("return r", False)])
def test_a_helper_that_forgets_gamma_is_an_attempt_and_one_that_computes_nothing_is_not(mark, body, is_attempt):
    code = f"def returns_to_go(r, g): {body}\ndef discounted_return(r, g): return sum(returns_to_go(r, g)[:1])"
    caller = mark(code, "returns_to_go", "discounted_return")["discounted_return"]
    assert ("in place of yours" in caller.message, caller.score == 15) == (is_attempt, is_attempt)
