"""`init --from` without options, on small files in the shapes of well-known benchmarks."""

import csv
import gzip
import json
from pathlib import Path

import pytest

PRIME = "Which is prime?"
WORDS = ["four", "five", "six"]
PERSON = {"person": {"name": "Ada", "age": 36}}
CALL = {"name": "weather", "arguments": {"city": "Oslo"}}
CODE = "    total = a + b\n    return total\n"
SORTED = "ant bee cat dog eel fox gnu hen ibis"
SENTENCE = "The moon blocks the light of the sun."

# For each shape its tests: the columns, a right answer and a wrong one.
SHAPES = {
    "gsm8k": [({"question": "How many?", "answer": "She has 9 * 2 = 18 eggs.\n#### 18"}, "18", "9")],
    "math": [({"problem": "Halve 1.", "solution": r"We get $\boxed{\frac{1}{2}}$."}, r"\boxed{0.5}", "2")],
    "math-500": [({"problem": "Halve 8.", "solution": "Divide it by two.", "answer": "4"}, "4", "2")],
    "worked": [
        (
            {"prompt": "What is 2+2?", "expected": "Two plus two makes four, so the answer is 4."},
            "4",
            "Two plus two makes five, so the answer is 5.",
        )
    ],
    "bbh": [({"input": f"{PRIME} (A) four (B) five", "target": "B"}, "five", "four")],
    "word sorting": [
        ({"input": f"Sort: ibis {SORTED[:-5]}", "target": SORTED}, SORTED, f"ibis {SORTED[:-5]}")
    ],
    "alpaca": [({"instruction": PRIME, "input": "(A) four (B) five", "target": "B"}, "five", "four")],
    "openai evals": [
        ({"input": [{"role": "user", "content": "(A) four (B) five"}], "ideal": "B"}, "five", "A")
    ],
    "mmlu": [
        ({"question": PRIME, "choices": WORDS, "answer": 1}, "The answer is B.", "A"),
        ({"question": "Which is a square?", "choices": WORDS, "answer": 0}, "four", "C"),
    ],
    "from one": [({"question": "Which is largest?", "options": WORDS, "answer": 3}, "C", "B")],
    "positions": [({"question": PRIME, "choices": WORDS, "label": 1}, "1", "2")],
    "numbers as options": [({"question": "1 + 1?", "choices": ["2", "1", "3"], "answer": "2"}, "A", "C")],
    "mmlu csv": [({"question": PRIME, "A": "four", "B": "five", "answer": "B"}, "five", "four")],
    "arc": [
        ({"question": PRIME, "choices": {"text": WORDS, "label": list("ABC")}, "answerKey": "B"}, "five", "A")
    ],
    "arc with digits": [
        ({"question": PRIME, "choices": {"text": WORDS, "label": list("123")}, "answerKey": "2"}, "B", "C")
    ],
    "terms of a sum": [({"question": "Add them.", "a": 3, "b": 4, "answer": 7}, "7", "B")],
    "any of two objects": [({"expected": [{"a": 1}, {"a": 2}]}, '{"a": 2}', '{"a": 3}')],
    "winogrande": [
        ({"sentence": "_ is big.", "option1": "cup", "option2": "box", "answer": "2"}, "box", "cup")
    ],
    "aqua": [({"question": PRIME, "options": ["A)four", "B)five"], "correct": "B"}, "five", "A")],
    "option's text": [
        ({"question": "Why?", "choices": ["The sun goes out.", SENTENCE], "answer": SENTENCE}, "B", "A")
    ],
    "squad": [
        ({"question": "Who?", "answers": {"text": ["Ada"], "answer_start": [3]}}, "It was Ada.", "Bob")
    ],
    "triviaqa": [
        ({"question": "Where?", "answer": {"value": "USA", "aliases": ["America"]}}, "America", "Peru")
    ],
    "boolq": [({"question": "is ice cold", "answer": True}, "Yes, it is.", "No.")],
    "nli": [({"premise": "It rains.", "gold_label": "neutral"}, "Neutral.", "entailment")],
    "nested json": [({"expected": PERSON}, f"Here:\n```json\n{json.dumps(PERSON, indent=2)}\n```", "{}")],
    "json of lists": [({"expected": {"found": {"names": ["Ada"]}}}, '{"found": {"names": ["Ada"]}}', "{}")],
    "json with a function": [({"expected": {"function": "chair"}}, '{"function": "chair"}', "{}")],
    "json array": [({"expected": [{"a": 1}, {"a": 2}]}, '[{"a": 1}, {"a": 2}]', '{"a": 1}')],
    "calls": [
        ({"expected": CALL}, 'weather(city="Oslo")', 'weather(city="Rome")'),
        ({"expected": []}, "I cannot do that.", json.dumps(CALL)),
    ],
    "calls by key": [({"expected": {"weather": {"city": "Oslo"}}}, json.dumps(CALL), "No.")],
    "calls as code": [({"expected": 'weather(city="Oslo")'}, json.dumps(CALL), 'weather(city="Rome")')],
}


def write(site, rows, suffix=".jsonl"):
    if suffix == ".jsonl":
        return site.write("t.jsonl", rows)
    with Path("t.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        for row in rows:
            writer.writerow(
                {key: cell if isinstance(cell, str) else json.dumps(cell) for key, cell in row.items()}
            )
    return "t.csv"


def rows_of(*tests):
    return [
        {"model": model, "id": number, **columns, "response": output}
        for number, (columns, *outputs) in enumerate(tests)
        for model, output in zip(("right", "wrong"), outputs, strict=True)
    ]


def init(site, *files, code=0):
    source = () if Path(".github").exists() else ("--source", "https://example.org/r.whl")
    return site.run("init", ".", "--board", "b", *source, "--from", *files, code=code)


def scores(site):
    site.record()
    return {model: entry["effective"] for model, entry in site.ranking().items()}


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_right_model_wins(site, shape, suffix):
    init(site, write(site, rows_of(*SHAPES[shape]), suffix))
    assert scores(site) == {"right": 1, "wrong": 0}


@pytest.mark.parametrize("reference", [CODE, "SELECT count(*) FROM singer"])
def test_code_is_ranked_by_its_recorded_scores(site, reference):
    rows = rows_of(({"reference": reference}, "another way", reference + " + 1"))
    init(site, write(site, [row | {"passed": row["model"] == "right"} for row in rows]))
    assert scores(site) == {"right": 1, "wrong": 0}


def test_a_transcript_is_prose_without_a_full_stop(site):
    said = "he hoped there would be stew for dinner and turnips"
    init(site, write(site, rows_of(({"reference": said}, said.replace("stew", "stu"), "he hopped"))))
    found = scores(site)
    assert found["right"] > 0.8 > found["wrong"]


@pytest.mark.parametrize(
    "response",
    [
        lambda text, end: {
            "choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": end}]
        },
        lambda text, end: {"choices": [{"text": text, "finish_reason": end}]},
        lambda text, end: {
            "role": "assistant",
            "content": [{"type": "text", "text": text}],
            "stop_reason": end,
        },
        lambda text, end: {"message": {"role": "assistant", "content": text}, "done_reason": end},
    ],
)
def test_of_a_whole_response_only_the_message_is_the_answer(site, response):
    answers = {"right": ("It is 4.", "stop", 9), "wrong": ("It is 5.", "stop", 4), "cut": ("4", "length", 4)}
    rows = [
        {
            "model": model,
            "id": 1,
            "target": "4",
            "response": response(text, end) | {"usage": {"tokens": tokens}},
        }
        for model, (text, end, tokens) in answers.items()
    ]
    init(site, write(site, rows))
    assert scores(site) == {"right": 1, "wrong": 0, "cut": 0}


@pytest.mark.parametrize("as_text", [json.dumps, repr])
def test_a_whole_response_is_found_in_the_text_of_a_cell(site, as_text):
    with Path("t.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(("model", "id", "target", "response"))
        for model, text, tokens in (("right", "It is 4.", 9), ("wrong", "It is 5.", 4)):
            choice = {"message": {"role": "assistant", "content": text, "refusal": None}}
            response = {"choices": [choice], "usage": {"prompt_tokens": tokens}}
            table.writerow((model, 1, 4, as_text(response)))
    init(site, "t.csv")
    assert scores(site) == {"right": 1, "wrong": 0}


def test_numbers_of_classes_are_not_compared_with_their_names(site):
    rows = rows_of(({"label": 1}, "positive", "negative"), ({"label": 0}, "negative", "positive"))
    said = init(site, write(site, rows), "--column", "expected=label", code=1).err
    assert "t.jsonl:1: the references are numbers of classes" in said


def test_rows_of_one_test_may_differ_in_spaces_around_a_cell_and_in_composed_accents(site):
    rows = "m,1,Café?,a,x,a\nn,1,Cafe\u0301?,a , x,b\n"
    init(site, site.write("t.csv", f"model,test,prompt,expected,category,output\n{rows}"))
    assert scores(site) == {"m": 1, "n": 0}


def test_a_system_prompt_is_no_model(site):
    row = {"id": 1, "system": "You are a helpful assistant.", "target": "4"}
    init(site, *(site.write(f"{name}.jsonl", [row | {"output": name}]) for name in "45"))
    assert scores(site) == {"4": 1, "5": 0}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"question": PRIME, "choices": WORDS, "answer": 1}, "whether the first option is 0 or 1"),
        ({"reference": CODE}, "the references are code"),
        ({"question": "What is an eclipse?", "answer": SENTENCE}, "mark no final answer"),
    ],
)
def test_references_that_decide_nothing_are_refused_with_their_line(site, columns, message):
    said = init(site, write(site, rows_of((columns, "A", "B"))), code=1).err
    assert "t.jsonl:1: " in said
    assert message in said


def test_the_report_names_unread_columns_and_the_reason_for_the_rule(site):
    rows = rows_of(({"target": "4", "seed": 7}, "4", "5"))
    said = init(site, write(site, [row | {"input": f"<{row['model']}> 2 + 2?"} for row in rows])).out
    assert "Columns not read: seed, input." in said
    assert "Rule: answer, because most references are short answers.\nFor another rule" in said


def test_a_reference_is_written_in_one_place_only(site):
    Path("t.csv.gz").write_bytes(gzip.compress(b'model;id;gold;reply;cost\nm;1;391;"381,\nI think";0,5\n'))
    init(site, "t.csv.gz")
    runs = Path("content/boards/b/runs/t.csv.gz").read_bytes()
    assert gzip.decompress(runs) == b'model,id,reply,cost\nm,1,"381,\nI think","0,5"\n'


def test_a_problem_of_many_lines_is_printed_once(site):
    said = init(
        site, site.write("t.csv", "model,test,expected,output\nm,1,a,a\n" + "m,2,a,a,a\n" * 5), code=1
    ).err
    assert said.count("this row has 5 cells") == 1
    assert "The same in 4 more lines: 4, 5, 6, 7" in said
