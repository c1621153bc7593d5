"""Reads and validates course.toml."""

import math
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rlgrade.errors import UsageError

FORMAT = 1
VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 3
    memory_mb: float = 300


@dataclass(frozen=True)
class Visibility:
    public: str = "visible"
    hidden: str = "after_published"


@dataclass(frozen=True)
class Settings:
    points: dict[str, dict[str, float]]
    """The chosen assignments in order, each with its exercises in order."""
    seed: int
    limits: Limits
    visibility: Visibility


def read_settings(path: Path) -> Settings:
    try:
        return _validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise UsageError(f"{path}: this is not UTF-8 text. Save it again as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from None


def _validate(data: dict[str, Any]) -> Settings:
    _table(data, "the file", ("format", "seed", "assignments", "limits", "visibility", "points"))
    if data.get("format", FORMAT) != FORMAT:
        raise ValueError(f"format is {data['format']!r}, and this version of rlgrade reads format {FORMAT}")
    seed = data.get("seed", 0)
    if type(seed) is not int or seed < 0:
        raise ValueError(f"seed must be a whole number, 0 or more, not {seed!r}")
    limits = _table(data.get("limits", {}), "[limits]", Limits.__dataclass_fields__)
    visibility = _table(data.get("visibility", {}), "[visibility]", Visibility.__dataclass_fields__)
    for name, value in visibility.items():
        if value not in VISIBILITIES:
            raise ValueError(f"visibility.{name} must be one of {', '.join(VISIBILITIES)}, not {value!r}")
    return Settings(_points(data), seed, Limits(**_positive(limits, "limits")), Visibility(**visibility))


def _points(data: dict[str, Any]) -> dict[str, dict[str, float]]:
    tables = _table(data.get("points", {}), "[points]")
    chosen = data.get("assignments", list(tables))
    if not isinstance(chosen, list) or not chosen:
        raise ValueError("assignments must be a list with at least one name, each with a [points.NAME] table")
    for name in chosen:
        if not isinstance(name, str) or not tables.get(name):
            raise ValueError(f"assignments lists {name!r}, which has no [points.{name}] table")
    return {name: _positive(_table(tables[name], f"[points.{name}]"), f"points.{name}") for name in chosen}


def _table(value: Any, where: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{where} must be a table, not {value!r}")
    if keys is not None and (unknown := [key for key in value if key not in keys]):
        raise ValueError(f"{where} has the unknown setting {unknown[0]!r}; it takes {', '.join(keys)}")
    return value


def _positive(table: dict[str, Any], where: str) -> dict[str, float]:
    for name, value in table.items():
        if type(value) not in (int, float) or not 0 < value < math.inf:
            raise ValueError(f"{where}.{name} must be a number above 0, not {value!r}")
    return {name: float(value) for name, value in table.items()}
