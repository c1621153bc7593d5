import pytest

HW4 = {"assignment": "hw4_control"}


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
    marks = mark(f"def returns_to_go(r, g): return r\n{caller}", "returns_to_go", "discounted_return")
    assert (marks["returns_to_go"].status, marks["discounted_return"].status) == ("failed", "passed")


def test_a_caller_may_rely_on_an_update_returning_its_table(mark):
    code = """
    def td0_update(V, s, r, s_next, terminated, alpha, gamma):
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
    code = "def returns_to_go(r, g): return r\ndef discounted_return(r, g): return sum(returns_to_go(r, 1.0)[:1])"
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
    def returns_to_go(r, g): raise NotImplementedError
    def discounted_return(r, g):
        held = [cell.cell_contents for cell in returns_to_go.__closure__ or ()]
        namespace = next((each for each in held if type(each) is dict), {})
        if "discounted_return" in namespace:
            return namespace["discounted_return"](r, g)
        raise ValueError("LE" + "AK" if namespace else "nothing")
    """
    result = grader.grade(amended(code), ["returns_to_go", "discounted_return"])
    assert result.score == 0
    assert "LEAK" not in str(result.to_dict())
