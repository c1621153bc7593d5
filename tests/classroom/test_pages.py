"""The student's page and the class page, as a browser shows them."""

from contextlib import ExitStack
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from rlgrade.classroom.records import AccountLine, Grade, Student, WrittenMark
from rlgrade.classroom.reports.pages import class_page, page_paths, student_page
from rlgrade.results import CheckResult, Curve, ExerciseResult, Passage
from rlgrade.submission.record import Submission

from .browsing import MARKUP, chromium, opened
from .samples import HW1, grade, lost, summaries

HW2 = "hw2_mdp"
CURVE = Curve("Return per episode", "episode", "return", [1, 2, 3], [-90, -60, -80], [-99, -70, -30], [-80, -40, -20])
ANN = Student("s01")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    """Opens one student's page, with scripts turned off."""
    with ExitStack() as pages:

        def show(*grades):
            (tmp_path / "page.html").write_bytes(student_page(grades))
            return pages.enter_context(opened(browser, tmp_path / "page.html", java_script_enabled=False))

        yield show


def rows(page, selector):
    return [" ".join(text.split()) for text in page.locator(f"{selector} tr:visible").all_inner_texts()]


def test_a_failure_has_its_cost_evidence_curve_and_code(show):
    source = f"import numpy\n\ndef rollout(env):\n    '''{MARKUP}\u202e'''\n    return nothing\n"
    evidence = f"    rollout(env)\n    got {MARKUP}{'9' * 300}"
    passages = [Passage("", 3, 5, marked=[5])]
    slip = lost(12, evidence, mistake="slip", diagnosis="Use `act`.", curve=CURVE, passages=passages)
    page = show(replace(grade(Student(MARKUP), slip), submission=Submission("s02", HW1, MARKUP, source)))
    assert page.locator("h1, .score, .cost").all_inner_texts() == [MARKUP, "88 / 100", "\u221212 for a slip (slip)"]
    assert page.inner_text(".finding .prose code") == "act" and "`" not in page.inner_text("main")
    assert page.inner_text(".finding pre").startswith(f"rollout(env)\ngot {MARKUP}")
    assert page.inner_text(".listing pre") == source.partition("\n\n")[2].replace("\u202e", "\\u202e")
    assert (page.inner_text("mark .k"), page.get_attribute("mark", "data-line")) == ("return", "5")
    line, band, frame = (page.locator(selector).bounding_box() for selector in (".line", ".band", "svg"))
    assert frame["y"] <= band["y"] < line["y"] < line["y"] + line["height"] < band["y"] + band["height"]
    assert "s02" not in page.content()


def test_checks_have_points_and_print_although_they_are_folded(show):
    checks = [CheckResult("Starts", True), CheckResult("Stops", False, "failed", weight=3, cost=15)]
    passed = ExerciseResult("sample_action", 10, 10, "passed", checks=[CheckResult("Is fair", True)])
    page = show(grade(ANN, lost(15, checks=checks), passed))
    assert rows(page, ".checks tbody") == ["✓ passed Starts 5", "✗ failed Stops 15 \u221215"]
    page.emulate_media(media="print")
    assert rows(page, ".checks tbody")[2] == "✓ passed Is fair 10"


def test_the_account_leads_from_the_points_earned_to_the_score(show):
    written = (WrittenMark(1, 3, 5, comment=MARKUP, answer=MARKUP, prompt="Why?"),)
    account = (AccountLine("Regrade", 2, "A fair reading.", "rollout"), AccountLine("1 day late", -9.3))
    page = show(replace(grade(ANN, lost(12)), written=written, account=account))
    assert rows(page, ".account") == [
        "Code, out of 100 88",
        "Written answers, out of 5 +3",
        "Regrade A fair reading. +2",
        "1 day late \u22129.3",
        "Final score 83.7",
    ]
    assert (page.inner_text(".score"), page.inner_text(".exercise .number").strip()) == ("83.7 / 105", "8 10 / 20")
    assert page.locator(".written").locator("b, blockquote, .comment").all_inner_texts() == ["3 / 5", MARKUP, MARKUP]


@pytest.mark.parametrize(
    "unsettled, words",
    [
        (grade(ANN, problem=MARKUP), "could not be graded"),
        (Grade(ANN, HW1, None, "a path of the instructor's"), "not been graded"),
        (Grade(ANN, HW1, None, code_points=100), "Nothing was handed in"),
        (replace(grade(ANN), written=(WrittenMark(1, None, 5),)), "waiting for marks for question 1"),
    ],
)
def test_work_with_no_score_shows_none_and_stays_out_of_the_total(show, unsettled, words):
    page = show(unsettled, grade(ANN, assignment=HW2))
    assert words in page.inner_text(f"#{HW1}") and "instructor's" not in page.content()
    assert page.locator(".score").all_inner_texts() == ["100 / 100"]
    assert rows(page, ".overview tfoot") == ["Total of the 1 with a score 100 / 100"]
    assert all(link.get_attribute("href").startswith("#") for link in page.locator("a").all())


def test_each_reason_for_a_loss_is_shown_once(show):
    missing = ExerciseResult("rollout", 0, 20, "not started", message="Not started: there is no such function.")
    blank = ExerciseResult("sample_action", 0, 10, "not started", message="Not started.")
    page = show(grade(ANN, missing, blank, flags=[f"rollout: {MARKUP}"], notes=[MARKUP]))
    assert page.inner_text(".flags .prose") == f"rollout: {MARKUP}" and page.inner_text("main").count(MARKUP) == 1
    assert page.locator(".exercise .prose").all_inner_texts() == [missing.message]


def test_a_comment_is_shown_once():
    first, second = (grade(ANN, assignment=name) for name in (HW1, HW2))
    for_both = student_page([replace(first, comment="See me."), replace(second, comment="See me.")]).decode()
    assert for_both.count("See me.") == 1 and for_both.index("See me.") < for_both.index(HW1)
    for_one = student_page([first, replace(second, comment="See me.")]).decode()
    assert for_one.count("See me.") == 1 and for_one.index("See me.") > for_one.index(f'id="{HW2}"')


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    students = [Student("Élève", email="ev@example.edu"), *map(Student, ("s02", "s03", MARKUP, "s05"))]
    grades = [
        grade(students[0], lost(12, mistake="slip", diagnosis="A slip.")),
        grade(students[1], lost(4, mistake="slip", diagnosis="In other words.")),
        grade(students[2], lost(20), flags=[MARKUP]),
        replace(grade(students[3], problem=MARKUP), account=(AccountLine(MARKUP, -100),)),
        Grade(students[4], HW1, None, "a fault"),
        *(grade(student, assignment=HW2) for student in students),
    ]
    paths = page_paths(student.label for student in students)
    (folder / "students").mkdir()
    for label, path in paths.items():
        (folder / path).write_bytes(student_page([each for each in grades if each.student.label == label]))
    (folder / "index.html").write_bytes(class_page(MARKUP, summaries(*grades), [MARKUP], paths))
    return folder / "index.html"


@pytest.fixture
def staff(browser, index):
    with opened(browser, index) as page:
        page.click(f"nav a[href='#{HW1}']")
        page.wait_for_selector(f"#{HW1}.current")
        yield page


def listed(page):
    return page.locator(".everyone tbody th:visible").all_inner_texts()


def test_the_class_page_shows_scores_rates_mistakes_and_flags(staff):
    assert staff.locator(".current .histogram .count").all_text_contents() == ["2", "1"]
    assert "rollout 0%" in rows(staff, ".pass-rates")
    assert rows(staff, ".mistakes tbody") == ["2 A slip. slip, in rollout"]
    assert rows(staff, ".unnamed tbody") == ["1 rollout s03"]
    assert staff.locator(".flagged th").all_inner_texts() == ["s03", MARKUP, "s05"]
    assert "88 mean" in " ".join(staff.inner_text(".current .figures").split())
    assert "1 could not be graded, 1 not graded" in staff.inner_text(".left-out")
    assert "the mean of its column is 66" in staff.inner_text(".left-out")


def test_students_are_found_in_any_assignment(staff):
    for words in ("eleve", "EV@"):
        staff.fill("#find", words)
        assert listed(staff) == ["Élève"]
    staff.click("text=All assignments")
    staff.wait_for_selector("#all-assignments.current")
    assert rows(staff, ".everyone tbody") == ["Élève 188 88 100"]
    staff.press("#find", "Enter")
    expect(staff.frame_locator("iframe").locator("h1")).to_have_text("Élève")


def test_columns_sort_with_the_unscored_last(staff):
    staff.click(".current .everyone button:text-is('Score')")
    assert listed(staff) == ["s03", "Élève", "s02", MARKUP, "s05"]
    staff.click(".current .everyone button:text-is('Score')")
    assert listed(staff) == ["s02", "Élève", "s03", MARKUP, "s05"]


def test_one_exercise_is_read_across_those_who_lost_points_in_it(staff):
    staff.click(".pass-rates code:text-is('rollout')")
    assert listed(staff) == ["Élève", "s02", "s03"]
    staff.click(".current td.lost a")
    staff.keyboard.press("ArrowRight")
    assert staff.inner_text("#reading") == "2 of 3: s02"
    expect(staff.frame_locator("iframe").locator(":target .finding b")).to_have_text("In other words.")


def test_without_scripts_the_class_page_shows_everything_and_links_to_the_assignment(browser, index):
    with opened(browser, index, java_script_enabled=False) as page:
        assert len(listed(page)) == 15
        page.locator(f"#{HW2} .everyone").get_by_text("s02").click()
        assert (page.inner_text("h1"), page.inner_text(":target h2")) == ("s02", HW2)
