"""Rewrites the many ways to typeset a thing into the one that the tokens know."""

import re
import unicodedata
from fractions import Fraction

from rankpress.scoring.algebra.known_words import UNITS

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


def rewritten(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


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
