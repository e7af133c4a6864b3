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
from rankpress.model.rules import ONE_OFF, Definition, Example, Extract, Rule
from rankpress.model.snapshot import Snapshot
from rankpress.record.build import Build
from rankpress.site.data.privacy.finder import Finder, key_of
from rankpress.site.data.privacy.secrets import public_part, strings_in
from rankpress.site.data.privacy.survey import Survey
from rankpress.verdicts.prompt import pair_rubric, rubrics_of

HIDDEN_CHECK = "private"  # the type of the only check that a hidden rule shows

_PLAIN_OPTIONS = {"type", "gate", "weight", "settles", "source", "scale"}
_SHORTEST = 4  # a shorter text, such as B or 42, turns up anywhere by chance
_LONGEST = 300  # a longer one is found as it is written
_QUOTED = 60
_ESCAPE = re.compile(r"\\[a-zA-Z]")  # in a pattern or in code, as in \bword\b
_STRING = re.compile(r"""(?<=["'])[^"'\n]+(?=["'])""")
_SYMBOLS = re.compile(r"[\W_]+")

_Use = tuple[str, str, int]  # rule or rubric, its name and its version


def _words(text: str) -> str:
    return _SYMBOLS.sub(" ", text).strip()


class Phrases:
    """The words of all private tests, but no text that a public test has too, such as a label."""

    def __init__(self, survey: Survey) -> None:
        texts: dict[bool, set[str]] = {True: set(), False: set()}
        for version in survey.questions.versions:
            texts[version.private].update(strings_in([getattr(version.test, f) for f in REFERENCE_FIELDS]))
        private, public = (
            {key_of(_words(text)) for text in texts[kind] if len(text) <= _LONGEST} for kind in (True, False)
        )
        self.whole = private - public - {b""}
        self.finder = Finder(key for key in self.whole if len(key.decode()) >= _SHORTEST)


class Definitions:
    """Of one board."""

    def __init__(self, builds: Sequence[Build], survey: Survey, phrases: Phrases) -> None:
        self._builds, self._survey, self._phrases = builds, survey, phrases
        self._private = {
            v.test.id: v.test for b in builds for v in survey.questions.of(b).values() if v.private
        }

    @cached_property
    def key(self) -> str:
        """Of what is left out of the rules, beside the long secrets."""
        rubrics = sorted(
            (key, names and sorted(names)) for key, names in self._rubrics.items() if names != set()
        )
        return digest(repr([sorted(self._phrases.whole), sorted(self._own), rubrics, self.hidden_options]))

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

    def rule(self, rule: Rule) -> Rule:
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

    def rubric(self, rubric: Rubric) -> Rubric:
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

    def change(self, change: DefinitionChange) -> DefinitionChange:
        ends = {
            (change.kind, change.name, change.version),
            (change.kind, change.old_name, change.old_version),
        }
        notes = self._notes(change.notes, change.kind) if ends.isdisjoint(self._own) else {}
        return change.model_copy(update={"notes": notes})

    @cached_property
    def hidden_options(self) -> list[str]:
        """The start of each text in a shared rule's options that repeats a secret. Reasons clip long ones."""
        rules = (rule for snapshot in self._snapshots("rules") for rule in snapshot.rules.values())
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
            or survey.is_hidden_answer(output)
            or survey.is_pasted(output, "private")
            or survey.is_pasted(output, "withheld")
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

    def _snapshots(self, *parts: str) -> list[Snapshot]:
        return [build.snapshot for build in self._differing(*parts)]

    def _differing(self, *parts: str) -> list[Build]:
        """Those that differ in these parts."""
        return list({tuple(b.manifest.snapshot[part] for part in parts): b for b in self._builds}.values())

    @cached_property
    def _categories(self) -> dict[bool, dict[_Use, set[str]]]:
        """For private and for public tests: the rules and rubrics that they use, and in which categories."""
        used: dict[bool, dict[_Use, set[str]]] = {True: defaultdict(set), False: defaultdict(set)}
        if not self._private:
            return used
        judged = (build for build in self._builds if build.snapshot.settings.judge)
        compared = {vote.test for build in judged for vote in build.votes if vote.judge}
        for build in self._differing("settings", "tests", "rules", "rubrics"):
            for name, version in self._survey.questions.of(build).items():
                for use in _uses(build.snapshot, version.test, version.private or name in compared):
                    used[version.private][use].update(version.test.category)
        return used

    @cached_property
    def _own(self) -> set[_Use]:
        """The rules and rubrics that only private tests use."""
        return self._categories[True].keys() - self._categories[False].keys()

    @cached_property
    def _rubrics(self) -> dict[tuple[int, str], set[str] | None]:
        """The categories that only private tests have, or None if only those use the rubric at all.

        By version and meaning, since a rubric does not know its name.
        """
        private, public = self._categories[True], self._categories[False]
        elsewhere = set().union(*private.values())
        users: dict[tuple[int, str], set[_Use]] = defaultdict(set)
        for snapshot in self._snapshots("rubrics") if private else ():
            for name, rubric in snapshot.rubrics.items():
                users[rubric.version, rubric.meaning].add(("rubric", name, rubric.version))
        return {
            key: elsewhere.difference(*(public[use] for use in uses & public.keys()))
            if uses & public.keys()
            else None
            for key, uses in users.items()
        }


def _uses(snapshot: Snapshot, test: Test, compared: bool) -> Iterator[_Use]:
    """Comparing two models' answers takes a rubric even for a test whose rule has no judge."""
    if rule := snapshot.rule_of(test):
        yield "rule", rule.name, rule.version
    for name in [*rubrics_of(snapshot, test), *([pair_rubric(snapshot, test)] if compared else [])]:
        if name in snapshot.rubrics:
            yield "rubric", name, snapshot.rubrics[name].version
