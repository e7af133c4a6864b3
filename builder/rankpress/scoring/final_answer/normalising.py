"""Spellings that do not change what a text says, and the way back to a place in the text as it was."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from rankpress.model.results import Span

# Not NFKC, which would turn 10² into 102 and 1½ into 11⁄2.
_PLAIN = {
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212\ufe63", "-"),
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
    **dict.fromkeys("‘’‚‹›ʼ", "'"),
    **dict.fromkeys("“”„«»「」", '"'),
    **dict(zip("\u2044。।،؟、【】\u0983", "/..,?,[]:", strict=True)),
}
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\u061c\ufeff]+")
# Unicode's stream-safe limit. Composing sorts a run of combining marks in quadratic time.
_COMPOSABLE = re.compile(r"[\x00-\x7f]?[^\x00-\x7f][^\w\x00-\x7f]{1,30}|[\u1100-\u11ff]{2,3}|.[^\w\x00-\x7f]")
_ASCII = bytes(range(128))
_SPACES = re.compile(r"\s(?:\s+|(?<! ))")
_FENCE = re.compile(r"```(?:[\w+-]*+\n)?(.*)```", re.DOTALL)
_COMMAND = re.compile(r"\\(?:boxed|text|textbf|mathrm|mathbf)\{(.*)\}", re.DOTALL)
_QUOTES = (('"', '"'), ("'", "'"))
_MARKUP = (("*", "*"), ("_", "_"), ("`", "`"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]"), *_QUOTES)
_MAX_LAYERS = 12

# Scripts that put no space between a word and a number or particle: Thai, Japanese, Chinese and Korean.
UNSPACED = "\u0e00-\u0e7f\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_SCRIPT_CHANGE = (
    rf"(?<=[{UNSPACED}])(?=[A-Za-z0-9($\\（－−０-９Ａ-Ｚ-])|(?<=[A-Za-z0-9０-９Ａ-Ｚ])(?=[{UNSPACED}])"
    r"|(?<=[。！？；、])(?=.)|(?<=，)(?!(?<=\d，)\d{3})"
)
_ADDED_SPACE = rf"(?<=[{UNSPACED}]) (?=[!-~])|(?<=[!-~]) (?=[{UNSPACED}])"
_compiled = cache(re.compile)  # on first use, since each of those ranges takes milliseconds
# Also the \text{} that only puts words beside a value.
_LATEX_SPACE = re.compile(
    r"\\(?<!\\\\)(?:(?P<space>[,;: ]|q?quad\b)|!|(?:left|right|displaystyle)\b)"
    r"| ?\\text\{(?P<words> [a-z ]{2,20}|[a-z ]{2,20} )\} ?"
)
_TYPESET = re.compile(r"\\(?:text|mathrm|textbf|ce)\b|\\[()]|[${}]|\\(?=[%$])|(?<=[A-Za-z)}])_(?=\{?\d)")


class Rewritten(NamedTuple):
    """A text, with the edits that made it of another."""

    text: str
    # For each rewriting: the start and end of every new stretch, and of the one that it replaces.
    edits: tuple[list[tuple[int, int, int, int]], ...] = ()

    def sub(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> "Rewritten":
        edits: list[tuple[int, int, int, int]] = []

        def replaced(match: re.Match[str]) -> str:
            if (new := replace(match)) != match[0]:
                start = match.start() + (edits[-1][1] - edits[-1][3] if edits else 0)
                edits.append((start, start + len(new), *match.span()))
            return new

        text = pattern.sub(replaced, self.text)
        return Rewritten(text, (*self.edits, edits)) if edits else self

    def part(self, start: int, end: int, text: str | None = None) -> "Rewritten":
        """`text` is what the part says, if that is not how it is written."""
        if text is not None and text != self.text[start:end]:
            return Rewritten(text, (*self.edits, [(0, len(text), start, end)]))
        return Rewritten(self.text[start:end], (*self.edits, [(0, 0, 0, start)]) if start else self.edits)

    def source(self, start: int, end: int) -> Span:
        """Where a span of this text stood at first. A piece of a new stretch stands for all of the old."""
        for edits in reversed(self.edits):
            if at := bisect_right(edits, start, key=itemgetter(0)):
                _, new_end, old_start, old_end = edits[at - 1]
                start = old_start if start < new_end else start + old_end - new_end
            if at := bisect_left(edits, end, key=itemgetter(0)):
                _, new_end, _, old_end = edits[at - 1]
                end = old_end + max(0, end - new_end)
        return start, max(start, end)


def normalised(text: str, spacing: bool = True) -> Rewritten:
    """Composed characters, with one kind of space, dash and quotation mark.

    `spacing` puts spaces around the numbers and Latin words in a script that has none: 答案是 3 万.
    """
    new = Rewritten(text)
    if text.isascii():
        return new
    others = _beyond_ascii(text)
    if _INVISIBLE.search(others):
        new = new.sub(_INVISIBLE, lambda _: "")
    if not unicodedata.is_normalized("NFC", new.text):
        new = new.sub(_COMPOSABLE, lambda run: unicodedata.normalize("NFC", run[0]))
    if spacing and has_unspaced(new.text):
        new = new.sub(_compiled(_SCRIPT_CHANGE), lambda _: " ")
    text = new.text
    for variant in _PLAIN.keys() & set(others):
        text = text.replace(variant, _PLAIN[variant])
    return Rewritten(text, new.edits)


def plain(text: str) -> str:
    return text if text.isascii() else normalised(text, spacing=False).text


def spaced(text: str) -> str:
    return text if text.isascii() else normalised(text).text


def unspaced(text: str) -> str:
    """Undo `spaced` in a part that readers see."""
    return _compiled(_ADDED_SPACE).sub("", text) if has_unspaced(text) else text


def has_unspaced(text: str) -> bool:
    others = "" if text.isascii() else _beyond_ascii(text)
    return bool(others) and max(others) >= UNSPACED[0] and bool(_compiled(f"[{UNSPACED}]").search(others))


def _beyond_ascii(text: str) -> str:
    """Most long replies have only a few such characters, and this finds them much faster than a pattern."""
    return text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass")


def without_latex_spacing(text: Rewritten) -> Rewritten:
    if "\\" not in text.text:
        return text
    return text.sub(_LATEX_SPACE, lambda space: " " if space["space"] else space["words"] or "")


def untypeset(text: Rewritten) -> Rewritten:
    r"""H2O for $\mathrm{H_2O}$."""
    if not any(map(text.text.__contains__, "\\$_{}")):
        return text
    return without_latex_spacing(text).sub(_TYPESET, lambda _: "")


def lowered(text: str) -> str:
    """With every character in its place. İ is the only one whose lower case is longer."""
    return text.replace("İ", "I").lower()


def folded(text: str) -> str:
    """Plain, without case, and with single spaces."""
    return " ".join(plain(text).casefold().split())


def folded_in_place(text: str) -> Rewritten:
    plain = normalised(text, spacing=False)
    if len(lower := plain.text.casefold()) > len(plain.text):  # ß is ss
        plain = plain.sub(_compiled(r"[^\x00-\x7f]"), lambda letter: letter[0].casefold())
        lower = plain.text.casefold()
    return Rewritten(lower, plain.edits).sub(_SPACES, lambda _: " ")


def layers(text: str, markup: bool = True) -> Iterator[str]:
    """The text, then what is left as each closing full stop and each wrapping is taken off."""
    text = plain(text).strip()
    for _ in range(_MAX_LAYERS):
        yield text
        if not (text := _inside(text, markup).strip()):
            return


def _inside(text: str, markup: bool) -> str:
    # After a digit, an exclamation mark is a factorial.
    if text.endswith(".") or (text.endswith("!") and not text[-2:-1].isdigit()):
        return text[:-1]
    if markup and (wrapped := _FENCE.fullmatch(text) or _COMMAND.fullmatch(text)):
        return wrapped[1]
    for opening, closing in _MARKUP if markup else _QUOTES:
        if text.startswith(opening) and text.endswith(closing):
            return text[len(opening) : -len(closing)]
    return ""
