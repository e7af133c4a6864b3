"""What Playwright's usual Chromium does not show: Firefox, and the back/forward cache."""

import re
from contextlib import closing

from playwright.sync_api import expect

from tests.site.frame.firefox import firefox
from tests.site.reading import CHROMIUM_ARGUMENTS, Reader
from tests.support import program


def test_firefox_goes_from_the_ranking_to_an_answer(sums, tmp_path):
    with closing(Reader(None, sums)) as reader, firefox(tmp_path) as browser:
        browser.open(f"{reader.root}b/")
        browser.wait_for("tr[data-model=gpt2]", "49.38")
        browser.open(f"{reader.root}b/2/models/gpt2/?answers.q=profit&answers.sort=-test")
        browser.wait_for(".rp-pager", "Rows 1 to 8 of 8")
        browser.run("document.querySelector('.rp-long tbody a').click()")
        browser.wait_for("h1", "gpt2 on test sum-70")
        browser.wait_for(".rp-answer", "-5")
        browser.open(f"{reader.root}b/2/versus/?a=gpt2&b=mistral_7b_v0_3_größer")
        browser.wait_for("[data-part=summary]", "is ahead of gpt2.")
        browser.open(f"{reader.root}b/compare/?from=1&to=2")
        browser.wait_for("#rp-content", "85.19")
        browser.open(f"{reader.root}b/history/")
        browser.run("document.querySelector('.rp-chart').scrollIntoView()")
        browser.wait_for(".rp-plot svg")
    # Firefox also reports the fetches that leaving a page has cut off.
    assert [fault for fault in browser.faults if not re.search("NetworkError|AbortError", fault)] == []


def test_back_from_the_cache_shows_the_pair_that_the_verdict_is_about(playwright, sums):
    chromium = playwright.chromium.launch(
        executable_path=program("chromium"),
        args=CHROMIUM_ARGUMENTS,
        ignore_default_args=["--disable-back-forward-cache"],
    )
    reader = Reader(chromium, sums)
    page = reader.open("b/2/versus/?a=mistral_7b_v0_3_größer&b=gpt2")
    expect(page.locator("[data-part=summary]")).to_contain_text("gpt2")
    page.evaluate("addEventListener('pageshow', (event) => (window.restored = event.persisted))")
    page.locator("select[name=b]").select_option("HuggingFaceTB/SmolLM2-1.7B-Instruct")
    if "SmolLM2" not in page.url:
        page.get_by_role("button", name="Compare").click()
    page.wait_for_url(re.compile("SmolLM2"))
    # Playwright loses track of a page that comes from the cache, so the browser is asked directly.
    session = page.context.new_cdp_session(page)
    session.send("Runtime.evaluate", {"expression": "history.back()"})
    shown = "window.restored && [document.querySelector('select[name=b]').value, location.search]"
    for _ in range(100):
        page.wait_for_timeout(100)
        answer = session.send("Runtime.evaluate", {"expression": shown, "returnByValue": True})
        if state := answer["result"].get("value"):
            break
    chromium.close()
    assert state
    assert (state[0], state[1].endswith("b=gpt2")) == ("gpt2", True)
