"""Input past a stated limit is refused clearly, within 1.5 GB."""

import json
import re
import resource
import subprocess
import sys

import pytest

RUN = '{"model": "m", "test": "t", "output": %s}\n'
ALIASES = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(10))
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


def capped(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "rankpress", *arguments],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2),
    )


@pytest.mark.parametrize(
    ("file", "start", "size"),
    [
        ("runs/long.jsonl", RUN[:-4] + '"', 3_000_000_000),
        ("runs/long.csv", 'model,test,output\nm,t,"', 3_000_000_000),
        ("runs/big.json", "[", 3_000_000_000),
        ("rules/big.yml", "a: ", 3_000_000_000),
        ("runs/deep.jsonl", RUN % ("[" * 100_000 + "]" * 100_000), None),
        ("tests/deep.yml", "[" * 100_000, None),
        ("tests/aliases.yml", ALIASES, None),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_file_past_a_limit(site, file, start, size):
    path = site.write(site.board(tests=[{"id": "t"}], runs=[]) / file, start)
    if size:
        with path.open("r+b") as sparse:
            sparse.truncate(size)
    done = capped("check")
    assert done.returncode == 1
    assert file in done.stderr
    assert "Traceback" not in done.stderr
    assert re.search("limit|past|maximum", done.stderr), done.stderr


def test_an_answer_past_a_limit_scores_0_with_that_reason(site):
    answers = {
        "long": "x" * 20_000_001,
        "deep": "<a>" * 5000 + "</a>" * 5000,
        "entities": f'<!DOCTYPE a [<!ENTITY e0 "ha">{ENTITIES}]><a>&e10;</a>',
    }
    rule = {
        "checks": [{"type": "xml"}],
        "examples": [{"output": "<a/>", "score": 1}, {"output": "<", "score": 0}],
    }
    site.board(tests=[{"id": name} for name in answers], runs={"m": answers}, rules={"r": rule}, rule="r")
    assert capped("build").returncode == 0
    results = list(map(json.loads, capped("show", "b", "--runs", "--json").stdout.splitlines()))
    assert [(row["effective"], "limit" in row["reason"]) for row in results] == [(0, True)] * 3, results
