"""What code seems to define, when Python cannot parse it."""

import keyword
import re
import unicodedata

DEFINITION = re.compile(r"[^\w#]*(?:async\s+)?(?:def|class)\s+(\w+)", re.IGNORECASE)
HEADER = re.compile(r"\s*(?:\w+\s+)?(\w+)\s*\(.*:\s*$")
"""A definition whose `def` is missing or misspelt."""
TARGETS = re.compile(r"\s*([\w, ]+)(?::[^=]*|[-+*/|])?=|\s*(\w+)[.\[]")
IMPORTED = re.compile(r"(?:from\s+\S+\s+)?import\s(.*)")
MAIN_BLOCK = re.compile(r"if\W+__name__")


def is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def definition_in(lines: list[str]) -> tuple[int, str] | None:
    """The index of the `def` or `class` line, and the name, if the statement is a definition."""
    is_decorated = False
    for index, line in enumerate(lines):
        if found := DEFINITION.match(line):
            name = unicodedata.normalize("NFKC", found[1])
            return (index, name) if _is_name(name) else None
        is_decorated = is_decorated or line.lstrip().startswith("@")
        if is_code(line) and not is_decorated:
            break
    return None


def names_in(lines: list[str]) -> tuple[str, ...]:
    """The global names that one statement defines or changes."""
    if definition := definition_in(lines):
        return (definition[1],)
    code = [line[:200] for line in lines if is_code(line)]
    if not code or MAIN_BLOCK.match(code[0]):
        return ()
    header = HEADER.match(code[0])
    if header and _is_name(re.findall(r"\w+", code[0])[0]):
        return (header[1],)
    words = []
    for line in code:
        if found := DEFINITION.match(line) or IMPORTED.match(line.strip()) or TARGETS.match(line):
            words += re.findall(r"\w+", found[found.lastindex or 0])
    return tuple(dict.fromkeys(filter(_is_name, words)))


def _is_name(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word) and word != "__debug__"
