"""The first line of a check in a notebook. A sign and a colour tell a pass from a failure at a glance."""

# Jupyter, Colab and VS Code all show these terminal colours.
_GREEN, _RED, _PLAIN = "\x1b[1;32m", "\x1b[1;31m", "\x1b[0m"


def passed(text: str) -> str:
    return _marked(_GREEN, "\N{CHECK MARK}", text)


def failed(text: str) -> str:
    return _marked(_RED, "\N{BALLOT X}", text)


def _marked(color: str, sign: str, text: str) -> str:
    first, newline, rest = text.partition("\n")
    return f"{color}{sign} {first}{_PLAIN}{newline}{rest}"
