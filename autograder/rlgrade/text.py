"""Keeps users' text harmless and short."""


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot steer a terminal. Newlines stay."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 3]}..."
