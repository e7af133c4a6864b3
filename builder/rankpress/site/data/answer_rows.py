"""Runs as published rows: their public fields and, unless it is hidden, their text."""

from collections.abc import Callable, Collection, Iterable, Iterator

from pydantic_core import from_json, to_json

from rankpress.model.board import Run
from rankpress.record.format2 import RUNS
from rankpress.record.parquet_files import Values
from rankpress.scoring.cleaning import answer_span, may_have_markers
from rankpress.site.data.conversation_rows import turns_of
from rankpress.site.data.privacy import PUBLIC_FIELDS, Privacy

_ALWAYS = "test", "repeat", "status"


def answer_lines(
    parts: Iterable[Values], hidden: Collection[str], privacy: Privacy, picture: Callable[[str], str]
) -> Iterator[tuple[str, bytes]]:
    """Each with its test. `before` and `after` are the parts of the output that were not scored."""
    for values in parts:
        if privacy.statuses:
            values = {**values, "status": list(map(privacy.status, values["status"]))}
        public = (name for name in RUNS.columns if name in PUBLIC_FIELDS[Run])
        names = [name for name in public if name in _ALWAYS or values[name].count(None) < len(values[name])]
        fields = zip(*map(values.__getitem__, names), strict=True)
        texts = values["output"], values["messages"], values["images"]
        for own, output, messages, images in zip(fields, *texts, strict=True):
            row = dict(zip(names, own, strict=True))
            if row["test"] not in hidden:
                row["output"] = output
                if may_have_markers(output):
                    row |= _around_the_answer(output)
                if messages:
                    row["turns"] = turns_of(shown := privacy.secrets.conversation(messages), output=output)
                    if shown != messages:
                        row["cut"] = True  # places in these turns have moved
                if images:
                    row["images"] = list(map(picture, from_json(images)))
            yield row["test"], to_json(row)


def _around_the_answer(output: str) -> dict[str, str]:
    start, end = answer_span(output)
    before, after = output[:start], output[end:]
    return {"before": before, "output": output[start:end], "after": after} if (before + after).strip() else {}
