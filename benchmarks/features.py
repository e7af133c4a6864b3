"""Large boards of each kind, by command line, Python and browser: python -m benchmarks.features [NAME ...]

The answers are generated, and belong to no real model.
"""

import json
import random
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

from benchmarks.boards import BOARD, write_rows
from benchmarks.measuring import folder_size, rankpress, timed
from benchmarks.pages import time_pages
from rankpress import Site, score

Row = dict[str, Any]
_PROSE = "we the so first then sum term value check step gives each side both since with of is a to and"
_WORDS = _PROSE.split()


def prose(chance: random.Random, sentences: int) -> str:
    return " ".join(
        f"{' '.join(chance.choices(_WORDS, k=12)).capitalize()} {chance.randrange(500)}."
        for _ in range(sentences)
    )


def write(
    site: Path, models: int, tests: list[Row], answer: Callable[[random.Random, int], Row], **settings: Any
) -> None:
    """`answer` gives the fields of a run on the test at that position."""
    write_rows(site / BOARD / "board.yml", [{"title": "Benchmark", **settings}])
    write_rows(
        site / BOARD / "tests/tests.jsonl", ({"id": f"t{at}", **test} for at, test in enumerate(tests))
    )
    for model in range(models):
        chance = random.Random(model)
        runs = ({"model": f"m{model}", "test": f"t{at}", **answer(chance, at)} for at in range(len(tests)))
        write_rows(site / BOARD / f"runs/m{model}.jsonl", runs)


def answer(site: Path) -> None:
    """100,000 replies of 2 kB, with a number, a letter, yes or no, or a name as the answer."""

    def reference(at: int, off: int) -> str:
        return [
            str(at + off),
            "ABCD"[(at + off) % 3],
            ["yes", "no"][off],
            f"Port {_WORDS[(at + off) % 9]}ville",
        ][at % 4]

    options = ["", "\nA. red\nB. green\nC. blue\nD. black", "", ""]
    tests = [
        {"prompt": f"Question {at}?{options[at % 4]}", "expected": reference(at, 0)} for at in range(5000)
    ]

    def reply(chance: random.Random, at: int) -> Row:
        return {
            "output": f"{prose(chance, 35)}\n\nSo the answer is **{reference(at, chance.random() < 0.3)}**."
        }

    write(site, 20, tests, reply, rule="answer")


def math(site: Path) -> None:
    """100,000 replies of 2 kB. A third need algebra to be compared with the reference."""
    tests = [
        {"prompt": f"Problem {at}", "expected": rf"\frac{{{at + 1}\sqrt{{2}}}}{{2}}"} for at in range(5000)
    ]

    def reply(chance: random.Random, at: int) -> Row:
        forms = [tests[at]["expected"]] * 4 + [
            rf"\frac{{{at + 1}}}{{\sqrt{{2}}}}",
            rf"{chance.randrange(99)}\pi",
        ]
        return {"output": rf"{prose(chance, 35)} Thus $\boxed{{{chance.choice(forms)}}}$."}

    write(site, 20, tests, reply, rule="math")


def conversations(site: Path) -> None:
    """20,000 conversations of 20 messages, with recorded scores."""

    def turn(chance: random.Random, number: int) -> list[Row]:
        function = {"name": "look_up", "arguments": json.dumps({"id": chance.randrange(9999)})}
        return [
            {"role": "user", "content": prose(chance, 2)},
            {
                "role": "assistant",
                "tool_calls": [{"id": f"c{number}", "type": "function", "function": function}],
            },
            {"role": "tool", "tool_call_id": f"c{number}", "content": prose(chance, 5)},
            {"role": "assistant", "content": prose(chance, 3)},
        ]

    def reply(chance: random.Random, at: int) -> Row:
        messages = [message for number in range(5) for message in turn(chance, number)]
        return {"messages": messages, "score": chance.random() < 0.6}

    write(site, 20, [{"prompt": f"Task {at}"} for at in range(1000)], reply, rule="recorded")


def bootstrap(site: Path) -> None:
    """200 models on 500 sentences, ranked by chrF."""
    tests = [{"prompt": f"Sentence {at}", "expected": prose(random.Random(at), 1)} for at in range(500)]

    def reply(chance: random.Random, at: int) -> Row:
        words = tests[at]["expected"].split()
        return {"output": " ".join(chance.choice(_WORDS) if chance.random() < 0.3 else w for w in words)}

    write(site, 200, tests, reply, rule="overlap", metrics=["chrf"], rank_by="chrf")


def short_answer(chance: random.Random, at: int) -> Row:
    return {"output": f"It is {at + (chance.random() < 0.3)}."}


def numbered(count: int, **columns: Callable[[int], Any]) -> list[Row]:
    """Each of `columns` gives a test's cell from its position."""
    return [
        {"prompt": f"Question {at}?", "expected": str(at)}
        | {name: cell(at) for name, cell in columns.items()}
        for at in range(count)
    ]


def measures(site: Path) -> None:
    """100,000 short answers with two measures, of which a skewed one ranks."""

    def reply(chance: random.Random, at: int) -> Row:
        return short_answer(chance, at) | {"wer": round(chance.expovariate(0.1), 2), "loose": at % 5 > 0}

    columns = {"wer": {"unit": "%", "better": "lower"}, "loose": {"scale": [0, 1]}}
    write(site, 20, numbered(5000), reply, rule="answer", measures=columns, rank_by="wer")


def facets(site: Path) -> None:
    """100,000 short answers on a grid of 50 lengths and 20 depths."""
    tests = numbered(5000, length=lambda at: at % 50 * 1000, depth=lambda at: at // 50 % 20 * 5)
    write(site, 20, tests, short_answer, rule="answer", facets=["length", "depth"])


def pictures(site: Path) -> None:
    """20,000 short answers on 1,000 tests, each with a picture of 100 kB."""
    tests = numbered(1000, images=lambda at: [f"images/{at}.png"])
    write(site, 20, tests, short_answer, rule="answer", pictures=True)
    (site / BOARD / "images").mkdir()
    for at in range(len(tests)):
        noise = random.Random(at).randbytes(400 * 250)
        Image.frombytes("L", (400, 250), noise).save(site / BOARD / f"images/{at}.png")


def through_python(root: Path) -> None:
    for folder in ("builds", "site", ".rankpress"):
        shutil.rmtree(root / folder)
    site = Site(root)
    with timed("  Site.build"):
        site.build()
    with timed("  all results"):
        list(site.board("bench").build().results())
    with timed("  sql"):
        site.sql("select model, avg(effective), count(distinct reason) from results group by 1").fetchall()
    query = """
        select rule, output, expected, prompt, results.score
        from results join tests using (board, build, test) where model = 'm0'
    """
    runs = site.sql(query).fetchall()
    with timed(f"  score, {len(runs):,} times"):
        for rule, output, expected, prompt, recorded in runs:
            score(rule, output, expected=expected, prompt=prompt, score=recorded or 0)


# An address, and text that the page shows only once its data is there.
PAGES = {
    "bench/1/": "m19",
    "bench/1/models/m0/?answers.q=t499": "t499",
    "bench/1/test/?id=t499": "m19",
    "bench/1/answer/?model=m0&test=t499": re.compile("Passed|Failed|Partly"),
    "bench/1/versus/?a=m0&b=m1": "Rows 1 to",
}
BOARDS = {
    each.__name__: each for each in (answer, math, conversations, bootstrap, measures, facets, pictures)
}

if __name__ == "__main__":
    for name in sys.argv[1:] or BOARDS:
        with TemporaryDirectory() as scratch:
            BOARDS[name](root := Path(scratch))
            rankpress(root, "build", label=name)
            print(f"  {folder_size(root / 'builds')}, {folder_size(root / 'site')}")
            through_python(root)
            time_pages(root, PAGES)
