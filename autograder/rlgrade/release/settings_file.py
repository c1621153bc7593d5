"""Writes settings as a course.toml. The original is never copied: its comments may give the seed away."""

import json
from dataclasses import asdict

from rlgrade.course.settings import FORMAT, Settings


def settings_file(settings: Settings, *, with_seed: bool) -> bytes:
    lines = [f"format = {FORMAT}", *[f"seed = {settings.seed}"] * with_seed]
    lines.append(f"assignments = {_value(list(settings.points))}")
    tables = {"limits": asdict(settings.limits), "visibility": asdict(settings.visibility)}
    tables |= {f"points.{_key(name)}": points for name, points in settings.points.items()}
    for name, table in tables.items():
        lines += ["", f"[{name}]", *(f"{_key(key)} = {_value(value)}" for key, value in table.items())]
    return "\n".join([*lines, ""]).encode()


def _key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else _value(name)


def _value(value: object) -> str:
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value, ensure_ascii=False)
