"""Names in charts, the filter by size, and the weights field: in Chromium and in Firefox."""

from contextlib import chdir, closing

import pytest
from playwright.sync_api import expect

from rankpress.site.widgets.charts import short_labels
from tests.site.frame.firefox import firefox
from tests.site.rankings.test_ranking_browser import PHONE, names
from tests.site.reading import Reader
from tests.suites.boards import board, right_on, suite, sums
from tests.support import Site

FAMILY = "some-organisation/Their-Model-Instruct-v0."
# By id: parameters and right answers. The frontier's points lie close together, among others.
MODELS = {
    f"{FAMILY}1": ("135M", 10),
    f"{FAMILY}2": ("150M", 12),
    f"{FAMILY}3": ("170M", 13),
    "crowding": ("180M", 11),
    "near": ("250M", 12),
    "middle": ("1.7B", 25),
    "weak": ("7B", 5),
    "large": ("70B", 38),
}
FRONTIER = [f"{FAMILY}1", f"{FAMILY}2", f"{FAMILY}3", "middle", "large"]
# Each name that shows, and whether it would be read as that of another point.
_LABELS = """(plot) => [...plot.querySelectorAll(".trace")].flatMap((trace) =>
  [...trace.querySelectorAll(".textpoint")].flatMap((label, at) => {
    const text = label.querySelector("text"), { left, right, top, bottom } = text.getBoundingClientRect();
    const gap = (point) => {
      const box = point.getBoundingClientRect(), [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    };
    const own = gap(trace.querySelectorAll(".point")[at]);
    const nearer = [...plot.querySelectorAll(".point")].some((each) => gap(each) < own);
    return text.style.visibility ? [] : [[text.textContent, nearer && !label.querySelector("line")]];
  }))"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("sizes"))
    tests = [test | {"category": f"category-{at % 8}"} for at, test in enumerate(sums(40))]
    site.board("maths", tests=tests, runs={m: right_on(right, 40) for m, (_, right) in MODELS.items()})
    board(site, "code", 2, dict.fromkeys(MODELS, 1))
    suite(site, ["maths", "code"])
    site.write("content/models.yml", {model: {"parameters": size} for model, (size, _) in MODELS.items()})
    with chdir(site.root):
        site.run("build")
    return site.root / "site"


def test_short_names_stay_apart():
    middle = [f"a-long-name-of-a-family-{size}-with-a-long-common-end" for size in ("7B", "8B")]
    assert short_labels([*middle, f"{FAMILY}1", "gpt2"]) == [
        *middle,
        "some-organisati…el-Instruct-v0.1",
        "gpt2",
    ]


@pytest.mark.parametrize("width", [390, 1280])
def test_the_frontier_is_named_first_and_no_name_stands_at_another_point(read, folder, width):
    page = read(folder).open("maths/", viewport={"width": width, "height": 800})
    plot = page.locator(".rp-plot").first
    plot.scroll_into_view_if_needed()
    expect(plot.locator(".textpoint text[style*=translate]").first).to_be_attached()
    labels = dict(plot.evaluate(_LABELS))
    assert set(short_labels(FRONTIER)) <= labels.keys()
    assert not any(labels.values())


@pytest.mark.parametrize("size", ["1B", "1b", "0,3B", "1000000000"])
def test_a_size_in_the_address_filters(read, folder, size):
    page = read(folder).open(f"maths/?fact.parameters.to={size}")
    expect(names(page)).to_have_count(5)


def test_round_sizes_are_offered_and_a_hidden_column_stops_sorting(read, folder):
    page = read(folder).open("maths/?sort=fact.parameters")
    expect(names(page).first).to_have_text(f"{FAMILY}1")
    page.get_by_role("button", name="Filters and columns").click()
    page.get_by_role("checkbox", name="Parameters").uncheck()
    expect(names(page).first).to_have_text("large")
    assert "sort" not in page.url
    page.get_by_label("Parameters: Up to").select_option("≤ 1B")
    expect(names(page)).to_have_count(5)


def test_on_a_phone_the_names_stay_while_the_categories_are_swiped(read, folder):
    page = read(folder).open("maths/", viewport=PHONE)
    name = page.locator(".rp-matrix tbody th").first
    before = name.bounding_box()["x"]
    assert name.evaluate(
        "cell => (cell.closest('.rp-scroll').scrollLeft = 999, cell.closest('.rp-scroll').scrollLeft)"
    )
    assert name.bounding_box()["x"] == pytest.approx(before, abs=1)


def test_a_weight_that_is_no_number_changes_nothing_and_says_so(read, folder):
    page = read(folder).open("all/?weights=maths:3,code:1")
    expect(page.locator("td.rp-yours:visible b").first).to_have_text("83.75")
    page.get_by_label("Weight of Code").fill("-1")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.locator("td.rp-yours:visible b").first).to_have_text("83.75")


def test_firefox_takes_a_decimal_comma_and_names_a_point_that_is_tapped(folder, tmp_path):
    with closing(Reader(None, folder)) as reader, firefox(tmp_path) as browser:
        browser.open(f"{reader.root}all/")
        browser.wait_for("[data-opens=weights]:enabled")
        browser.tap("[data-opens=weights]")
        browser.wait_for("[data-panel=weights]:not([hidden])")
        browser.type("input[name=code]", "0,25")
        browser.wait_for("tr[data-model=large] td.rp-yours", "86.00")
        assert "code%3A0.25" in browser.run("location.search")

        browser.open(f"{reader.root}maths/")
        browser.run(
            "document.querySelector('.rp-chart').scrollIntoView({block: 'center', behavior: 'instant'})"
        )
        browser.wait_for(".rp-plot .point")
        browser.tap(".rp-plot .trace:last-child .point:last-child")
        browser.wait_for(".rp-plot .hovertext", "large95.00 · 70B")


def test_many_categories_become_a_heat_map_with_each_score_in_its_cell(site, read):
    categories = [f"c{at:02}" for at in range(17)]
    tests = [{"id": name, "category": name, "expected": "1"} for name in categories]
    right = {"few": categories[3:5], "most": categories[1:]}
    runs = {model: {name: str(int(name in own)) for name in categories} for model, own in right.items()}
    site.board(tests=tests, runs=runs, rule="number")
    site.run("build")
    plot = read(site.root / "site").open("b/").locator(".rp-plot")
    plot.scroll_into_view_if_needed()
    expect(plot.locator(".ytick")).to_contain_text(["most", "few"])
    assert plot.evaluate("plot => plot.data[0].z") == [
        [100 * (name in right[model]) for name in categories] for model in ("most", "few")
    ]
