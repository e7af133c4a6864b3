"""Rules and rubrics as they are published. Their author knows the references, so short texts count."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from rankpress.model.board import REFERENCE_FIELDS, Test
from rankpress.model.changes import DefinitionChange
from rankpress.model.digests import digest
from rankpress.model.judging import Rubric
from rankpress.model.messages import Message
from rankpress.model.rules import ONE_OFF, Definition, Example, Extract, Rule
from rankpress.model.snapshot import Snapshot
from rankpress.record.build import Build
from rankpress.site.data.privacy.finder import Finder, key_of, strings_in
from rankpress.site.data.privacy.questions import Questions
from rankpress.site.data.privacy.secrets import HIDDEN_CHECK, public_part, texts_in
from rankpress.site.data.privacy.survey import Survey
from rankpress.verdicts.prompt import pair_rubric, rubrics_of

_PLAIN_OPTIONS = {"type", "gate", "weight", "settles", "source", "scale"}
_SHORTEST = 4  # a shorter text, such as B or 42, turns up anywhere by chance
_LONGEST = 300  # a longer one is found as it is written
_QUOTED = 60
_ESCAPE = re.compile(r"\\[a-zA-Z]")  # in a pattern or in code, as in \bword\b
_STRING = re.compile(r"""(?<=["'])[^"'\n]+(?=["'])""")
_SYMBOLS = re.compile(r"[\W_]+")

_Use = tuple[str, str, int]  # rule or rubric, its name and its version
_Uses = dict[_Use, set[str]]  # with the categories of the tests that use each


def _words(text: str) -> str:
    return _SYMBOLS.sub(" ", text).strip()


class Phrases:
    """The words of all private tests, but no text that a public test has too, such as a label."""

    def __init__(self, survey: Survey) -> None:
        texts: dict[bool, set[str]] = {True: set(), False: set()}
        for version in survey.questions.versions:
            texts[version.private].update(texts_in(version.test))
        private, public = (
            {key_of(_words(text)) for text in texts[kind] if len(text) <= _LONGEST} for kind in (True, False)
        )
        self.whole = private - public - {b""}
        self.finder = Finder(key for key in self.whole if len(key.decode()) >= _SHORTEST)


class Definitions:
    """Of one board."""

    def __init__(self, builds: Sequence[Build], survey: Survey, phrases: Phrases) -> None:
        self._builds, self._survey, self._phrases = builds, survey, phrases
        self._private = {test.id: test for test in survey.questions.private_tests[builds[0].board]}
        private, public = _uses_of(builds if self._private else (), survey.questions)
        self._own = private.keys() - public.keys()  # the rules and rubrics that only private tests use
        self._rubrics = _private_categories(builds if private else (), private, public)

    @cached_property
    def key(self) -> str:
        """Of what is left out of the rules, beside the long secrets."""
        rubrics = sorted(
            (key, names and sorted(names)) for key, names in self._rubrics.items() if names != set()
        )
        return digest(repr([sorted(self._phrases.whole), sorted(self._own), rubrics, self._hidden_options]))

    def repeats(self, text: str) -> bool:
        """Whether it holds a secret or a private test's words, or names such a test."""
        return (
            self._survey.secrets.text(text) != text
            or not self._private.keys().isdisjoint(_STRING.findall(text))
            or any(
                finder.find(words)
                for words in {_words(text), _words(_ESCAPE.sub(" ", text))}
                for finder in (self._phrases.finder, self._names)
            )
        )

    def prose(self, text: str) -> str:
        return "" if self.repeats(text) else text

    def reason(self, reason: Message) -> Message:
        """It may quote an option that the rule's page hides, and a Python rule may write anything."""

        def shown(text: str) -> str:
            tells = any(option in text for option in self._hidden_options)
            is_free = reason.id.startswith("python.")
            return "…" if tells or (is_free and self.repeats(text)) else self._survey.secrets.text(text)

        return Message(reason.id, {name: shown(text) for name, text in reason.args.items()})

    def redact(self, value: Rule | Rubric | DefinitionChange) -> object:
        if isinstance(value, DefinitionChange):
            ends = {(value.kind, value.name, value.version), (value.kind, value.old_name, value.old_version)}
            notes = self._notes(value.notes, value.kind) if ends.isdisjoint(self._own) else {}
            return value.model_copy(update={"notes": notes})
        return self._rule(value) if isinstance(value, Rule) else self._rubric(value)

    def _rule(self, rule: Rule) -> Rule:
        old = rule.definition
        has_options = old.extracts or any(check.keys() - _PLAIN_OPTIONS for check in old.checks)
        # The patterns or values of a rule that only private tests use are those tests' reference.
        own = ("rule", rule.name, rule.version) in self._own
        if own and (has_options or rule.name.startswith(ONE_OFF)):
            return Rule(rule.name, Definition(version=old.version, checks=({"type": HIDDEN_CHECK},)), {})
        public = Definition(
            version=old.version,
            format=old.format,
            description=self.prose(old.description),
            changes=self._notes(old.changes, "rule"),
            extract=tuple(Extract.model_validate(self._options(way.written())) for way in old.extracts),
            checks=tuple(map(self._options, old.checks)),
            examples=() if own else tuple(each for each in old.examples if not self._gives_away(each)),
        )
        files = {
            path: b"" if self.repeats(data.decode(errors="replace")) else data
            for path, data in rule.files.items()
        }
        return Rule(rule.name, public, files)

    def _rubric(self, rubric: Rubric) -> Rubric:
        private = self._rubrics.get((rubric.version, rubric.meaning), set())
        if private is None:
            return public_part(rubric)
        categories = {name: text for name, text in rubric.categories.items() if name not in private}
        return public_part(rubric).model_copy(
            update={
                "description": self.prose(rubric.description),
                "criteria": self.prose(rubric.criteria),
                "changes": self._notes(rubric.changes, "rubric"),
                "categories": {name: text for name, text in categories.items() if not self.repeats(text)},
            }
        )

    @cached_property
    def _hidden_options(self) -> list[str]:
        """The start of each text in a shared rule's options that repeats a secret. Reasons clip long ones."""
        rules = (rule for build in _differing(self._builds, "rules") for rule in build.part("rules").values())
        shared = (rule.definition for rule in rules if ("rule", rule.name, rule.version) not in self._own)
        options = [
            [value, *(value if isinstance(value, dict) else ())]
            for each in shared
            for check in (*each.checks, *(way.written() for way in each.extracts))
            for option, value in check.items()
            if option != "type"
        ]
        return sorted({text[:_QUOTED] for text in set(strings_in(options)) if self.repeats(text)})

    def _options(self, check: dict[str, Any]) -> dict[str, Any]:
        def tells(option: str, value: object) -> bool:
            return option not in ("type", "final") and any(
                map(self.repeats, (str(value), *strings_in(value)))
            )

        return {option: "…" if tells(option, value) else value for option, value in check.items()}

    def _notes(self, notes: dict[int, str], kind: str) -> dict[int, str]:
        """A rubric's note that names a private category describes criteria that are not published."""
        names = set().union(*filter(None, self._rubrics.values())) if kind == "rubric" else ()
        return {
            version: text
            for version, text in notes.items()
            if not (self.repeats(text) or any(name.casefold() in text.casefold() for name in names))
        }

    def _gives_away(self, example: Example) -> bool:
        output, survey = example.output or "", self._survey
        written = example.written()
        references = list(strings_in([written.get(name) for name in REFERENCE_FIELDS]))
        return (
            example.test in self._private
            or survey.sample_is_shown.get(output.strip()) is False  # however short it is
            or survey.is_pasted(output, "private", "withheld")
            or any(key_of(_words(text)) in self._phrases.whole for text in references)
            or any(map(self.repeats, (output, example.note, *references)))
        )

    @cached_property
    def _names(self) -> Finder:
        """An id that is short or a plain number counts only before its reference, as in an answer key."""
        ids = (test for test in self._private if len(test) >= _SHORTEST and not test.isdecimal())
        tests = self._private.values()
        keys = (f"{test.id} {text}" for test in tests for text in test.expected if _words(text))
        return Finder({key_of(_words(text)) for text in (*ids, *keys)} - {b""})


def _differing(builds: Sequence[Build], *parts: str) -> list[Build]:
    """Those that differ in these parts."""
    return list({tuple(build.manifest.snapshot[part] for part in parts): build for build in builds}.values())


def _private_categories(
    builds: Sequence[Build], private: _Uses, public: _Uses
) -> dict[tuple[int, str], set[str] | None]:
    """For each rubric: those that only private tests have, or None if no public test uses it at all.

    By version and meaning, since a rubric does not know its name.
    """
    shown: dict[tuple[int, str], list[set[str]]] = defaultdict(list)
    for build in _differing(builds, "rubrics"):
        for name, rubric in build.part("rubrics").items():
            use = "rubric", name, rubric.version
            shown[rubric.version, rubric.meaning] += [public[use]] if use in public else []
    elsewhere = set().union(*private.values())
    return {key: elsewhere.difference(*each) if each else None for key, each in shown.items()}


def _uses_of(builds: Sequence[Build], questions: Questions) -> tuple[_Uses, _Uses]:
    """Of the private and of the public tests."""
    used: dict[bool, _Uses] = {True: defaultdict(set), False: defaultdict(set)}
    judged = (build for build in builds if build.snapshot.settings.judge)
    compared = {vote.test for build in judged for vote in build.votes if vote.judge}
    for build in _differing(builds, "settings", "tests", "rules", "rubrics"):
        for name, version in questions.of(build).items():
            for use in _uses(build.snapshot, version.test, version.private or name in compared):
                used[version.private][use].update(version.test.category)
    return used[True], used[False]


def _uses(snapshot: Snapshot, test: Test, compared: bool) -> Iterator[_Use]:
    """Comparing two models' answers takes a rubric even for a test whose rule has no judge."""
    if rule := snapshot.rule_of(test):
        yield "rule", rule.name, rule.version
    for name in [*rubrics_of(snapshot, test), *([pair_rubric(snapshot, test)] if compared else [])]:
        if name in snapshot.rubrics:
            yield "rubric", name, snapshot.rubrics[name].version
