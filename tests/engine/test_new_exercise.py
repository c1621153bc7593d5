"""Follows docs/adding-an-exercise.md to the letter."""

import re

from rlgrade.cli.main import main

STEP = re.compile(r"(Append to|In) (?:each of )?`(\S+)`[^`]*?:\n\n```\w+\n(.*?)```", re.DOTALL)


def test_the_guide_adds_an_exercise(course, course_copy, capsys):
    steps = STEP.findall((course.root / "docs/adding-an-exercise.md").read_text())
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
    assert main(["check-solutions", "--assignment", "hw3_prediction", *options]) == 0, capsys.readouterr().out
    assert main(["grade", str(course_copy / "solutions/hw3_prediction.py"), *options]) == 0
    assert re.search(r"n_step_target +5/5", capsys.readouterr().out)
