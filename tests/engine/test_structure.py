import ast
import re

from rlgrade.course.layout import ENGINE


def test_imports_run_down_the_architecture_table(course):
    rows = re.findall(r"^\| ((?:`\w+`(?:, )?)+) \|", (course.root / "docs/architecture.md").read_text(), re.MULTILINE)
    order = re.findall(r"\w+", " ".join(rows))
    for path in ENGINE.rglob("*.py"):
        part = path.relative_to(ENGINE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())) if not part.startswith("__") else ():
            if isinstance(node, ast.ImportFrom) and node.module.startswith("rlgrade"):
                imported = node.module.split(".")[1] if "." in node.module else node.names[0].name
                assert order.index(imported) <= order.index(part), f"{path} imports {imported}"


def test_the_engine_names_no_exercise(course):
    exercises = {name for assignment in course.assignments.values() for name in assignment.points}
    for path in ENGINE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        words = {getattr(node, field, None) for node in nodes for field in ("id", "attr", "name")}
        assert not exercises & (words | {node.value for node in nodes if isinstance(node, ast.Constant)}), path
