"""Keeps the two ends of what a call prints, however much that is."""

import io

LINES_AT_EACH_END = 10
CHARACTERS_AT_EACH_END = 1000
LONGEST_EXCERPT = 2 * CHARACTERS_AT_EACH_END + 100


class Printed(io.TextIOBase):
    """Stands in for standard output and standard error."""

    def __init__(self) -> None:
        self.count = 0
        """Of all the characters ever written."""
        self.clear()

    def clear(self) -> None:
        self._head, self._tail, self._length = "", "", 0

    def write(self, text: str) -> int:
        if self._length < 2 * CHARACTERS_AT_EACH_END:
            self._head += text[: 2 * CHARACTERS_AT_EACH_END - self._length]
        self._tail = (self._tail + text[-CHARACTERS_AT_EACH_END:])[-CHARACTERS_AT_EACH_END:]
        self._length += len(text)
        self.count += len(text)
        return len(text)

    def excerpt(self) -> str:
        """What was written since `clear`, with a mark where it is cut."""
        if self._length == len(self._head) and self._head.count("\n") <= 2 * LINES_AT_EACH_END:
            return self._head
        first = self._head[:CHARACTERS_AT_EACH_END].splitlines(keepends=True)[:LINES_AT_EACH_END]
        head, tail = "".join(first), "".join(self._tail.splitlines(keepends=True)[-LINES_AT_EACH_END:])
        cut = self._length - len(head) - len(tail)
        if cut <= 0:
            return self._head
        return head.removesuffix("\n") + f"\n[Output cut here: {cut:,} characters are left out.]\n{tail}"
