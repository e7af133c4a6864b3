"""What in a board's rules and rubrics would give a private test away. privacy.py keeps it out of the site."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from rankpress.model.board import Test
from rankpress.model.rules import Example
from rankpress.model.snapshot import Snapshot
from rankpress.record.build import Build
from rankpress.record.format2 import RUNS
from rankpress.site.data.phrases import Phrase, Phrases, words
from rankpress.site.data.private_questions import Version
from rankpress.verdicts.prompt import pair_rubric, rubrics_of

_SHORTEST = 4  # a shorter text, such as B or 42, turns up anywhere by chance
_SHORTEST_PIECE = 20
_QUOTED = 60
_ESCAPE = re.compile(r"\\[a-zA-Z]")  # in a pattern or in code, as in \bword\b
_STRING = re.compile(r"""(?<=["'])[^"'\n]+(?=["'])""")

_Use = tuple[str, str, int]  # rule or rubric, its name and its version


class PrivateTexts:
    """The texts of the whole site's private tests, but none that a public test has too, such as a label."""

    def __init__(self, versions: Sequence[Version]) -> None:
        self._versions = versions

    @cached_property
    def whole(self) -> set[Phrase]:
        texts: dict[bool, set[str]] = {True: set(), False: set()}
        for version in self._versions:
            test = version.test
            lists = test.expected, test.values.values(), test.hints, test.must, test.must_not
            texts[version.private].update((test.prompt, test.description), *lists)
        return set(map(words, texts[True])) - set(map(words, texts[False])) - {()}

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(text for text in self.whole if sum(map(len, text)) >= _SHORTEST)


class Secrets:
    """Of one board. `private` has its private tests by id, and `is_private` tells their versions apart."""

    def __init__(
        self,
        builds: Sequence[Build],
        texts: PrivateTexts,
        private: Sequence[Test],
        is_private: Callable[[Test], bool],
    ) -> None:
        self._builds, self._texts, self._private, self._is_private = builds, texts, private, is_private
        self._ids = {test.id for test in private}

    def __bool__(self) -> bool:
        return bool(self._ids or self._texts.whole)

    def gives_away(self, example: Example) -> bool:
        references = (example.prompt, *example.expected, *example.values.values())
        return (
            example.test in self._ids
            or (example.output or "").strip() in self._pasted_answers
            or any(words(text) in self._texts.whole for text in references)
            or any(map(self.repeats, (example.output or "", example.note, *references)))
        )

    def repeats(self, text: str) -> bool:
        """Whether it holds a private test's text, or names such a test."""
        if not self:
            return False
        return not self._ids.isdisjoint(_STRING.findall(text)) or any(
            next(phrases.within(found), None)
            for found in {words(text), words(_ESCAPE.sub(" ", text))}
            for phrases in (self._texts.phrases, self._names)
        )

    @cached_property
    def _names(self) -> Phrases:
        """An id that is short or a plain number counts only before its reference, as in an answer key."""
        ids = (test for test in self._ids if len(test) >= _SHORTEST and not test.isdecimal())
        keys = (f"{test.id} {text}" for test in self._private for text in test.expected if words(text))
        return Phrases(map(words, (*ids, *keys)))

    def _snapshots(self, *parts: str) -> list[Snapshot]:
        """Those that differ in these parts."""
        distinct = {tuple(build.manifest.snapshot[part] for part in parts): build for build in self._builds}
        return [build.snapshot for build in distinct.values()]

    @cached_property
    def _categories(self) -> dict[bool, dict[_Use, set[str]]]:
        """For private and for public tests: the rules and rubrics that they use, and in which categories."""
        used: dict[bool, dict[_Use, set[str]]] = {True: defaultdict(set), False: defaultdict(set)}
        if not self._ids:
            return used
        judged = (build for build in self._builds if build.snapshot.settings.judge)
        compared = {vote.test for build in judged for vote in build.votes if vote.judge}
        for snapshot in self._snapshots("settings", "tests", "rules", "rubrics"):
            for test in snapshot.in_order:
                private = self._is_private(test)
                for use in _uses(snapshot, test, private or test.id in compared):
                    used[private][use].update(test.category)
        return used

    @cached_property
    def own(self) -> Collection[_Use]:
        """The rules and rubrics that only private tests use."""
        return self._categories[True].keys() - self._categories[False].keys()

    @cached_property
    def rubrics(self) -> dict[tuple[int, str], set[str] | None]:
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

    @cached_property
    def hidden_options(self) -> list[str]:
        """The start of each text in a shared rule's options that repeats a secret. Reasons clip long ones."""
        rules = (rule for snapshot in self._snapshots("rules") if self for rule in snapshot.rules.values())
        shared = (rule.definition for rule in rules if ("rule", rule.name, rule.version) not in self.own)
        options = [
            value
            for each in shared
            for check in (*each.checks, *(way.written() for way in each.extracts))
            for option, value in check.items()
            if option != "type"
        ]
        return sorted({text[:_QUOTED] for text in set(_texts_in(options)) if self.repeats(text)})

    @cached_property
    def _pasted_answers(self) -> set[str]:
        """The examples that are an answer to a private test, or a piece of one, and to no public test."""
        rules = (rule for snapshot in self._snapshots("rules") for rule in snapshot.rules.values())
        examples = {(each.output or "").strip() for rule in rules for each in rule.definition.examples} - {""}
        pieces = [text for text in examples if len(text) >= _SHORTEST_PIECE]
        packs = {
            path
            for build in (self._builds if self._ids else ())
            for files in build.manifest.models.values()
            for path in build.store.paths(*files.packs)
        }
        found: dict[bool, set[str]] = {True: set(), False: set()}
        for test, output in (row for pack in packs for row in RUNS.read([pack], "test", "output")):
            found[test in self._ids] |= {output.strip()} & examples
            if test in self._ids:
                found[True].update(piece for piece in pieces if piece in output)
        return found[True] - found[False]


def _uses(snapshot: Snapshot, test: Test, compared: bool) -> Iterator[_Use]:
    """Comparing two models' answers takes a rubric even for a test whose rule has no judge."""
    if rule := snapshot.rule_of(test):
        yield "rule", rule.name, rule.version
    for name in [*rubrics_of(snapshot, test), *([pair_rubric(snapshot, test)] if compared else [])]:
        if name in snapshot.rubrics:
            yield "rubric", name, snapshot.rubrics[name].version


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _texts_in(item)
