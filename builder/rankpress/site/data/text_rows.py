"""Tests, runs and their conversations as published rows. A field that is empty is left out."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import repeat

from pydantic_core import from_json, to_json

from rankpress.model.board import Run, Test
from rankpress.model.conversations import messages_of
from rankpress.model.facets import Level, levels_of
from rankpress.record.format2 import RUNS
from rankpress.record.parquet_files import Values
from rankpress.scoring.cleaning import answer_span, may_have_markers
from rankpress.site.data.hashed_files import Row
from rankpress.site.data.privacy import PUBLIC_FIELDS, Privacy
from rankpress.site.i18n.terms import terms
from rankpress.site.i18n.wording import Wording

_ALWAYS = "test", "repeat", "status"
_LEFT_OUT = "messages", "prompt", "expected", "images"


def question_rows(tests: Iterable[Test], words: Wording) -> Iterator[Row]:
    """They are redacted already. `prompt` and `expected` are the texts for a table's cells."""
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


def answer_lines(
    parts: Iterable[Values], hidden: Collection[str], privacy: Privacy, picture: Callable[[str], str]
) -> Iterator[tuple[str, bytes]]:
    """Each with its test. `before` and `after` are the parts of the output that were not scored."""
    for values in parts:
        if privacy.statuses:
            values = {**values, "status": list(map(privacy.status, values["status"]))}
        public = (name for name in RUNS.columns if name in PUBLIC_FIELDS[Run])
        names = [name for name in public if name in _ALWAYS or values[name].count(None) < len(values[name])]
        rows = map(dict, map(zip, repeat(names), zip(*map(values.__getitem__, names), strict=True)))
        texts = values["test"], values["output"], values["messages"], values["images"]
        for row, test, output, messages, images in zip(rows, *texts, strict=True):
            if test not in hidden:
                row["output"] = output
                if may_have_markers(output):
                    row |= _around_the_answer(output)
                if messages:
                    row["turns"] = turns_of(shown := privacy.secrets.conversation(messages), output=output)
                    if shown != messages:
                        row["cut"] = True  # places in these turns have moved
                if images:
                    row["images"] = list(map(picture, from_json(images)))
            yield test, to_json(row)


def _around_the_answer(output: str) -> dict[str, str]:
    start, end = answer_span(output)
    before, after = output[:start], output[end:]
    return {"before": before, "output": output[start:end], "after": after} if (before + after).strip() else {}


def turns_of(stored: str, output: str | None = None) -> list[Row]:
    """The turn whose text is `output` has `scored` in its place, since the run's row holds that text."""
    turns = []
    tools: dict[str, str] = {}  # by the id of the call
    for message in messages_of(stored):
        calls = message.get("tool_calls", ())
        tools |= {call["id"]: call["function"]["name"] for call in calls if "id" in call}
        turn = {
            "role": message["role"],
            "name": message.get("name") or tools.get(message.get("tool_call_id", "")),
            "reasoning": message.get("reasoning_content"),
            "text": message["content"],
            "calls": [call["function"] for call in calls],
        }
        turns.append({name: value for name, value in turn.items() if value})
    last: Row = next((turn for turn in reversed(turns) if turn["role"] == "assistant"), {})
    if output and last.get("text") == output:
        last["scored"] = bool(last.pop("text"))
    return turns
