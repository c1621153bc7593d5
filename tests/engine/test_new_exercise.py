"""Follows docs/adding-an-exercise.md to the letter, and also its first version, which must keep working."""

import re

import pytest

from rlgrade.cli.main import main

STEP = re.compile(r"(Append to|In) (?:each of )?`(\S+)`[^`]*?:\n\n```\w+\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize("guide", ["docs/adding-an-exercise.md", "tests/engine/first_guide.md"])
def test_the_guide_adds_an_exercise(course, course_copy, capsys, guide):
    steps = STEP.findall((course.root / guide).read_text())
    assert len(steps) == 7
    for verb, pattern, block in steps:
        for path in list(course_copy.glob(pattern)) or [course_copy / pattern]:
            text = path.read_text() if path.exists() else ""
            if verb == "In":
                old, new = ("".join(line[1:] for line in block.splitlines(True) if line[0] == sign) for sign in "-+")
                assert old in text
                path.write_text(text.replace(old, new))
            else:
                path.write_text(f"{text}\n\n{block}")
    options = ["--course", str(course_copy)]
    assert main(["stubs", *options]) == 0
    for only, tried in [("n_step_target", r"ok +1/1 +1/1"), ("other styles", r"ok +3/3")]:
        status = main(["check-solutions", "--assignment", "hw3_prediction", "--only", only, *options])
        output = capsys.readouterr().out
        assert status == 0 and re.search(tried, output), output
    assert main(["grade", str(course_copy / "solutions/hw3_prediction.py"), *options]) == 0
    assert re.search(r"n_step_target +5/5", capsys.readouterr().out)
