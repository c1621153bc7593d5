"""A short table per assignment, then what went wrong. Everything goes through `Text`, so none of it is markup."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from rlgrade.results import ExerciseResult, Result
from rlgrade.text import listed, printable

_STYLES = {"passed": "green", "failed": "red", "not started": "dim"}


def make_console() -> Console:
    return Console(highlight=False, emoji=False, markup=False)


def print_result(result: Result, console: Console) -> None:
    title = Text.assemble((result.assignment, "bold"), f"  {result.score:g}/{result.max_score:g}")
    console.print(title + Text(f"  {printable(result.file)}", "dim"))
    if result.problem:
        console.print(Text(printable(result.problem), "red"))
    elif not result.flags and all(exercise.status == "not started" for exercise in result.exercises):
        console.print(Text(f"  not started: {len(result.exercises)} exercises, from {result.exercises[0].name}", "dim"))
    else:
        console.print(_table(result))
        for exercise in result.exercises:
            if exercise.message not in ("", "Not started."):
                _print_message(exercise, console)
    messages = "\n".join(exercise.message for exercise in result.exercises)
    for note in result.notes:
        if note not in messages:
            console.print(Text(f"Note: {printable(note)}", "yellow"), soft_wrap=True)
    for line in _flag_lines(result.flags, messages):
        console.print(Text(printable(line), "yellow"), soft_wrap=True)
    console.print()


def print_total(results: list[Result], console: Console) -> None:
    score, max_score = sum(result.score for result in results), sum(result.max_score for result in results)
    console.print(Text(f"Total  {score:g}/{max_score:g}", "bold"))


def _flag_lines(flags: list[str], shown: str) -> list[str]:
    """A flag whose reason is shown already is given by its exercise alone."""
    lines, explained = [], []
    for flag in flags:
        name, _, reason = flag.partition(": ")
        if reason and reason in shown:
            explained.append(name)
        else:
            lines.append(f"Flagged: {flag}")
    if explained:
        lines.append(f"Flagged, as the cause may not be about RL: {listed(dict.fromkeys(explained))}.")
    return lines


def _table(result: Result) -> Table:
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    table.add_column()
    table.add_column(justify="right")
    table.add_column()
    for exercise in result.exercises:
        status = exercise.status + (f": {', '.join(exercise.mistakes)}" if exercise.mistakes else "")
        table.add_row(
            Text(exercise.name),
            Text(f"{exercise.score:g}/{exercise.max_score:g}"),
            Text(status, _STYLES[exercise.status]),
        )
    return table


def _print_message(exercise: ExerciseResult, console: Console) -> None:
    console.print()
    console.print(Text(exercise.name, f"bold {_STYLES[exercise.status]}"))
    headlines = [exercise.diagnosis, *(finding.message.partition("\n")[0] for finding in exercise.findings)]
    for line in printable(exercise.message).splitlines():
        is_code = line.startswith("    ")
        style = "cyan" if is_code else "bold" if line in headlines else ""
        console.print(Text(line, style), soft_wrap=is_code or not console.is_terminal)  # code must paste
