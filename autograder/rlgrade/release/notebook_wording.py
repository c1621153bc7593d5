"""Rewords a handout, which speaks of a .py file and a terminal, for the reader of its notebook."""

import re

# The notebook's own introduction takes the place of these commands, and of a heading directly above them.
COMMANDS = re.compile(r"^(##+ .*\n\n)?```\w*\n(rlgrade .*\n)+```(\n+|\Z)", re.MULTILINE)


def for_notebook(handout: str, assignment_id: str) -> str:
    """In a phrase, a space stands for a line break too."""
    name = re.escape(assignment_id)
    phrases = {
        rf"(^|(?<=\n\n)|(?<=\. ))`{name}\.py`": "This notebook",
        rf"`{name}\.py`": "this notebook",
        r"at the top of that file": "in its second code cell",
        r"The file must stand alone": "The notebook must stand alone",
        rf"`rlgrade plot {name}` draws": "The last cell draws",
        r" into `plots/`": "",
        r"`(?=rlgrade (check|debug|plot) |pip install )": "`%",
    }
    text = COMMANDS.sub("", handout)
    for phrase, replacement in phrases.items():
        text = re.sub(phrase.replace(" ", r"\s"), replacement, text)
    return text
