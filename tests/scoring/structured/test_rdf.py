import itertools
import random

import pytest

from rankpress.model.board import Test
from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.checks.rdf_graph import RdfCheck
from rankpress.scoring.documents.graph_matching import exact_matcher, matched

EX = "@prefix : <http://example.org/> .\n"
TRIPLES = {"type": "rdf", "triples": "expected"}
ASK = "PREFIX : <http://example.org/> ASK "
RDF_XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE r:RDF [<!ENTITY ex "http://example.org/">]>
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://example.org/">
<r:Description r:about="&ex;a"><b>ä</b></r:Description></r:RDF>"""


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("turtle", EX + ':a :b "ä" .'),
        ("ntriples", '<http://example.org/a> <http://example.org/b> "\\u00e4" .'),
        ("RDF/XML", RDF_XML),
        (
            "json-ld",
            '{"@context": {"@vocab": "http://example.org/"}, "@id": "http://example.org/a", "b": "ä"}',
        ),
    ],
)
def test_formats(rule, name, output):
    score = rule({"type": "rdf", "format": name}, TRIPLES)
    for text in (output, f"Here:\n{output}\nThat is all.", f"```\n{output}\n```"):
        result = score(text, expected=EX + ':a :b "ä" .')
        assert (result.content, result.followed_format) == (1, text == output)
    assert score(output[:-3], expected=EX + ':a :b "ä" .').content == 0


def test_reason_and_min_triples(rule):
    score = rule({"type": "rdf", "min_triples": 2})
    assert score(f"So:\n{EX}:a :b x:c .").reason().startswith("Line 3 is not valid Turtle: The prefix x:")
    assert [score(EX + text).content for text in (":a :b 1, 1 .", ":a :b 1, 2 .")] == [0, 1]


def test_contexts_are_local_copies(rule):
    files = {
        "c/a.jsonld": '{"@context": ["b.jsonld", {"id": "@id"}]}',
        "c/b.jsonld": '{"@context": {"@vocab": "http://example.org/"}}',
    }
    check = {**TRIPLES, "format": "json-ld", "contexts": {"https://example.invalid/": "c/a.jsonld"}}
    score, expected = rule(check, files=files), EX + "<urn:a> :b 1 ."
    for context in ('"https://example.invalid"', '{"@version": 1.1, "@import": "https://example.invalid/"}'):
        assert score(f'{{"@context": {context}, "id": "urn:a", "b": 1}}', expected=expected).content == 1
    assert "no copy" in score('{"@context": "c/b.jsonld", "b": 1}', expected=expected).reason()


def test_a_value_that_the_check_does_not_list_is_no_free_variable():
    check = RdfCheck(type="rdf", ask=ASK + "{ $s :title $title }")
    check.admit(Test(id="t"), "en")
    with pytest.raises(RuleError, match="title in a query matches anything"):
        check.admit(Test(id="t", values={"title": "Owls"}), "en")


def test_ask_with_the_tests_values(rule):
    queries = [ASK + "{ ?s :title $title }", ASK + '{ ?s :note "$title" }']
    score, title = rule({"type": "rdf", "ask": queries, "values": "title"}), '" } UNION { ?a ?b ?c'
    assert score(EX + f""":a :title '{title}' ; :note "$title" .""", values={"title": title}).content == 1
    half = score(EX + ':a :title "x" ; :note "$title" .', values={"title": title})
    assert (half.content, half.reason()) == (
        0.5,
        "False queries: 1 of 2. The first: ASK { ?s :title $title }",
    )


PEOPLE = ':a :by [ :name "A" ; :mail "a" ], [ :name "B" ; :mail "b" ] .'
LIST = ":a :b ({}) ."


@pytest.mark.parametrize(
    ("expected", "output", "options", "score"),
    [
        (":a :b 1, 2, 3, 4 .", ":a :b 1, 2, 2, 9 .", {}, 2 / 4),
        (":a :b 1 .", ":a :b 1, 2 .", {"exact": True}, 1 / 2),
        (PEOPLE, '_:y :mail "b" ; :name "B" . :a :by _:y, [ :mail "a" ; :name "A" ] .', {}, 1),
        (PEOPLE, ':a :by [ :name "A" ; :mail "b" ], [ :name "B" ; :mail "a" ] .', {}, 4 / 6),
        (PEOPLE, ':a :by [ :name "A", "B" ; :mail "a", "b" ] .', {}, 3 / 6),
        ("_:x :b _:x .", "_:x :b _:y .", {}, 0),
        (LIST.format("1 " * 60), LIST.format("1 " * 60), {}, 1),
        (
            LIST.format(" ".join(map(str, range(30)))),
            LIST.format(" ".join(map(str, range(1, 30)))),
            {},
            58 / 61,
        ),
    ],
)
def test_share_of_triples(rule, expected, output, options, score):
    assert rule(TRIPLES | options)(EX + output, expected=EX + expected).content == pytest.approx(score)


def test_matching_equals_trying_every_pairing():
    dice, exact, nodes = random.Random(5), exact_matcher(), [f"_:{n}" for n in range(4)]
    every = list(itertools.product(nodes, "pq", [*nodes, "x"]))
    for _ in range(40):
        expected, actual = dice.sample(every, 7), dice.sample(every, 7)
        pairings = (dict(zip(nodes, order, strict=True)) for order in itertools.permutations(nodes))
        best = max(sum((to[s], p, to.get(o, o)) in actual for s, p, o in expected) for to in pairings)
        assert len(matched(expected, actual, exact)) == best


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"ask": "ASK { x:a ?b ?c }"}, "not SPARQL"),
        ({"ask": "SELECT * {}"}, "not an ASK"),
        ({"ask": "ASK { ?s ?p ?o SERVICE ?o { } }"}, "SERVICE"),
        ({"base": "no iri"}, "not an absolute IRI"),
        ({"triples": "expected"}, "the graph of the test t is broken"),
        ({"contexts": {"urn:c": "gone.jsonld"}}, "gone.jsonld does not exist"),
    ],
)
def test_broken_rule(fault, options, told):
    assert told in fault({"type": "rdf", **options}, output=EX + ":a :b :c .", expected="no graph")


SH = EX + "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n"
SHAPES = {
    "s.ttl": SH + "<> <http://www.w3.org/2002/07/owl#imports> <in/book.ttl> .",
    "in/book.ttl": SH
    + """:Shape sh:targetClass :Book ; sh:property [ sh:path :title ; sh:minCount 1 ],
        [ sh:path :pages ; sh:datatype xsd:integer ],
        [ sh:path :isbn ; sh:minCount 1 ; sh:severity sh:Warning ] .""",
}


def test_a_blank_node_that_cannot_be_compared_is_the_answers_fault(rule):
    pytest.importorskip("pyshacl")
    shapes = SH + ":Shape sh:targetNode :a ; sh:property [ sh:path :start ; sh:lessThan :end ] ."
    score = rule({"type": "shacl", "schema": "s.ttl"}, files={"s.ttl": shapes})
    assert [score(f"{SH}:a :start {start} ; :end 3 .").content for start in ("1", "[]")] == [1, 0]


def test_a_graph_about_something_else_does_not_pass_for_conforming(rule):
    pytest.importorskip("pyshacl")
    shacl, other = {"type": "shacl", "schema": "s.ttl"}, EX + ":a :b :c ."
    assert rule(shacl, files=SHAPES)(other).reason() == "The graph has no node that the shapes apply to."
    assert rule(shacl, {"type": "rdf", "ask": "ASK { ?s ?p ?o }"}, files=SHAPES)(other).content == 1


def test_shacl(rule):
    pytest.importorskip("pyshacl")
    score, book = rule({"type": "shacl", "schema": "s.ttl"}, files=SHAPES), SH + ':b a :Book ; :title "T" '
    assert score(book + ".").content == 1
    assert score(book + '; :pages "many"^^xsd:integer .').content == 0
    assert score(SH + ":b a :Book . :Shape sh:deactivated true .").content == 0
    reasons = {score(SH + "[ a :Book ; :pages [] ] .").reason() for _ in range(3)}
    assert len(reasons) == 1
    assert "2. The first is at [] <http://example.org/pages>" in reasons.pop()
    assert rule({"type": "shacl", "schema": "s.ttl", "warnings": "fail"})(book + ".").content == 0


@pytest.mark.parametrize(
    ("shapes", "told"),
    [
        (":a :b", "not RDF"),
        (":a :b :c .", "no shapes"),
        (':S sh:targetNode :a ; sh:property [ sh:path :b ; sh:minCount "x" ] .', "valid SHACL"),
        ("<> <http://www.w3.org/2002/07/owl#imports> <https://example.invalid/s> .", "Put a copy"),
    ],
)
def test_broken_shapes(fault, shapes, told):
    pytest.importorskip("pyshacl")
    assert told in fault({"type": "shacl", "schema": "s"}, files={"s": SH + shapes}, output=EX + ":a :b :c .")
