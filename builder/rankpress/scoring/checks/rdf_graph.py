"""An RDF graph that parses, satisfies SPARQL ASK queries, and has the test's triples."""

import re
from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field

from rankpress.model.board import Test
from rankpress.model.messages import Message, because
from rankpress.model.schema import Texts
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.documents.containment import Contained, contained
from rankpress.scoring.documents.document import Document
from rankpress.scoring.documents.graph_matching import Matcher, Triple, exact_matcher, matched, shape
from rankpress.scoring.documents.payload import MalformedError
from rankpress.scoring.documents.rdf_parsing import Graph, RdfDocument, RdfOptions, RdfParser, could_swell
from rankpress.scoring.documents.requirements import wanted

_NOT_CODE = r"""\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3}|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|<[^<>\s]*>|\#.*"""
_PLACEHOLDER = re.compile(rf"{_NOT_CODE}|\$(\w+)")
_QUICK_SOLUTIONS = 1_000_000
_ANY_BASE = "http://example.org/"


class RdfCheck(RdfOptions):
    graded_by = ("ask", "triples")
    uses = ("pyoxigraph",)

    min_triples: Annotated[int, Field(ge=0)] = 1
    ask: Texts = ()
    """SPARQL ASK queries. The score is the share that are true."""
    values: Texts = ()
    """Names of the test's values. In a query, $name stands for that value as a string."""
    triples: str | None = None
    """Where the test has the expected graph: expected, or the name of one of its values."""
    exact: bool = False
    """Triples that were not expected lower the share too."""

    def admit(self, test: Test, language: str) -> None:
        for name in self.values:
            wanted(test, name)
        placeholders = {name for query in self.ask for name in _PLACEHOLDER.findall(query)}
        offered = {*test.values, *(["expected"] if test.expected else [])}
        if unlisted := sorted(placeholders & offered - {*self.values}):
            raise RuleError(
                f"${unlisted[0]} in a query matches anything, since the check does not list that value.",
                f"Add {unlisted[0]} under values in the check, or write the variable as ?{unlisted[0]}.",
                "ask",
            )
        for text in wanted(test, self.triples, "triples") if self.triples else ():
            _expected_graph(text, test.id, self.base or _ANY_BASE)

    def prepare(self, context: Context) -> Checker:
        read, freedom = self.reader(context), max(map(_freedom, self.ask), default=0)

        def risky(answer: Answer) -> bool:
            if could_swell(answer):
                return True
            document = read(answer) if freedom else None
            return isinstance(document, Document) and len(document.value) ** freedom > _QUICK_SOLUTIONS

        return contained(self._compile, context, risky)

    def _compile(self, context: Context) -> Checker:
        from pyoxigraph import Store

        base = self.base_in(context)
        for query in self.ask:
            _try_query(self._filled(query, Test(id="none", values=dict.fromkeys(self.values, ""))), base)
        slowly = Contained(exact_matcher)
        valid = because("rdf.valid")

        def assess(document: RdfDocument, test: Test) -> Finding:
            graph = document.value
            size = len(set(graph)) if self.min_triples > 1 else len(graph)  # repeats do not count
            if size < self.min_triples:
                reason = because("rdf.too_few_triples", count=size, least=self.min_triples)
                return document.found(0, reason)._replace(final=self.grades)
            shares: list[tuple[float, Message]] = []
            if self.ask:
                store = Store()
                store.extend(graph)
                shares.append(self._asked(store, test, base))
            if self.triples:
                texts, actual = wanted(test, self.triples, "triples"), _triples(graph)
                graphs = (_expected_graph(text, test.id, base) for text in texts)
                shares.append(max((self._share(each, actual, slowly) for each in graphs), key=lambda s: s[0]))
            if not shares:
                return document.found(1, valid)
            return document.found(sum(s[0] for s in shares) / len(shares), min(shares, key=lambda s: s[0])[1])

        return self.reader(context).checker(assess)

    def _filled(self, query: str, test: Test) -> str:
        if not self.values:
            return query
        from pyoxigraph import Literal

        return _PLACEHOLDER.sub(
            lambda v: str(Literal(wanted(test, v[1])[0])) if v[1] in self.values else v[0], query
        )

    def _asked(self, store: Any, test: Test, base: str | None) -> tuple[float, Message]:
        false = [
            query
            for query in self.ask
            if not store.query(self._filled(query, test), base_iri=base, use_default_graph_as_union=True)
        ]
        if not false:
            return 1, because("rdf.true_queries")
        shown = " ".join(re.sub(r"(?i)PREFIX\s+\S*\s*<[^>]*>", "", false[0]).split())
        total = len(self.ask)
        reason = because("rdf.false_queries", count=len(false), total=total, query=shown)
        return (total - len(false)) / total, reason

    def _share(
        self, expected: tuple[Triple, ...], actual: tuple[Triple, ...], slowly: Matcher
    ) -> tuple[float, Message]:
        found = set(matched(expected, actual, slowly))
        extra = len(actual) - len(found) if self.exact else 0
        share = len(found) / (len(expected) + extra)
        if missing := next((triple for triple in expected if triple not in found), None):
            first = " ".join(shape(missing))
            return share, because("rdf.missing_triples", found=len(found), total=len(expected), triple=first)
        if extra:
            return share, because("rdf.extra_triples", count=extra)
        return 1, because("rdf.all_triples")


def _freedom(query: str) -> int:
    """A query has at most one solution for each way to bind its variables and the steps of its paths."""
    code = re.sub(_NOT_CODE, " ", query)
    return len(set(re.findall(r"[?$]\w+|_:\w+", code))) + len(re.findall(r"[\[/*+]", code))


def _try_query(query: str, base: str | None) -> None:
    from pyoxigraph import QueryBoolean, Store

    if re.search(r"(?i)(?<![\w?$:-])SERVICE(?:\s|[?$<])", re.sub(_NOT_CODE, " ", query)):
        raise RuleError("a query uses SERVICE.", "Remove it: a query sees only the answer.", "ask")
    try:
        result = Store().query(query, base_iri=base)
    except (SyntaxError, RuntimeError) as error:
        what = f"a query is not SPARQL: {' '.join(str(error).split())[:200]}."
        raise RuleError(what, "Fix it, and declare its prefixes with PREFIX.", "ask") from None
    if not isinstance(result, QueryBoolean):
        raise RuleError("a query is not an ASK query.", "Write it as ASK { ... }.", "ask")


def _triples(graph: Graph) -> tuple[Triple, ...]:
    """Blank nodes are numbered as they come, because the parser's names for them are random."""
    names: dict[str, str] = {}

    def term(text: str) -> str:
        return names.setdefault(text, f"_:{len(names)}") if text[0] == "_" else text

    return tuple(dict.fromkeys((term(str(q.subject)), str(q.predicate), term(str(q.object))) for q in graph))


@lru_cache(maxsize=4096)
def _expected_graph(text: str, test: str, base: str | None) -> tuple[Triple, ...]:
    try:
        triples = _triples(RdfParser("turtle", base, {})(text))
    except MalformedError as error:
        what = f"the graph of the test {test} is broken. {error.reason.worded()}"
        raise RuleError(what, "Write it as Turtle, with its prefixes.", "triples") from None
    if not triples:
        raise RuleError(f"the graph of the test {test} is empty.", "Give it a triple.", "triples")
    return triples
