"""References that are compared piece by piece: words in an order, symbols, and values of a program."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary, entries_of, phrase
from rankpress.scoring.final_answer.negation import negated
from rankpress.scoring.final_answer.normalising import folded, layers, plain

_MAX_LITERAL = 10_000
_MAX_OPENINGS = 20

_NUMBERING = re.compile(
    r"(?:^|(?<=[\s:,]))\(?\d{1,3}[.)] +(?=[*\"']{0,2}[^\W\d])|^ *\d{1,3}[.)] +", re.MULTILINE
)
_ITEM = re.compile(r"-?\d+(?:\.\d+)?(?!\w)|\w+(?:['&.-]\w+)*")
_AND = entries_of("and")
_SORT = phrase("@sort")
_CODE = re.compile(r"\bdef \w+\(|\bassert |\bprint\(|```|console\.log")
_OPENED = re.compile(r": ([()\[\]{}<> ]++)(?:\n+\w{1,12}:[^\n]{0,40})?\s*\Z")
# Read backwards. A bracket that hangs on a word closes a remark.
_SYMBOLS = re.compile(r"(?!\)\w)[^\w:]*")
_FENCED = re.compile(r"```\w*+\n([^`]++)```")
# Of a value that is not inside another: at the start, or after a word.
_OPENING = re.compile(r"(?:^|(?<=\w )|(?<=\w [`*])|(?<=\*\*)|(?<=[a-z]: )|(?<=[a-z]: `))[\[({'\"]")


def items(text: str) -> list[str]:
    return _ITEM.findall(_NUMBERING.sub("", plain(text).casefold()))


def is_ordered_list(reference: str, prompt: str, words: Vocabulary) -> bool:
    """Whether the task is to put the question's own words in order."""
    listed = items(reference)
    if len(listed) < 2:
        return False
    if not prompt:
        return len(listed) > 3 and listed == sorted(listed) and reference.islower()
    if not (_SORT[words].search(prompt) and set(listed) <= set(items(prompt))):
        return False
    # A phrase from a passage stands inside its line. A list that is already in order ends one.
    lines = (folded(line) for line in prompt.splitlines())
    return all(line.endswith(folded(reference)) for line in lines if folded(reference) in line)


def listed_last(text: str, wanted: Sequence[str], is_marked: bool, words: Vocabulary) -> list[str]:
    """The list that a reply ends with: its last long run of the wanted words, or all that it marks."""
    found = [item for item in items(text) if item in wanted or item not in _AND[words]]
    runs: list[list[str]] = [[]]
    for item in found:
        if item in wanted:
            runs[-1].append(item)
        elif runs[-1]:
            runs.append([])
    long_runs = [run for run in runs if 2 * len(run) > len(wanted)]
    if not long_runs:
        return found if is_marked else []
    is_one_line = "\n" not in text and ". " not in text
    if (is_marked or is_one_line) and long_runs[-1] is not runs[-1] and len(found) == len(long_runs[-1]) + 1:
        return found  # one word too many
    return long_runs[-1]


def is_literal(reference: str, prompt: str) -> bool:
    """Symbols alone, or a list, mapping or string as a program prints it."""
    if not any(map(str.isalnum, reference)):
        return True
    is_quoted = reference.startswith(("'", '"', "b'"))
    if not (_CODE.search(prompt) if is_quoted else reference.startswith(("[", "{", "("))):
        return False
    return not isinstance(_value(reference), _Unreadable | int | float)


def literal_given(text: str, reference: str, prompt: str, words: Vocabulary) -> str | None:
    """The part of the text that equals the reference, if it gives that and nothing else."""
    wanted = _value(reference)
    # Where brackets are to be closed, a reply may repeat the open ones.
    opened = _OPENED.search(prompt, max(0, len(prompt) - _MAX_LITERAL // 10))
    spellings = {_compact(reference), _compact((opened[1] if opened else "") + reference)}
    for candidate in _candidates(text, wanted, words):
        if not isinstance(wanted, _Unreadable) and wanted in (candidate, _value(candidate)):
            return candidate
        if "'" not in reference and '"' not in reference and _compact(candidate) in spellings:
            return candidate
    return None


def _compact(text: str) -> str:
    return "".join(text.split())


def _candidates(text: str, wanted: object, words: Vocabulary) -> Iterator[str]:
    """The whole text without its markup, and then the end of its last line."""
    yield text
    unwrapped = list(layers(text))
    if isinstance(wanted, str):  # whose own stars and full stops are no markup
        yield from (layer for layer in unwrapped if layer.startswith(("'", '"')))
    else:
        yield from unwrapped
    line = text.strip("`\n ").rpartition("\n")[2].rpartition("==")[2].strip("`*$. ")[-_MAX_LITERAL:]
    if isinstance(wanted, _Unreadable):
        if symbols := _SYMBOLS.match(line[::-1]):
            yield symbols[0][::-1].strip("`*$\"' ")
        if len(blocks := _FENCED.findall(text[-_MAX_LITERAL:])) == 1:
            yield blocks[0].strip()
        return
    for opening in islice(_OPENING.finditer(line), _MAX_OPENINGS):
        if not negated(line, opening.start(), len(line), words):
            yield line[opening.start() :]


class _Unreadable:
    """Equal to nothing."""


def _value(text: str) -> object:
    """As Python or JSON writes data. literal_eval only parses: it runs nothing."""
    if len(text) <= _MAX_LITERAL:
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")  # about escapes such as \d
            return ast.literal_eval(text)
    return _Unreadable()
