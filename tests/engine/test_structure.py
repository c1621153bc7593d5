import ast
import re

from rlgrade.course.layout import ENGINE


def test_imports_run_down_the_architecture_table(course):
    rows = re.findall(
        r"^\| ((?:`[\w/]+`(?:, )?)+) \|", (course.root / "docs/architecture.md").read_text(), re.MULTILINE
    )
    order = re.findall(r"[\w/]+", " ".join(rows))

    def rank(parts):
        """A subpackage may have a row of its own."""
        return order.index("/".join(parts[:2]) if "/".join(parts[:2]) in order else parts[0])

    for path in ENGINE.rglob("*.py"):
        parts = path.relative_to(ENGINE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text())) if not parts[0].startswith("__") else ():
            if isinstance(node, ast.ImportFrom) and node.module.startswith("rlgrade"):
                imported = [*node.module.split(".")[1:], node.names[0].name]
                assert rank(imported) <= rank(parts), f"{path} imports {node.module}"


def test_the_engine_names_no_exercise(course):
    exercises = {name for assignment in course.assignments.values() for name in assignment.points}
    for path in ENGINE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        words = {getattr(node, field, None) for node in nodes for field in ("id", "attr", "name")}
        assert not exercises & (words | {node.value for node in nodes if isinstance(node, ast.Constant)}), path
