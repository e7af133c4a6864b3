"""A rule's `extract`: narrowing an answer to the part that its checks see."""

from collections.abc import Callable, Sequence
from functools import partial

from rankpress.model.messages import because
from rankpress.model.rules import Extract
from rankpress.scoring.checks.base import Finding
from rankpress.scoring.checks.patterns import Pattern
from rankpress.scoring.documents.payload import before_invented_task, requested_fence_body
from rankpress.scoring.final_answer.statements import marked_answer
from rankpress.scoring.limits import PastLimitError

# Takes the answer and the prompt. Scores 1 with the part in `extracted`, or 0 with the reason for none.
Extractor = Callable[[str, str], Finding]

_FOUND = because("extract.pattern_found")


def extractor(extracts: Sequence[Extract]) -> Extractor:
    return partial(_first_found, [_way(extract) for extract in extracts])


def _first_found(ways: Sequence[Extractor], text: str, prompt: str) -> Finding:
    """If none finds anything, the first one's reason is given: it names the format that was asked for."""
    misses: list[Finding] = []
    for way in ways:
        try:
            found = way(text, prompt)
        except PastLimitError as error:
            return Finding(0, error.reason)
        if found.score == 1:
            if not found.bare and (body := requested_fence_body(text, prompt)):
                return found._replace(bare=way(body, prompt).bare)
            return found
        misses.append(found)
    return misses[0]


def _way(extract: Extract) -> Extractor:
    if extract.final:
        return _marked
    if extract.pattern is not None:
        return partial(_by_pattern, Pattern(extract.pattern, "pattern"))
    if extract.json_field is not None:
        from rankpress.scoring.documents.json_answers import extract_field

        field = extract.json_field
        return lambda text, prompt: extract_field(field, before_invented_task(text, prompt))
    from rankpress.scoring.documents.xml_answers import extract_root

    return lambda text, prompt: extract_root(extract.xml or "", before_invented_task(text, prompt))


def _marked(text: str, prompt: str) -> Finding:
    if found := marked_answer(text, prompt):
        return Finding(1, because("extract.final_found"), found[0], found[0] == text, span=found[1])
    return Finding(0, because("extract.no_final"), bare=False)


def _by_pattern(pattern: Pattern, text: str, _prompt: str) -> Finding:
    if match := pattern.last(text):
        # With alternatives such as "A: (\d+)|Answer (\d+)", the first group that took part.
        whole, *groups = match.regs
        for start, end in groups or (whole,):
            if part := text[start:end].strip():
                start = text.index(part, start)
                return Finding(1, _FOUND, part, whole == (0, len(text)), span=(start, start + len(part)))
    return Finding(0, because("pattern.no_match", pattern=pattern.source), bare=False)
