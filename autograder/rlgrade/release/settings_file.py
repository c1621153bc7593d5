"""Writes settings as a course.toml. The original is never copied: its comments may give the seed away."""

import msgspec
import tomlkit

from rlgrade.course.settings import Settings


def settings_file(settings: Settings, *, with_seed: bool) -> bytes:
    table = msgspec.to_builtins(settings)
    table["assignments"] = list(settings.chosen)
    table["points"] = {name: settings.points[name] for name in settings.chosen}
    table["questions"] = {name: settings.questions[name] for name in settings.chosen if settings.questions.get(name)}
    if not table["questions"]:
        del table["questions"]
    if not with_seed:
        del table["seed"]
    return tomlkit.dumps(table).encode()
