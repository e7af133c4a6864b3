"""The heaviest pages of a board of 100,000 answers, in Chromium, from a loopback server."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.boards import write_board, write_rule
from benchmarks.measuring import rankpress, timed
from tests.site.reading import Reader

# An address, and text that the page shows only once its data is there.
PAGES = {
    "bench/2/": "model-19",
    "bench/2/coverage/?tests.q=t4999": "What is 4999",
    "bench/2/models/model-0/?answers.q=t4999": "What is 4999",
    "bench/2/test/?id=t4999": "The answer is 4999",
    "bench/2/answer/?model=model-0&test=t4999": "The answer is",
    "bench/2/versus/?a=model-0&b=model-1": "What is",
    "bench/2/judge/scores/?scores.q=t4999": "t4999",
    "bench/compare/?from=1&to=2": "+0.",
}


def time_pages(site: Path, pages: Mapping[str, str | re.Pattern[str]]) -> None:
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        reader = Reader(browser, site / "site")
        for address, text in pages.items():
            with timed(f"  {address}"):
                page = reader.open(address)
                page.locator("article").get_by_text(text).locator("visible=true").first.wait_for()
            page.close()
        reader.close()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        root = Path(folder)
        write_board(root, 20, 5000)
        for version in (1, 2):
            write_rule(root, "rule-0", version)
            rankpress(root, "build")
        time_pages(root, PAGES)
