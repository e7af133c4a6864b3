"""Parsing an answer as RDF without reading anything that it names."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from rankpress.content.decoding.text_files import well_formed
from rankpress.model.messages import because
from rankpress.scoring.checks.base import Answer, Context, RuleError
from rankpress.scoring.documents.document import Document, Reader, Validator
from rankpress.scoring.documents.includes import Files
from rankpress.scoring.documents.json_answers import JSON
from rankpress.scoring.documents.json_values import parse_json
from rankpress.scoring.documents.payload import MalformedError, Span, Syntax
from rankpress.scoring.documents.xml_answers import XML
from rankpress.scoring.limits import MAX_TRIPLES, PastLimitError

if TYPE_CHECKING:
    from pyoxigraph import Quad

_LINE = re.compile(r"[^\n]++")
_DIRECTIVE = re.compile(r"@(?:prefix|base)\s|\b(?:(?:PREFIX|prefix(?= \S*+ <))\s++[\w.-]*+:|BASE\s++<)")
_TERM = re.compile(
    r"""\s*+(?:[@<"]|\[\s*+(?:\]|\Z|[\w-]*+:|a\s)|\(\s*+[\w-]*+:|[\w.-]*+:(?!//)[\w%\\]|[\];,.)]\s*+\Z)"""
)
_SECOND_TERM = re.compile(r"\S*+\s++(?:<|[\w.-]*+:\w)")
_ENDS_LIKE_TURTLE = re.compile(r"""(?:\s[.;,]|;|(?:>|\"\"\"|''')\.)\Z""")
_QUOTED = re.compile(r""""(?>(?:[^"\\]++|\\.)*)"?|'(?>(?:[^'\\]++|\\.)*)'|<[^<>]*+>|\#.*""")
_THREE_WORDS = re.compile(r"(?<!\S)(?:[^\W\d_]++,? ++){2}[^\W\d_]++(?![\w:])")
_NAME_AT_THE_END = re.compile(r"(?:\A\s*+[a-z][\w-]*+:|\s[\w-]*+:\w++\.?)\s*+\Z")

Graph = list["Quad"]
RdfDocument = Document[Graph]
Format = Literal["turtle", "n-triples", "rdf/xml", "json-ld"]

_NAMES = {"turtle": "Turtle", "n-triples": "N-Triples", "rdf/xml": "RDF/XML", "json-ld": "JSON-LD"}
_BY_LETTERS = {re.sub("[-/]", "", name): name for name in _NAMES}
_ALSO_KNOWN_AS = _BY_LETTERS | {"ttl": "turtle", "nt": "n-triples", "xml": "rdf/xml"}
_REMOTE_CONTEXT = re.compile(r'"@context"\s*+:\s*+["\[]|"@import"')
_POSITION = re.compile(r"Parser error [^:]*: ")


def _is_turtle(line: str, follows_turtle: bool) -> bool:
    if _DIRECTIVE.match(line.lstrip()):
        return True
    term = _TERM.match(line)
    if _ENDS_LIKE_TURTLE.search(line.rstrip()[-4:]):  # so does a sentence that ends in an IRI
        return bool(term) or follows_turtle or not (line.rstrip().endswith(">.") and _has_words(line))
    if not term:
        return follows_turtle and bool(_NAME_AT_THE_END.search(line)) and not _has_words(line)
    # An explanation can begin with a name too, but then it stands apart and goes on in words.
    two_terms = _SECOND_TERM.match(line, term.end())
    return follows_turtle or bool(two_terms) or not _has_words(line)


def _has_words(line: str) -> bool:
    return bool(_THREE_WORDS.search(_QUOTED.sub("''", line)))


def _spans(text: str) -> Iterator[Span]:
    """From the first line of Turtle to the last, with whatever is between them."""
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        if _is_turtle(line[0], follows_turtle=bool(lines) and lines[-1].end() + 1 == line.start()):
            lines.append(line)
    if lines:
        first = lines[0]
        introduced = _DIRECTIVE.search(first[0])
        after_words = introduced and first[0][: introduced.start()].rstrip().endswith(":")
        yield Span(first.start() + (introduced.start() if introduced and after_words else 0), lines[-1].end())


TURTLE = Syntax(
    re.compile(r".*turtle|ttl|n3|nt|.*n-?triples"),
    re.compile(rf"(?>(?:#[^\n]*+\s++)*)(?:{_DIRECTIVE.pattern}|{_TERM.pattern})"),
    _spans,
    lambda text: "graph" if _DIRECTIVE.search(text) else "excerpt",
)


def _format_name(written: Any) -> str:
    name = str(written).lower()
    return _ALSO_KNOWN_AS.get(re.sub(r"[-_/]", "", name), name)


class RdfOptions(Validator):
    """How answers are read. An option set on one check applies to all RDF checks of the rule."""

    format: Annotated[Format, BeforeValidator(_format_name)] | None = None
    """By default turtle."""
    base: str | None = None
    """The IRI that relative IRIs are resolved against. Without one they are errors."""
    contexts: dict[str, str] = Field(default_factory=dict)
    """For JSON-LD: the URL of a context, then the file in the rules folder that is its copy."""

    def files(self, folder: Path) -> dict[str, bytes]:
        self._local_contexts(files := Files(folder, "contexts"))
        return files.used

    def base_in(self, context: Context) -> str | None:
        return self._stating("base", context).base

    def reader(self, context: Context) -> Reader[Graph]:
        format_, base = self._stating("format", context).format or "turtle", self.base_in(context)
        lister = self._stating("contexts", context)
        parser = RdfParser(format_, base, lister._local_contexts(Files(context.folder, "contexts")))
        syntax = {"rdf/xml": XML, "json-ld": JSON}.get(format_, TURTLE)
        absent = because("rdf.none", format=_NAMES[format_])
        return Reader(context, syntax, parser, absent, (format_, base, *lister.contexts.items()))

    def _stating(self, option: str, context: Context) -> "RdfOptions":
        checks = (check for check in (self, *context.checks) if isinstance(check, RdfOptions))
        return next((check for check in checks if getattr(check, option)), self)

    def _local_contexts(self, files: Files) -> dict[str, Any]:
        """Each with the contexts that it refers to in turn written out."""

        def load(reference: str, source: str, loading: tuple[str, ...]) -> Any:
            listed = self.contexts.get(reference)
            name = files.locate(listed) if listed else files.locate(reference, source)
            content = files.read_json(name)
            if name in loading or not isinstance(content, dict) or "@context" not in content:
                raise files.broken(name, "a JSON-LD context", "it has no @context, or refers to itself")
            return _inlined(content, lambda inner: load(inner, name, (*loading, name)))["@context"]

        return {url.rstrip("/"): load(url, "", ()) for url in self.contexts}


def _inlined(value: Any, context_at: Any) -> Any:
    if isinstance(value, list):
        return [_inlined(item, context_at) for item in value]
    if not isinstance(value, dict) or "@value" in value:
        return value
    result = {key: _inlined(item, context_at) for key, item in value.items()}
    if "@context" in result:
        given = result["@context"] if isinstance(result["@context"], list) else [result["@context"]]
        parts = [context_at(part) if isinstance(part, str) else part for part in given]
        result["@context"] = [each for part in parts for each in (part if isinstance(part, list) else [part])]
    if isinstance(result.get("@import"), str):
        imported = context_at(result.pop("@import"))
        result = {k: v for part in (*imported, result) if isinstance(part, dict) for k, v in part.items()}
    return result


class RdfParser:
    def __init__(self, format_: Format, base: str | None, contexts: Mapping[str, Any]) -> None:
        import pyoxigraph

        self._format, self._contexts = format_, contexts
        known = getattr(pyoxigraph.RdfFormat, re.sub("[-/]", "_", format_).upper())
        self._parse = partial(pyoxigraph.parse, format=known, base_iri=base)
        if format_ == "rdf/xml":
            from rankpress.scoring.documents.xml_parsing import XmlParser

            self._xml = XmlParser()
        try:
            pyoxigraph.NamedNode(base or "urn:none")
        except ValueError as error:
            what = f"{base} is not an absolute IRI: {error}."
            raise RuleError(what, "Give an absolute URL.", "base") from None

    def __call__(self, text: str, lines_before: int = 0) -> Graph:
        try:
            quads = list(islice(self._parse(self._prepared(text, lines_before)), MAX_TRIPLES + 1))
        except SyntaxError as error:
            name = _NAMES[self._format]
            fault = well_formed(" ".join(_POSITION.sub("", error.msg, count=1).split()))
            if error.lineno is None or self._format not in ("turtle", "n-triples"):
                raise MalformedError(because("rdf.invalid", format=name, fault=fault)) from None
            line = lines_before + error.lineno
            raise MalformedError(
                because("rdf.invalid_at_line", line=line, format=name, fault=fault)
            ) from None
        if len(quads) > MAX_TRIPLES:
            raise PastLimitError(because("limit.triples", limit=MAX_TRIPLES))
        return quads

    def _prepared(self, text: str, lines_before: int) -> bytes:
        """XML and JSON meet their own parsers first, which have the limits that the RDF parser lacks."""
        if self._format == "rdf/xml":
            from lxml import etree

            root = self._xml(text, lines_before)
            if text.startswith(("<?", "<!")):  # with entities expanded, and without a declared encoding
                return etree.tostring(root, encoding="utf-8")
        elif self._format == "json-ld":
            value = parse_json(text, lines_before)
            if self._contexts or _REMOTE_CONTEXT.search(text):
                text = json.dumps(_inlined(value, self._context_at))
        return text.encode(errors="surrogatepass")

    def _context_at(self, url: str) -> Any:
        if url.rstrip("/") not in self._contexts:
            raise MalformedError(because("rdf.remote_context", url=well_formed(url)))
        return self._contexts[url.rstrip("/")]


def could_swell(answer: Answer) -> bool:
    """A prefix is copied into every name that uses it, a context into every object, a triple into another."""
    text = answer.text
    return len(text) > 20_000 or text.count("<<") > 20 or text.count("@context") > 3 or "<!ENTITY" in text
