"""From LaTeX, Unicode or plain text to tokens, with one spelling for each thing."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Literal, NamedTuple

from rankpress.model.messages import because
from rankpress.scoring.algebra import known_words as words
from rankpress.scoring.algebra.known_words import UNITS
from rankpress.scoring.algebra.trees import (
    MAX_CHARS,
    MAX_NESTING,
    MAX_TOKENS,
    UnreadableError,
)
from rankpress.scoring.limits import PastLimitError

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ₀₁₂₃₄₅₆₇₈₉", "0123456789+-n0123456789")


def _repeating(match: re.Match[str]) -> str:
    fixed, period = match["fixed"], re.sub(r"\D", "", match["period"])
    start = Fraction(f"{match['whole'] or 0}.{fixed}0")
    value = start + Fraction(int(period), 10 ** len(fixed) * (10 ** len(period) - 1))
    return rf"{{\frac{{{value.numerator}}}{{{value.denominator}}}}}"


def _french_interval(match: re.Match[str]) -> str:
    """]0, 1] is (0, 1]."""
    return match[1].replace("]", "(") + match[2] + match[3].replace("[", ")")


def _vulgar(match: re.Match[str]) -> str:
    above, _, below = unicodedata.normalize("NFKC", match[0]).partition("⁄")
    return rf"\frac{{{above}}}{{{below}}}"


_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\\\(?:\[\d\w*\])?", " ¶ "),  # a new row, first so that its second backslash starts no command
        (r"(?<=\d)(?:,\\! ?|\{,\}|\\[, ]| )(?=\d{3}(?![\d/]))", ""),  # 32,\!348
        (r"(?<=\d)\{,\}(?=\d)", "."),
        (r"\\(?:left|right)\.|\\[,;:! ()\[\]$]|[$€£¥`]|(?<=\S)~|\\(?:hspace|phantom|tag)\*?\{[^{}]*\}", " "),
        (r"\\?(?:begin|end)\{(?:align|aligned|equation|gather|gathered|split|eqnarray)\*?\}", " "),
        (r"&\s*(?==|\\approx)|¶\s*&?\s*(?==|\\approx)", " "),
        (r"\(\s*([fgh])\s*\\circ\s*([fgh])\s*\)", r"\1_{of \2}"),
        (r"(?<![a-z])([fgh])\^\{-1\}", r"\1_{inverse}"),
        (r"\\d?frac\{d ?([a-zA-Z])\}\{d ?[xt]\}", r"\1'"),
        (r"(?<![A-Za-z])C_(\{[^{}]+\}|\w)\^(\{[^{}]+\}|\w)", r"\\binom{\1}{\2}"),
        (r"\\d?frac\{(\\(?:text|mathrm)\{[^{}]+\})\}\{(\\(?:text|mathrm)\{[^{}]+\}[^{}]*)\}\s*\Z", r"\1/\2"),
        # 5\, \text{in}, where Markdown has taken the backslash from the thin space
        (rf"(?<=[\d}}]),(?=\s*\\(?:text|mathrm)\{{\s*(?:in|{'|'.join(UNITS)})\s*\}}[^,]{{0,6}}\Z)", " "),
        (r"(?<=[\d}])\s+\\Omega\s*\Z", r"\\text{ ohm}"),
        (r"(?:\\text\{\s*)\\AA\}|\\AA\b|Å", r"\\text{ angstrom}"),
        (r"(?<=[\d}])\s*M_\{?\\odot\}?\s*\Z", r"\\text{ solar masses}"),
        (r"(?<=\d)\s*(?:\\text\{\s*)?\(base (\d+)\)\}?", r"_{\1}"),
        # A modulus behaves as a base does: it may be left out, but it may not differ.
        (r"(?<=\d)\s*(?:\\pmod ?\{?|(?:\\text\{\s*)?\(\s*\\?b?mod )(\d+)\)?\}?", r"_{modulo \1}"),
        (r"\A\s*([\[\]])([^\[\]]+[,;][^\[\]]+)([\[\]])\s*\Z", _french_interval),
        (r"\^\s*(?:\\circ|\{\s*(?:\\circ|o)\s*\})|\\circ\b", "°"),
        (r"°\s*(?:\\(?:text|mathrm)\{\s*([CF])\s*\}|([CF])\b)", r"\\text{ deg\1\2}"),
        (r"(?<=\d)(?:\^\{?(?:\\\w+\{)?(?:st|nd|rd|th)\}{0,2}|(?:st|nd|rd|th)\b)", " "),  # 12^{\text{th}}
        (r"(?i)(?<![a-z\\])([ap])\.m\b\.?", r"\1m"),
        (r"\^\s*(?:\\prime|\{\s*\\prime\s*\})", "'"),
        (r"\\math(?:bb|bf)\s*(?:\{R\}|R)", r"\\reals "),
        (r"\\mathbb\s*\{?([A-Z])\}?", r"\1"),
        (r"\\operatorname\s*\{(\w+)\}|\\mathrm\s*\{([eid])\}", r" \1\2 "),
        (r"\b(?:np|numpy|math|sympy)\.(?=[a-z])", ""),
        (r"(?<=\d) [xX] (?=\d)|(?<=\d)x(?=10\^)", "*"),
        (r"(?<=[)\]])\s*[Uu]\s*(?=[(\[])", "∪"),
        (r"\s\(\s*((?:\\text\{\s*)?or\b|\\approx|≈|=)([^()]*)\)", r" \1\2"),  # 1/2 (or 0.5)
        (r"[⁰¹²³⁴-⁹⁺⁻ⁿ]+", lambda match: f"^{{{match[0].translate(_RAISED)}}}"),
        (r"[₀-₉]+", lambda match: f"_{{{match[0].translate(_RAISED)}}}"),
        (r"[¼-¾⅐-⅞]", _vulgar),
        (
            r"(?<!\d)(?P<whole>\d{0,50})\.(?P<fixed>\d{0,50})"
            r"(?P<period>\\(?:overline|bar) ?(?:\{\d{1,99}\}|\d)|\\dot\{\d\}(?:\d{0,99}\\dot\{\d\})?)",
            _repeating,
        ),
    )
]
_THOUSANDS = re.compile(r"[(\[]|\\\{|[)\]]|\\\}|(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!\d|,\d)")
_POINTED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:\.\d{3})+(?!\.?\d)")
_PAIR = re.compile(r"[(\[][^()\[\]]*\d,\d")  # (1,5) is a point, but (1,5; 2) has a decimal


def without_thousands_commas(text: str) -> str:
    """1,260 is one number, but (1,260) is a pair."""
    depth = 0

    def joined(match: re.Match[str]) -> str:
        nonlocal depth
        depth += (match[0][-1] in "([{") - (match[0][-1] in ")]}")
        return match[0] if depth > 0 else match[0].replace(",", "")

    return _THOUSANDS.sub(joined, text)


def with_decimal_points(text: str, thousands: bool) -> str:
    """For a language with a decimal comma. `thousands`: whether the point in 1.200 separates those."""
    if thousands:
        text = _POINTED_THOUSANDS.sub(lambda number: number[0].replace(".", ""), text)
    is_tuple = ";" not in text and ", " not in text and _PAIR.search(text)
    return text if is_tuple else re.sub(r"(?<=\d),(?=\d)", ".", text)


class Token(NamedTuple):
    kind: Literal["number", "symbol", "constant", "function", "word", "sign"]
    text: str
    spaced: bool = False  # white space comes before it


END = Token("sign", "")
_TOKEN = re.compile(
    rf"""(?P<space>\s*+)(?:
        (?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | \\(?P<style>{words.TEXT_COMMANDS})\s*\{{(?P<text>(?:[^{{}}]|\{{[^{{}}]*\}})*)\}}
      | (?P<environment>\\(?:begin|end)\{{\w+\*?\}})(?:(?<=array\}})\{{[lcr|@ ]*\}})?
      | \\(?P<command>[A-Za-z]+)
      | (?P<letters>[A-Za-zÀ-ÖØ-öø-ɏ]+(?:'t)?)
      | (?P<sign>\*\*|[<>=:]=|(?<=\s)!=|\+/-|\\.|.))""",
    re.VERBOSE | re.DOTALL,
)


def tokenise(text: str) -> list[Token]:
    if len(text) > MAX_CHARS:
        raise PastLimitError(because("math.length_limit", limit=MAX_TOKENS))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    tokens = list(_scan(text, upright=False))
    while tokens and tokens[-1].text in (".", ",", "¶"):
        tokens.pop()
    if len(tokens) > MAX_TOKENS:
        raise PastLimitError(because("math.length_limit", limit=MAX_TOKENS))
    return tokens


def _scan(text: str, upright: bool) -> Iterator[Token]:
    """`upright`: inside \\text, where letters are words and not variables."""
    for match in _TOKEN.finditer(text):
        spaced = bool(match["space"])
        if match["number"]:
            yield Token("number", match["number"].lower(), spaced)
        elif match["style"]:
            yield from _scan(" " + match["text"], upright=True)
        elif match["environment"]:
            yield Token("sign", match["environment"], spaced)
        elif match["letters"]:
            yield from _of_letters(match["letters"], spaced, upright)
        elif match["command"] not in words.LAYOUT:
            yield _named(match["command"] or match["sign"], spaced, command=bool(match["command"]))


def _of_letters(letters: str, spaced: bool, upright: bool) -> Iterator[Token]:
    folded = letters.lower()
    names = words.names_in(letters)
    if folded in words.ALTERNATIVES or folded in words.CONJUNCTIONS:
        yield Token("sign", "or" if folded in words.ALTERNATIVES else "and", spaced)
    elif folded in words.APPROXIMATELY:
        return
    elif names is None or (upright and (len(names) > 1 or _named(letters, spaced).kind == "symbol")):
        yield Token("word", letters, spaced)
    elif upright and letters in ("min", "sec"):
        yield Token("word", "minute" if letters == "min" else "s", spaced)
    else:
        for position, name in enumerate(names):
            yield _named(name, spaced and not position, command=name in ("sqrt", "cbrt"))


def _named(name: str, spaced: bool, command: bool = False) -> Token:
    if name in words.CONSTANTS:
        return Token("constant", words.CONSTANTS[name], spaced)
    if name in words.FUNCTIONS:
        return Token("function", words.FUNCTIONS[name], spaced)
    if name in words.GREEK:
        return Token("symbol", words.GREEK[name], spaced)
    written = f"\\{name}" if command else name
    if written in words.SIGNS or not written.isalpha():
        return Token("sign", words.SIGNS.get(written, written), spaced)
    return Token("symbol" if written.isascii() else "word", written, spaced)


class Cursor:
    """A position in a formula's tokens."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = list(tokens)
        self.position = 0
        self._depth = 0

    def peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position] if position < len(self.tokens) else END

    def take(self) -> Token:
        token = self.peek()
        self.position += 1
        return token

    def sees(self, *signs: str) -> bool:
        token = self.peek()
        return token.kind == "sign" and token.text in signs

    def accept(self, *signs: str) -> str | None:
        return self.take().text if self.sees(*signs) else None

    def expect(self, *signs: str) -> str:
        if not self.sees(*signs):
            raise UnreadableError
        return self.take().text

    def shape(self, length: int) -> str:
        """The next tokens, with N for a whole number and S for a symbol: "N / N"."""
        tokens = self.tokens[self.position : self.position + length]
        return " ".join("S" if t.kind == "symbol" else "N" if t.text.isdigit() else t.text for t in tokens)

    def split_digit(self) -> None:
        """Make one digit the next token, for \\frac12."""
        token = self.peek()
        if token.kind == "number" and len(token.text) > 1 and token.text.isdigit():
            first, rest = Token("number", token.text[0]), Token("number", token.text[1:])
            self.tokens[self.position : self.position + 1] = first, rest

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise PastLimitError(because("math.nesting_limit", limit=MAX_NESTING))
        yield
        self._depth -= 1
