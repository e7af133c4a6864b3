"""A recursive-descent parser for formulas. The methods go from the loosest binding to the tightest."""

from rankpress.scoring.algebra.known_words import ACCENTS, SMALL_NUMBERS, TRIGONOMETRIC
from rankpress.scoring.algebra.lexer import END, Cursor, Token
from rankpress.scoring.algebra.trees import Kind, Node, UnreadableError, call, number, quotient
from rankpress.scoring.algebra.unit_names import unit_ahead, with_unit

_RELATIONS = ("=", "~", "<", "<=", ">", ">=", "!=", "in")
_ENCLOSING = {"|": ("|", "abs"), "\\lfloor": ("\\rfloor", "floor"), "\\lceil": ("\\rceil", "ceiling")}
_STARTS_FACTOR = ("(", "[", "{", "\\frac", "\\sqrt", "\\cbrt", "\\binom", "\\lfloor", "\\lceil")
_SEPARATORS = (",", "or", "and")


def _joined(kind: Kind, parts: list[Node], label: str = "") -> Node:
    return Node(kind, tuple(parts), label) if len(parts) > 1 else parts[0]


class Parser(Cursor):
    _in_bars = False  # the next | closes

    def whole(self) -> Node:
        found = self._list(*_SEPARATORS, "¶")
        if self.peek() is not END:
            raise UnreadableError
        return found

    def _list(self, *separators: str) -> Node:
        items, label = [self._relation()], ","
        while self.sees(*separators):
            while separator := self.accept(*separators):
                label = "or" if separator == "or" else label
            items.append(self._relation())
        return _joined("list", items, label)

    def _relation(self) -> Node:
        self.accept("=", "~")
        sides, operators = [self._sets()], []
        while operator := self.accept(*_RELATIONS):
            operators.append(operator)
            sides.append(self._sets())
        return _joined("relation", sides, " ".join(operators))

    def _sets(self) -> Node:
        found = self._quantity()
        if not (operator := self.accept("cup", "cap", "setminus")):
            return found
        parts = [found, self._quantity()]
        while self.accept(operator):
            parts.append(self._quantity())
        return Node("set_operation", tuple(parts), operator)

    def _quantity(self) -> Node:
        terms = [self._sum()]
        while self.accept(":"):
            terms.append(self._sum())
        found = _joined("ratio", terms)
        return with_unit(found, self) if unit_ahead(self) else found

    def _sum(self) -> Node:
        terms = [self._signed(self.accept("+", "-", "+-", "-+"), self._product())]
        while sign := self.accept("+", "-", "+-", "-+"):
            terms.append(self._signed(sign, self._product()))
        return _joined("sum", terms)

    def _signed(self, sign: str | None, term: Node) -> Node:
        if sign in ("+-", "-+"):
            return Node("plus_minus", (term,), sign[0])
        return Node("negative", (term,)) if sign == "-" else term

    def _product(self) -> Node:
        factors = [self._power()]
        while not unit_ahead(self):
            if operator := self.accept("*", "/"):
                factor = self._power()
                factors.append(Node("inverse", (factor,)) if operator == "/" else factor)
            elif self._factor_ahead():
                factors.append(self._power())
            else:
                break
        return _joined("product", factors)

    def _factor_ahead(self) -> bool:
        token = self.peek()
        if token.kind == "number":
            return self.tokens[self.position - 1].kind != "number"
        if token.kind != "sign":
            return True
        if token.text == "|":
            return not self._in_bars
        return token.text in _STARTS_FACTOR or token.text.startswith("\\begin") or token.text[1:] in ACCENTS

    def _power(self) -> Node:
        with self.deeper():
            if sign := self.accept("-", "+"):
                return self._signed(sign, self._power())
            found = self._atom()
            if self.accept("!"):
                found = call("factorial2" if self.accept("!") else "factorial", found)
            if self.accept("^"):
                found = Node("power", (found, self._power()))
            if unit := self.accept("°", "%"):
                found = Node("unit", (found,), unit)
            return found

    def _atom(self) -> Node:
        token = self.take()
        if token.kind == "number":
            return self._number(token)
        if token.kind == "function":
            return self._call(token.text)
        if token.kind == "symbol" or (token.kind != "sign" and self.sees("_")):
            return self._symbol(token.text)
        if token.kind == "constant":
            return Node("constant", label=token.text)
        if token.kind == "word":
            return self._words(token.text)
        return self._construct(token.text)

    def _number(self, token: Token) -> Node:
        found = number(token.text)
        if not token.text.isdigit():
            return found
        if self.accept("_"):
            return Node("unit", (found,), f"base {self._raw().strip('()')}")
        if self.shape(2) == "S N" and self.peek().text == "C" and not self.peek().spaced:  # 5C2
            self.take()
            return call("binomial", found, number(self.take().text))
        if self.shape(7) == "\\frac { N } { N }" or self.shape(2) == "\\frac N" or self.shape(3) == "N / N":
            start = self.position
            if self.accept("\\frac"):
                above, below = self._argument(digit=True), self._argument(digit=True)
            else:
                above, _, below = (number(self.take().text) for _ in range(3))
            if above.label.isdigit() and below.label.isdigit() and int(above.label) < int(below.label):
                return Node("sum", (found, quotient(above, below)), "mixed")
            self.position = start
        return found

    def _symbol(self, name: str) -> Node:
        if self.accept("_"):
            name += f"_{self._raw()}"
        while self.accept("'"):
            name += "'"
        if name == "C" and self.shape(5) == "( N , N )":
            return call("binomial", *self._atom().parts)
        # f(x) is a name, but a(x) is a product unless it is being defined.
        for shape in ("( S )", "( N )", "( S , S )"):
            length = len(shape.split())
            if self.shape(length) == shape and (name[0] in "fg" or self.peek(length).text == "="):
                name += "".join(self.take().text for _ in range(length))
        return Node("symbol", label=name)

    def _words(self, first: str) -> Node:
        words = [first]
        while self.peek().kind == "word":
            words.append(self.take().text)
        text = " ".join(words)
        if text.lower() in SMALL_NUMBERS:
            return number(SMALL_NUMBERS[text.lower()])
        return Node("symbol", label=text) if len(text) == 1 else Node("text", label=text.casefold())

    def _raw(self) -> str:
        """A subscript, as text."""
        if not self.accept("{"):
            return self.take().text
        depth, text = 1, ""
        while (token := self.take()) is not END:
            if not (depth := depth + (token.text == "{") - (token.text == "}")):
                return text
            text += token.text.strip("{}")
        raise UnreadableError

    def _argument(self, digit: bool = False) -> Node:
        if digit:
            self.split_digit()
        with self.deeper():
            return number(self.take().text) if self.peek().kind == "number" else self._atom()

    def _call(self, name: str) -> Node:
        base = self._argument() if name == "log" and self.accept("_") else None
        exponent = self._argument() if self.accept("^") else None
        if name in TRIGONOMETRIC and exponent == Node("negative", (number(1),)):
            name, exponent = f"a{name}", None
        if self.sees("(", "[", "\\{", "|"):
            inside = self._argument()
            arguments = inside.parts if inside.kind in ("brackets", "set") else (inside,)
        else:  # sin 2x cos x
            factors = [self._power()]
            while self.peek().kind in ("symbol", "constant") and not unit_ahead(self):
                factors.append(self._power())
            arguments = (_joined("product", factors),)
        if name == "cis":
            name, arguments = "exp", (Node("product", (Node("constant", label="i"), *arguments)),)
        found = call(name, *arguments, *([base] if base else []))
        return Node("power", (found, exponent)) if exponent else found

    def _construct(self, sign: str) -> Node:
        if sign in ("(", "[", "\\langle", "]", "{", "\\{"):
            outer, self._in_bars = self._in_bars, False
            found = self._set() if sign == "\\{" else self._group() if sign == "{" else self._brackets(sign)
            self._in_bars = outer
            return found
        if sign in ("\\frac", "\\binom"):
            above, below = self._argument(digit=True), self._argument(digit=True)
            return quotient(above, below) if sign == "\\frac" else call("binomial", above, below)
        if sign in ("\\sqrt", "\\cbrt"):
            degree = number(2 if sign == "\\sqrt" else 3)
            if self.accept("["):
                degree = self._sum()
                self.expect("]")
            return Node("power", (self._argument(), quotient(number(1), degree)))
        if sign in _ENCLOSING:
            closing, function = _ENCLOSING[sign]
            outer, self._in_bars = self._in_bars, sign == "|"
            found = call(function, self._sum())
            self._in_bars = outer
            self.expect(closing)
            return found
        if sign.startswith("\\begin"):
            return self._matrix(sign)
        if sign[1:] in ACCENTS:
            return self._symbol(f"{sign[1:]} {self._raw()}")
        if sign in ("\\emptyset", "\\reals"):
            return Node("set" if sign == "\\emptyset" else "reals")
        raise UnreadableError

    def _group(self) -> Node:
        if self.accept("}"):
            return Node("set")
        found = self._list(*_SEPARATORS)
        if infix := self.accept("\\over", "\\choose"):
            below = self._sum()
            found = quotient(found, below) if infix == "\\over" else call("binomial", found, below)
        self.expect("}")
        return Node("set", found.parts) if found.kind == "list" else found

    def _brackets(self, opening: str) -> Node:
        found = self._list(",")
        closing = self.expect(")", "]", "\\rangle")
        if found.kind != "list":
            return found
        if opening == "[" and all(part.kind == "brackets" and part.label == "[]" for part in found.parts):
            return Node("matrix", found.parts)
        return Node("brackets", found.parts, "()" if opening == "\\langle" else opening + closing)

    def _set(self) -> Node:
        if self.accept("\\}"):
            return Node("set")
        # {x | x > 2} is its condition.
        introductions = ("S |", "S :", "S in \\reals |", "S in \\reals :")
        introduction = next((each for each in introductions if self.shape(len(each.split())) == each), "")
        self.position += len(introduction.split())
        found = self._list(*_SEPARATORS)
        self.expect("\\}")
        return found if introduction else Node("set", found.parts if found.kind == "list" else (found,))

    def _matrix(self, begin: str) -> Node:
        end, rows = begin.replace("begin", "end"), []
        while not self.accept(end):
            cells = [self._relation()]
            while self.sees("&", ","):
                while self.accept("&", ",") or (self.peek().text in ("if", "for") and self.take()):
                    pass
                if not self.sees("¶", end):
                    cells.append(self._relation())
            rows.append(Node("brackets", tuple(cells), "[]"))
            if not self.sees(end):
                self.expect("¶")
        if not rows or "vmatrix" in begin:
            raise UnreadableError
        if "cases" in begin:
            return _joined("list", [_joined("brackets", list(row.parts), "()") for row in rows], ",")
        return Node("matrix", tuple(rows))
