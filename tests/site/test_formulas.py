"""Which text is a formula, what a formatted reply shows, and that a model's text adds nothing to the page."""

from contextlib import chdir, closing

import pytest
from playwright.sync_api import expect

from tests.site.frame.firefox import firefox
from tests.site.reading import Reader, serious_findings
from tests.support import Site

SHAPES = """async ([name, texts]) => {
    const main = document.querySelector("[src$='/main.js']").src;
    const module = await import(new URL("common/formulas.js", main));
    const shape = (text, { start, end }) => `${text.slice(0, start)}■${text.slice(end)}`;
    return texts.map((text) => module[name](text).reduceRight(shape, text));
}"""
# Each text, with ■ for its formulas. None: it has none.
CASES = {
    "delimitedFormulas": {
        "If $2^8=4^x$, find $x$ or $ABC$ or $ y^2 $.": "If ■, find ■ or ■ or ■.",
        r"So $$\frac{1}{2}$$ and \(a\) and \[b \\[2pt] c\]": "So ■ and ■ and ■",
        r"\begin{align*} a &= b \\ c &= d \end{align*}": "■",
        r"It costs \$5, or $\$6$.": r"It costs \$5, or ■.",
        r"The $n$th of $\displaystyle 2(ab + ac) $.": "The ■th of ■.",
        "It costs $5 and $10, or $5-$7.": None,
        "Tom has $12, Ann has 20$, so $x=32$": "Tom has $12, Ann has 20$, so ■",
        "She pays $5 for 20% of it and keeps 3$.": None,
        "cd $HOME/$USER; echo ${A}${B} $(a)$(b)": None,
        "```\n$x$\n``` and `$y$`": None,
    },
    "valueFormulas": {
        **dict.fromkeys([r"\frac{11}{2}", r"x \in [-2,7]", "x^2+1", r"5 \text{ square feet}"], "■"),
        **dict.fromkeys(["42", "'$$78$$'", "$5", r'"a\nb"', "^[a-z]+$", r"print\theta code"]),
    },
    "reasonFormulas": {
        r"It is x \in [-2,7], but 5 \text{ square feet} is expected.": "It is ■, but ■ is expected.",
        r"“\frac{1}{2}” gives the expected “x^2”.": "“■” gives the expected “■”.",
        r"Nothing matches the pattern ^\d+ \w$.": None,
    },
}
REPLY = r"""### Steps
1. Take **all** of __init__ and 2*3*4 for \$5.
1. Then $0.\overline{1331}$ and $z\not= i$, $50%$ of $a \pmod{83}$.

| a | b |
|---|---|
| `$x$` | $\unknown{1}$ |

😀 So the answer is **42**, in 1942.
"""
HOSTILE = r"""**Look** <img src=x onerror=alert(1)> ![a](https://example.invalid/a.png)
[b](javascript:alert(1))
<https://example.invalid> &lt; $\href{javascript:alert(1)}{y}$ $\includegraphics{https://example.invalid/a.png}$
$\color{white}x$ $\def\a{\a\a}\a$ $\rule{999em}{999em}\kern{-999em}\raisebox{999em}{z}$ $\text{<img>}$"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("formulas"))
    tests = [{"id": name, "expected": "42"} for name in ("reply", "hostile")]
    tests.append({"id": "half", "prompt": "Halve $1$.", "expected": r"\frac{1}{2}", "rule": "math"})
    runs = {"m": {"reply": REPLY, "hostile": HOSTILE, "half": r"$\boxed{\frac{1}{3}}$"}}
    examples = [{"output": f"answer is **{n}**", "expected": "1", "score": n} for n in (0, 1)]
    rule = {
        "extract": {"pattern": r"answer is \*\*(\d+)"},
        "checks": [{"type": "text"}],
        "examples": examples,
    }
    with chdir(site.root):
        site.board(tests=tests, runs=runs, rules={"bold": rule}, rule="bold")
        site.run("build")
    return site.root / "site"


@pytest.mark.parametrize("name", CASES)
def test_which_parts_are_formulas(read, folder, name):
    found = read(folder).open("b/1/").evaluate(SHAPES, [name, list(CASES[name])])
    assert found == [shape or text for text, shape in CASES[name].items()]


def test_a_power_in_plain_text_keeps_its_whole_exponent(read, folder):
    latex = SHAPES.replace(".reduceRight(shape, text)", "[0]?.latex")
    found = read(folder).open("b/1/").evaluate(latex, ["valueFormulas", ["2^10 + x^-1", "2^(n+1)"]])
    assert found == ["2^{10} + x^{-1}", None]


def test_a_reply_is_formatted_and_keeps_its_meaning_and_its_mark(read, folder):
    page = read(folder).open("b/1/answer/?model=m&test=reply")
    view = page.locator(".rp-answer .rp-formatted")
    expect(view.locator("li").first).to_have_text("Take all of __init__ and 2*3*4 for $5.")
    assert view.locator("li").evaluate_all("items => items.map((item) => item.value)") == [1, 1]
    expect(view.locator("mover > :first-child")).to_have_text("1331")
    expect(view.locator(".katex-html").nth(2)).to_have_text("50%")
    expect(view.locator("td")).to_have_text(["$x$", r"$\unknown{1}$"])
    expect(view.locator("strong mark")).to_have_text("42")
    assert serious_findings(page) == []
    page.get_by_role("button", name="Recorded text").click()
    assert page.locator(".rp-answer pre:visible").text_content() == REPLY
    expect(page.locator("pre:visible mark")).to_have_text("42")


def test_a_reply_runs_nothing_loads_nothing_and_stays_in_its_box(read, folder):
    page = read(folder).open("b/1/answer/?model=m&test=hostile", viewport={"width": 390, "height": 700})
    view = page.locator(".rp-formatted")
    for text in ("<img src=x", "![a](https", "[b](javascript", "&lt;", r"\href{", r"\color{white}", r"\def"):
        expect(view).to_contain_text(text)
    expect(view.locator("a, img, script")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert view.bounding_box()["height"] < 600


def test_reasons_and_tables_are_typeset_and_other_pages_load_no_library(read, folder):
    reader = read(folder)
    reader.open("b/1/").wait_for_load_state("networkidle")
    assert [url for url in reader.requests if "/vendor/" in url] == []
    expect(reader.open("b/1/answer/?model=m&test=half").locator(".rp-why mfrac")).to_have_count(2)
    page = reader.open("b/1/models/m/")
    expect(page.locator("td.rp-code mfrac")).to_have_count(2)
    page.locator("#answers-table [name=q]").fill("frac")
    expect(page.locator("#answers-table tbody tr")).to_have_count(1)
    expect(page.locator("#answers-table mfrac")).to_have_count(4)


def test_firefox_draws_the_bar_over_all_digits_in_the_shipped_font(folder, tmp_path):
    with closing(Reader(None, folder)) as reader, firefox(tmp_path) as browser:
        browser.open(f"{reader.root}b/1/answer/?model=m&test=reply")
        browser.wait_for(".rp-formatted .katex-html", "1331")
        assert browser.run("document.fonts.load('1em KaTeX_Main').then((fonts) => fonts.length)") > 0
        width = "document.querySelector('.rp-formatted [class*=overline-line]').getBoundingClientRect().width"
        size = "parseFloat(getComputedStyle(document.querySelector('.rp-formatted .katex')).fontSize)"
        assert browser.run(f"{width} / {size}") == pytest.approx(2, abs=0.1)  # a digit is half an em wide
