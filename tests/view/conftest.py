"""One headless Chromium for all tests of the replay page. Without it or Playwright, they are skipped."""

import shutil

import pytest

from plansearch.view.drawing import render

DESKTOP = {"width": 1000, "height": 600}


@pytest.fixture(scope="package")
def tab():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield browser.new_page(viewport=DESKTOP, has_touch=True, offline=True)


@pytest.fixture
def visit(tab, tmp_path):
    """Open the page of a subject. The test fails if a script does, or if the page asks for another file."""
    file, faults = tmp_path / "run.html", []

    def note_request(request):
        if request.url != file.as_uri():
            faults.append(request.url)

    def note_error(error):
        faults.append(error.message)

    def open_page(subject, size=DESKTOP):
        tab.set_viewport_size(size)
        file.write_bytes(render(subject, "html"))
        tab.goto(file.as_uri())
        tab.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return tab

    tab.on("request", note_request)
    tab.on("pageerror", note_error)
    yield open_page
    tab.remove_listener("request", note_request)
    tab.remove_listener("pageerror", note_error)
    assert faults == []
