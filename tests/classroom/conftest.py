from unittest.mock import Mock

import pytest

from .toy import MarkedGrader, PoolInThisProcess, ToyTerm


@pytest.fixture
def term(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rlgrade.classroom.run.Pool", PoolInThisProcess)
    monkeypatch.setattr("rlgrade.classroom.job.faulthandler", Mock())
    monkeypatch.setattr("rlgrade.grading.grader.Grader", MarkedGrader)
    monkeypatch.setattr("rlgrade.course.layout.Course.fingerprint", "the checks")
    monkeypatch.setattr(MarkedGrader, "runs", 0)
    return ToyTerm(tmp_path, capsys)
