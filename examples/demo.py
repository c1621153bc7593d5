"""Makes a small synthetic class, as Canvas would deliver it, and grades it: python examples/demo.py [DIR]"""

import json
import random
import shlex
import sys
import zipfile
from pathlib import Path

from rlgrade.classroom.spreadsheet import csv_text
from rlgrade.cli.main import main
from rlgrade.course.layout import Assignment, load_course
from rlgrade.grading.diagnosis.catalogue import load_mistakes

ASSIGNMENT = "hw4_control"
FIRST_ID = 1001
LATE = {3, 8}
MISTAKES = [  # its id in the catalogue, the function that it is in, and how many students make it
    ("q-mask-truncation", "train_sarsa", 6),
    ("q-no-terminal-mask", "q_learning_step", 4),
    ("eg-flipped", "epsilon_greedy_probs", 3),
    ("decay-never-applied", "train_mc_control", 3),
    ("bin-top-edge", "discretize", 2),
]
WORKING_STUDENTS = 12
ADJUSTMENTS = f"""\
[late]
percent = 10

[students.{FIRST_ID + 8}]
late = false
comment = "Extension granted."
"""


def answers(assignment: Assignment) -> list[str]:
    """The reference solution once for each student, with the mistakes dealt out among them."""
    solution = assignment.solution.read_text(encoding="utf-8")
    sources = [f"# Synthetic submission {number + 1}\n{solution}" for number in range(WORKING_STUDENTS)]
    catalogue, dealer = load_mistakes(assignment), random.Random(0)
    for name, function, count in MISTAKES:
        edits = (edit for mistake in catalogue if mistake.id == name for edit in mistake.edits)
        edit = next(edit for edit in edits if function in edit.functions)
        for number in dealer.sample(range(2, WORKING_STUDENTS), count):
            sources[number] = sources[number].replace(*edit.definition(sources[number], function))
    return sources


def hand_ins(assignment: Assignment) -> list[tuple[str, str]]:
    """Each student's file name and its text."""
    sources, name = answers(assignment), assignment.id
    cells = [{"cell_type": "code", "source": text} for text in ("!pip install gymnasium", f"%%time\n{sources[1]}")]
    return [
        (f"{name}-1.py", f"{sources[0]}\nname = input('Your name? ')\n"),
        (f"Copy of {name}.ipynb", json.dumps({"cells": cells, "nbformat": 4})),
        *((f"{name}.py", source) for source in sources[2:]),
        (f"{name}.py", sources[2].partition("def train_q_learning")[0]),
        (f"{name}.py", f"{sources[3]}\ndef train_expected_sarsa(*arguments):\n    return None\n"),
        (f"{name}.py", sources[0].replace("import numpy as np", "import numpy as")),
        ("report.pdf", "%PDF"),
    ]


def write_inputs(folder: Path, assignment: Assignment) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    files = hand_ins(assignment)
    with zipfile.ZipFile(folder / "submissions.zip", "w") as download:
        for number, (name, text) in enumerate(files):
            owner = f"synthetic{number + 1:02}{'_LATE' if number in LATE else ''}"
            download.writestr(f"{owner}_{FIRST_ID + number}_{5000 + number}_{name}", text)
    rows = [["Student", "ID", "Section", "Homework 4 (904)"], ["Points Possible", "", "", "100"]]
    rows += [[f"Synthetic {number + 1:02}", str(FIRST_ID + number), "A", ""] for number in range(len(files) + 1)]
    (folder / "gradebook.csv").write_bytes(csv_text(rows).encode())
    (folder / "adjustments.toml").write_text(ADJUSTMENTS, encoding="utf-8")


def demo(folder: Path) -> int:
    write_inputs(folder, load_course().assignment(ASSIGNMENT))
    command = ["class", f"{folder}/submissions.zip", "--out", f"{folder}/graded"]
    command += ["--gradebook", f"{folder}/gradebook.csv", "--adjustments", f"{folder}/adjustments.toml"]
    command += ["--unconfined"]  # the code is the course's own, so the demo may run on any system
    print(f"$ rlgrade {shlex.join(command)}\n", flush=True)
    return main(command)


if __name__ == "__main__":
    sys.exit(demo(Path(sys.argv[1] if len(sys.argv) > 1 else "out/demo")))
