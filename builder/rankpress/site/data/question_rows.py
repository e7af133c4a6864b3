"""Tests as published rows. They are redacted already, and a field that is empty is left out."""

from collections.abc import Callable, Iterable, Iterator

from rankpress.model.board import Test
from rankpress.model.facets import Level, levels_of
from rankpress.site.data.conversation_rows import turns_of
from rankpress.site.data.hashed_files import Row
from rankpress.site.i18n.terms import terms
from rankpress.site.i18n.wording import Wording

_LEFT_OUT = "messages", "prompt", "expected", "images"


def question_rows(tests: Iterable[Test], words: Wording) -> Iterator[Row]:
    """`prompt` and `expected` are the texts for a table's cells."""
    private = terms(words)["hidden"]["private"]
    tests = list(tests)
    levels = levels_of(test.facets for test in tests if test.facets)
    for test in tests:
        cells = {
            "prompt": private if test.private else test.prompt or test.description,
            "asked": bool(test.prompt),
            "expected": " | ".join(test.expected),
            "references": len(test.expected) > 1 and test.expected,
        }
        for facet, value in test.facets.items():  # by which a table of answers is filtered
            cells[f"facets.{facet}"] = levels[facet].get(value, Level(value, None)).name
        fields = {name: value for name, value in test.written().items() if name not in _LEFT_OUT}
        yield fields | {name: value for name, value in cells.items() if value}


def detail_rows(tests: Iterable[Test], picture: Callable[[str], str]) -> Iterator[Row]:
    """Only for the tests that have messages or pictures. `picture` publishes one."""
    for test in (test for test in tests if test.messages or test.images):
        details = {"turns": turns_of(test.messages), "images": list(map(picture, test.images))}
        yield {"test": test.id} | {name: value for name, value in details.items() if value}
