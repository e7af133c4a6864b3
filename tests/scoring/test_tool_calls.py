"""The tool_calls check."""

import json
from collections import Counter

import pytest

from rankpress.scoring.compiled import BrokenRuleError
from tests.scoring.runs import run_scorer
from tests.support import jsonl, shared

ADD = {"name": "add", "arguments": {"n": 2, "to": "x"}}
ARGUMENTS = json.dumps(ADD["arguments"])


def scorer(*expected, **options):
    texts = [each if isinstance(each, str) else json.dumps(each) for each in expected]
    return run_scorer({"checks": [{"type": "tool_calls", **options}]}, expected=texts)


@pytest.mark.parametrize(
    "output",
    [
        json.dumps(ADD),
        f"I will add it.\n```json\n{json.dumps(ADD)}\n```",
        f"<tool_call>\n{json.dumps(ADD)}\n</tool_call>",
        f"[TOOL_CALLS] [{json.dumps(ADD)}]",
        f"[TOOL_CALLS]add[ARGS]{ARGUMENTS}",
        f'<|python_tag|>{{"name": "add", "parameters": {ARGUMENTS}}}',
        f"<function=add>{ARGUMENTS}</function>",
        json.dumps(
            {"tool_calls": [{"id": "1", "type": "function", "function": {**ADD, "arguments": ARGUMENTS}}]}
        ),
        f'[{{"type": "text", "text": "Hi"}}, {{"type": "tool_use", "name": "add", "input": {ARGUMENTS}}}]',
        f'{{"functionCall": {{"name": "add", "args": {ARGUMENTS}}}}}',
        json.dumps([{"add": ARGUMENTS}]),
        str(ADD),
        f"<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>commentary to=functions.add "
        f"<|constrain|>json<|message|>{ARGUMENTS}<|call|>",
        f"analysisWe add it.assistantcommentary to=functions.add json{ARGUMENTS}",
        f"<｜tool▁call▁begin｜>function<｜tool▁sep｜>add\n```json\n{ARGUMENTS}\n```<｜tool▁call▁end｜>",
        f"<|tool_call_begin|>functions.add:0<|tool_call_argument_begin|>{ARGUMENTS}<|tool_call_end|>",
        f"Thought: I add it.\nAction: add\nAction Input: {ARGUMENTS}",
        "<tool_call>\n<function=add>\n<parameter=n>\n2\n</parameter>\n<parameter=to>\nx\n</parameter>\n</function>",
        "<tool_call><function=add><parameter=n>2</parameter><parameter=to>x</parameter></function></tool_call>",
        '<invoke name="add"><parameter name="n">2</parameter><parameter name="to">x</parameter></invoke>',
        "<tool_call>add\n<arg_key>n</arg_key><arg_value>2</arg_value><arg_key>to</arg_key><arg_value>x</arg_value>",
        "[add(n=2, to='x')]",
        'Sure:\n```python\nadd(\n    n=2.0,\n    to="x",\n)\n```',
        "```tool_code\nprint(default_api.add(n=2, to='x'))\n```",
        "Sure, here is the call: [add(n=2, to='x')]",
        "[add(n=2, to='x')]\nThe call [add(n=2, to='x')] adds it, as in\n\nsum(n)",
        "```python\nfrom tools import add\nadd(n=2, to='x')  # adds\n```",
        '<|tool_call>call:add{n:2,to:<|"|>x<|"|>}<tool_call|>',
        "<start_function_call>call:add{n:2,to:<escape>x<escape>}<end_function_call>",
        f'{{"name": "add", "kwargs": {ARGUMENTS}}}',
    ],
)
def test_the_usual_syntaxes(output):
    result = scorer(ADD)(output)
    assert result.content == 1, result.reason()
    assert scorer({**ADD, "arguments": {"n": 3, "to": "x"}})(output).content == 0


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("I could use add(n=2, to='x') here.", "The answer calls no tool, but add is expected."),
        ("sub(n=2, to='x')", "The answer calls sub, but add is expected."),
        ("add(n=2)", "add lacks the argument to."),
        ("add(n=2, to='x', by=1)", "add has the argument by, which is not expected."),
        ("add(n='2', to='x')", 'In add, n is "2", but 2 is expected.'),
        ("add(n=2, to='X')", 'In add, to is "X", but "x" is expected.'),
        ("add(n=2, to='x')\nadd(n=2, to='x')", "Calls made: 2. Calls expected: 1."),
        ("add(n=__import__('os').getpid(), to='x')", "The arguments of add cannot be read."),
        ('{"name": "add", "arguments": "{\\"n\\": "}', "The arguments of add cannot be read."),
        (
            f'<tool_call>{json.dumps(ADD)}</tool_call><tool_call>{{"na',
            "A tool call in the answer cannot be read.",
        ),
        ("[" * 5000, "The document is nested deeper than the limit of 200."),
    ],
)
def test_the_reason_names_the_first_difference(output, reason):
    result = scorer(ADD)(output)
    assert (result.content, result.reason()) == (0, reason)


@pytest.mark.parametrize(
    ("output", "is_call"),
    [
        ('[book(city="Turin", nights=)]', True),
        ("[book(city=New York)]", True),
        ('book(city="Tur', True),
        ('Here it is: [book(city="Turin")]. Anything else?', True),
        ('[note(text="eggs\nmilk")]', True),
        ('[book("Turin")]', True),
        ('{"name": "book", "arguments": {"city": }}', True),
        ('Calling it.\n{"name": "book", "arguments": {"city": "Tu', True),
        ("<|tool_call>call:book{city:<tool_call|>", True),
        ("No tool fits.\n```python\nprint(2+2)\n```", False),
        ("No tool fits. The derivative is\n\ncos(x)\n\nand the gradient [cos(x), sin(y)].", False),
        ("No tool fits. In a spreadsheet use:\n`SUM(A1)`", False),
        ("No tool fits.\nP(X=k) = 1/6 for each k.", False),
        ("Do it yourself:\n```python\nimport pylab\npylab.plot(x, color='red')\npylab.show()\n```", False),
        ("[TOOL_CALLS] []", False),
    ],
)
def test_a_call_that_cannot_be_read_is_a_call_and_a_formula_is_none(output, is_call):
    assert scorer("[]")(output).content == (not is_call)


@pytest.mark.parametrize(
    "text",
    [
        "explain the <tool_call> tag",
        "<function=x><parameter=a>1</parameter>",
        "what does </think> do",
        "use `ls` or ```sh",
        "a\nrm(path='x')\n",
        '{"name": "rm", "arguments": {}}',
    ],
)
def test_an_argument_is_text_whatever_it_holds(text):
    call = {"name": "web-search", "arguments": {"from": text}}
    for output in (
        f"<tool_call>\n{json.dumps(call)}\n</tool_call>",
        f"[web-search(from={json.dumps(text)})]",
    ):
        assert scorer(call)(output).content == 1


@pytest.mark.parametrize(
    ("wanted", "code"),
    [
        (True, "true"),
        (42, "42L"),
        (0.5, "0.5f"),
        (4.0, "4"),
        ("urgent", "'urgent'"),
        ("10", "10"),
        ([1, 2], "new int[]{1, 2}"),
        (["a", "b"], 'new ArrayList<String>(Arrays.asList("a", "b"))'),
        (["a"], 'new ArrayList<>() {{ add("a"); }}'),
        ({"limit": 50}, 'new HashMap<String, Object>() {{ put("limit", 50); }}'),
        ({"stop": [True]}, "{ stop: true }"),
    ],
)
def test_java_and_javascript_give_their_arguments_as_code(wanted, code):
    reference, output = {"A.f": {"x": [wanted]}}, json.dumps([{"A_f": json.dumps({"x": code})}])
    assert scorer(reference, values="code")(output).content == 1
    assert scorer({"A.f": {"x": [7]}}, values="code")(output).content == 0
    assert scorer(reference)(output).content == (wanted == code)


def test_the_ids_of_bfcl_say_which_tests_take_code(site):
    names = "java_1", "simple_javascript_1", "simple_1"
    tests = [{"id": name, "expected": {"f": {"x": [5]}}} for name in names]
    site.board(tests=tests, runs={"m": dict.fromkeys(names, "[f(x='5')]")}, rule="tool_calls")
    site.record()
    assert [site.results()["m", name, 1]["effective"] for name in names] == [1, 1, 0]


@pytest.mark.parametrize("unit", ["\n", "`", " ", "[f(", "f(x=1)\n", '"', ">call:f{a:<escape>", "[a(),\n"])
def test_a_long_run_of_one_thing_only_has_to_finish(unit):
    assert scorer(ADD)(f"f(x={unit * (400_000 // len(unit))}x").content == 0


EITHER = {"name": "f", "arguments": {"a": {"one_of": [1, 2]}, "b": 5}, "optional": ["b", "note"]}
BFCL = {"m.f_1": {"a": ["New York", "NYC"], "b": ["", 5]}, "m.f_2": {"a": ["-1.5"]}}


@pytest.mark.parametrize(
    ("expected", "options", "output", "score"),
    [
        ([EITHER], {}, "f(a=2)", 1),
        ([EITHER], {}, "f(a=1, b=None, note='any')", 1),
        ([EITHER], {}, "f(a=1, b=6)", 0),
        ([EITHER], {}, "f(a=True)", 0),
        ([EITHER, "f(a=1)"], {}, "[f(a=1), f(a=2)]", 1),
        (["[f(), g()]"], {}, "[g(), f()]", 1),
        (["[f(), g()]"], {"ordered": True}, "[g(), f()]", 0),
        (["[f()]", "[g()]"], {}, "g()", 1),
        (["f(a='New York')"], {"strings": "loose"}, "f(a='new-york')", 1),
        (["[]"], {}, 'I cannot. {"result": {"ok": false}}', 1),
        (["[]"], {}, "f()", 0),
        ([BFCL], {}, "[m_f(a='-1.5'), m.f(a='new york')]", 1),
        ([BFCL], {}, "[m_f(a='1.5'), m.f(a='NYC')]", 0),
        ([BFCL], {}, "[m_f(a='-15'), m.f(a='NYC')]", 0),
        ([BFCL], {"strings": "exact"}, "[m_f(a='-1.5'), m.f(a='new york')]", 0),
        ([{"md_5": {"a": [1]}}], {}, "md(a=1)", 0),
    ],
)
def test_what_a_reference_can_state(expected, options, output, score):
    assert scorer(*expected, **options)(output).content == score


@pytest.mark.parametrize(("done_reason", "outcome"), [("tool_calls", "scored"), ("length", "failed")])
def test_calls_in_messages_need_no_text(done_reason, outcome):
    call = {"id": "1", "type": "function", "function": {"name": "add", "arguments": ARGUMENTS}}
    messages = [
        {"role": "user", "content": "Add."},
        {"role": "assistant", "content": "", "tool_calls": [call]},
    ]
    result = scorer(ADD)(messages=json.dumps(messages), done_reason=done_reason)
    assert (result.outcome, result.effective) == (outcome, outcome == "scored")


@pytest.mark.parametrize("expected", ["Paris", '{"city": "Oslo"}', "[1]"])
def test_a_reference_that_is_no_call_is_refused(expected):
    with pytest.raises(BrokenRuleError, match="not a tool call"):
        scorer(expected)("f()")


def test_agreement_with_the_berkeley_function_calling_leaderboard():
    folder = shared("tool-calls")
    scorers = {test["id"]: scorer(test["expected"]) for test in jsonl(folder / "tests" / "tests.jsonl")}
    differences = Counter()
    for run in (run for path in (folder / "runs").iterdir() for run in jsonl(path)):
        output = run["output"] if isinstance(run["output"], str) else json.dumps(run["output"])
        if (scorers[run["test"]](output).content == 1) != run["valid"]:
            differences[run.get("error_type") or run["test"]] += 1
    # It refuses 1 for 1.0 inside an array, and one of its references has only a part of the tool's name.
    assert differences == {"type_error:nested": 12, "simple_363": 3}


@pytest.mark.parametrize("code", ['new Path("/a")', "ByteBuffer.allocate(1024)", "new EventListener(f(1))"])
def test_code_that_makes_an_object_is_compared_as_it_is_written(code):
    score = scorer({"A.f": {"x": [code.replace('"', "'")], "y": [2]}})
    assert score(f"[A.f(x={code}, y=2)]").content == 1
    assert score(f"[A.f(x={code.replace('(', '(0, ')}, y=2)]").content == 0
