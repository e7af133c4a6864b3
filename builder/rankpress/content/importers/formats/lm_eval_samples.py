"""The prompt, the reference and the answers in one sample of lm-evaluation-harness."""

import os
import re
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any, NamedTuple

from rankpress.content.importers.logs import as_text, with_options
from rankpress.content.listed_references import listed_items
from rankpress.content.worked_solutions import marked_result

_LABEL = re.compile(r"\(?[A-Z0-9]\)?")


class Sample(NamedTuple):
    prompt: str
    expected: list[str]
    outputs: list[Any]
    is_generated: bool


def read_sample(sample: dict[str, Any], config: dict[str, Any]) -> Sample:
    written = sample.get("arguments") or [["", {}]]
    requests = [list(each.values()) for each in written.values()] if isinstance(written, dict) else written
    prompt, *rest = requests[0]
    outputs = sample["resps"][0] if isinstance(sample["resps"][0], list) else sample["resps"]
    kind = config.get("output_type")
    generated = kind == "generate_until" if kind else bool(rest) and isinstance(rest[0], dict)
    if generated and all(isinstance(output, str | None) for output in outputs):
        return Sample(as_text(prompt), _expected(sample, _choices(sample.get("doc"), config)), outputs, True)
    if not rest:  # the likelihood of a whole text
        return Sample(as_text(prompt), [], [], False)
    return _by_likelihood(sample, requests)


def _by_likelihood(sample: dict[str, Any], requests: list[list[Any]]) -> Sample:
    """The answer is the likeliest option. Requests without a context serve another metric."""
    asked = [(context, ending) for context, ending, *_ in requests if context or not requests[0][0]]
    replies = [each[0] if isinstance(each[0], list) else each for each in sample["resps"][: len(asked)]]
    contexts, options = (
        [as_text(context) for context, _ in asked],
        [str(ending).strip() for _, ending in asked],
    )
    if len(asked) == 1:  # whether the model would have gone on with this text by itself
        return Sample(contexts[0], options, options if str(replies[0][1]) == "True" else [""], False)
    prompt, expected = contexts[0], _expected(sample, options)
    if len(set(contexts)) > 1:  # as in WinoGrande, the options are contexts, and the target is not in the log
        prompt = os.path.commonprefix(contexts).rpartition(" ")[0]  # noqa: RUF071 - texts, not paths
        options = [
            f"{context[len(prompt) :].strip()} {option}"
            for context, option in zip(contexts, options, strict=True)
        ]
        expected = []
    if not all(map(_LABEL.fullmatch, options)):  # else the prompt lists the options
        prompt = with_options(prompt, zip(ascii_uppercase, options, strict=False))
    best = max(range(len(options)), key=lambda at: float(replies[at][0]))
    return Sample(prompt, expected, [options[best]], False)


def _choices(document: Any, config: dict[str, Any]) -> list[Any] | None:
    """What doc_to_choice gives: a list, or a field of the document. Empty if only lm-eval can tell."""
    written = config.get("doc_to_choice")
    if not isinstance(written, str):
        return list(written.values()) if isinstance(written, dict) else written
    if listed := listed_items(expression := written.strip("{} \n")):
        return listed
    for key in re.split(r"""[.\[\]'"]+""", expression.rstrip("'\"]")):
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, list) else []


def _expected(sample: dict[str, Any], choices: list[Any] | None) -> list[str]:
    """With choices, a target that is a whole number is a position among them."""
    target = sample.get("target")
    if isinstance(target, str) and target.startswith("["):
        # The harness writes a list of acceptable answers as Python prints it. The document has the list.
        in_document = (found for found in _lists_in(sample.get("doc")) if str(found) == target)
        target = next(in_document, (choices and listed_items(target)) or target)
    targets = [
        as_text(each) for each in (target if isinstance(target, list) else [target]) if each is not None
    ]
    if choices is not None and all(text.isdecimal() for text in targets):
        targets = [as_text(choices[int(text)]) for text in targets if int(text) < len(choices)]
    return [marked_result(text) or text.strip() for text in targets]


def _lists_in(document: Any) -> Iterator[list[Any]]:
    if isinstance(document, list):
        yield document
    elif isinstance(document, dict):
        for value in document.values():
            yield from _lists_in(value)
