"""A result says where in the recorded output its rule read, and where the judge's quote stands."""

import json

import pytest

from rankpress.model.board import Run
from rankpress.model.judging import Shown
from rankpress.scoring.cleaning import clean
from rankpress.scoring.verdict_lookup import place_of_quote, shown
from tests.support import scorer_for

TEXT = [{"type": "text"}]


def unmarked(text):
    """The text without ⟦ and ⟧, and the span between them."""
    return text.replace("⟦", "").replace("⟧", ""), (text.index("⟦"), text.index("⟧") - 1)


@pytest.mark.parametrize(
    ("rule", "expected", "output"),
    [
        ({"extract": {"pattern": r"is (\d+)"}, "checks": TEXT}, "4", "It is ⟦4⟧, as in 1492, and 4 again"),
        ({"extract": {"pattern": r"A: (\d)|B:( \d)"}, "checks": TEXT}, "4", " \n😀 B: ⟦4⟧ 4"),
        (
            {"extract": {"pattern": r"\d"}, "checks": TEXT},
            "4",
            "<think>4</think> x <think>4</think>⟦4⟧<eos>4",
        ),
        ({"extract": {"json": "a"}, "checks": TEXT}, "4", 'So {"a": "⟦4⟧", "b": {"a": 5}, "c": "4"} is 4'),
        ({"extract": {"json": "a"}, "checks": TEXT}, "é", r'{"a": "⟦\u00e9⟧"}'),
        ({"extract": {"json": "x.a"}, "checks": TEXT}, "[1]", '{"x": {"a": ⟦[1]⟧}, "b": [1]}'),
        ({"extract": {"xml": "a"}, "checks": [{"type": "xml"}]}, None, "Here:\n```xml\n⟦<a>1</a>⟧\n```"),
        ({"checks": [{"type": "json"}]}, None, '<think>{"a": 1}</think>Here:\n```json\n⟦{"a": 1}⟧\n```'),
    ],
)
def test_the_place_is_where_the_rule_read(rule, expected, output):
    output, span = unmarked(output)
    result = scorer_for(rule)(output, expected=expected)
    assert (result.content, result.read_start, result.read_end) == (1, *span)


@pytest.mark.parametrize(
    ("quote", "part", "output"),
    [
        ("4", None, "It is ⟦4⟧, not 1492, 4.5 or 1,4."),
        ("No", None, "<think>No</think>⟦No⟧. Note that Noé left."),
        ("red wine & cheese", "Red wine & cheese", "<a><p>⟦Red <i>wine</i> &amp; cheese⟧</p></a>"),
        ("Paris", "It is Paris", '{"answer": "It is ⟦Paris⟧", "notes": "Paris"}'),
        ("first ... and then the last", None, "The first one, ⟦and then the last⟧."),
    ],
)
def test_a_quote_is_placed_within_what_the_judge_saw(quote, part, output):
    output, span = unmarked(output)
    place = place_of_quote(quote, Run("t", output=output), Shown(part or clean(output)))
    assert place == (*span, None, None)


def test_a_quote_is_placed_in_the_models_own_turn():
    call = {"function": {"name": "book", "arguments": '{"seat": "12A"}'}}
    messages = [
        {"role": "assistant", "content": "<think>a refund</think>You get a refund.", "tool_calls": [call]},
        {"role": "user", "content": "A refund? For seat 12A? Thanks"},
        {"role": "assistant", "content": "Bye."},
    ]
    run = Run("t", output="Bye.", messages=json.dumps(messages))
    places = [place_of_quote(quote, run, shown(run)) for quote in ("a refund", "12A", "Bye", "Thanks")]
    assert places == [(31, 39, 0, None), (10, 13, 0, 0), (0, 3, None, None), None]


@pytest.mark.parametrize(
    ("output", "cleaned"),
    [
        ('{"text": "what does </think> do"}', None),
        ('{"a": ["<|im_end|>", "[THINK]", "assistantfinal"], "b": 1}', None),
        ('{\n  "a": [\n    "<think>"\n  ]\n}', None),
        ('save(text="a <|im_end|> b", n=1)', None),
        ('<think>{"a": "x</think>{"a": "<think>"}<|im_end|>', '{"a": "<think>"}'),
        ('<think>He said "a", "b</think>It is "c", I think.', 'It is "c", I think.'),
    ],
)
def test_cleaning_leaves_the_inside_of_a_json_string_alone(output, cleaned):
    assert clean(output) == (cleaned or output)
