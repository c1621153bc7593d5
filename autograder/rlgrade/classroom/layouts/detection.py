"""Decides which platform a download comes from. The most entries decide, so one odd name cannot."""

from collections.abc import Callable, Collection

from rlgrade.classroom.download import Download
from rlgrade.classroom.layouts import blackboard, canvas, gradescope, moodle
from rlgrade.classroom.records import HandIn, Layout


def detect(
    download: Download, work: Collection[str], in_gradebook: Callable[[str], bool]
) -> tuple[Layout, list[HandIn]]:
    """The layout, and the hand-ins that its platform named. `work` is the entries that may be someone's work."""
    if hand_ins := gradescope.hand_ins(download):
        return "Gradescope", hand_ins
    found: dict[Layout, list[HandIn]] = {
        "Moodle": moodle.hand_ins(download),
        "Blackboard": blackboard.hand_ins(download),
        "Canvas": canvas.hand_ins(download, in_gradebook),
    }
    claims = {layout: claimed_entries(hand_ins) for layout, hand_ins in found.items() if hand_ins}
    claims["plain"] = set(work).difference(*claims.values())
    # The first wins a tie. Canvas's pattern is the loosest, so it needs the gradebook's support to win one.
    order: list[Layout] = ["Moodle", "Blackboard", "plain", "Canvas"]
    if any(in_gradebook(hand_in.students[0].id) for hand_in in found["Canvas"]):
        order = ["Moodle", "Blackboard", "Canvas", "plain"]
    layout = max((each for each in order if each in claims), key=lambda each: len(claims[each]))
    return layout, found.get(layout, [])


def claimed_entries(hand_ins: list[HandIn]) -> set[str]:
    return {entry for hand_in in hand_ins for entry in (*hand_in.entries, *hand_in.set_aside)}
