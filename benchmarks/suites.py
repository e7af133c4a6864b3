"""A suite of 40 boards and 300 models: its build, the size of its page, and that page at a phone's width."""

import gzip
import random
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import CDPSession, sync_playwright

from benchmarks.boards import write_rows
from benchmarks.measuring import folder_size, rankpress
from tests.site.reading import Reader

MOST_KILOBYTES = 200  # of the suite's page, gzipped


def model_id(number: int) -> str:
    return f"maker-{number % 23}/Model-{number}-Instruct"


def write_runs(site: Path, board: int, models: int, tests: int) -> None:
    """Generated scores, as varied as those of a real table. Every tenth model skips a board."""
    chance = random.Random(board)
    write_rows(
        site / f"content/boards/board-{board}/runs/runs.jsonl",
        (
            {"model": model_id(model), "test": f"t{test}", "score": round(chance.random() ** power, 3)}
            for model in range(models)
            if model % 10 or model // 10 != board
            for power in [random.Random(model).uniform(0.2, 3) * chance.uniform(0.7, 1.4)]
            for test in range(tests)
        ),
    )


def write_site(site: Path, boards: int = 40, models: int = 300, tests: int = 20) -> None:
    for board in range(boards):
        folder = site / f"content/boards/board-{board}"
        write_rows(folder / "board.yml", [{"title": f"Benchmark {board}", "rule": "recorded"}])
        write_rows(folder / "tests/tests.jsonl", ({"id": f"t{test}"} for test in range(tests)))
        write_runs(site, board, models, tests)
    chance = random.Random(0)
    facts = (
        {
            "id": model_id(model),
            "name": f"Model {model} Instruct",
            "organization": f"Maker {model % 23}",
            "parameters": f"{chance.choice([1, 3, 7, 8, 13, 32, 70, 120, 405])}B",
            "open_weights": chance.random() < 0.6,
            "released": f"{chance.randint(2023, 2026)}-{chance.randint(1, 12):02}-15",
        }
        for model in range(models)
    )
    write_rows(site / "content/models.jsonl", facts)
    names = [f"board-{board}" for board in range(boards)]
    write_rows(site / "content/suites/overall.yml", [{"title": "Overall", "boards": names}])


def _busy(session: CDPSession) -> float:
    metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
    return float(metrics["TaskDuration"])


def time_the_page(site: Path) -> None:
    size = len(gzip.compress((site / "site/overall/index.html").read_bytes(), 6)) / 1000
    print(f"the suite's page: {size:.0f} KB gzipped (target: under {MOST_KILOBYTES})")
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        reader = Reader(browser, site / "site")
        page = reader.open("overall/1/changelog/", viewport={"width": 390, "height": 800})
        page.set_default_timeout(120_000)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        steps = {
            "open": lambda: page.goto(f"{reader.root}overall/"),
            "choose weights": lambda: page.locator("[data-opens=weights]").dispatch_event("click"),
            "sort": lambda: page.locator("th[data-key='board.board-0'] button").dispatch_event("click"),
            "drop a board": lambda: page.locator(".rp-weights [type=checkbox]").first.dispatch_event("click"),
            "search": lambda: page.locator(".rp-models [name=q]").fill("Model 12"),
        }
        for name, step in steps.items():
            start = 0 if name == "open" else _busy(session)  # a new document starts from 0
            step()
            page.wait_for_load_state("networkidle")
            page.wait_for_timeout(1500)
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
            print(f"{name}: {_busy(session) - start:.2f} s CPU on the page's thread")
        reader.close()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        write_site(root)
        rankpress(root, "build", label="first build (target: 25 s)")
        print(folder_size(root / "site"))
        write_runs(root, 0, 301, 20)
        rankpress(root, "build", label="one more model on one board (target: 4 s)")
        time_the_page(root)
