"""From a formula's text to its readings, of which a few notations have two, and which texts are formulas."""

import re
from contextlib import suppress
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from rankpress.scoring.algebra.grammar import Parser
from rankpress.scoring.algebra.known_words import PHRASES
from rankpress.scoring.algebra.lexer import Token, tokenise, without_thousands_commas
from rankpress.scoring.algebra.trees import Node, UnreadableError
from rankpress.scoring.final_answer.normalising import plain
from rankpress.scoring.limits import PastLimitError

_LEADING_ZERO = re.compile(r",0\d")
_TIMES_E = re.compile(r"(?<![\d.])(\d{1,2})e([-+]\d)(?!\d)")  # 2e-1
_REMARKS = ("for all", "for any", "for some", "for every", "where")
_ARTICLES = ("a", "an", "the")
_LATEX = re.compile(r"\\[a-z{$%!,]|\A\$.+\$\Z")
_ONLY_IN_FORMULAS = re.compile(
    r"""[\^=<>≤≥≠√π∞∪∈±²³] | \\(?:Delta|Omega) | \bsqrt\b | \bpi\b[ ]?[-+*/]
      | \d_\d | \b\d*[a-z]_\d  # a base or an index
      | \A\|[^|]+\|\Z | \d[-+]\d*[ij]\Z | (?:sin|cos|tan|log|ln|exp)\(""",
    re.VERBOSE,
)
_ARITHMETIC = re.compile(r"\bpi\b|[+*/(\[{!_]| - |^-|\d[a-z]-|[a-z]\d|\d[xyzi]$|\d, ?-?\d")
# Dates, ranges of years and scores such as 3-1 are texts, and so are names such as F-16 or H2O.
_NOT_ARITHMETIC = re.compile(
    r"\d+/\d+/\d+|\d+ - \d+|\d[\d,]*(?:\.\d+)?|.*[A-Z].*|.*[a-z]{4}.*|[^\d]*[/!_].*|\w+\d"
)


class Formula(NamedTuple):
    spelling: str  # the same for texts that differ only in layout
    readings: tuple[Node, ...]  # none if the text cannot be parsed


@lru_cache(maxsize=1 << 14)
def parse(text: str) -> Formula:
    """Raises PastLimitError."""
    usual = without_thousands_commas(text)
    tokens = _without_remark(tokenise(usual))
    if phrase := _phrase(tokens):
        meant = next((name for name, pattern in PHRASES.items() if pattern.fullmatch(phrase)), phrase)
        if not meant.startswith("\\"):
            return Formula(meant, _trees([[Token("word", meant)]]))
        tokens = [Token("sign", meant)]
    variants = [tokens, *_option_and_value(tokens)]
    if usual != text and not _LEADING_ZERO.search(text):
        variants.append(tokenise(text))
    if _TIMES_E.search(usual):
        variants.append(tokenise(_TIMES_E.sub(r"\1 e \2", usual)))
    return Formula(" ".join(token.text for token in tokens), _trees(variants))


def _trees(variants: list[list[Token]]) -> tuple[Node, ...]:
    trees = []
    for tokens in variants:
        with suppress(UnreadableError):
            trees.append(_with_signs_chosen(_tree(_with_small_constants(tokens))))
    return tuple(trees)


def _tree(tokens: list[Token]) -> Node:
    """What stands before the last equals sign need not be understood: a limit or an integral is a name."""
    try:
        return Parser(tokens).whole()
    except UnreadableError:
        texts = [token.text for token in tokens]
        last = max((at for at, text in enumerate(texts) if text == "="), default=0)
        is_list = "or" in texts or "and" in texts or ("," in texts and texts.count("=") > 1)
        if not last or is_list or any(token.kind == "word" for token in tokens[:last]):
            raise
        name = Node("text", label=" ".join(texts[:last]))
        return Node("relation", (name, Parser(tokens[last + 1 :]).whole()), "=")


def _with_small_constants(tokens: list[Token]) -> list[Token]:
    """In a function of x, C and c are the same constant of integration."""
    symbols = {token.text for token in tokens if token.kind == "symbol"}
    if "x" not in symbols or "c" in symbols:
        return tokens
    return [token._replace(text="c") if token.text == "C" else token for token in tokens]


def _phrase(tokens: list[Token]) -> str | None:
    """The text of an answer that is all words."""
    if len(tokens) > 2 and all(t.kind == "symbol" and t.text.isupper() and not t.spaced for t in tokens[1:]):
        letters = "".join(token.text for token in tokens)
        return letters.casefold() if letters.isalpha() and letters.isupper() else None  # an order, as in BCA
    kept = [token for token in tokens if token.text not in ('"', "'", ".", "*", "^", "-", "!")]
    if len(kept) > 1 and kept[0].text.lower() in _ARTICLES:
        kept.pop(0)
    if not kept or any(token.kind != "word" for token in kept) or all(len(t.text) == 1 for t in kept):
        return None
    return " ".join(token.text for token in kept).casefold()


def _without_remark(tokens: list[Token]) -> list[Token]:
    """f(x) = x for all real x"""
    for position, token in enumerate(tokens):
        if position and token.kind == "word":
            following = " ".join(each.text for each in tokens[position : position + 2])
            if token.text in _REMARKS or following in _REMARKS:
                return tokens[: position - (tokens[position - 1].text in (",", "("))]
    return tokens


def _option_and_value(tokens: list[Token]) -> list[list[Token]]:
    """ "(B) 12" states both the option and its value."""
    texts = [token.text for token in tokens[:3]]
    if len(tokens) > 3 and texts[::2] == ["(", ")"] and texts[1] in tuple("ABCDE"):
        rest = tokens[3:]
        if rest[0].text not in (",", "or", "and") and not any(t.text in tuple("ABCDE") for t in rest):
            return [tokens[:3], rest]
    return []


def _with_signs_chosen(node: Node) -> Node:
    """An item with ± becomes two items."""
    if all(each.kind != "plus_minus" for each in node.walk()):
        return node
    several = node.kind in ("list", "set")
    items = (_signed(item, sign) for item in (node.parts if several else (node,)) for sign in "+-")
    unique = tuple(dict.fromkeys(items))
    return node._replace(parts=unique) if several else Node("list", unique, "or")


def _signed(node: Node, sign: str) -> Node:
    parts = tuple(_signed(part, sign) for part in node.parts)
    if node.kind != "plus_minus":
        return node._replace(parts=parts)
    return parts[0] if node.label == sign else Node("negative", parts)


def is_formula(reference: str) -> bool:
    """Not for a plain number or fraction, with or without a unit, nor for an option's letter or words."""
    text = plain(reference).strip()
    if text.startswith(('{"', '["', "[{", "<")):  # JSON or XML
        return False
    latex = bool(_LATEX.search(text))
    sure = latex or bool(_ONLY_IN_FORMULAS.search(text))
    if not sure and (not _ARITHMETIC.search(text) or _NOT_ARITHMETIC.fullmatch(text.replace("sqrt", ""))):
        return False
    try:
        readings = parse(text).readings
    except PastLimitError:
        return latex
    if not readings:
        return latex
    tree = readings[0]
    if latex:  # the number check does not read a reference in LaTeX
        return True
    has_words = any(node.kind == "text" for node in tree.walk())
    return not has_words and not is_plain_number(tree) and tree.kind != "symbol"


def is_plain_number(node: Node) -> bool:
    """A numeral, a fraction in its lowest terms or a mixed number, with or without a sign and a unit."""
    match node.kind, node.parts:
        case "negative" | "unit", (inner,) if not node.label.startswith("base"):
            return is_plain_number(inner)
        case "product", (above, Node("inverse", (below,))):
            digits = [(each.parts[0] if each.kind == "negative" else each).label for each in (above, below)]
            return all(map(str.isdecimal, digits)) and gcd(*map(int, digits)) == 1
    return node.kind == "number" or node.label == "mixed"
