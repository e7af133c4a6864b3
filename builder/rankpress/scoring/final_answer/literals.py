"""References that are compared piece by piece: words in an order, symbols, and values of a program."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from types import EllipsisType

from rankpress.scoring.final_answer.choosing import Candidate
from rankpress.scoring.final_answer.normalising import folded, layers, lowered, spaced, unspaced
from rankpress.scoring.final_answer.reply import Reply
from rankpress.scoring.final_answer.stance import MEANT, stance
from rankpress.scoring.final_answer.texts import mentions
from rankpress.scoring.final_answer.vocabulary import Vocabulary, phrase

_MAX_LITERAL = 10_000
_MAX_OPENINGS = 20

_NUMBERING = re.compile(
    r"(?:^|(?<=[\s:,]))\(?\d{1,3}[.)] +(?=[*\"']{0,2}[^\W\d])|^ *\d{1,3}[.)] +", re.MULTILINE
)
_ITEM = re.compile(r"-?\d+(?:\.\d+)?(?!\w)|\w+(?:['&.-]\w+)*")
_ASIDES = re.compile(r" ?\([^()\0]*\)|(?<=\S)\*|\*(?=\S)|[\"`\[\]]|'(?!\w)|(?<!\w)'")
_JOINT = r"(?:/|[,;]\ (?:@and\ ?)?|,?\ ?(?:@and|@or|@as_well|&)\ ?)"
_OTHER = (
    r"(?!@not|@but|@so|@pronoun|@common|@be|@preposition|@because|@surely|@yes|@hesitation|@qualifier|\w+ly\b)"
    r"\w[\w.'-]*+(?:\ (?!@be|@and|@or|@auxiliary)\w[\w.'-]*+){0,2}"
)
_BULLET = r"\ *(?:[-•*]|\d{1,3}[.)])\ "
# Another item beside a wanted one, which \0 stands for.
_OTHER_ITEM = phrase(
    rf"""\0,?\ ?@or\ ?\0
    | \0(?:{_JOINT}|\.\ @as_well,?\ )(?={_OTHER})(?:[A-Z]|{_OTHER}(?=[,;.!]|$|(?<=\.)|\ @and|\ @be))
    | (?:^|[:,]\ |@be\ |@include\ |(?<=\ )(?=[A-Z])){_OTHER}{_JOINT}(?:@the\ )?\0
    | ^{_BULLET}[^\0\n]+\n{_BULLET}\0 | ^{_BULLET}\0.*\n{_BULLET}[^\0\n]+$  # on the next line of a list
    | ^{_OTHER}\n\0+$ | ^\0+\n{_OTHER}$ | \A\0++(?:\ \0++)+\ {_OTHER}\Z""",
    re.MULTILINE | re.VERBOSE,
)
_CODE = re.compile(r"\bdef \w+\(|\bassert |\bprint\(|```|console\.log")
_OPENED = re.compile(r": ([()\[\]{}<> ]++)(?:\n+\w{1,12}:[^\n]{0,40})?\s*\Z")
# Read backwards. A bracket that hangs on a word closes a remark.
_SYMBOLS = re.compile(r"(?!\)\w)[^\w:]*")
_FENCED = re.compile(r"```\w*+\n([^`]++)```")
# Of a value that is not inside another: at the start, or after a word.
_OPENING = re.compile(r"(?:^|(?<=\w )|(?<=\w [`*])|(?<=\*\*)|(?<=[a-z]: )|(?<=[a-z]: `))[\[({'\"]")


def items(text: str) -> list[str]:
    return [item[0] for item in _items(spaced(text))]


def _items(text: str) -> Iterator[re.Match[str]]:
    return _ITEM.finditer(_NUMBERING.sub(lambda number: " " * len(number[0]), lowered(text)))


def is_ordered_list(reference: str, prompt: str, words: Vocabulary) -> bool:
    """Whether the task is to put the question's own words in order."""
    listed = items(reference)
    if len(listed) < 2:
        return False
    if not prompt:
        return len(listed) > 3 and listed == sorted(listed) and reference.islower()
    if not (words.find("@sort", prompt) and set(listed) <= set(items(prompt))):
        return False
    # A phrase from a passage stands inside its line. A list that is already in order ends one.
    lines = (folded(line) for line in prompt.splitlines())
    return all(line.endswith(folded(reference)) for line in lines if folded(reference) in line)


def listed_last(reply: Reply, wanted: Sequence[str], is_marked: bool) -> Candidate | None:
    """The list that a reply ends with: its last long run of the wanted words, or all that it marks."""
    found = [
        item for item in _items(reply.text) if item[0] in wanted or item[0] not in reply.words.under("and")
    ]
    runs = [list(run) for is_wanted, run in groupby(found, lambda item: item[0] in wanted) if is_wanted]
    runs = [run for run in runs if 2 * len(run) > len(wanted)]
    runs = [run for run in runs if stance(reply, run[0].start(), run[-1].end()) in MEANT]
    run = runs[-1] if runs else found if is_marked else []
    is_one_line = "\n" not in reply.text and ". " not in reply.text
    if run and (is_marked or is_one_line) and run == found[:-1]:
        run = found  # one word too many
    given = " ".join(item[0] for item in run)
    return Candidate(given, run[0].start(), run[-1].end(), given) if run else None


def listed_alone(reply: Reply, wanted: Sequence[str]) -> Candidate | None:
    """Where a reply lists all the wanted texts, if it lists no other."""
    rest, named = reply.text, []
    # Closest and longest first, so that "York" is not given by the "New York" of the same list.
    every = mentions(reply, wanted)
    every.sort(key=lambda each: (each.shown.lower() != str(each.value).lower(), -len(each.shown)))
    for found in every:
        if "\0" not in rest[found.start : found.end] and stance(reply, found.start, found.end) in MEANT:
            rest = rest[: found.start] + "\0" * (found.end - found.start) + rest[found.end :]
            named.append(found)
    rest = _ASIDES.sub("", rest)
    if {each.value for each in named} != set(wanted) or _OTHER_ITEM[reply.words].search(rest):
        return None
    start, end = min(each.start for each in named), max(each.end for each in named)
    return Candidate(None, start, end, unspaced(reply.text[start:end]))


def is_literal(reference: str, prompt: str) -> bool:
    """Symbols alone, or a list, mapping or string as a program prints it."""
    if not any(map(str.isalnum, reference)):
        return True
    is_quoted = reference.startswith(("'", '"', "b'"))
    if not (_CODE.search(prompt) if is_quoted else reference.startswith(("[", "{", "("))):
        return False
    return not isinstance(_value(reference), EllipsisType | int | float)


def literal_given(reply: Reply, reference: str) -> Candidate | None:
    """The part of the text that equals the reference, if it gives that and nothing else."""
    wanted, prompt = _value(reference), reply.prompt
    # Where brackets are to be closed, a reply may repeat the open ones.
    opened = _OPENED.search(prompt, max(0, len(prompt) - _MAX_LITERAL // 10))
    spellings = {_compact(reference), _compact((opened[1] if opened else "") + reference)}
    is_quoted = "'" in reference or '"' in reference
    for given in _candidates(reply, wanted):
        is_equal = wanted is not ... and wanted in (given, _value(given))
        if is_equal or (not is_quoted and _compact(given) in spellings):
            start = reply.text.rfind(given)
            return Candidate(given, start, start + len(given), given)
    return None


def _compact(text: str) -> str:
    return "".join(text.split())


def _candidates(reply: Reply, wanted: object) -> Iterator[str]:
    """The whole text without its markup, and then the end of its last line."""
    yield (text := reply.text)
    unwrapped = list(layers(text))
    if isinstance(wanted, str):  # whose own stars and full stops are no markup
        yield from (layer for layer in unwrapped if layer.startswith(("'", '"')))
    else:
        yield from unwrapped
    line = text.strip("`\n ").rpartition("\n")[2].rpartition("==")[2].strip("`*$. ")[-_MAX_LITERAL:]
    if wanted is ...:
        if symbols := _SYMBOLS.match(line[::-1]):
            yield symbols[0][::-1].strip("`*$\"' ")
        if len(blocks := _FENCED.findall(text[-_MAX_LITERAL:])) == 1:
            yield blocks[0].strip()
        return
    for opening in islice(_OPENING.finditer(line), _MAX_OPENINGS):
        start = text.rfind(line) + opening.start()
        if stance(reply, start, start + len(line) - opening.start()) in MEANT:
            yield line[opening.start() :]


def _value(text: str) -> object:
    """As Python or JSON writes data, or `...` if it is none. literal_eval only parses: it runs nothing."""
    if len(text) <= _MAX_LITERAL:
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        quietly = warnings.catch_warnings(action="ignore")  # about escapes such as \d
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), quietly:
            return ast.literal_eval(text)
    return ...
