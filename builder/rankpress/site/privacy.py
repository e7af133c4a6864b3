"""Private tests count, but what they ask, expect and were answered is published nowhere.

Whatever a page takes from a build and may hold such text goes through `Privacy.redact` first.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

from rankpress.builds.calibration import Disagreement
from rankpress.builds.changes import DefinitionChange
from rankpress.builds.figures import Duel
from rankpress.builds.record import Build, private_tests
from rankpress.builds.store import Columns, read_table
from rankpress.model.board import REFERENCE_FIELDS, Run, Test
from rankpress.model.judging import Label, Rubric, Verdict
from rankpress.model.messages import Message
from rankpress.model.results import Result
from rankpress.model.rules import ONE_OFF, Definition, Example, Extract, Rule
from rankpress.model.snapshot import Snapshot
from rankpress.verdicts.prompt import rubrics_of

T = TypeVar("T")

WITHHELD = "private"  # the type of the only check that a withheld rule shows
_BLANK: dict[type, dict[str, Any]] = {
    Run: {"output": ""},
    Result: {"extracted": None, "steps": (), "requests": (), "verdicts": ()},
    Verdict: {"key": "", "reason": "", "found": (), "missing": (), "raw": ""},
    Duel: {"reasons": ()},
}
_SHORTEST = 4  # a shorter reference, such as B or 42, turns up in any text by chance
_SHORTEST_PIECE = 20
_QUOTED = 60
_ESCAPE = re.compile(r"\\[a-zA-Z]")  # in a pattern or in code, as in \bword\b
_IN_STRING = r'(?:[^"\\]|\\.)'


@dataclass(frozen=True)
class Selection:
    """The columns to select from a stored table. `{private}` stands for a query of the private ids."""

    columns: Columns
    expressions: tuple[str, ...] = ()


class Privacy:
    def __init__(self, builds: Sequence[Build]) -> None:
        self.tests = frozenset(private_tests(builds))
        self._builds = builds

    def redact(self, value: T) -> T:
        """The same kind of value, fit to publish. A kind that is not provided for here is refused."""
        return cast(T, self._redacted(value))

    def _redacted(self, value: object) -> object:
        match value:
            case Selection(columns):
                return Selection(columns, tuple(map(self._column, columns)))
            case Test():
                if value.id not in self.tests:
                    return value.model_copy(update={"private": False}) if value.private else value
                return Test(**value.model_dump(exclude={*REFERENCE_FIELDS, "private"}), private=True)
            case Result() if value.test not in self.tests and self._hidden_options:
                steps = (
                    step._replace(reason=step.reason and self._unquoted(step.reason)) for step in value.steps
                )
                return value._replace(steps=tuple(steps))
            case Run() | Result() | Verdict() | Duel():
                return value._replace(**_BLANK[type(value)]) if value.test in self.tests else value
            case Label():
                return value.model_copy(update={"output": "", "note": ""} if value.test in self.tests else {})
            case Disagreement(label=label, verdict=verdict):
                hidden = {"label": self.redact(label), "verdict": verdict and self.redact(verdict)}
                unquoted = {"reasons": tuple(map(self._unquoted, value.reasons))}
                return value.model_copy(
                    update=hidden | {"reasons": ()} if label.test in self.tests else unquoted
                )
            case Rule():
                return self._rule(value) if self.tests else value
            case Rubric() if (value.version, value.meaning) in self._own_rubrics:
                return value.model_copy(
                    update={"description": "", "criteria": "", "changes": {}, "categories": {}}
                )
            case Rubric():
                prose = {name: self._prose(getattr(value, name)) for name in ("description", "criteria")}
                notes = {name: self._notes(getattr(value, name)) for name in ("changes", "categories")}
                return value.model_copy(update=prose | notes)
            case DefinitionChange():
                ends = {
                    (value.kind, value.name, value.version),
                    (value.kind, value.old_name, value.old_version),
                }
                withheld = not ends.isdisjoint(self._own)
                return value.model_copy(update={"notes": {} if withheld else self._notes(value.notes)})
        raise TypeError(f"there is no redaction for {type(value).__name__}")

    def _column(self, name: str) -> str:
        public = f'"{name}"'
        if (
            name == "steps" and self._hidden_options
        ):  # as _unquoted does; in hex, the pattern needs no quoting
            options = (re.escape(json.dumps(text, ensure_ascii=False)[1:-1]) for text in self._hidden_options)
            pattern = rf'":"{_IN_STRING}*?(?:{"|".join(options)}){_IN_STRING}*'.encode(errors="replace").hex()
            public = f"""regexp_replace(steps, decode(unhex('{pattern}')), '":"…', 'g')"""
        if self.tests and name in _BLANK[Run] | _BLANK[Result]:
            return f'CASE WHEN test IN ({{private}}) THEN NULL ELSE {public} END AS "{name}"'
        return public

    def _unquoted(self, reason: Message) -> Message:
        """The reason on a public test may quote an option that the rule's page hides."""
        quoting = (
            name for name, text in reason.args.items() if any(map(text.__contains__, self._hidden_options))
        )
        return reason._replace(args=reason.args | dict.fromkeys(quoting, "…"))

    def _rule(self, rule: Rule) -> Rule:
        old = rule.definition
        has_options = old.extract or any(check.keys() - {"type", "gate", "weight"} for check in old.checks)
        # The patterns or values of a rule that only private tests use are those tests' reference.
        own = ("rule", rule.name, rule.version) in self._own
        if own and (has_options or rule.name.startswith(ONE_OFF)):
            return Rule(rule.name, Definition(version=old.version, checks=({"type": WITHHELD},)), {})
        public = {
            "description": self._prose(old.description),
            "changes": self._notes(old.changes),
            "extract": old.extract and Extract.model_validate(self._check(old.extract.written())),
            "checks": tuple(map(self._check, old.checks)),
            "examples": tuple(example for example in old.examples if not (own or self._gives_away(example))),
        }
        files = {
            path: b"" if self._repeats(data.decode(errors="replace")) else data
            for path, data in rule.files.items()
        }
        return Rule(rule.name, old.model_copy(update=public), files)

    def _check(self, check: dict[str, Any]) -> dict[str, Any]:
        return {
            option: "…" if option != "type" and self._repeats(str(value)) else value
            for option, value in check.items()
        }

    def _gives_away(self, example: Example) -> bool:
        references = (*example.expected, *example.values.values())
        return (
            example.test in self.tests
            or (example.output or "").strip() in self._pasted_answers
            or any(_words(text) in self._secrets for text in references)
            or any(map(self._repeats, (example.output or "", example.note, *references)))
        )

    def _prose(self, text: str) -> str:
        return "" if self._repeats(text) else text

    def _notes(self, notes: dict[T, str]) -> dict[T, str]:
        return {key: text for key, text in notes.items() if not self._repeats(text)}

    def _repeats(self, text: str) -> bool:
        if not self._lengths:
            return False
        return any(
            words[at : at + length] in self._secrets
            for words in {_words(text), _words(_ESCAPE.sub(" ", text))}
            for at, word in enumerate(words)
            for length in self._lengths.get(word, ())
        )

    def _snapshots(self, *parts: str) -> list[Snapshot]:
        """Those that differ in these parts. None at all where there is nothing to hide."""
        distinct = {tuple(build.manifest.snapshot[part] for part in parts): build for build in self._builds}
        return [build.snapshot for build in distinct.values() if self.tests]

    @cached_property
    def _own(self) -> set[tuple[str, str, int]]:
        """The rules and rubrics that only private tests use, by kind, name and version."""
        used: dict[bool, set[tuple[str, str, int]]] = {True: set(), False: set()}
        for snapshot in self._snapshots("settings", "tests", "rules", "rubrics"):
            for test in snapshot.in_order:
                if rule := snapshot.rule_of(test):
                    rubrics = (("rubric", n, snapshot.rubrics[n].version) for n in rubrics_of(snapshot, test))
                    used[test.id in self.tests].update((("rule", rule.name, rule.version), *rubrics))
        return used[True] - used[False]

    @cached_property
    def _own_rubrics(self) -> set[tuple[int, str]]:
        """By version and meaning, since a rubric does not know its name."""
        return {
            (rubric.version, rubric.meaning)
            for snapshot in self._snapshots("rubrics")
            for name, rubric in snapshot.rubrics.items()
            if ("rubric", name, rubric.version) in self._own
        }

    @cached_property
    def _hidden_options(self) -> list[str]:
        """The start of each text in a shared rule's options that repeats a secret. Reasons clip long ones."""
        rules = (rule for snapshot in self._snapshots("rules") for rule in snapshot.rules.values())
        shared = (rule.definition for rule in rules if ("rule", rule.name, rule.version) not in self._own)
        options = (
            value
            for each in shared
            for check in (*each.checks, each.extract.written() if each.extract else {})
            for option, value in check.items()
            if option != "type"
        )
        return sorted({text[:_QUOTED] for text in set(_texts_in(list(options))) if self._repeats(text)})

    @cached_property
    def _secrets(self) -> set[tuple[str, ...]]:
        """The private tests' ids and texts, but none that a public test has too, such as a class label."""
        texts: dict[bool, set[str]] = {True: set(), False: set()}
        for test in (test for snapshot in self._snapshots("tests") for test in snapshot.in_order):
            lists = test.expected, test.values.values(), test.hints, test.must, test.must_not
            texts[test.id in self.tests].update((test.id, test.prompt, test.description), *lists)
        return set(map(_words, texts[True])) - set(map(_words, texts[False])) - {()}

    @cached_property
    def _pasted_answers(self) -> set[str]:
        """The examples that are an answer to a private test, or a piece of one, and to no public test."""
        rules = (rule for build in self._builds for rule in build.snapshot.rules.values())
        examples = {(each.output or "").strip() for rule in rules for each in rule.definition.examples} - {""}
        pieces = [text for text in examples if len(text) >= _SHORTEST_PIECE]
        packs = {
            build.store.path(pack)
            for build in self._builds
            for files in build.manifest.models.values()
            for pack in files.packs
        }
        found: dict[bool, set[str]] = {True: set(), False: set()}
        for test, output in (row for pack in packs for row in read_table(pack, "test", "output")):
            found[test in self.tests] |= {output.strip()} & examples
            if test in self.tests:
                found[True].update(piece for piece in pieces if piece in output)
        return found[True] - found[False]

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """For each word, the lengths of the secrets that begin with it."""
        lengths = defaultdict(set)
        for secret in self._secrets:
            if sum(map(len, secret)) >= _SHORTEST:
                lengths[secret[0]].add(len(secret))
        return lengths


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _texts_in(item)


def _words(text: str) -> tuple[str, ...]:
    """Chinese and Japanese put no space between words, so each of their characters counts as one."""
    return tuple(re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", text.casefold()))
