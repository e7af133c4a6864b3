"""The rules and rubrics that a build scored by, with the examples that each rule had to pass."""

import json
from collections import Counter
from typing import Any

from markupsafe import Markup

from rankpress.model.messages import clip, say
from rankpress.model.rules import ONE_OFF, Rule
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, Section, Tab, slug
from rankpress.site.data.privacy import HIDDEN_CHECK

_MOST_BYTES = 20_000  # of a rule's files to print; a schema set such as JATS has megabytes
_MOST_FILES = 12
_EXAMPLE_CHARS = 3_000


def _has_rules(build: Build) -> bool:
    return bool(build.part("rules") or build.part("rubrics")) or build.ranking.rank_by == "effective"


def _write(page: BuildPage) -> None:
    page, snapshot = page.below("rules/"), page.build.snapshot
    uses = Counter(test.rule for test in snapshot.in_order)
    names = sorted(snapshot.rules, key=lambda name: (name.startswith(ONE_OFF), -uses[name], name))
    page.write(
        "rules.html",
        page.words.gettext("Rules"),
        page.words.gettext("How each answer is scored, with examples."),
        rules=[(name, uses[name], _card(page, snapshot.rules[name], uses[name])) for name in names],
        rubrics={name: page.board.privacy.redact(rubric) for name, rubric in snapshot.rubrics.items()},
        one_off=ONE_OFF,
    )


def _card(page: BuildPage, rule: Rule, tests: int) -> Markup:
    def make() -> Markup:
        public = page.board.privacy.redact(rule)
        definition = public.definition
        texts = {path: data for path, data in public.files.items() if 0 < len(data) <= _MOST_BYTES}
        return page.render(
            "rule.html",
            name=rule.name,
            anchor=slug(rule.name),
            test=rule.name.removeprefix(ONE_OFF) if rule.name.startswith(ONE_OFF) else None,
            tests=tests,
            definition=definition,
            hidden_rule=definition.checks[0]["type"] == HIDDEN_CHECK,
            extracts=[_options(way.written()) for way in definition.extracts],
            basis=rule.basis,
            checks=[(check["type"], _options(check)) for check in definition.checks],
            examples=[(each, clip(each.output or "", _EXAMPLE_CHARS)) for each in definition.examples],
            hidden=len(rule.definition.examples) - len(definition.examples),
            files={
                path: texts.get(path, b"").decode(errors="replace")
                for path in list(public.files)[:_MOST_FILES]
            },
            more_files=max(len(public.files) - _MOST_FILES, 0),
        )

    return page.board.data.once(
        ("rule", rule.name, rule.meaning, rule.definition.model_dump_json(), tests), make
    )


def _options(options: dict[str, Any]) -> dict[str, list[str]]:
    """One line for each item of a list or mapping, and text as it was typed."""

    def text(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def lines(value: Any) -> list[str]:
        if isinstance(value, dict):
            return [f"{key}: {text(each)}" for key, each in value.items()]
        return list(map(text, value if isinstance(value, list | tuple) else [value]))

    return {name: lines(value) for name, value in options.items() if name != "type"}


SECTION = Section(tab=Tab("rules/", say("Rules"), _has_rules), build=_write)
