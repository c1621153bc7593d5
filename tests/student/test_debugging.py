"""What a student sees of their own code at work: tracebacks, prints and the debugger."""

import subprocess
import sys

import pytest

from rlgrade.grading.grader import Grader
from rlgrade.submission.record import Submission
from rlgrade.testing.pasting import Writer

OPENING = "def discounted_return(rewards, gamma):\n"
RIGHT = "    return sum(r * gamma**t for t, r in enumerate(rewards))\n"
CRASHING = f"def share(x, n):\n    return int(x) // n\n\n{OPENING}    first = rewards[0]\n    return share(first, 0)\n"


@pytest.fixture
def message(check):
    return lambda source: check("hw1_returns", source).exercises[0].message


@pytest.fixture
def debug(handout):
    """Runs the command in a process of its own, as it loads the work there, and types `keys` into pdb."""

    def run(*arguments, keys=()):
        command = [sys.executable, "-m", "rlgrade", "debug", *arguments]
        done = subprocess.run(command, input="\n".join(keys) + "\n", capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def test_a_crash_shows_every_frame_of_the_students_outermost_first(message):
    outer = "At line 6, in discounted_return:\n    return share(first, 0)\n"
    assert outer + "Then at line 2, in share:\n    return int(x) // n" in message(CRASHING)


def test_final_grading_shows_the_traceback_and_no_prints(course):
    work = Submission("s", "hw1_returns", source=CRASHING.replace("first = ", "print('seen'); first = "))
    with Grader(course, confinement="if-possible") as grader:
        text = grader.grade(work, ["discounted_return"]).exercises[0].message
    assert "At line 6, in discounted_return:" in text
    assert "It printed" not in text


def test_recursion_is_folded(message):
    text = message(f"def again(x):\n    return again(x)\n\n{OPENING}    return again(rewards)\n")
    assert "At line 5, in discounted_return:" in text
    assert (text.count("return again(x)"), text.count("more nested calls left out")) == (2, 1)


def test_the_stand_in_for_an_unreadable_function_is_not_shown(hw1, rlgrade):
    hw1.write_text(CRASHING.replace("(x, n):", "(x, n)") + "\ndef returns_to_go(rewards, gamma):\n    return rewards\n")
    for output in (rlgrade("check", "hw1_returns")[1], rlgrade("plot", "hw1_returns")[1]):
        assert "needs share, which is missing" in output
        assert "return share(first, 0)" in output
        assert "raise SyntaxError" not in output


def test_prints_show_on_a_pass_and_stay_text(hw1, rlgrade):
    hw1.write_text(f"{OPENING}    print('[red]gamma', gamma, chr(27) + '[2J')\n{RIGHT}")
    output = rlgrade("check", "hw1_returns")[1]
    assert output.count("It printed:\n    [red]gamma") == 1
    assert "more calls printed is left out" in output
    assert ("\\x1b[2J" in output, "\x1b" in output) == (True, False)


def test_long_prints_keep_both_ends_and_mark_the_cut(message):
    text = message(f"{OPENING}    for i in range(500): print('step', i)\n    return 'wrong'\n")
    assert "    step 9\n    [Output cut here: 4,230 characters are left out.]\n    step 490\n" in text


def test_an_endless_loop_shows_its_prints(message):
    text = message(f"{OPENING}    print('starting')\n    while True:\n        print('again')\n")
    assert "At line 3:\n    while True:\nIt printed:\n    starting\n    again" in text
    assert "Output cut here" in text
    assert len(text) < 3000


@pytest.mark.parametrize("pause", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_a_breakpoint_costs_nothing_and_is_mentioned_once(check, solved, pause):
    result = check("hw1_returns", solved.replace("    # BEGIN SOLUTION\n", f"    {pause}\n"))
    assert result.score == result.max_score
    assert sum("`rlgrade debug` stops there" in note for note in result.notes) == 1


def test_a_call_through_a_tests_own_function_has_the_parameters_names(course, check):
    leaves_a_mark = """
train = train_mc_control
def train_mc_control(env, n_episodes, alpha, gamma, epsilon, rng):
    env.unwrapped.runs = getattr(env.unwrapped, "runs", -1) + 1
    Q, returns = train(env, n_episodes, alpha, gamma, epsilon, rng)
    return Q + env.unwrapped.runs, returns
"""
    source = course.assignment("hw4_control").solution.read_text() + leaves_a_mark
    (result,) = check("hw4_control", source, ["train_mc_control"]).exercises
    assert "rerun_on_one_env(train_mc_control, env, 0, 10, 0.25, 0.75, epsilon)" in result.message


def test_a_schedule_is_written_once():
    epsilons = (0.6, 1.0, 0.2)
    assert Writer().code(lambda i: epsilons[i % len(epsilons)]) == "lambda i: (0.6, 1.0, 0.2)[i % 3]"


def test_the_command_that_check_gives_opens_pdb_at_the_error(hw1, rlgrade, debug):
    hw1.write_text(CRASHING)
    words = rlgrade("check")[1].partition("To step through a failing call: rlgrade debug ")[2].splitlines()[0].split()
    assert words == ["hw1_returns", "discounted_return"]
    output = debug(*words, keys=["p 'n is', n", "u", "p 'first is', first == rewards[0]", "w", "q"])
    assert f"> {hw1}(2)share()" in output
    assert "('n is', 0)" in output
    assert "('first is', np.True_)" in output
    assert "session.py" not in output


def test_a_wrong_result_stops_at_the_first_line(hw1, debug):
    hw1.write_text(f"{OPENING}    total = 12345.0\n    return total\n")
    output = debug(keys=["n", "p total + 1", "c"])
    assert f"> {hw1}(2)discounted_return()\n-> total = 12345.0" in output
    assert "12346.0" in output
    assert output.endswith("It returned 12345.0.\n")


def test_it_stops_at_a_breakpoint_in_a_helper_module(hw1, debug):
    (hw1.parent / "tools.py").write_text("def look(x):\n    seen = 'here'\n    breakpoint()\n    return x\n")
    hw1.write_text(f"from tools import look\n{OPENING}    look(gamma)\n{RIGHT}")
    output = debug("discounted_return", keys=["p seen * 2", "q"])
    assert "passes its public tests" in output
    assert "herehere" in output


def test_another_persons_file_is_not_run(handout, rlgrade):
    (handout.parent / "theirs.py").write_text(CRASHING)
    status, output = rlgrade("debug", "hw1_returns", "../theirs.py")
    assert (status, "would run it unconfined" in output) == (2, True)


@pytest.mark.parametrize(
    "arguments, words",
    [
        ([], "Nothing that you have started fails"),
        (["rollout"], "rollout is not started"),
        (["rolout"], "rolout is no assignment, exercise or file"),
        (["hw2_mdp", "rollout"], "There is no rollout in hw2_mdp"),
    ],
)
def test_nothing_to_debug(handout, rlgrade, arguments, words):
    status, output = rlgrade("debug", *arguments)
    assert status == 2
    assert words in output
