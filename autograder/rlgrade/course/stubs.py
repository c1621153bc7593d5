"""Makes a student's stub from a solution with Otter's BEGIN/END SOLUTION markers."""

import re

SOLUTION_BLOCK = re.compile(
    r"^(?P<indent> *)# BEGIN SOLUTION(?P<silent> NO PROMPT)? *\n(?P<body>.*?)^ *# END SOLUTION *(\n|\Z)",
    re.MULTILINE | re.DOTALL,
)


def make_stub(solution: str) -> str:
    # Without its END, a block would swallow the next function.
    if any("# BEGIN SOLUTION" in block["body"] for block in SOLUTION_BLOCK.finditer(solution)):
        raise ValueError("the marker '# BEGIN SOLUTION' has no partner")
    stub = SOLUTION_BLOCK.sub(
        lambda block: "" if block["silent"] else f"{block['indent']}raise NotImplementedError\n", solution
    )
    # A mistyped marker would otherwise leave its solution in the stub.
    if marker := re.search(r"#\s*(BEGIN|END)\s*SOLUTION.*", stub, re.IGNORECASE):
        raise ValueError(f"the marker {marker[0]!r} has no partner")
    return stub
