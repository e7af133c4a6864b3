"""An import gives the tool's own figures, and a rule that is set later scores the right text."""

import json

import pytest

from rankpress.content.importers import staging
from rankpress.content.importers.formats.promptfoo import split_reasoning
from rankpress.model.conversations import final_tool_calls, messages_of
from rankpress.model.problems import ContentError
from tests.content.importing import BOARD, LOGS, board, chat, claude, imported, sample, scores, write
from tests.support import jsonl, shared

pytestmark = pytest.mark.usefixtures("site")


@pytest.mark.parametrize(
    ("case", "tests", "accuracies"),
    [
        ("two-letters-right", 4, [1]),
        ("two-letters-half", 4, [0]),
        ("react-agent", 3, [1]),
        ("shuffled-choices", 8, [1, 1]),
        ("two-settings", 3, [1, 0]),
    ],
)
def test_inspects_accuracy_as_recorded_and_as_scored_here(case, tests, accuracies):
    imported("inspect", shared("import-samples") / "inspect-cases" / case)
    assert len(board()[0]) == tests
    assert list(scores().values()) == list(scores("answer").values()) == accuracies


def inspect_log(name, *samples, results=None, **spec):
    """Each sample is what differs from a right answer to the question of its position."""
    reply = {"role": "assistant", "content": "7"}
    usual = {"target": "7", "output": {"choices": [{"message": reply}]}, "messages": [reply]}
    usual["scores"] = {"match": {"value": "C"}}
    rows = [usual | {"id": at, "input": f"Q{at}"} | each for at, each in enumerate(samples)]
    return write(name, {"eval": {"task": "t", "model": "m", **spec}, "results": results, "samples": rows})


def test_a_crash_of_inspects_scorer_is_not_the_models():
    crashed = {"scores": None, "error": {"message": "RuntimeError('grader is down')"}}
    assert "did not score" in imported("inspect", inspect_log("1.json", *[{}] * 20, crashed))
    imported("inspect", inspect_log("2.json", *[{}] * 21, model="other"))
    assert scores() == scores("number") == {"m": 1, "other": 1}


def test_inspects_headline_score_is_kept_unless_another_is_named():
    both = {"scores": {"match": {"value": "C"}, "rubric": {"value": {"style": 2, "facts": 4}}}}
    results = {"scores": [{"name": "facts", "scorer": "rubric"}], "headline": {"scorer": "rubric"}}
    log = inspect_log("log.json", both, results=results)
    with pytest.raises(ContentError, match=r"Did you mean rubric\.style"):
        imported("inspect", log, "--score", "rubric.styl")
    with pytest.raises(ContentError, match="--scale 1 10"):
        imported("inspect", log)
    assert "score rubric.facts" in imported("inspect", log, "--scale", 1, 5)
    assert scores() == {"m": 0.75}


def test_inspects_reducer_of_epochs_ranks():
    epochs = [{"id": 1, "input": "Q", "epoch": n, "scores": {"s": {"value": n == 1}}} for n in (1, 2, 3)]
    imported(
        "inspect", inspect_log("log.json", *epochs, config={"epochs": 3, "epochs_reducer": ["pass_at_2"]})
    )
    assert scores() == {"m": pytest.approx(2 / 3)}


def test_other_settings_make_another_model_in_a_later_import_too():
    for day, config in enumerate(
        [{"temperature": 0}, {"temperature": 1}, {"temperature": 0, "max_retries": 9}]
    ):
        spec = {"model_generate_config": config, "created": f"2025-01-0{day + 1}"}
        imported("inspect", inspect_log("log.json", {}, **spec))
    dates = {model: run.date for (model, _, _), run in board()[1].items()}
    assert dates == {"m": "2025-01-03", "m (temperature=1)": "2025-01-02"}


def test_shuffled_samples_with_shuffled_options_are_the_same_tests():
    def asked(question, choices, target, said):
        reply = {"role": "assistant", "content": f"I think so.\nANSWER: {said}"}
        output = {"choices": [{"message": reply}]}
        return {
            "input": question,
            "choices": choices,
            "target": target,
            "output": output,
            "messages": [reply],
        }

    imported(
        "inspect", inspect_log("1.json", asked("P", ["x", "y"], "A", "A"), asked("Q", ["u", "v"], "A", "A"))
    )
    others = asked("Q", ["v", "u"], "B", "B"), asked("P", ["y", "x"], "B", "A")
    imported("inspect", inspect_log("2.json", *others, model="n"))
    assert scores("choice") == {"m": 1, "n": 0.5}
    assert messages_of(board()[1]["n", "t/1", 1].messages)[-1]["content"].endswith("ANSWER: B")


def test_promptfoos_reasoning_is_not_the_answer():
    imported("promptfoo", shared("import-samples") / "promptfoo-thinking.json")
    assert scores() == scores("text") == {"plain": 1, "thinker": 1}


@pytest.mark.parametrize(
    ("output", "raw", "answer"),
    [
        ("Thinking: a\n\nb\nSignature: x\n\nRedacted Thinking: y\n\nOne.\n\nTwo.", None, "One.\n\nTwo."),
        ("Thinking: a\n\nb\n\nParis", None, "Paris"),
        ("Thinking: a\n\nb\n\n\nOne.\n\nTwo.", None, "One.\n\nTwo."),
        ("Thinking: a\n\n```\nx\n\ny\n```", None, "```\nx\n\ny\n```"),
        (
            "Thinking: a\n\nOne.\n\nTwo.",
            {"choices": [{"message": {"content": "One.\n\nTwo."}}]},
            "One.\n\nTwo.",
        ),
        ("Reasoning: a\n\nParis", None, "Reasoning: a\n\nParis"),
    ],
)
def test_where_promptfoos_answer_starts(output, raw, answer):
    assert split_reasoning(output, raw)[1] == answer


def test_contains_any_is_split_as_promptfoo_splits_it():
    row = jsonl(LOGS / "promptfoo/results.jsonl")[0]
    row["testCase"]["assert"] = [{"type": "contains-any", "value": 'Paris,Lyon , "Nice, France"'}]
    imported("promptfoo", write("log.jsonl", row))
    assert [test.expected for test in board()[0].values()] == [("Paris", "Lyon", "Nice, France")]


def tool_replies():
    function = {"name": "add", "arguments": '{"n": 2}'}
    completion, response = chat("a"), chat("a")
    completion["response"]["body"]["choices"] = [
        {"message": {"tool_calls": [{"id": "c", "function": function}]}}
    ]
    response["response"]["body"] = {"model": "m", "output": [{"type": "function_call", **function}]}
    yield from (("openai", completion), ("openai", response))
    yield "anthropic", claude("a", "", content=[{"type": "tool_use", "name": "add", "input": {"n": 2}}])
    message = {"tool_calls": [{"function": {"name": "add", "arguments": {"n": 2}}}]}
    yield "ollama", {"model": "m", "done": True, "message": message}


@pytest.mark.parametrize(("kind", "reply"), list(tool_replies()))
def test_tool_calls_are_kept(kind, reply):
    imported(kind, write("log.jsonl", reply))
    [run] = board()[1].values()
    assert (
        json.loads(run.output) == final_tool_calls(run.messages) == [{"name": "add", "arguments": '{"n": 2}'}]
    )


@pytest.mark.parametrize("steps", [["a", "b"], ["a", "a2", "b"], ["."], ["b/..", "a"]])
@pytest.mark.parametrize("retry", ["0", "z"])
def test_the_retry_of_an_expired_request_replaces_it(steps, retry):
    """In separate imports, and in one import whichever file comes first."""
    expired = {"custom_id": "x", "result": {"type": "expired"}}
    write("logs/a/1.jsonl", expired, claude("y", "2"))
    write("logs/a2/1.jsonl", expired, claude("z", "3"))
    write(f"logs/{retry}/1.jsonl", claude("x", "1"))
    for step in steps:
        imported("anthropic", "logs/" + step.replace("b", retry))
    assert [(run.repeat, run.output) for run in board()[1].values() if run.test == "x"] == [(1, "1")]


@pytest.mark.parametrize(("first", "repeats"), [("x", [1]), ("xy", [1, 2])])
def test_a_retry_may_be_imported_before_its_failure(first, repeats):
    """But a second batch on the same tests is one more repeat, and its failure counts."""
    imported("anthropic", write("1.jsonl", *(claude(test, "1") for test in first)))
    expired = {"custom_id": "x", "result": {"type": "expired"}}
    imported("anthropic", write("2.jsonl", expired, claude("y", "2")))
    assert [run.repeat for run in board()[1].values() if run.test == "x"] == repeats


def test_helm_takes_the_best_completion_and_any_finish_reason():
    def state(name, *completions):
        instance = {"id": name, "input": {"text": "Q"}, "split": "test"}
        return {"instance": instance, "request": {}, "result": {"completions": completions}}

    refused = {
        "text": "",
        "finish_reason": {"reason": "The prompt violates OpenAI's content policy. See it."},
    }
    states = [state("a", {"text": "x", "logprob": -2}, {"text": "y", "logprob": -1}), state("b", refused)]
    spec = {"model": "m", "method": "generation"}
    imported("helm", write("run/scenario_state.json", {"adapter_spec": spec, "request_states": states}))
    assert [(run.output, run.done_reason) for run in board()[1].values()] == [
        ("y", None),
        ("", "content_filter"),
    ]


@pytest.mark.parametrize("choices", [["x", "y"], "a", "{{a}}", "{{['x', 'y']}}"])
@pytest.mark.parametrize("named", ["out", "out/mine_2025-01-31T09-30-00.5.json"])
def test_lm_eval_with_a_named_results_file_and_an_index_as_target(choices, named):
    results = {"results": {}, "model_name": "m", "configs": {"t": {"doc_to_choice": choices}}}
    write("out/mine_2025-01-31T09-30-00.5.json", results)
    write("out/samples_t_2025-01-31T09-30-00.5.jsonl", sample(0, "y", target="1"))
    imported("lm-eval", named)
    assert (board()[0]["t/0"].expected, list(board()[1])) == (("y",), [("m", "t/0", 1)])


@pytest.mark.parametrize(("options", "score"), [((), 0), (("--score", "exact_match,flexible"), 1)])
def test_lm_eval_has_a_score_for_each_filter(options, score):
    rows = [
        sample(0, "x") | {"filter": name, "exact_match": n} for n, name in enumerate(("strict", "flexible"))
    ]
    imported("lm-eval", write("samples_t.jsonl", *rows), "--model", "m", *options)
    assert scores() == {"m": score}


def test_large_imports_are_split_into_files_that_github_takes(monkeypatch):
    monkeypatch.setattr(staging, "_FILE_BYTES", 1000)
    imported("anthropic", write("log.jsonl", *(claude(str(n), "x" * 150) for n in range(30))))
    assert max(path.stat().st_size for path in BOARD.glob("runs/*")) <= 1000
    assert len(board()[1]) == 30


def test_a_log_that_was_scored_again_is_reported():
    imported("inspect", inspect_log("log.json", {}, {"scores": None}))
    assert "is not the log's: 1." in imported("inspect", inspect_log("log.json", {}, {}))


STRICT_THEN_FLEXIBLE = {"filter_list": [{"name": "strict-match"}, {"name": "flexible-extract"}]}


@pytest.mark.parametrize(
    ("results", "second"),
    [
        ({"results": {}, "configs": {"gsm8k": STRICT_THEN_FLEXIBLE}}, "flexible-extract"),
        ({"results": {"gsm8k": {"exact_match,strict-match": 0, "exact_match,flexible": 1}}}, "flexible"),
        (None, "filter-2"),
    ],
)
@pytest.mark.parametrize("chosen", [False, True])
def test_an_lm_eval_log_that_does_not_name_its_filters(results, second, chosen):
    rows = [sample(number, "So 7.") | {"exact_match": score} for score in (0.0, 1.0) for number in (0, 1)]
    write("logs/samples_gsm8k_2024-06-01T10-00-00.1.jsonl", *rows)
    if results:
        write("logs/results_2024-06-01T10-00-00.1.json", results)
    options = ("--score", f"exact_match,{second}") if chosen else ()
    assert f"exact_match,{second}" in imported("lm-eval", "logs", "--model", "m", *options)
    assert scores() == {"m": chosen}


def test_promptfoos_csv_points_to_its_json(site):
    site.write("results.csv", "topic,[openai:gpt] Say {{topic}}\ncats,[PASS] Cats.\n")
    for command in (
        ("import", "promptfoo", "results.csv", "--board", "b"),
        ("init", "new", "--from", "results.csv"),
    ):
        assert "promptfoo eval -o results.json" in site.run(*command, code=1).err
