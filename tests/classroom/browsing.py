"""Opens the pages in Chromium."""

import shutil
from contextlib import contextmanager

import pytest

MARKUP = "<img src=x onerror=\"document.title='run'\"></pre></script><script>document.title='run'</script>"
PHONE = {"width": 360, "height": 740}


@contextmanager
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@contextmanager
def opened(browser, file, **options):
    """Afterwards it checks that nothing was fetched, failed or got out of its place as text."""
    page = browser.new_page(viewport=PHONE, **options)
    page.set_default_timeout(15_000)
    requests, errors = [], []
    page.on("request", lambda request: requests.append((request.resource_type, request.url.partition(":")[0])))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.goto(file.as_uri())
    yield page
    assert set(requests) == {("document", "file")} and not errors
    assert page.locator("body script, img").count() == 0 and page.title() != "run"
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.close()
