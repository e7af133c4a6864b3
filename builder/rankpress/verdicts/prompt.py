"""Who the judge is, what it is asked, and the key under which its reply is kept."""

import json
import re
from functools import cache
from typing import Any

from rankpress.model.board import Settings, Test
from rankpress.model.digests import digest
from rankpress.model.judging import BUILT_IN, Judge, JudgeSettings, Prompt, Request, Rubric, Shown
from rankpress.model.snapshot import Snapshot

_CALL_SETTINGS = "backend", "model", "temperature", "thinking", "json_mode", "max_tokens"
DEFAULT_RUBRIC = "default"
PREFERENCES = ("first", "second", "tie")
_POINTS = {"type": "array", "items": {"type": "string"}}
_TYPES = {"found": _POINTS, "missing": _POINTS, "score": {"type": "number"}}
_parsed = cache(Prompt.model_validate_json)


def _plain(name: str) -> str:
    """Without provider, release date and punctuation, which differ between tools for one model."""
    bare = re.sub(r"[-:@](latest|\d{8}|\d{4}-\d\d-\d\d)$", "", name.casefold().rpartition("/")[2])
    return re.sub(r"[\s_:-]", "", bare)


def is_judge(judge: Judge, *names: str) -> bool:
    own = {_plain(name) for name in (judge.model, judge.base) if name}
    return any(_plain(name) in own for name in names if name)


def judges_itself(settings: Settings, model: str) -> bool:
    info = settings.info(model)
    return settings.judge is not None and is_judge(settings.judge, model, info.name, info.base)


def call_settings(judge: Judge) -> list[Any]:
    """What, beside the request, decides a reply."""
    temperature = None if judge.temperature is None else float(judge.temperature)
    return [temperature if name == "temperature" else getattr(judge, name) for name in _CALL_SETTINGS]


def changed_settings(old: JudgeSettings, new: JudgeSettings) -> dict[str, tuple[Any, Any]]:
    """Those that decide verdicts, apart from the model."""
    names = (*(name for name in _CALL_SETTINGS if name != "model"), "critical_repeats")
    values = {name: (getattr(old, name), getattr(new, name)) for name in names}
    return {name: (a, b) for name, (a, b) in values.items() if a != b}


def prompt_of(snapshot: Snapshot, judge: Judge) -> list[Any]:
    """What tells one prompt from another."""
    own = [judge.prompt_version, judge.prompt and snapshot.prompts[judge.prompt], snapshot.settings.language]
    built_in = builtin_version(snapshot)
    return own if built_in == 1 else [*own, built_in]  # recorded builds hold the hash of the short form


def builtin_version(snapshot: Snapshot) -> int:
    return int(json.loads(snapshot.prompts.get(BUILT_IN, "{}")).get("version", 1))


def prompt_title(snapshot: Snapshot, judge: Judge) -> str:
    """The version that readers are told: the owner's, if the owner counts any."""
    owners = judge.prompt or judge.prompt_version > 1
    return str(judge.prompt_version if owners else builtin_version(snapshot))


def configuration(snapshot: Snapshot, judge: Judge) -> str:
    rubrics = {name: [rubric.version, rubric.meaning] for name, rubric in snapshot.rubrics.items()}
    return digest([call_settings(judge), prompt_of(snapshot, judge), rubrics])[:8]


def prompt_in(snapshot: Snapshot) -> Prompt:
    return _parsed(snapshot.prompts[BUILT_IN])


def rubric_name(snapshot: Snapshot, test: Test, of_check: str | None) -> str:
    """A test's own rubric wins, then the check's, then that of the test's first category with one."""
    by_category = snapshot.settings.judge.rubrics if snapshot.settings.judge else {}
    mapped = (by_category[category] for category in test.category if category in by_category)
    return test.rubric or of_check or next(mapped, DEFAULT_RUBRIC)


def rubrics_of(snapshot: Snapshot, test: Test) -> list[str]:
    """One for each judge check of the test's rule."""
    rule = snapshot.rule_of(test)
    checks = rule.definition.checks if rule and rule.judged else ()
    return [rubric_name(snapshot, test, check.get("rubric")) for check in checks if check["type"] == "judge"]


def pair_rubric(snapshot: Snapshot, test: Test) -> str:
    return next(iter(rubrics_of(snapshot, test)), None) or rubric_name(snapshot, test, None)


def grading_request(
    snapshot: Snapshot, judge: Judge, test: Test, rubric: str, answer: Shown, repetition: int = 1
) -> Request:
    prompt, scale = prompt_in(snapshot), snapshot.rubrics[rubric].scale
    labels = (
        f"- {label}: {prompt.labels[label]}; score {low:g}" + (f" to {high:g}" if high > low else "")
        for label, (low, high) in scale.items()
    )
    request = Request(
        key="",
        test=test.id,
        system="\n".join([prompt.grading, *labels]),
        user=_material(prompt, test, snapshot.rubrics[rubric], {"answer": answer}),
        scale=scale,
        fields=prompt.fields,
        answer=answer.text if "quote" in prompt.fields else None,
    )
    return _keyed(snapshot, judge, rubric, request, repetition)


def pair_request(
    snapshot: Snapshot, judge: Judge, test: Test, models: tuple[str, str], first: Shown, second: Shown
) -> Request:
    prompt, rubric = prompt_in(snapshot), pair_rubric(snapshot, test)
    user = _material(prompt, test, snapshot.rubrics[rubric], {"first": first, "second": second})
    request = Request("", test.id, prompt.comparing, user, {}, pair=models, fields=("reason", "label"))
    return _keyed(snapshot, judge, rubric, request, 1)


def reply_schema(request: Request) -> dict[str, Any]:
    """The label follows the reason, because a model that reasons before it decides is right more often."""
    labels = list(PREFERENCES if request.pair else request.scale)
    types = _TYPES | {"label": {"type": "string", "enum": labels}}
    fields = {name: types.get(name, {"type": "string"}) for name in request.fields}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _material(prompt: Prompt, test: Test, rubric: Rubric, answers: dict[str, Shown]) -> str:
    criteria = [rubric.criteria, *(rubric.categories.get(category, "") for category in test.category)]
    parts = {
        "test": test.id,
        "categories": ", ".join(test.category),
        "criteria": "\n".join(text.strip() for text in criteria if text),
        "description": test.description,
        "task": test.prompt,
        "expected" if len(test.expected) < 2 else "alternatives": _list(test.expected),
        "values": _list(tuple(f"{name}: {value}" for name, value in sorted(test.values.items()))),
        "hints": _list(test.hints),
        "must": _list(test.must + test.expected_all),
        "must_not": _list(test.must_not),
    }
    sections = []
    for name, heading in prompt.headings.items():
        if parts.get(name):
            sections.append(f"## {heading}\n{parts[name]}")
        elif name in answers:
            sections.append(_answer_section(heading, answers[name]))
    return "\n\n".join(sections)


def _answer_section(heading: str, answer: Shown) -> str:
    """As JSON, an answer cannot end early and go on as the prompt."""
    if answer.conversation:
        return f"## {heading} (the assistant's part in this JSON list of messages)\n{answer.text}"
    return f"## {heading} (a JSON string)\n{json.dumps(answer.text, ensure_ascii=False)}"


def _list(items: tuple[str, ...]) -> str:
    return items[0] if len(items) == 1 else "\n".join(f"- {item}" for item in items)


def _keyed(snapshot: Snapshot, judge: Judge, rubric: str, request: Request, repetition: int) -> Request:
    prompt = prompt_in(snapshot)
    instructions = snapshot.prompts[judge.prompt].strip() if judge.prompt else prompt.instructions
    language = prompt.language.format(language=snapshot.settings.language)
    system = f"{instructions}\n\n{request.system}\n{language}"
    versions = [judge.prompt_version, rubric, snapshot.rubrics[rubric].version]
    if "test" not in prompt.headings:
        versions.append(request.test)  # a verdict belongs to one test, and is private if that test is
    key = digest([system, request.user, reply_schema(request), call_settings(judge), versions, repetition])
    return request._replace(key=key[:32], system=system, prompt=prompt.version)
