"""The pages' flows in headless Chromium."""

import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def page(browser, server):
    """A phone-sized page, which must load nothing from elsewhere and log no error."""
    faults = []
    with browser.new_context(base_url=server, viewport={"width": 360, "height": 700}) as context:
        page = context.new_page()
        page.on(
            "request", lambda request: request.url.startswith(server) or faults.append(request.url)
        )
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert faults == []


def test_paste_an_abstract_and_move_the_threshold_by_keyboard(page, examples):
    page.goto("/")
    page.get_by_label("Abstract").fill(examples[0].abstract)
    page.get_by_label("Method").select_option("hybrid")
    page.get_by_label("Title").fill(examples[0].title)
    page.keyboard.press("Enter")
    expect(page.get_by_text("By hybrid")).to_be_visible()
    expect(page.locator("h2 mark").first).to_have_text(re.compile(r"Graph kernels[01]\.\d\d"))
    listed = page.locator(".keyphrases > li:visible")
    page.get_by_role("slider").press("Home")
    expect(listed).to_have_count(15)
    page.keyboard.press("End")
    expect(listed).to_have_count(0)
    expect(page.locator("mark:not(.below)")).to_have_count(0)


def test_drop_a_file(page):
    page.goto("/")
    record = "TY  - JOUR\nTI  - Graph kernels\nAB  - Graph kernels compare molecules.\nER  - \n"
    script = (
        "text => { const data = new DataTransfer(); data.items.add(new File([text], "
        "'a.ris')); return data }"
    )
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(script, record)})
    expect(page.locator(".keyphrases .phrase").first).to_have_text("Graph kernels")


def test_search_open_a_paper_and_follow_a_citing_sentence(page):
    page.goto("/collection")
    expect(page.locator("svg.trend").first).to_be_visible()
    page.get_by_label("Keyphrase").fill("graph kernel")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Graph kernels for molecular").click()
    expect(page.locator(".keywords li").first).to_have_text("graph kernels ✓")
    expect(page.get_by_role("heading", name="Only in the citation contexts")).to_be_visible()
    expect(page.locator("svg.network a")).to_have_count(4)
    page.locator("summary").first.press("Enter")
    page.locator("details[open] cite").get_by_text("Link prediction in citation").click()
    expect(page).to_have_url(re.compile("/papers/example-3$"))


def test_download_the_csv(page):
    page.goto("/collection")
    with page.expect_download() as started:
        page.get_by_role("link", name="as CSV").click()
    lines = started.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert lines[0] == "id,title,rank,phrase,score,present"
    assert len({line.partition(",")[0] for line in lines[1:]}) == 12
