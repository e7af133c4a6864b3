"""Where a document is in an answer: in a code fence, between sentences or after an echoed task.

Nothing is repaired.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rankpress.model.messages import Message, because
from rankpress.scoring.limits import MAX_DEPTH, MAX_DOCUMENT_CHARS, PastLimitError

# Here and beside this file, groups repeat as (?>(...)*): before Python 3.11.5, (...)*+ matches wrongly.
# Models also open a fence at the end of a sentence, and close it at the end of the last line.
_OPENING = re.compile(
    r"^(?:(?>(?:[^\n`]++|`{1,2}+(?!`))*)(`{3,}+)|[ \t]*+(~{3,}+))[ \t]*+([\w+./-]*+)[^\n`{\[<]*+\n",
    re.MULTILINE,
)
_CLOSING = re.compile(
    r"^[ \t]*+(`{3,}+|~{3,}+)(?!\w)|(?<!`)(`{3,}+)[ \t\r]*+$",
    re.MULTILINE,
)
_CLOSING_IN_LINE = re.compile(r"(?<=[}\]>])(`{3,}+)(?= )")
_LABEL_BELOW = re.compile(r"(json|xml|turtle)\s*?\n\s*+", re.IGNORECASE)
_SCRIPT = re.compile(r"<script type=.application/ld\+json.>(.*)</script>", re.DOTALL)
NEW_TASK = re.compile(
    r"^[ #*]{0,8}+(?:(?:new|next|another) )?(?P<label>question|q|text|input|statement|example|task|user|human"
    r"|frage|eingabe|satz|beispiel|aufgabe)(?: ?\d{1,3})?\*{0,2}:",
    re.IGNORECASE | re.MULTILINE,
)
_BLANK = re.compile(r"""["'>](?:\.\.\.|…|___++)["'<]|"<[\w ]{3,40}+>\"""")
# The words before a document that is not the answer: the prompt's schema before it, an example after it.
_GIVEN = re.compile(
    r"\b(?:given|according to|based on|following|using) (?:the|this|your) (?:\w+ ){0,2}(?:schema|template)"
    r"(?: you \w+| provided| below)?:\s*+(?:```\w*+\s*+)?\Z",
    re.IGNORECASE,
)
_ILLUSTRATION = re.compile(
    r"^[ *]*+(?:for example|for instance|zum beispiel)\b[^\n]*+\s*+(?:```\w*+\s*+)?\Z",
    re.IGNORECASE | re.MULTILINE,
)
_DOCUMENT_MAY_BEGIN = re.compile(r"(?:\A|[\n:])[ \t]*+\Z")
_LEAD_IN = 200

_ONE_FENCE = re.compile(r"(`{3,}+|~{3,}+)[\w+./-]*+(?P<body>.*?)\1", re.DOTALL)
_FENCE_WORDS = r"```|code[ -]?(?:block|fence|blöcke)|fenced|backticks|bloc de code|bloque de código|代码块"
_FENCE_NAMED = re.compile(_FENCE_WORDS, re.IGNORECASE)
_FENCE_REFUSED = re.compile(
    rf"(?:\b(?:no|not|without|never|avoid|omit|ohne|keine?n?|nicht|sans|sin)\b|n't|不要)"
    rf"(?:(?!\b(?:but|only|outside|except|other)\b)[^.:;\n]){{0,50}}?(?:{_FENCE_WORDS}|markdown)",
    re.IGNORECASE,
)
_MAX_TASKS = 50


class Span(NamedTuple):
    start: int
    end: int
    closed: bool = True  # False: the document breaks off, so all that follows is part of it


class Syntax(NamedTuple):
    labels: re.Pattern[str]  # of a fence that declares this syntax
    begins: re.Pattern[str]  # how a document begins, for a fence with any other label
    spans: Callable[[str], Iterable[Span]]  # the outermost documents in prose, broken ones included
    kind: Callable[[str], str]  # equal for two attempts at the same document
    may_parse: re.Pattern[str] = re.compile("")  # how every text begins that parses as it stands


class _Fence(NamedTuple):
    start: int
    end: int
    label: str
    body: str


class MalformedError(ValueError):
    def __init__(self, reason: Message) -> None:
        self.reason = reason


def find_payload(text: str, syntax: Syntax, wanted: Callable[[str], bool] = bool) -> str | None:
    """The document in an answer that does not parse as a whole.

    Whether a candidate parses plays no part in the choice, or a well-formed snippet could stand in for
    the broken document that it explains.
    """
    declared: list[str] = []
    fenced: list[str] = []
    loose: list[str] = []
    position = 0
    for fence in (*_fences(text), _Fence(len(text), len(text), "", "")):
        prose = text[position : fence.start]
        spans = list(syntax.spans(prose))
        declares = syntax.labels.fullmatch(fence.label)
        if spans and not spans[-1].closed and fence.start < len(text):
            if declares and not _follows(_DOCUMENT_MAY_BEGIN, prose, spans[-1].start):
                spans.pop()  # a bracket or tag that a sentence speaks of
            else:  # the fence is inside a document, as text
                prose = text[position:]
                loose += (prose[span.start : span.end].strip() for span in syntax.spans(prose))
                break
        loose += (prose[span.start : span.end].strip() for span in spans)
        if not position and spans and not spans[0].start and NEW_TASK.search(prose, spans[0].end):
            break  # the reply opens with its answer, and the fences answer a task of its own invention
        if declares:
            declared.append(fence.body)
        elif syntax.begins.match(fence.body):
            fenced.append(fence.body)
        position = fence.end
    ranks = [list(filter(wanted, filter(None, rank))) for rank in (declared, fenced, loose)]
    best = next(filter(None, ranks), None)
    return _last_attempt(text, best, syntax.kind) if best else None


def _last_attempt(text: str, candidates: list[str], kind: Callable[[str], str]) -> str:
    """The longest, unless the model went on to correct it. Much shorter ones are illustrations."""
    candidates = answering(text, candidates)
    longest = max(candidates, key=len)
    its_kind = kind(longest)
    return next(
        each for each in reversed(candidates) if 2 * len(each) >= len(longest) and kind(each) == its_kind
    )


def answering(text: str, candidates: list[str], read: Callable[[str], str] = str) -> list[str]:
    """Without those that answer a question of the model's own invention, or echo the prompt's form.

    `read` gives the part of a candidate that counts.
    """
    if len(candidates) < 2:
        return candidates
    start = text.find(candidates[0])
    position = start + len(candidates[0])
    heading = None if NEW_TASK.search(text, 0, start) else NEW_TASK.search(text, position)
    kept = [] if _follows(_GIVEN, text, start) else candidates[:1]
    for each in candidates[1:]:
        if (start := text.find(each, position, heading.start() if heading else len(text))) < 0:
            break
        if not (kept and _follows(_ILLUSTRATION, text, start)):
            kept.append(each)
        position = start + len(each)
    kept = kept or candidates[:1]
    blanks = [len(_BLANK.findall(read(each))) for each in kept]
    most = blanks[0] if blanks[0] == min(blanks) else max(blanks) - 1
    return [each for each, count in zip(kept, blanks, strict=True) if count <= most]


def _follows(words: re.Pattern[str], text: str, start: int) -> bool:
    return bool(words.search(text, max(0, start - _LEAD_IN), start))


def _fences(text: str) -> Iterator[_Fence]:
    """Code fences, unwrapped from a Markdown fence or a script element, with a label on any line."""
    for fence in _outer_fences(text):
        if fence.label in ("markdown", "md") and (inner := list(_outer_fences(fence.body))):
            yield from (fence._replace(label=each.label, body=each.body) for each in inner)
        elif not fence.label and (label := _LABEL_BELOW.match(fence.body)):
            yield fence._replace(label=label[1].lower(), body=fence.body[label.end() :])
        elif script := _SCRIPT.fullmatch(fence.body):
            yield from (fence, fence._replace(label="json-ld", body=script[1].strip()))
        else:
            yield fence


def _outer_fences(text: str) -> Iterator[_Fence]:
    if "```" not in text and "~~~" not in text:
        return
    position = 0
    while opening := _OPENING.search(text, position):
        group = 1 if opening[1] else 2
        closings = _CLOSING.finditer(text, opening.end())
        closing = next((each for each in closings if (each[1] or each[2]).startswith(opening[group])), None)
        end = closing or _CLOSING_IN_LINE.search(text, opening.end())
        stop, position = end.span() if end else (len(text), len(text))
        yield _Fence(opening.start(group), position, opening[3].lower(), text[opening.end() : stop].strip())
        if not closing:  # that search has read all the rest
            return


def refuse_oversize(text: str) -> None:
    if len(text) > MAX_DOCUMENT_CHARS:
        raise PastLimitError(because("limit.document_length", limit=MAX_DOCUMENT_CHARS))


def too_deep() -> PastLimitError:
    return PastLimitError(because("limit.document_depth", limit=MAX_DEPTH))


def requested_fence_body(text: str, prompt: str) -> str | None:
    """What is in the fence, if the answer is one code fence and the prompt shows or asks for one."""
    fence = _ONE_FENCE.match(text)
    if not fence or fence.end() < len(text):
        return None
    is_requested = _FENCE_NAMED.search(prompt) and not _FENCE_REFUSED.search(prompt)
    return fence["body"].strip() if is_requested else None


def before_invented_task(text: str, prompt: str) -> str:
    """A reply may repeat "Text: …", answer, and go on with a "Text: …" that the prompt never gave."""
    first = NEW_TASK.search(text)
    if not first or first["label"].lower() in ("example", "beispiel"):
        return text
    heading = first
    for _ in range(_MAX_TASKS):
        if not (following := NEW_TASK.search(text, heading.end())):
            break
        heading = following
        task = text[heading.end() : heading.end() + 100].lstrip("* \r\n").partition("\n")[0].strip(' "\r')
        answered = re.compile(r"[}\]>]").search(text, first.end(), heading.start())
        if answered and heading["label"].lower() == first["label"].lower() and task not in prompt:
            return text[: heading.start()].rstrip()
    return text
