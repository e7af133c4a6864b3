"""Values and calls as Python, JavaScript, Java and Gemma write them. Nothing is run."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any, NamedTuple

from rankpress.scoring.documents.json_values import decode
from rankpress.scoring.documents.payload import too_deep
from rankpress.scoring.limits import MAX_DEPTH

NAME = r"[^\W\d][\w.$-]{0,200}+"
STRING = r"""[rR]?(?:"{3}.*?"{3} | '{3}.*?'{3} | "(?>(?:[^"\\]|\\.)*)" | '(?>(?:[^'\\]|\\.)*)')"""
_TOKEN = re.compile(
    rf"""(?>(?:\s|(?:\#|//)[^\n]*+)*)
    (?: (?P<string> {STRING})
      | (?P<quote> <\|"\|>|<escape>) (?P<gemma> .*?) (?P=quote)
      | (?P<number> [-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?) [lLfFdD]? (?![\w.])
      | (?P<new> new\s++[\w.]++ (?:<[\w\s,.<>?]*>)? (?>(?:\[\])*))
      | (?P<word> {NAME})
      | (?P<mark> .))""",
    re.VERBOSE | re.DOTALL,
)
_WORDS = {"true": True, "false": False, "null": None, "True": True, "False": False, "None": None}
_DECODER = json.JSONDecoder(strict=False)


class Invocation(NamedTuple):
    name: str
    positional: list[Any]
    named: dict[str, Any]


def read_data(text: str) -> Any:
    """JSON or a literal. `...` if it is neither."""
    with suppress(ValueError):
        return decode(text, _DECODER)
    with suppress(ValueError):
        value = (reader := Reader(text)).value()
        if not text[reader.position :].strip():
            return value
    return ...


class Reader:
    """Its methods raise ValueError where the text is something else."""

    def __init__(self, text: str, position: int = 0) -> None:
        self._text, self.position = text, position
        self._in_call = False  # outside one, [f(), g()] is a list of calls and not of values

    def takes(self, mark: str) -> bool:
        token = _TOKEN.match(self._text, self.position)
        if found := bool(token and token["mark"] == mark):
            self._next()
        return found

    def value(self, depth: int = 0) -> Any:
        """A name without quotes is a string. So is code that makes an object, such as new Path("/a")."""
        if depth > MAX_DEPTH:
            raise too_deep()
        start, token = self.position, self._next()
        match token.lastgroup, token[token.lastgroup or 0]:
            case "string", text:
                return _string(text)
            case "gemma", text:
                return text
            case "number", text:
                return int(text) if text.lstrip("-+").isdecimal() else float(text)
            case "new", text:
                return self._or_code(self._constructed(text, depth), token)
            case "word", text if self.takes("("):
                self.position = start
                return self._or_code(_collection(self.invocation(depth + 1)), token)
            case "word", text:
                return _WORDS.get(text, text)
            case "mark", "[" | "(" as opening:
                return self._items("]" if opening == "[" else ")", depth)
            case "mark", "{":
                return self._members(depth)
        raise ValueError

    def invocation(self, depth: int = 0) -> Invocation:
        call = Invocation(self._next()["word"], [], {})
        self._in_call |= not depth
        if not (call.name and self.takes("(")):
            raise ValueError
        while not self._ends(")", after_item=bool(call.positional or call.named)):
            start, name = self.position, self._next()["word"]
            if name and self.takes("="):
                call.named[name] = self.value(depth + 1)
            else:
                self.position = start
                call.positional.append(self.value(depth + 1))
        return call

    def _or_code(self, collection: Any, first: re.Match[str]) -> Any:
        if collection is not ...:
            return collection
        if not (self._in_call or first["new"]):
            raise ValueError
        return self._text[first.start(first.lastgroup or 0) : self.position]

    def _next(self) -> re.Match[str]:
        if not (token := _TOKEN.match(self._text, self.position)):
            raise ValueError
        self.position = token.end()
        return token

    def _ends(self, closing: str, after_item: bool) -> bool:
        if after_item and not self.takes(","):
            if self.takes(closing):
                return True
            raise ValueError
        return self.takes(closing)

    def _items(self, closing: str, depth: int) -> list[Any]:
        items: list[Any] = []
        while not self._ends(closing, after_item=bool(items)):
            items.append(self.value(depth + 1))
        return items

    def _members(self, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        while not self._ends("}", after_item=bool(members)):
            key = self.value(depth + 1)
            if not self.takes(":"):
                raise ValueError
            members[str(key)] = self.value(depth + 1)
        return members

    def _constructed(self, new: str, depth: int) -> Any:
        """new int[]{1}, new ArrayList<>(List.of(1)) or new HashMap<>() {{ put("a", 1); }}"""
        if new.endswith("]") and self.takes("{"):
            return self._items("}", depth)
        if not self.takes("("):
            raise ValueError
        given = self._items(")", depth)
        if not re.search(r"(?:List|Map)\b", new.partition("<")[0]):
            return ...
        if given:
            return given[0]
        items: list[Any] = []
        if self.takes("{") and self.takes("{"):
            while not self.takes("}"):
                items += self.invocation(depth + 1).positional
                self.takes(";")
            self.takes("}")
        return _collection(Invocation("Map.of" if "Map" in new else "List.of", items, {}))


def _collection(call: Invocation) -> Any:
    if call.name in ("List.of", "Arrays.asList"):
        return call.positional
    if call.name == "Map.of":
        return dict(zip(map(str, call.positional[::2]), call.positional[1::2], strict=True))
    return ...


def _string(literal: str) -> str:
    """A line break may stand in it as it is, and so may an escape that is not known."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(literal.replace("\r", "\\r").replace("\n", "\\n")))
    except SyntaxError:
        raise ValueError from None
