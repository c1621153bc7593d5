import shutil
from dataclasses import replace

import pytest

from rlgrade.classroom.records import Grade, Student
from rlgrade.classroom.reports.class_files import write_class_files
from rlgrade.classroom.reports.pages import class_page, student_page
from rlgrade.results import CheckResult, Curve, ExerciseResult

from .samples import HW1, grade, lost, summaries

MARKUP = "<img src=x onerror=\"document.title='run'\"></pre><script>document.title='run'</script>"
CURVE = Curve("Return per episode", "episode", "return", [1, 2, 3], [-90, -60, -80], [-99, -70, -30], [-80, -40, -20])


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, tmp_path):
    evidence = f"    rollout(env, act, 1)\n    got {MARKUP}{'9' * 300}"
    slip = lost(12, evidence, mistake="slip", diagnosis="A slip.", curve=CURVE, checks=[CheckResult("t", False)])
    grades = [
        grade(Student("Élève"), slip, notes=[MARKUP], file=MARKUP),
        grade(Student("s02"), slip),
        grade(Student(MARKUP), problem=MARKUP),
        Grade(Student("s04"), HW1, None, "a path of the instructor's"),
    ]
    write_class_files(tmp_path, MARKUP, summaries(*grades), [MARKUP], None)
    page = browser.new_page(viewport={"width": 360, "height": 740})
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.resource_type))
    page.on("console", lambda message: errors.append(message.text))
    page.goto((tmp_path / "index.html").as_uri())
    yield page
    assert set(requests) == {"document"} and not errors
    assert page.locator("script, img").count() == 0 and page.title() != "run"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()


def test_the_class_page_shows_scores_rates_mistakes_and_flags(page):
    assert page.locator(".histogram .count").all_text_contents() == ["2"]
    assert page.locator(".pass-rates tr", has_text="rollout").inner_text().split() == ["rollout", "0%"]
    assert page.locator(".mistakes tbody tr").inner_text().split() == ["2", "A", "slip.", "in", "rollout", "(slip)"]
    assert page.locator(".flagged th").all_inner_texts() == [MARKUP, "s04"]


def test_a_students_page_shows_the_score_counterexample_and_curve(page):
    page.locator(".everyone").get_by_text("Élève").click()
    assert (page.inner_text("h1"), page.inner_text(".score")) == ("Élève", "88 / 100")
    assert page.inner_text(".exercise pre").startswith(f"rollout(env, act, 1)\ngot {MARKUP}")
    line, band, frame = (page.locator(selector).bounding_box() for selector in (".line", ".band", "svg"))
    assert frame["y"] <= band["y"] < line["y"] < line["y"] + line["height"] < band["y"] + band["height"]
    assert "s02" not in page.content()


def test_each_reason_for_a_loss_is_on_both_pages(browser):
    missing = ExerciseResult(
        "rollout", 0, 20, "not started", message="Not started: there is no function named rollout."
    )
    blank = ExerciseResult("sample_action", 0, 10, "not started", message="Not started.")
    flagged = grade(Student("s01"), missing, blank, flags=["Cell 3 was skipped.", MARKUP], notes=[MARKUP])
    page = browser.new_page()
    page.set_content(student_page([flagged]).decode())
    assert page.locator(".flags .prose").all_inner_texts() == ["Cell 3 was skipped.", MARKUP]
    assert page.inner_text("main").count(MARKUP) == 1
    assert page.locator(".exercise .prose").all_inner_texts() == [missing.message]
    page.set_content(class_page("class", summaries(flagged), [], {"s01": "s01.html"}).decode())
    assert page.inner_text(".flagged td").splitlines() == ["Cell 3 was skipped.", MARKUP]
    page.close()


def test_a_comment_is_shown_once():
    first, second = (grade(Student("s01"), assignment=name) for name in (HW1, "hw2_mdp"))
    for_both = student_page([replace(first, comment="See me."), replace(second, comment="See me.")]).decode()
    assert for_both.count("See me.") == 1 and for_both.index("See me.") < for_both.index(HW1)
    for_one = student_page([first, replace(second, comment="See me.")]).decode()
    assert for_one.count("See me.") == 1 and for_one.index("See me.") > for_one.index("hw2_mdp")


def test_a_fault_shows_the_student_no_score_and_no_internals(page):
    page.locator(".flagged").get_by_text("s04").click()
    assert "not been graded" in page.inner_text("main")
    assert page.locator(".score").count() == 0 and "instructor's" not in page.inner_text("main")
