"""How much one student may hand in. docs/submissions.md states the same figures."""

MB = 1_000_000

SOURCE_BYTES = 1 * MB
"""One .py file, or the code cells of one notebook."""
NOTEBOOK_BYTES = 200 * MB
ARCHIVE_BYTES = 200 * MB
ARCHIVE_ENTRIES = 100_000
ARCHIVE_DEPTH = 3
TOTAL_BYTES = 300 * MB
"""All the .py files, notebooks and zips of one student, unpacked."""
TOTAL_SOURCE_BYTES = 5 * MB
FILES = 20_000
FOLDER_DEPTH = 30
TOO_DEEP = f"is nested too deep: the limit is {FOLDER_DEPTH} folders."


class Unusable(Exception):
    """One file cannot be used. The message completes a sentence that starts with the file's name."""


class TooMuch(Exception):
    """The submission as a whole is past a limit. The message is a sentence for the student."""


def require_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Unusable(f"is too large: {size / MB:,.1f} MB, and the limit for {what} is {limit // MB} MB.")


class Allowance:
    """A running total that must stay within `limit`."""

    def __init__(self, limit: int, what: str) -> None:
        self._left = limit
        self._what = what

    def spend(self, amount: int) -> None:
        self._left -= amount
        if self._left < 0:
            raise TooMuch(f"The submission is too large: it holds more than {self._what}. Hand in only your own work.")
