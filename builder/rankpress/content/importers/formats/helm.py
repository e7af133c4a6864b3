"""HELM: a run's folder, in which scenario_state.json holds every request and its result."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from rankpress.content.importers import logs
from rankpress.content.importers.logs import Answer, Importer, LeftOut, Log, NotALogError, records

_STATE = "scenario_state.json"
_NOT_THE_TASK = ("model", "model_deployment", "method", "groups")
_APART = (
    "HELM reports perturbed instances and the validation split apart. Their tests have rule: none, so they "
    "are shown and do not count."
)
# HELM names a scenario's main metric in its site's schema, which is not part of a run. These follow its
# Classic, Lite, Capabilities and Safety leaderboards: the first that a run has is its main one.
_MAIN_BY_SCENARIO = {"wmt_14": "bleu_4", "wikifact": "quasi_exact_match", "babi_qa": "quasi_exact_match"}
_SPECIAL_METRICS = (
    *("chain_of_thought_correctness", "ifeval_strict_accuracy"),
    *("wildbench_score_rescaled", "omni_math_accuracy"),
    *("safety_score", "bbq_accuracy", "program_accuracy", "math_equiv_chain_of_thought", "math_equiv"),
    *("final_number_exact_match", "exact_match_indicator", "f1_set_match", "pass", "test_avg", "rouge_2"),
)
_NOT_A_SCORE = re.compile(
    r"num_.*|finish_reason.*|training_.*|inference_.*|batch_size|prompt_truncated|.*prob"
)

_Key = tuple[str, int | None]  # an instance and a trial


def read(path: Path, files: frozenset[Path]) -> Log:
    if path.name != _STATE and path.with_name(_STATE) in files:
        return
    state = logs.first_record(path)
    if "request_states" not in state:
        raise NotALogError
    adapter, task, stats = state["adapter_spec"], _task(path), _stats(path)
    states = state["request_states"]
    # Results from HELM's cache keep their old times, and yet belong to this run.
    times = ((each.get("result") or {}).get("request_datetime") or 0 for each in states)
    date = logs.moment(max(times, default=0))
    has_test_split = any(each["instance"].get("split") == "test" for each in states)
    scored: set[_Key] = set()
    for each in states:
        instance, result = each["instance"], each.get("result")
        key = item, _ = _item(instance["id"], instance), each.get("train_trial_index")
        own = stats.get(key, {})
        scores = _scores(own, task, adapter["method"])
        test = _test(instance, each.get("output_mapping") or {})
        run = {"model": adapter["model"], "date": date, "input_tokens": own.get("num_prompt_tokens")}
        if result is None:
            yield LeftOut("requests that were never sent")
            continue
        if each["request"].get("echo_prompt") or each.get("reference_index") is not None:
            # One request for each option, of which the likeliest is the answer. Only the score says which.
            if not scores:
                yield LeftOut(f"requests of {task} that score given texts, and so have no answer text")
            if not scores or key in scored:
                continue
            scored.add(key)
        else:
            run |= _reply(result, adapter["method"])
        if apart := _apart(instance, has_test_split):
            yield _APART
        yield Answer(task, item, test | apart, run, test, scores=scores)


def _reply(result: dict[str, Any], method: str) -> dict[str, Any]:
    """HELM scores the completion with the highest log-probability."""
    completion = max(result.get("completions") or [{}], key=lambda each: each.get("logprob") or 0)
    reason = (completion.get("finish_reason") or {}).get("reason")
    # With this method HELM asks for no more than the letter, and reaching that limit is not a failure.
    if reason == "unknown" or (reason, method) == ("length", "multiple_choice_joint"):
        reason = None
    elif reason and not re.fullmatch(r"[\w.-]{1,60}", reason):  # some of its clients write a sentence
        is_filtered = re.search("polic|filter|safety|block", reason, re.IGNORECASE)
        reason = "content_filter" if is_filtered else "other"
    text, thinking = completion.get("text"), (completion.get("thinking") or {}).get("text")
    return {
        "output": text,
        "messages": thinking and [{"role": "assistant", "content": text, "reasoning": thinking}],
        "error": None if result.get("success", True) else result.get("error") or "error",
        "done_reason": reason,
        "latency_s": result.get("request_time"),
        "output_tokens": len(completion.get("tokens") or ()) or None,
    }


def _apart(instance: dict[str, Any], has_test_split: bool) -> dict[str, Any]:
    """HELM's main figure is that of the unperturbed instances of the test split, if there is one."""
    kinds = [instance["perturbation"]["name"]] if instance.get("perturbation") else []
    if has_test_split and instance.get("split") != "test":
        kinds.append(str(instance.get("split")))
    return {"rule": "none", "category": kinds} if kinds else {}


def _scores(stats: dict[str, float], task: str, method: str) -> dict[str, float]:
    usual = ("exact_match",) if method.startswith("multiple_choice") else ("f1_score", "quasi_exact_match")
    preferred = (_MAIN_BY_SCENARIO.get(task.partition(":")[0], ""), *_SPECIAL_METRICS, *usual, "exact_match")
    scores = {name: value for name, value in stats.items() if not _NOT_A_SCORE.fullmatch(name)}
    return {name: scores[name] for name in preferred if name in scores} | scores


def _task(path: Path) -> str:
    """A run is named like mmlu:subject=law,method=multiple_choice_joint,model=openai_gpt2."""
    spec = path.with_name("run_spec.json")
    run = logs.first_record(spec)["name"] if spec.is_file() else path.resolve().parent.name
    name, _, arguments = run.partition(":")
    kept = [pair for pair in arguments.split(",") if pair and pair.partition("=")[0] not in _NOT_THE_TASK]
    return f"{name}:{','.join(kept)}" if kept else str(name)


def _item(name: str, described: dict[str, Any]) -> str:
    """A perturbed copy of an instance has the id of the original."""
    perturbation = described.get("perturbation")
    return f"{name}-{perturbation['name']}" if perturbation else name


def _test(instance: dict[str, Any], options: dict[str, str]) -> dict[str, Any]:
    right = [each["output"]["text"] for each in instance.get("references") or () if "correct" in each["tags"]]
    return {
        "prompt": logs.with_options(instance["input"]["text"], options.items()),
        "expected": [letter for letter, text in options.items() if text in right] if options else right,
    }


def _stats(path: Path) -> dict[_Key, dict[str, float]]:
    """Without those that HELM derives from the worst of an instance's perturbations."""
    file = path.with_name("per_instance_stats.json")
    stats: dict[_Key, dict[str, float]] = defaultdict(dict)
    for entry, _ in records(file) if file.is_file() else ():
        for stat in entry["stats"]:
            computed_on = (stat["name"].get("perturbation") or {}).get("computed_on", "perturbed")
            if computed_on == "perturbed" and stat.get("mean") is not None:
                name = stat["name"]["name"]
                value = stat.get("max" if name.startswith("num_") else "mean")
                stats[_item(entry["instance_id"], entry), entry["train_trial_index"]].setdefault(name, value)
    return stats


IMPORTER = Importer(
    "a HELM run", f"Name a {_STATE}, or a folder with such files.", (".json",), read, tool="HELM"
)
