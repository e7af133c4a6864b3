"""HELM: a run's folder, in which scenario_state.json holds every request and its result."""

from pathlib import Path
from typing import Any

from rankpress.content.importers.logs import (
    Answer,
    Importer,
    LeftOut,
    Log,
    NotALogError,
    error_text,
    first_record,
    moment,
    records,
    with_options,
)

_STATE = "scenario_state.json"
_NOT_THE_TASK = ("model", "model_deployment", "method", "groups")


def read(path: Path, files: frozenset[Path]) -> Log:
    if path.name != _STATE and path.with_name(_STATE) in files:
        return
    state = first_record(path)
    if "request_states" not in state:
        raise NotALogError
    adapter, task, tokens = state["adapter_spec"], _task(path), _prompt_tokens(path)
    # Results from HELM's cache keep their old times, and yet belong to this run.
    times = [(each.get("result") or {}).get("request_datetime") or 0 for each in state["request_states"]]
    date = moment(max(times, default=0))
    for each in state["request_states"]:
        request, result, instance = each["request"], each.get("result"), each["instance"]
        if request.get("echo_prompt") or each.get("reference_index") is not None:
            yield LeftOut(f"requests of {task} that score given texts, and so have no answer text")
            continue
        if result is None:
            yield LeftOut("requests that were never sent")
            continue
        item, test = _item(instance["id"], instance), _test(instance, each.get("output_mapping") or {})
        for completion in result.get("completions") or [{}]:
            reason = (completion.get("finish_reason") or {}).get("reason")
            # With this method HELM asks for no more than the letter, and reaching that limit is no failure.
            normal = reason == "unknown" or (reason, adapter["method"]) == ("length", "multiple_choice_joint")
            run = {
                "model": adapter["model"],
                "date": date,
                "output": completion.get("text"),
                "error": None if result.get("success", True) else error_text(result.get("error")),
                "done_reason": None if normal else reason,
                "latency_s": result.get("request_time"),
                "input_tokens": tokens.get((item, each.get("train_trial_index"))),
                "output_tokens": len(completion.get("tokens") or ()) or None,
            }
            yield Answer(task, item, test, run, test)


def _task(path: Path) -> str:
    """A run is named like mmlu:subject=law,method=multiple_choice_joint,model=openai_gpt2."""
    spec = path.with_name("run_spec.json")
    name, _, arguments = (
        first_record(spec)["name"] if spec.is_file() else path.resolve().parent.name
    ).partition(":")
    kept = [pair for pair in arguments.split(",") if pair and pair.partition("=")[0] not in _NOT_THE_TASK]
    return f"{name}:{','.join(kept)}" if kept else str(name)


def _item(name: str, described: dict[str, Any]) -> str:
    """A perturbed copy of an instance has the id of the original."""
    perturbation = described.get("perturbation")
    return f"{name}-{perturbation['name']}" if perturbation else name


def _test(instance: dict[str, Any], options: dict[str, str]) -> dict[str, Any]:
    right = [each["output"]["text"] for each in instance.get("references") or () if "correct" in each["tags"]]
    return {
        "prompt": with_options(instance["input"]["text"], options.items()),
        "expected": [letter for letter, text in options.items() if text in right] if options else right,
    }


def _prompt_tokens(path: Path) -> dict[tuple[str, int], float | None]:
    stats = path.with_name("per_instance_stats.json")
    return {
        (_item(entry["instance_id"], entry), entry["train_trial_index"]): stat.get("max")
        for entry, _ in (records(stats) if stats.is_file() else ())
        for stat in entry["stats"]
        if stat["name"]["name"] == "num_prompt_tokens"
    }


IMPORTER = Importer("a HELM run", f"Name a {_STATE}, or a folder with such files.", (".json",), read)
