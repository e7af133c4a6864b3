"""Microseconds an answer for each kind of check that benchmarks/validators.py leaves out."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tests.support import scorer_for

FILES = {
    "r.py": "def score(answer, test):\n    return test.expected[0] in answer\n",
    "s.rng": '<element name="a" xmlns="http://relaxng.org/ns/structure/1.0">'
    '<oneOrMore><element name="b"><text/></element></oneOrMore></element>',
    "s.dtd": "<!ELEMENT a (b+)><!ELEMENT b (#PCDATA)>",
    "s.sch": '<schema xmlns="http://purl.oclc.org/dsdl/schematron"><pattern><rule context="b">'
    '<assert test="normalize-space()">empty</assert></rule></pattern></schema>',
    "s.ttl": "@prefix sh: <http://www.w3.org/ns/shacl#> . <urn:s> a sh:NodeShape ;"
    " sh:targetSubjectsOf <urn:p> ; sh:property [ sh:path <urn:p> ; sh:maxCount 1 ] .",
}
SENTENCE = "We add 3 to the sum so far and go on. "


def prose(ending: str) -> Callable[[int], str]:
    return lambda parts: SENTENCE * parts + ending


def xml(parts: int) -> str:
    return f"<a>{f'<b>{SENTENCE}</b>' * parts}</a>"


def turtle(parts: int) -> str:
    return "".join(f'<urn:i{at}> <urn:p> "{SENTENCE}" .\n' for at in range(parts))


CASES: list[tuple[dict[str, Any], Callable[[int], str], str | None]] = [
    ({"type": "text", "contained": 1}, prose("It is Rome."), "Rome"),
    ({"type": "number"}, prose("The answer is 42."), "42"),
    ({"type": "choice"}, prose("The answer is (B)."), "B"),
    ({"type": "patterns", "all": [r"\bRome\b"], "none": ["Milan"]}, prose("It is Rome."), None),
    ({"type": "structures", "required": ["sum", r"\bRome\b"]}, prose("It is Rome."), None),
    ({"type": "python", "function": "r.py:score"}, prose("It is Rome."), "Rome"),
    ({"type": "json"}, lambda parts: f'{{"a": "{SENTENCE * parts}"}}', None),
    ({"type": "xml"}, xml, None),
    ({"type": "relaxng", "schema": "s.rng"}, xml, None),
    ({"type": "dtd", "schema": "s.dtd"}, xml, None),
    ({"type": "schematron", "schema": "s.sch"}, xml, None),
    ({"type": "shacl", "schema": "s.ttl"}, turtle, None),
]


def microseconds(score: Callable[..., Any], answer: str, expected: str | None) -> float:
    best = float("inf")
    for letter in "abcdefghij":  # so that no parse is reused
        text, start = answer.replace("go on", f"go o{letter}"), time.perf_counter()
        if score(text, expected=expected).content != 1:
            raise SystemExit("A right answer was refused.")
        best = min(best, time.perf_counter() - start)
    return best * 1e6


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        for check, answer, expected in CASES:
            score = scorer_for({"checks": [check]}, Path(folder))
            short, long = (microseconds(score, answer(parts), expected) for parts in (15, 2500))
            print(f"{check['type']}: {short:,.0f} µs on 15 sentences, {long:,.0f} µs on 2,500")
