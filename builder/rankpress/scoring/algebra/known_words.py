"""The names, signs and words that occur in formulas, each with the one spelling that the parser knows."""

import re
from string import ascii_lowercase


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: name for name, others in table.items() for other in (name, *others.split())}


_CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
TRIGONOMETRIC = frozenset((*_CIRCULAR, *(f"{name}h" for name in _CIRCULAR)))
FUNCTIONS = _spellings(
    dict.fromkeys((*TRIGONOMETRIC, "exp", "ln", "log", "lg", "floor", "gcd", "lcm", "min", "max"), "")
    | {f"a{name}": f"arc{name} ar{name}" for name in TRIGONOMETRIC}
    | {"tan": "tg", "cot": "ctg", "csc": "cosec", "abs": "Abs", "ceiling": "ceil", "factorial": ""}
    | {"binomial": "comb", "cis": ""}
)
GREEK = _spellings(
    {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "varepsilon ε ϵ", "zeta": "ζ"}
    | {"eta": "η", "theta": "vartheta θ", "kappa": "κ", "lambda": "λ", "mu": "μ µ", "nu": "ν", "xi": "ξ"}
    | {"rho": "varrho ρ", "sigma": "σ", "tau": "τ", "phi": "varphi φ ϕ", "chi": "χ", "psi": "ψ"}
    | {"omega": "ω", "Gamma": "Γ", "Delta": "Δ", "Theta": "Θ", "Lambda": "Λ", "Sigma": "Σ", "Phi": "Φ"}
    | {"Psi": "Ψ", "Omega": "Ω", "hbar": "ℏ ħ", "ell": "ℓ", "odot": "☉"}
)
CONSTANTS = _spellings({"pi": "π Pi", "oo": "infty ∞ inf infinity Infinity", "e": "", "i": ""})
SIGNS = _spellings(
    {"*": r"\cdot \times \ast \bullet × · ⋅ ∗", "/": r"\div ÷", "^": "**", "=": "== := \\equiv"}
    | {"<": r"\lt", ">": r"\gt", "<=": r"\le \leq \leqslant \leqq ≤ ⩽", ">=": r"\ge \geq \geqslant \geqq ≥ ⩾"}
    | {"!=": r"\ne \neq ≠", "~": r"\approx \simeq \sim \doteq ≈", "in": r"\in ∈", ",": "; 、"}
    | {"+-": r"\pm ± +/-", "-+": r"\mp ∓", "%": r"\%", ":": r"\colon", "'": r"\prime ′"}
    | {"cup": r"\cup \bigcup ∪", "cap": r"\cap ∩", "setminus": r"\setminus \backslash \smallsetminus ∖"}
    | {"|": r"\vert \lvert \rvert \mid \|", "\\{": r"\lbrace", "\\}": r"\rbrace", "[": r"\lbrack"}
    | {
        "]": r"\rbrack",
        "\\langle": "⟨",
        "\\rangle": "⟩",
        "or": r"\lor \vee ∨ 或",
        "and": r"\land \wedge ∧ 和 且",
    }
    | {"\\lfloor": "⌊", "\\rfloor": "⌋", "\\lceil": "⌈", "\\rceil": "⌉", "\\sqrt": "√", "\\cbrt": "∛"}
    | {"\\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac", "\\binom": r"\dbinom \tbinom"}
    | {"\\emptyset": r"\varnothing \empty ∅", "\\reals": r"\R ℝ", "°": r"\degree \textdegree º"}
)
# Commands that only change the look, and those whose argument is text.
LAYOUT = _words(
    """left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr middle displaystyle
    textstyle quad qquad limits rm bf it hline mathbf boldsymbol bm mathit operatorname boxed fbox
    underline euro pounds angle"""
)
TEXT_COMMANDS = "text|textbf|textit|textrm|textnormal|textsf|texttt|mbox|hbox|mathrm|emph"
ACCENTS = frozenset(("vec", "hat", "bar", "overline", "tilde", "dot", "ddot", "overrightarrow", "widehat"))

_UP_TO_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
SMALL_NUMBERS = {word: value for value, word in enumerate(_UP_TO_TWENTY.split())}
SCALES = {"hundred": "1e2", "thousand": "1e3", "million": "1e6", "billion": "1e9", "trillion": "1e12"}
UNITS = _spellings(
    {"°": "deg degree degrees", "%": "percent", "rad": "radian radians", "am": "", "pm": ""}
    | {"m": "meter meters metre metres", "cm": "centimeter centimeters centimetre centimetres", "nm": ""}
    | {"km": "kilometer kilometers kilometre kilometres", "mm": "millimeter millimeters"}
    | {"inch": "inches", "ft": "foot feet", "yd": "yard yards", "mi": "mile miles", "mph": ""}
    | {"s": "second seconds", "minute": "minutes", "h": "hr hrs hour hours", "day": "days"}
    | {"week": "weeks", "month": "months", "year": "years", "g": "gram grams", "kg": "kilogram kilograms"}
    | {"lb": "lbs pound pounds", "oz": "ounce ounces", "L": "liter liters litre litres", "mL": "ml"}
    | {"gallon": "gallons", "cent": "cents", "dollar": "dollars", "mol": "", "Hz": "", "kJ": "", "eV": ""}
    | {"N": "newton newtons", "J": "joule joules", "W": "watt watts", "V": "volt volts", "K": "kelvin"}
)
# After a value these change it or take it back, so they cannot be dropped as a unit can.
NOT_UNITS = _words(
    """not no never wrong incorrect squared cubed factorial halves thirds fourths quarters fifths tenths
    hundredths plus minus over root than least most"""
)
APPROXIMATELY = frozenset(("approximately", "approx", "about", "roughly", "exactly", "equivalently"))
ALTERNATIVES = frozenset(("or", "oder", "ou", "maybe", "perhaps", "possibly"))
CONJUNCTIONS = frozenset(("and", "und"))
# Whole answers in words, by what they stand for.
PHRASES = {
    "\\emptyset": re.compile(r"(?:there (?:is|are) )?no (?:real )?(?:solution|root)s?|none|empty set"),
    "\\reals": re.compile(r"(?:all|any) real(?:s| numbers?)"),
    "undefined": re.compile(r"dne|(?:(?:it|limit) )?does(?: not|n't) exist|not defined"),
}

_SHORT_WORDS = _words(
    """is in if it of on or to at as an be by we so no do my up us he me am zu es ou la le el why try"""
)
_APPLIED = re.compile(rf"([xyzt]?)({'|'.join(_CIRCULAR)}|ln|log|sqrt|pi)([xyz]|theta|pi|(?<=pi)[rnki]|)")
_PROSE = re.compile(r"[A-Z]?[a-z]*[aeiou][a-z]*|[AEIOU][a-z]+|[A-Z]{4,}|DNE|YES")


def names_in(letters: str) -> list[str] | None:
    """The functions, constants and variables in a run of letters, as in 2xsinx. None for a word."""
    if letters in FUNCTIONS or letters in GREEK or letters in CONSTANTS or letters in ("sqrt", "cbrt"):
        return [letters]
    if applied := _APPLIED.fullmatch(letters):
        return [name for name in applied.groups() if name]
    if not letters.isascii() or letters.lower() in _SHORT_WORDS or letters in ("NO", "OR", "AND"):
        return None
    if len(letters) > 2 and _PROSE.fullmatch(letters) and letters.lower() not in ascii_lowercase:
        return None
    return list(letters)
