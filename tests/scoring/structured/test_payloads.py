import random
from contextlib import suppress

import pytest

from rankpress.scoring.documents.json_answers import JSON, extract_field
from rankpress.scoring.documents.payload import find_payload
from rankpress.scoring.documents.rdf_parsing import TURTLE
from rankpress.scoring.documents.xml_answers import XML, extract_root
from rankpress.scoring.limits import PastLimitError
from tests.support import ROOT, jsonl, scorer_for

PREFIX = "@prefix ex: <http://example.org/> .\n"
GRAPH = PREFIX + 'ex:a ex:b "one two three" ;\n    ex:c [ ex:d 1 ] .'


@pytest.mark.parametrize("case", jsonl(ROOT / "tests/cases/structured.jsonl"), ids=lambda case: case["kind"])
def test_case(case):
    result = scorer_for(case["rule"])(case["output"])
    assert result.content == case["score"]
    assert result.followed_format == case.get("followed_format", result.followed_format)


@pytest.mark.parametrize(
    ("kind", "before", "payload", "after"),
    [
        ("xml", "Sure: ", "<a><a>1</a></a>", " Anything else?"),
        ("xml", "Here is the <a> element with a `<b>`:\n", "<a><b/></a>", "\nThe <b> tag is empty."),
        (
            "xml",
            "See <https://example.org>, as 1 < 2.\n",
            '<?xml version="1.0"?>\n<!-- c -->\n<a/>',
            "\nDone.",
        ),
        ("xml", "So:\n", '<!DOCTYPE a [<!ENTITY e "<b/>">]><a>&e;</a>', "\nDone."),
        ("xml", "So:\n", "<a><![CDATA[</a>\n```xml\n<b/>\n```\n]]></a>", "\nDone."),
        ("xml", "```bash\ncat <in >out\n```\nthen\n```\n", "<a/>", "\n```"),
        ("xml", "Here: ```xml\n", "<a/>", "```"),
        ("xml", "1. Save:\r\n   ~~~XML\r\n   ", '<?xml version="1.0"?><a/>', "\r\n   ~~~\r\n"),
        ("xml", "```xml\n", "<a/>", ""),
        ("xml", "```xml\n<a><b></a>\n```\nOops, fixed:\n```xml\n", "<a><b/></a>", "\n```"),
        ("xml", "```xml\n", "<a><b>x</b></a>", "\n```\nAdd more like this:\n```xml\n<b>more</b>\n```"),
        ("json", "As in [1], for {name} in [0, 1): ", '{"a": "} \\" ]"}', " Bye."),
        ("json", "", '{"a": 1}', '\n\nText: Something else.\n{"a": 22}'),
        ("json", 'Example:\n{"a": 22}\nText: Yours.\n', '{"a": 1}', ""),
        ("json", "", '{"a": 1}', '\nThat has the form {"a": "..."}.'),
        ("json", "The list is ", "[1, 2, 3]", "."),
        ("json", "```python\nprint([x for x in y])\n```\n```json\n", "42", "\n```"),
        ("json", "```json ", '{"a": 1}', " ```"),
        ("rdf", "Here is the graph:\n\n", GRAPH, "\n\nex:a is the subject here.\nNote: that is all."),
        ("rdf", "Turtle: ", GRAPH, ""),
        ("rdf", "I use the namespace <http://example.org/>.\n\n", GRAPH, ""),
        ("rdf", "Here:\n", "prefix ex: <http://example.org/>\nex:a ex:b ex:c .", ""),
        ("rdf", "```ttl\n", GRAPH, f"\n```\nThese are the facts:\n```ttl\n{GRAPH.removeprefix(PREFIX)}\n```"),
        ("xml", "It needs:\n- <a>\n- <b>\n\n", "<a><b/></a>", ""),
        ("xml", "Host it at https://<your-domain>/feed:\n", "<a/>", ""),
        ("xml", "Since x<y we get\n", "<a>4</a>", ""),
        ("xml", "I nest `<a><b>` as asked.\n```xml\n", "<a><b/></a>", "\n```"),
        ("xml", "This is <strong>the whole of it</strong>, as asked: ", "<a/>", ""),
        ("json", 'It starts with "{", as asked:\n```json\n', '{"a": 1}', "\n```"),
        ("json", 'Here is the JSON for "Ada":\n', '{"a": 1}', ""),
        ("json", 'Given the schema:\n```\n{"type": "object"}\n```\nI get:\n```\n', '{"a": 1}', "\n```"),
        ("json", "Based on your schema:\n", '{"a": 1}', ""),
        ("json", "", '{"a": 1}', '\nThis follows the format {"a": "<number>"}.'),
        ("json", "", '{"a": 1}', '\nFor example, for another person:\n{"a": 22}'),
        ("json", "", '{"a": 1}', '\n\nText: Something else.\n```json\n{"a": 22}\n```'),
        ("json", "````markdown\n```json\n", '{"a": 1}', "\n```\n````"),
        ("json", "```\njson\n", '{"a": 1}', "\n```"),
        ("json", "```json\n", '{"a": 1}', "``` Hope this helps."),
        ("json", '```html\n<script type="application/ld+json">\n', '{"a": 1}', "\n</script>\n```"),
        ("json", "No names were found: ", "[]", ""),
        ("json", "The answer is ", "[7]", "."),
        ("rdf", "```\n", "# a comment\n" + GRAPH, "\n```\n```sparql\nPREFIX a: <a:> ASK {}\n```"),
    ],
)
def test_payload_is_found(rule, kind, before, payload, after):
    score = rule({"type": kind})
    found, bare = score(before + payload + after), score(payload)
    assert (found.content, found.extracted, found.followed_format) == (1, payload, False)
    assert (bare.content, bare.extracted, bare.followed_format, bare.match) == (1, None, True, "exact")


@pytest.mark.parametrize(
    ("kind", "output"),
    [
        ("xml", "Here: <a>text <b>fine</b><c>cut"),
        ("xml", "<b>fine</b> and <c/></a>"),
        ("xml", "<a/><b"),
        ("xml", "<a/>\n<"),
        ("xml", "<a/></a>"),
        ("xml", "<a x='1' <b>fine</b></a>"),
        ("xml", "<1a><b>fine</b></1a>"),
        ("xml", "<a>\n```xml\n<b/>\n```\n<c>"),
        ("xml", "```xml\n<a><b>R&D</b><c/></a>\n```\nIt has an empty <c/> element."),
        ("xml", "<a><x:b/><c xmlns='relative'/></a>"),
        ("xml", "<a>\0</a>"),
        ("xml", "<!-- <a/>"),
        ("json", '[{"a": 1}, {"a": '),
        ("json", '[1, 2, {"a": 1}, '),
        ("json", '{a: {"b": 1}}'),
        ("json", 'So: { // note\n "a": {"b": 1}}'),
        ("json", '"a": {"b": 1}}'),
        ("json", '{"a": 1}, "b": {"c": 2}}'),
        ("json", '{"a": 1}\n{"a": 2}'),
        ("json", '{"a": "one\ntwo"}'),
        ("json", '{"a": "\n```json\n{"b": 1}\n```\n", '),
        ("json", "It is 42."),
        ("json", "I cannot answer that [1]."),
        ("json", "name: Ada\ntags: []"),
        ("json", "- [ ] todo"),
        ("xml", "I <b>cannot</b> write XML."),
        ("xml", "So<a><b>fine</b> and cut"),
        ("rdf", GRAPH + "\nex:"),
        ("rdf", GRAPH + "\nEuropa a ex:Moon."),
        ("rdf", GRAPH + "\nex:e ex:f"),
        ("rdf", GRAPH + "\nex:e is a moon of Saturn."),
        ("rdf", GRAPH + "\n\nex:e ex:f ex:Is it the capital of Italy?"),
        ("rdf", GRAPH + "\nRome capitalOf Italy ."),
        ("rdf", PREFIX + "ex:a ex:b .\n" + GRAPH),
        ("rdf", "Sure:\n" + GRAPH + '\nex:e ex:f "cut off in the'),
    ],
)
def test_never_a_piece_of_a_broken_whole(rule, kind, output):
    result = rule({"type": kind})(output)
    assert (result.content, result.followed_format) == (0, False)


@pytest.mark.parametrize(
    ("output", "extracted", "bare"),
    [
        ('{"answer": 1.10}', "1.10", True),
        ('{"answer": [1,2.50,{"a":null}]}', '[1, 2.50, {"a": null}]', True),
        ('{"answer": "\\ud800"}', "\ufffd", True),
        ('{"answer": "a\nb"}', "a\nb", False),
        ('{"why": "\\(x\\) isn\\\'t }", "answer": "\\d"}', "\\d", False),
        ('Format: {"answer": "___"}\n```json\n{"answer": "7"}\n```\nwith {"x": 1}', "7", False),
        ('{"why": "f("a") is "b", "answer": "b"}', "b", False),
        ('{"answer": 4}\n\nQuestion: And 3 * 3?\n{"answer": 9}', "4", False),
        ('{"answer": 4} No, wait: {"answer": 5}', "5", False),
        ('{"answer": 4} I used the format {"answer": "<your answer>"}.', "4", False),
        ('{"answer": 4}\nWait, no.\n{"why": "...", "answer": 5}', "5", False),
        ('{"answer": "\\frac{1}{2} \\times 3\\tb"}', "\\frac{1}{2} \\times 3\tb", True),
        ('{"why": "no comma"\n"answer": False}', "False", False),
        ('{"answer": "say "hi" now"}', None, False),
        ('{"answer": 42, "why": "cut of', None, False),
        ('{"draft": {"answer": 1}, "why": ', None, False),
        ('{"draft": {"answer": 1}}', None, False),
    ],
)
def test_extract_field(output, extracted, bare):
    found = extract_field("answer", output)
    assert (found.score, found.extracted, found.bare) == (extracted is not None, extracted, bare)


def test_extract_field_takes_a_path():
    assert extract_field("a.b[1]", '{"a": {"b": [1, 2]}}').extracted == "2"
    assert extract_field("a.b", '{"a.b": 3}').extracted == "3"


@pytest.mark.parametrize(
    ("output", "extracted", "bare"),
    [
        ("<s:svg xmlns:s='urn:s'/>", "<s:svg xmlns:s='urn:s'/>", True),
        ("<plan>a long plan of it</plan>\n<svg/>", "<svg/>", False),
        ("So <svg><g/>", "<svg><g/>", False),
        ("<answer><svg><svg/></svg></answer>", "<svg><svg/></svg>", False),
        ("<svg/><svg/>\n<note>Two.</note>", "<svg/><svg/>", False),
        ("<html><svg/>", None, False),
    ],
)
def test_extract_root(output, extracted, bare):
    found = extract_root("svg", output)
    assert (found.score, found.extracted, found.bare) == (extracted is not None, extracted, bare)


@pytest.mark.parametrize(
    "unit",
    [
        "{",
        "[",
        "<",
        "`",
        '{"',
        "[1,",
        "{ ",
        "<a ",
        "<a b='",
        "<!--",
        "<!DOCTYPE [",
        "```\n",
        "```md\n",
        "```json\n}``` x\n",
        "[1] ",
        "- <a>\n",
        " a:a",
        "` ",
        '"',
        "a ",
        "\n",
    ],
)
def test_a_megabyte_is_searched_in_one_pass(unit):
    """A quadratic search would take hours."""
    text = "x " + unit * (1_000_000 // len(unit) // min(len(unit), 3) ** 2)
    for syntax in (XML, JSON, TURTLE):
        assert (find_payload(text, syntax) or "") in text
    with suppress(PastLimitError):
        assert extract_field("answer", text).score == 0


PIECES = [
    *"{}[]<>\"':,;.\\/&#@ \n\0\ud800ä1",
    *["```", "```xml\n", "```json\n", "\n```\n", "<a>", "</a>", "<a/>", "<!--", "-->", "<![CDATA[", "]]>"],
    *[
        "<?xml version='1.0'?>",
        "<!DOCTYPE a ",
        "SYSTEM 'x'",
        "<!ENTITY e 'v'>",
        "&e;",
        '"answer":',
        "\\ud800",
    ],
    *['{"answer": 1}', '"@context":', '"@import":', "NaN", "1e999", PREFIX, "ex:a ", "_:b ", "<<", "So "],
]
RULES = [
    {"checks": [{"type": "xpath", "required": "//a"}]},
    {"checks": [{"type": "json", "values": {"expected": "answer"}}]},
    *(
        {"checks": [{"type": "rdf", "format": name}]}
        for name in ("turtle", "n-triples", "rdf/xml", "json-ld")
    ),
    {"extract": {"json": "answer"}, "checks": [{"type": "json"}]},
    {"extract": {"xml": "a"}, "checks": [{"type": "xml"}]},
]


@pytest.mark.parametrize("definition", RULES)
def test_any_text_gets_a_score_and_a_reason(definition):
    score, dice = scorer_for(definition), random.Random(3)
    for _ in range(1000):
        output = "".join(dice.choices(PIECES, k=dice.randint(1, 12)))
        result = score(output, expected="1")
        assert 0 <= result.effective <= 1, output
        assert result.reason().encode(), output


@pytest.mark.parametrize(
    ("kind", "document"),
    [
        ("xml", '<a x="1">\n<b>one</b> two <a><c/></a>\n<!-- <d/> -->\n</a>'),
        ("json", '{"a": {"b": [1, {"c": "{}"}]},\n"d": [[], "[1]"]}'),
        ("json", '[1, [2], {"a": {}}, "x"]'),
    ],
)
def test_no_cut_off_document_scores(rule, kind, document):
    score = rule({"type": kind})
    for before in ("", "Here it is: ", "Here it is:\n\n", "Here:\n```\n"):
        assert score(before + document).content == 1
        for length in range(1, len(document)):
            assert score(before + document[:length]).content == 0, before + document[:length]
