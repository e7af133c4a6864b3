"""From LaTeX, Unicode or plain text to tokens, with one spelling for each thing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from rankpress.scoring.algebra import known_words as words
from rankpress.scoring.algebra.notation import rewritten
from rankpress.scoring.algebra.trees import MAX_CHARS, MAX_NESTING, MAX_TOKENS, TooLargeError, UnreadableError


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
        raise TooLargeError("length", MAX_TOKENS)
    tokens = list(_scan(rewritten(text), upright=False))
    while tokens and tokens[-1].text in (".", ",", "¶"):
        tokens.pop()
    if len(tokens) > MAX_TOKENS:
        raise TooLargeError("length", MAX_TOKENS)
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
            raise TooLargeError("nesting", MAX_NESTING)
        yield
        self._depth -= 1
