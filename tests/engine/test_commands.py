import json
import subprocess
import sys

import pytest

import rlgrade
from rlgrade.cli.main import main
from rlgrade.results import Result

RETURNS_TEST = "autograder/hidden/hw1_returns/test_returns.py"


@pytest.fixture
def buggy(tmp_path, amended):
    path = tmp_path / "hw1_returns.py"
    path.write_text(amended("def discounted_return(rewards, gamma): return sum(rewards)").source)
    return path


def test_json_follows_the_contract_and_equals_the_python_call(buggy, capsys):
    assert main(["grade", str(buggy), "--json"]) == 0
    (submission,) = json.loads(capsys.readouterr().out)["submissions"]
    assert (submission["assignment"], submission["score"], submission["max_score"]) == ("hw1_returns", 92.5, 100.0)
    assert submission["exercises"][0]["mistake"] == "ret-gamma-unused"
    assert {"name", "score", "max_score", "mistake", "message"} <= submission["exercises"][1].keys()
    assert [Result.from_dict(submission)] == rlgrade.grade(buggy)


def test_the_terminal_shows_the_call_and_no_internals(buggy, capsys):
    assert main(["grade", str(buggy)]) == 0
    output = capsys.readouterr().out
    assert all(words in output for words in ("92.5/100", "discounted_return(rewards, ", "got:", "expected:"))
    assert not any(words in output for words in ("Traceback", "pytest", "hypothesis", "solution", "assert"))


@pytest.mark.parametrize("arguments", [["missing.py"], ["solutions", "--assignment", "hw9"], ["course.toml"]])
def test_a_wrong_call_exits_with_2(arguments, course, capsys, monkeypatch):
    monkeypatch.chdir(course.root)
    assert main(["grade", *arguments, "--json"]) == 2
    output = capsys.readouterr()
    assert (output.out, output.err[:8]) == ("", "rlgrade:")


@pytest.mark.parametrize("line", ["1 / 0", "assert False", "pytest.skip()"])
def test_a_broken_check_is_a_fault_and_not_a_zero(course_copy, buggy, capsys, line):
    with (course_copy / RETURNS_TEST).open("a") as tests:
        tests.write(f"\n@grades('returns_to_go')\ndef test_broken(student):\n    {line}\n")
    assert main(["grade", str(buggy), "--course", str(course_copy), "--json"]) == 1
    output = capsys.readouterr()
    assert output.out == ""
    assert "not in the student's work" in output.err
    assert "test_broken" in output.err


def test_a_course_in_the_current_folder_is_not_run(course_copy, buggy, capsys, monkeypatch):
    (course_copy / RETURNS_TEST).write_text("raise SystemExit('a student wrote this')")
    monkeypatch.chdir(course_copy)
    assert main(["grade", str(buggy)]) == 0
    assert "92.5/100" in capsys.readouterr().out


def test_check_solutions_holds_an_instructors_own_to_full_marks(buggy, course, capsys):
    assert main(["check-solutions", str(buggy)]) == 1
    assert "loses points on discounted_return" in capsys.readouterr().out
    assert main(["check-solutions", str(course.assignment("hw1_returns").solution)]) == 0


def test_stubs_keeps_work_unless_forced(course_copy, buggy):
    stub = course_copy / "assignments/hw1_returns/hw1_returns.py"
    blank = stub.read_text()
    stub.write_text(buggy.read_text())
    assert main(["stubs", "--course", str(course_copy)]) == 2
    assert stub.read_text() == buggy.read_text()
    assert main(["stubs", "--course", str(course_copy), "--force"]) == 0
    assert stub.read_text() == blank


def test_plain_pytest_runs_the_hidden_tests(course, buggy):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", RETURNS_TEST]
    assert subprocess.run(command, cwd=course.root, capture_output=True).returncode == 0
    run = subprocess.run([*command, f"--submission={buggy}"], cwd=course.root, capture_output=True, text=True)
    assert "FAILED autograder/hidden/hw1_returns/test_returns.py::test_discounting[discounted_return]" in run.stdout


def test_grading_imports_neither_otter_nor_matplotlib(buggy):
    script = f"import sys, rlgrade; rlgrade.grade({str(buggy)!r}); print({{'otter', 'matplotlib'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
