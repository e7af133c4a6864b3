"""Public test suites and real documents, each through a rule."""

import csv
import json
import re
from collections import Counter

import pyoxigraph
import pytest
from lxml import etree

from rankpress.model.problems import ContentError
from rankpress.scoring.compiled import BrokenRuleError
from tests.support import jsonl, scorer_for, shared

W3C_BASE = "https://w3c.github.io/rdf-tests/rdf/rdf11/rdf-turtle/"


def text_of(path):
    return path.read_bytes().decode()


def test_w3c_turtle():
    folder, store, seen = shared("w3c-turtle"), pyoxigraph.Store(), Counter()
    store.load(path=folder / "manifest.ttl", base_iri=W3C_BASE)
    query = """PREFIX mf: <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#>
        SELECT ?kind ?action ?graph
        { ?test a ?kind ; mf:action ?action OPTIONAL { ?test mf:result ?graph } }"""
    for kind, action, graph in store.query(query):
        check = {"type": "rdf", "base": action.value, "min_triples": 0}
        expected = graph and text_of(folder / graph.value.removeprefix(W3C_BASE))
        if expected:
            check |= {"triples": "expected", "exact": True}
        output = text_of(folder / action.value.removeprefix(W3C_BASE))
        result = scorer_for({"checks": [check]})(output, expected=expected)
        seen["Negative" not in kind.value, result.status, result.effective] += 1
    assert seen == {(True, "ok", 1): 218, (True, "empty_output", 0): 1, (False, "ok", 0): 94}


@pytest.mark.parametrize(("draft", "cases"), [("2020-12", 1217), ("7", 902)])
def test_json_schema_suite(rule, draft, cases):
    agreed = 0
    for path in sorted(shared(f"json-schema-suite/draft{draft}").glob("*.json")):
        for group in json.loads(text_of(path)):
            check = {"type": "json_schema", "schema": "s.json", "draft": draft}
            score = rule(check, files={"s.json": json.dumps(group["schema"])})
            for case in group["tests"]:
                assert score(json.dumps(case["data"])).content == case["valid"], (path.name, case)
                agreed += 1
    assert agreed == cases


SCHEMATRON_MISSES = {
    "pattern-subordinate-document-01": "error",  # the answer would name a file to read
    "pattern-subordinate-document-02": "error",
    "let-scope-pattern-01": "error",  # let-name-collision-error-05 and -06 demand this error
    "xslt-key-element-content-01": "error",  # XSLT 2 in a schema that declares XSLT 1
}


def test_schematron_conformance(rule):
    def written(element):
        return etree.tostring(element, encoding="unicode", with_tail=False)

    paths, misses = sorted(shared("schematron-conformance").glob("*/*.xml")), {}
    for path in paths:
        case = etree.parse(path).getroot()
        schemas = case.find("{*}schemas")
        files = {each.get("filename"): written(each[0]) for each in case.iterfind(".//{*}secondary")}
        files["s.sch"] = written(schemas[-1])  # of two, the last is the one for XSLT 1
        check = {"type": "schematron", "schema": "s.sch", "phase": schemas.get("phase")}
        try:
            result = rule(check, files=files)(written(case.find(".//{*}primary")[0]))
            verdict = "valid" if result.content else "invalid"
        except (ContentError, BrokenRuleError):
            verdict = "error"
        if verdict != case.get("expect"):
            misses[path.stem] = verdict
    assert (len(paths), misses) == (50, SCHEMATRON_MISSES)


@pytest.fixture(scope="module")
def articles():
    return [text_of(path) for path in sorted(shared("jats/articles").glob("*.xml"))]


@pytest.fixture(scope="module")
def jats():
    checks = [
        {"type": "xml", "root": "article"},
        {"type": "dtd", "schema": "dtd-1.1d3/JATS-journalpublishing1.dtd"},
        {"type": "xsd", "schema": "xsd-1.1d3/JATS-journalpublishing1.xsd"},
        {"type": "xpath", "required": "/article/front/article-meta/abstract"},
        {"type": "xpath", "values": {"doi": "//article-meta/article-id[@pub-id-type = 'doi']"}},
    ]
    return scorer_for({"checks": checks}, shared("jats"))


@pytest.mark.parametrize(
    ("old", "new", "failing", "reason"),
    [
        ("<body>", "<body>", None, ""),
        ("</article-title>", "&mdash;&agr;</article-title>", None, ""),
        ("</article-title>", "&nonsense;</article-title>", 0, "nonsense"),
        ("</article-title>", "", 0, "article-title"),
        (r"<article (.*)</article>", r"<book \1</book>", 0, "the root is book"),
        ("<article-title>.*?</article-title>", "", 1, "title-group"),
        ('rid="', 'rid="gone', 1, "gone"),
        ("<abstract.*</abstract>", "", 3, "abstract is missing"),
        ('pub-id-type="doi">', 'pub-id-type="doi">9', 4, "doi is “910.1371"),
    ],
)
def test_jats_articles_fail_at_the_step_that_is_damaged(jats, articles, old, new, failing, reason):
    assert len(articles) == 3
    for article in articles:
        doi = re.search(r'pub-id-type="doi">([^<]*)', article)[1]
        result = jats(re.sub(old, new, article, count=1, flags=re.DOTALL), values={"doi": doi})
        states = [step.state for step in result.steps]
        assert (states.index("failed") if result.content < 1 else None) == failing, result.reason()
        assert reason in result.reason()
        assert failing is None or re.match(r"Line \d+", result.reason())


def test_jats_dtd_without_two_modules_that_the_articles_do_not_need(articles):
    check = {"type": "dtd", "schema": "dtd-1.3/JATS-journalpublishing1-3.dtd"}
    score = scorer_for({"checks": [check]}, shared("jats"))
    assert [score(article).content for article in articles] == [1, 1, 1]
    with pytest.raises(BrokenRuleError, match="does not exist"):
        score(articles[0].replace("<p>", "<p><index-term/>", 1))


def test_scielo_schematron(articles):
    check = {"type": "schematron", "schema": "schematron-scielo-exslt/scielo-style-1.10.sch"}
    score = scorer_for({"checks": [check]}, shared("jats"))
    for article in articles:
        assert "Missing SPS version" in score(article).reason()


def test_jats4r_schematron(articles):
    pytest.importorskip("saxonche")
    checks = [
        {"type": "dtd", "schema": "dtd-1.1d3/JATS-journalpublishing1.dtd"},
        {"type": "schematron", "schema": "schematron-jats4r-xslt2/jats4r.sch"},
    ]
    score = scorer_for({"checks": checks}, shared("jats"))
    for article in articles:
        # An earlier rule, on affiliations, holds only because idref() knows the DTD.
        assert "Conflict of Interest Statements" in score(article).reason()


@pytest.mark.parametrize("extract", [None, {"xml": "svg"}])
def test_svg_answers(extract):
    score = scorer_for({"extract": extract, "checks": [{"type": "xml", "root": "svg"}]})
    with shared("svg/raw.csv").open(encoding="utf-8", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if row["model"] != "presto"]
    results = Counter((row["model"], score(row["response"])[4:7:2]) for row in rows)
    assert results == {(model, (n, False)): 30 if n else 2 for model in ("claude", "gpt4") for n in (0, 1)}


def test_feeds():
    score, paths = scorer_for({"checks": [{"type": "xml"}]}), sorted(shared("feeds").glob("*.xml"))
    texts = {path.name: path.read_text("latin-1" if "encoding" in path.name else "utf-8") for path in paths}
    refused = [name for name, text in texts.items() if not score(text).content]
    assert (len(paths), refused) == (10, ["rss_2.0_dbengines.xml", "rss_2.0_invalid_1.xml"])


def test_crux_replies_are_read():
    """Compared as the publisher does. docs/measurements.md says why the counts differ from theirs."""
    gold = {test["id"]: test["expected"] for test in jsonl(shared("crux/tests/tests.jsonl"))}
    published = json.loads(text_of(shared("crux/derived/not_correct_ids.json")))
    score = scorer_for({"extract": {"json": "answer"}, "checks": [{"type": "patterns", "all": "^"}]})
    differences = Counter()
    for path in shared("crux/runs").glob("*.jsonl"):
        for run in jsonl(path):
            answer = score(run["output"]).extracted
            right = answer is not None and answer.strip("'\"").replace("\n", "\\n") == gold[
                run["test"]
            ].strip("'\"")
            if right == (run["test"] in published[path.stem]):
                differences[path.stem[:4], right] += 1
    assert differences == {("o1-m", True): 6, ("o1-m", False): 1, ("Meta", True): 2, ("Meta", False): 1}
