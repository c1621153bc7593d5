import json

import pytest

from .answering import answer_in


def scores(output):
    return {entry["assignment"]: (entry["file"], entry["score"]) for entry in json.loads(output)["submissions"]}


def test_a_fresh_handout_points_to_the_first_exercise(handout, rlgrade):
    status, output = rlgrade("check")
    assert status == 0
    assert "not final" in output
    assert "Not started: hw2_mdp, hw3_prediction" in output
    assert output.endswith("Next: write discounted_return in hw1_returns.py.\n")


def test_work_under_way_comes_before_earlier_assignments(course, handout, rlgrade):
    source = (
        course.assignment("hw2_mdp").solution.read_text().replace("[s, a] += probability * reward", "[s, a] += reward")
    )
    (handout / "assignments/hw2_mdp/hw2_mdp.py").write_text(source)
    output = rlgrade("check")[1]
    assert "failed: dp-reward-unweighted" in output
    assert output.endswith("Next: fix mdp_from_env in hw2_mdp.py.\n")


def test_a_finished_assignment_points_to_pack(hw1, solved, rlgrade):
    hw1.write_text(solved)
    assert "run `rlgrade pack`" in rlgrade("check", "hw1_returns")[1]


def test_inside_an_assignment_only_that_one_is_checked(hw1, solved, rlgrade, monkeypatch):
    hw1.write_text(solved)
    monkeypatch.chdir(hw1.parent)
    assert scores(rlgrade("check", "--json")[1]) == {"hw1_returns": ("hw1_returns.py", 100)}


@pytest.mark.parametrize("arguments", [["mine.py"], ["hw1_returns", "mine.py"]])
def test_a_path_with_or_without_an_id(handout, solved, rlgrade, arguments):
    (handout / "mine.py").write_text(solved)
    assert scores(rlgrade("check", *arguments, "--json")[1]) == {"hw1_returns": ("mine.py", 100)}


def test_away_from_any_course_the_current_folder_is_the_work(tmp_path, solved, rlgrade, monkeypatch):
    (tmp_path / "hw1_returns.py").write_text(solved)
    monkeypatch.chdir(tmp_path)
    assert scores(rlgrade("check", "--json")[1]) == {"hw1_returns": ("hw1_returns.py", 100)}


def test_the_notebook_is_checked_and_not_the_blank_file_beside_it(hw1, solved, rlgrade):
    answer_in(hw1.with_suffix(".ipynb"), solved)
    output = rlgrade("check", "hw1_returns", "--json")[1]
    assert scores(output) == {"hw1_returns": ("hw1_returns.ipynb", 100)}
    assert json.loads(output)["submissions"][0]["notes"] == []


def test_a_first_cell_that_does_not_parse_is_reported(handout, rlgrade):
    notebook = handout / "assignments/hw2_mdp/hw2_mdp.ipynb"
    notebook.write_text(notebook.read_text().replace("    raise NotImplementedError", "    return (", 1))
    assert "Python cannot read it" in rlgrade("check")[1]


def test_different_answers_in_both_files_are_not_guessed_between(hw1, solved, rlgrade):
    answer_in(hw1.with_suffix(".ipynb"), solved)
    hw1.write_text(solved.replace("gamma * G", "G"))
    output = rlgrade("check")[1]
    assert "ambiguous" in output
    assert "rlgrade check hw1_returns FILE" in output


def test_a_syntax_error_names_its_line(hw1, rlgrade):
    hw1.write_text("import numpy\ndef discounted_return(:\n")
    output = rlgrade("check")[1]
    assert "line 2" in output
    assert "Next: fix hw1_returns.py" in output


@pytest.mark.parametrize(
    "arguments, words", [(["hw9"], "no assignment 'hw9'"), (["hw1_returns", "gone.py"], "does not exist")]
)
def test_wrong_calls(handout, rlgrade, arguments, words):
    status, output = rlgrade("check", *arguments)
    assert status == 2
    assert words in output
