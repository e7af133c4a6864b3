"""The unit after a number, and conversion between units. pint is loaded only when two units differ."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from rankpress.scoring.final_answer.reply import Reply
from rankpress.scoring.final_answer.vocabulary import Vocabulary, phrase

PERCENT = "percent"
_MAX_WORDS = 5
_MAX_PARTS_TEXT = 500  # characters at the end of a reply

_TYPESET = re.compile(r"\\(?:text\w{0,2}|math\w\w|mbox|operatorname)\b|\\[()]|[$~*](?!\w)|[{}]|\\(?=%)")
_SPELLINGS = {
    **{"^\\circ": "°", "\\degree": "°", "º": "°", "℃": "°C", "℉": "°F", "° ": "°"},
    **{"\\cdot": "*", "·": "*", "⋅": "*", "\\mu ": "µ", "\\Omega": "Ω", "%": f" {PERCENT}"},
    **{"⁻¹": "^-1", "⁻²": "^-2", "⁻³": "^-3", "²": "^2", "³": "^3"},
}
# What may reach pint: names, with exponents of one digit.
_NAME = r"(?>(?:°|[^\W\d_]){1,20})(?:\^-?\d|[23])?(?!\d)"
_UNIT = re.compile(rf"{_NAME}(?:(?: ?[/*] ?| ){_NAME}){{0,{_MAX_WORDS}}}")
_TWO_PARTS = phrase(
    r"(?<![\d.,])(?P<whole>\d{1,4}) ?(?P<larger>[^\W\d]{1,12})(?: @and)? "
    r"(?P<rest>\d{1,3}) ?(?=(?P<smaller>[^\W\d]{1,12}))"
)
_PART_OF_WHOLE = phrase(  # unlike "3 in 4 hours"
    r"(?<![\w.,/])(\d{1,9}|@numbers) (?!@preposition \w+ @timed)@out_of (\d{1,9}|@numbers)(?![.,/]?\d)"
)
_NAMED = phrase("@units")
# pint reads "a", "as", "at" and "in" as a year, attoseconds, an atmosphere and inches.
_SMALL_WORD = phrase(
    r"(?:^| )(?=[a-z])(?!per |in$|s\b|h\b|m\b)(?:@a|@the|@preposition|@pronoun|@common|@be|@or|@and)"
)


def unit_in(following: str, words: Vocabulary) -> str:
    """The words that may be a unit at the start of the text after a number. Empty if there are none."""
    if not (unit := _UNIT.match(_in_pints_words(following, words))):
        return ""
    small = _SMALL_WORD[words].search(unit[0])
    return unit[0][: small.start()] if small else unit[0]


def is_unit(text: str, words: Vocabulary) -> bool:
    """Whether the text has the form of a unit and holds nothing else."""
    return unit_in(text, words) == _in_pints_words(text, words).rstrip(".!*") != ""


def _in_pints_words(text: str, words: Vocabulary) -> str:
    text = _TYPESET.sub("", text)
    for written, spelling in _SPELLINGS.items():
        text = text.replace(written, spelling)
    text = _NAMED[words].sub(lambda name: f" {words.under('units').get(name[0].lower(), '')} ", text)
    return re.sub(" +", " ", text).replace(" .", ".").strip(" -")


def with_parts_added(reply: Reply) -> Reply:
    """ "1 hour 30 minutes" as "90 minutes", and "5 ft 11 in" as "71 in"."""

    def added(parts: re.Match[str]) -> str:
        if parts.start() < len(reply.text) - _MAX_PARTS_TEXT:
            return parts[0]
        larger, smaller = unit_in(parts["larger"], reply.words), unit_in(parts["smaller"], reply.words)
        factors = converted(1, larger, smaller) if larger and smaller else ()
        if not factors or factors[0] <= int(parts["rest"]) or factors[0].denominator != 1 or factors[0] == 1:
            return parts[0]
        return f"{int(parts['whole']) * factors[0] + int(parts['rest'])} "

    return reply.sub(_TWO_PARTS, added)


def with_fractions(reply: Reply) -> Reply:
    """ "3 out of 4" as "3/4"."""
    digits = reply.words.under("numbers")
    return reply.sub(_PART_OF_WHOLE, lambda share: "/".join(digits.get(n.lower(), n) for n in share.groups()))


def converted(value: int | Fraction, unit: str, wanted: str) -> tuple[int | Fraction, ...]:
    """What a value may be in the wanted unit: nothing, if it measures something else.

    A number without a known unit is taken to be in the wanted one. For a percentage it may also be a share.
    """
    if unit == wanted:
        return (value,)
    source = _parsed(unit) if unit and not _is_shortened(unit, wanted) else None
    if source is None:
        return (value, value * 100) if wanted == PERCENT else (value,)
    if (target := _parsed(wanted)) is None:
        return (value,)
    from pint import PintError

    try:
        magnitude = _registry().Quantity(Fraction(value), source).to(target).magnitude
    except (PintError, ArithmeticError, TypeError):
        return ()
    return (Fraction(magnitude),)


def _is_shortened(unit: str, wanted: str) -> bool:
    """20°, 20 degrees and 20 C for 20 °C."""
    scale = wanted.removeprefix("°").removeprefix("deg")
    return scale in ("C", "F") and scale != wanted and unit.split()[0] in ("°", "degree", "degrees", scale)


@lru_cache(maxsize=1 << 12)
def _parsed(unit: str) -> Any:
    """The longest run of words that pint knows: "meters" of "meters long"."""
    from pint import PintError

    names = re.sub(r"(?<=[^\W\d])([23])", r"^\1", unit).split(" ")
    for length in range(len(names), 0, -1):
        written = " ".join(names[:length])
        for spelling in (written, written.lower()) if len(written) > 1 else (written,):
            try:
                return _registry().parse_units(spelling)
            # Its parser lets the errors of Python's tokenizer and of its own assertions through.
            except (PintError, ValueError, TypeError, AssertionError, ArithmeticError, SyntaxError):
                continue
    return None


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry(non_int_type=Fraction)
