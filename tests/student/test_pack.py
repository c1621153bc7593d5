import json
import zipfile
from dataclasses import replace

import pytest

from rlgrade.grading.grader import Grader
from rlgrade.zipping import unzipped, zipped

from .answering import answer_in


def packed(handout):
    return unzipped((handout / "submit" / "hw1_returns.zip").read_bytes())


def test_only_started_work_is_packed_and_unchanged(handout, hw1, solved, rlgrade):
    hw1.write_text(solved.replace("gamma * G\n", "G\n"))
    status, output = rlgrade("pack")
    assert status == 0
    assert "Failed: returns_to_go" in output
    assert [path.name for path in (handout / "submit").iterdir()] == ["hw1_returns.zip"]
    assert packed(handout) == {"hw1_returns.py": hw1.read_bytes()}


def test_the_notebook_is_packed_and_not_the_blank_file(handout, hw1, solved, rlgrade, monkeypatch):
    notebook = hw1.with_suffix(".ipynb")
    answer_in(notebook, solved)
    monkeypatch.chdir(hw1.parent)
    assert rlgrade("pack")[0] == 0
    assert list(packed(handout)) == ["hw1_returns.ipynb"]
    assert json.loads(packed(handout)["hw1_returns.ipynb"]) == json.loads(notebook.read_bytes())


def test_a_notebook_with_73_mb_of_output_is_checked_and_packed_without_it(handout, hw1, solved, rlgrade):
    file = hw1.with_suffix(".ipynb")
    answer_in(file, solved)
    clean, notebook = json.loads(file.read_bytes()), json.loads(file.read_bytes())
    output = {"output_type": "stream", "name": "stdout", "text": ["0.123456789 " * 6 + "\n"] * 1_000_000}
    notebook["cells"][-1].update(outputs=[output], execution_count=9)
    saved = json.dumps(notebook).encode()
    assert len(saved) > 73_000_000
    file.write_bytes(saved)
    assert "100/100" in rlgrade("check", "hw1_returns")[1]
    assert "Public tests: 100/100" in rlgrade("pack", "hw1_returns")[1]
    assert json.loads(packed(handout)["hw1_returns.ipynb"]) == clean
    assert file.read_bytes() == saved


def test_a_zip_that_the_student_added_to_is_not_replaced(handout, hw1, solved, rlgrade):
    hw1.write_text(solved)
    rlgrade("pack")
    with zipfile.ZipFile(handout / "submit/hw1_returns.zip", "a") as archive:
        archive.writestr("written.txt", "my answers")
    assert rlgrade("pack")[0] == 2
    assert packed(handout)["written.txt"] == b"my answers"


def test_own_modules_come_along_below_the_one_file_that_otter_allows(handout, hw1, solved, rlgrade):
    (hw1.parent / "tools").mkdir()
    (hw1.parent / "tools" / "sums.py").write_text("def total(values):\n    return float(sum(values))\n")
    hw1.write_text("from tools.sums import total\n" + solved.replace("float(np.sum(", "total(("))
    assert rlgrade("pack")[0] == 0
    assert [name for name in packed(handout) if "/" not in name] == ["hw1_returns.py"]
    (result,) = json.loads(rlgrade("check", "submit/hw1_returns.zip", "--json")[1])["submissions"]
    assert result["score"] == 100


def test_work_inside_a_zip(handout, solved, rlgrade):
    (handout / "mine.zip").write_bytes(zipped({"folder/answers.py": solved.encode()}))
    assert rlgrade("pack", "mine.zip")[0] == 0
    assert packed(handout) == {"hw1_returns.py": solved.encode()}


def test_work_that_does_not_load_is_refused_and_the_old_zip_is_named(handout, hw1, solved, rlgrade):
    hw1.write_text(solved)
    rlgrade("pack")
    hw1.unlink()
    hw1.with_suffix(".ipynb").write_text("{ not a notebook")
    status, output = rlgrade("pack")
    assert status == 2
    assert "was not packed" in output
    assert "lacks your latest changes" in output
    assert packed(handout) == {"hw1_returns.py": solved.encode()}


def test_a_statement_that_fails_to_load_is_pointed_out(hw1, solved, rlgrade):
    hw1.write_text("import not_installed\n" + solved.replace("np.sum(", "not_installed.sum("))
    assert "Note: Skipped line 1 (import not_installed)" in rlgrade("pack")[1]


def test_nothing_started(handout, rlgrade):
    status, output = rlgrade("pack")
    assert (status, "Nothing to pack" in output) == (2, True)
    assert not (handout / "submit").exists()


def test_it_replaces_its_own_zip_and_no_other(handout, hw1, solved, rlgrade):
    hw1.write_text(solved)
    rlgrade("pack")
    hw1.write_text(solved + "# later\n")
    rlgrade("pack")
    assert packed(handout)["hw1_returns.py"].endswith(b"# later\n")
    (handout / "submit" / "hw1_returns.zip").write_bytes(zipped({"notes.txt": b"mine"}))
    assert rlgrade("pack")[0] == 2
    assert packed(handout) == {"notes.txt": b"mine"}


@pytest.mark.parametrize("command", ["check", "pack"])
def test_what_grading_flags_is_shown(hw1, solved, rlgrade, monkeypatch, command):
    grade = Grader.grade
    monkeypatch.setattr(Grader, "grade", lambda *arguments: replace(grade(*arguments), flags=["rollout was lost."]))
    hw1.write_text(solved)
    assert rlgrade(command, "hw1_returns")[1].count("rollout was lost.") == 1


def test_a_helper_with_a_slip_is_packed_as_written_and_its_reason_given_once(handout, hw1, solved, rlgrade):
    tools = "def total(values)\n    return float(sum(values))\n"
    (hw1.parent / "tools.py").write_text(tools)
    hw1.write_text("from tools import total\n" + solved.replace("float(np.sum(", "total(("))
    assert rlgrade("pack")[1].count("Python cannot read it") == 1
    assert packed(handout)["own-modules/tools.py"] == tools.encode()
    assert "line 1 of your module tools" in rlgrade("check", "submit/hw1_returns.zip")[1]


def test_work_with_a_slip_inside_a_zip_is_packed_as_written(handout, solved, rlgrade):
    source = f"{solved}\ndef spare(x)\n    return x\n".encode()
    (handout / "mine.zip").write_bytes(zipped({"answers.py": source}))
    assert rlgrade("pack", "mine.zip")[0] == 0
    assert packed(handout) == {"hw1_returns.py": source}
