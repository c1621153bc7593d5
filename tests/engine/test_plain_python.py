"""What is right when Python imports the file is right in the grader."""

import random
import sys
from types import ModuleType

import pytest

from rlgrade.submission.loading.plans import Mode
from rlgrade.submission.loading.program import Program
from rlgrade.submission.loading.statements import Statement
from rlgrade.submission.record import Submission

NAME = "discounted_return"
RIGHT = "sum(g**k * x for k, x in enumerate(r))"
WRONG = f"def {NAME}(r, g): return 7.0\n"
# Each is set-up code and an expression that is 1 only after it. A $ becomes a number of its own.
IDIOMS = [
    ("class C$:\n    scales = []\nC$.scales.append(1)", "len(C$.scales)"),
    ("T$ = {}\nalias$ = T$\nalias$['a'] = 1", "len(T$)"),
    ("T$ = []\n_ = T$.append(1)", "len(T$)"),
    ("T$ = []\n[T$.append(i) for i in range(1)]", "len(T$)"),
    ("T$ = []\nfor table in [T$]:\n    table += [0]", "len(T$)"),
    ("def f$(): pass\nsetattr(f$, 'one', 1)", "f$.one"),
    ("globals()['G$'] = 1", "G$"),
    ("exec('E$ = 1')", "E$"),
    ("class B$: pass\nclass D$(B$): pass", "len(B$.__subclasses__())"),
    (
        "import functools\n@functools.singledispatch\ndef s$(x): return 0\n@s$.register\ndef _(x: int): return 1",
        "s$(5)",
    ),
    ("def m$(x, seen=[]):\n    seen += x\n    return len(seen)\nm$([0])", "m$([])"),
    ("import sys\ndef hidden$(): return 1", "getattr(sys.modules[__name__], 'hidden$')()"),
    ("def a$(x: int): pass", "a$.__annotations__['x']('1')"),
    ("def c$(): return 1\nc$ = c$()", "c$"),
    ("id = 1", "id"),
    ("import math\nmath = math.cos(0)", "math"),
    ("def n$(): return 0\nfor n$ in [lambda: 1]: pass", "n$()"),
    ("try:\n    import absent$\n    A$ = 0\nexcept ImportError:\n    A$ = 1", "A$"),
    ("print('hello')\nunused$ = sorted([2, 1])", "1"),
]


def random_module(seed):
    rng = random.Random(seed)
    chosen = [IDIOMS[seed % len(IDIOMS)], *rng.sample(IDIOMS, rng.randint(0, 4))]
    parts = [(code.replace("$", str(i)), one.replace("$", str(i))) for i, (code, one) in enumerate(chosen)]
    last = f"def {NAME}(r, g): return {' * '.join(one for _, one in parts)} * {RIGHT}"
    blocks = [last, *(code for code, _ in parts)]
    rng.shuffle(blocks)
    return "\n".join(blocks)


def grade(grader, source, **fields):
    return grader.grade(Submission("synthetic", "hw1_returns", source=source, **fields), [NAME])


@pytest.fixture
def loads(grader, monkeypatch):
    """The workers that are started."""
    started, start = [], grader.launcher.start
    monkeypatch.setattr(grader.launcher, "start", lambda *args: started.append(start(*args)) or started[-1])
    return started


@pytest.mark.parametrize("seed", range(3 * len(IDIOMS)))
def test_the_grader_agrees_with_plain_import(grader, monkeypatch, seed):
    source, module = random_module(seed), ModuleType("plain")
    monkeypatch.setitem(sys.modules, "plain", module)
    exec(source, vars(module))
    assert module.discounted_return([1, 2], 0.5) == 2
    result = grade(grader, source)
    assert (result.exercises[0].status, result.flags) == ("passed", []), source


@pytest.mark.parametrize(
    "source",
    [
        f"globals()['{NAME}'] = lambda r, g: {RIGHT}",
        f"def {NAME}(r, g): pass\nglobals().update({NAME}=lambda r, g: {RIGHT})",
        f"import functools\n@functools.singledispatch\ndef {NAME}(r, g): raise NotImplementedError\n"
        f"@{NAME}.register(object)\ndef _(r, g): return {RIGHT}",
    ],
)
def test_what_looks_unwritten_is_looked_for_in_the_whole_module(grader, source):
    assert grade(grader, source).exercises[0].status == "passed"


def test_a_helper_module_is_set_up_despite_its_endless_experiment(grader):
    helper = "class C:\n    ones = []\nwhile True: pass\nC.ones.append(1)"
    source = f"from tools import C\ndef {NAME}(r, g): return C.ones[0] * {RIGHT}"
    assert grade(grader, source, helpers={"tools": helper}).exercises[0].status == "passed"


@pytest.mark.parametrize("set_up", ["ONE = [1]", "ONE = []\n_ = ONE.append(len('a'))"])
@pytest.mark.parametrize(
    "scratch",
    [
        "sum = 0\nfor i in range(3): sum += i",
        "len = 3",
        "np = np.zeros(2)",
        "power = power(2, 2)",
        "del power",
        f"V = [0, 0]\nfor s in range(2):\n    {NAME} = 1 + V[s]\n    V[s] += {NAME}",
        f"def experiment(): return 3.0\n{NAME} = experiment()",
    ],
)
def test_scratch_code_overwrites_nothing_that_an_exercise_uses(grader, scratch, set_up):
    source = (
        f"import numpy as np\ndef power(g, k): return np.power(g, k)\n"
        f"def {NAME}(r, g): return ONE[0] * sum(power(g, k) * r[k] for k in range(len(r)))\n{scratch}\n{set_up}"
    )
    assert grade(grader, source).exercises[0].status == "passed"


@pytest.mark.parametrize("rebinding", [WRONG, f"def spoil(f): return lambda r, g: 7.0\n{NAME} = spoil({NAME})"])
def test_a_real_rebinding_counts(grader, rebinding):
    assert grade(grader, f"def {NAME}(r, g): return {RIGHT}\n{rebinding}").exercises[0].status == "failed"


def test_a_wrong_function_is_not_rerun_when_nothing_skipped_could_matter(grader, loads):
    result = grade(grader, f"import math\n{WRONG}def spare(): pass\nprint({NAME}([1], 1))\nwhile True: pass")
    assert (result.exercises[0].status, result.flags, len(loads)) == ("failed", [], 1)


def test_an_endless_experiment_is_paid_for_once(grader, loads):
    source = f"{WRONG}def returns_to_go(r, g): return 7.0\nimport math\nwhile True: math.cos(0)"
    result = grader.grade(Submission("synthetic", "hw1_returns", source=source), [NAME, "returns_to_go"])
    assert (result.score, result.flags) == (0, [])
    assert sum(bool(worker._budget.overrun) for worker in loads) == 1


def test_slicing_looks_at_each_of_many_chained_helpers_a_few_times(monkeypatch):
    chain = "".join(f"def h{i + 1}(): return h{i}()\nh{i + 1}()\n" for i in range(4000))
    looks, is_definition = [], Statement.is_definition.fget
    monkeypatch.setattr(Statement, "is_definition", property(lambda self: looks.append(0) or is_definition(self)))
    source = f"T = []\ndef h0(): T.append(1)\n{chain}def {NAME}(r, g): return T"
    assert len(Program(Submission("", "hw1_returns", source=source), [NAME]).plan(Mode.SLICED).main) == 8003
    assert len(looks) < 20 * 8003


def test_a_class_is_a_stub_until_a_method_is_written():
    stub = (
        "class Agent:\n    'Doc.'\n    def __init__(self, n, rng): raise NotImplementedError\n    def act(self): pass"
    )
    blank, begun = (Program(Submission("", "", source=s), ["Agent"]) for s in (stub, stub.replace("pass", "return 1")))
    assert (blank.unwritten, begun.unwritten, blank.parameters("Agent")) == ({"Agent"}, set(), ["n", "rng"])
