"""Private tests and withheld answers count, but their text is published nowhere.

Whatever a page takes from a build and may hold such text comes from `page.board.privacy.of(build)`.
questions.py says which tests are private, survey.py which texts are secret, and secrets.py cuts them out.
published.py says which answers are hidden, and definitions.py what is shown of rules and rubrics.
pipeline/leaks/ searches the finished site, and shares nothing with this package.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from xxhash import xxh3_128_hexdigest

from rankpress.content.withheld import Withheld, read_withheld
from rankpress.model.board import Test
from rankpress.model.changes import DefinitionChange
from rankpress.model.digests import digest
from rankpress.model.judging import Rubric, Verdict
from rankpress.model.layout import BOARDS
from rankpress.model.messages import Message
from rankpress.model.problems import Place, Problem, Source, stop_at, suggest
from rankpress.model.results import Step
from rankpress.model.rules import Rule
from rankpress.record.build import Build
from rankpress.site.data.privacy.published import Published
from rankpress.site.data.privacy.secrets import CUT, HIDDEN_CHECK, PUBLIC_FIELDS, Hidden, Secrets, public_part
from rankpress.site.i18n.terms import KNOWN_STATUSES

if TYPE_CHECKING:
    from rankpress.site.data.privacy.definitions import Definitions
    from rankpress.site.data.privacy.survey import Survey

__all__ = ["HIDDEN_CHECK", "PUBLIC_FIELDS", "Hidden", "Privacy", "Published", "privacy_of", "public_part"]

T = TypeVar("T")


def privacy_of(boards: Mapping[str, Sequence[Build]], partial: bool = False) -> dict[str, "Privacy"]:
    """`partial`: some boards are left out for their own problems, so naming one of those is no fault."""
    listed = {board: each for board, each in read_withheld().items() if board in boards or not partial}
    stop_at(problem for board, each in listed.items() for problem in _unknown(boards.get(board, ()), each))
    parts = {b.manifest.snapshot["tests"]: b.part("tests") for builds in boards.values() for b in builds}
    if not any(listed.values()) and not any(t.private for tests in parts.values() for t in tests.values()):
        return {board: Privacy() for board in boards}
    from rankpress.site.data.privacy.definitions import Definitions, Phrases
    from rankpress.site.data.privacy.survey import Survey

    survey = Survey(boards, [(board, entry) for board, each in listed.items() for entry, _ in each])
    phrases = Phrases(survey)
    privacies = {
        name: Privacy(own, survey, Definitions(own, survey, phrases)) for name, own in boards.items()
    }
    statuses = _secret_statuses(survey, privacies)
    for privacy in privacies.values():
        privacy.statuses = statuses
    return privacies


def _secret_statuses(survey: "Survey", privacies: Mapping[str, "Privacy"]) -> dict[str, str]:
    """A status is free text. One that only hidden runs have, or that holds a secret, is not shown."""
    found, shown = set[str](), set(KNOWN_STATUSES)
    for pack in survey.packs:
        published, tests = privacies[pack.build.board].of(pack.build), pack.build.part("tests")
        for status, own in pack.statuses.items():
            found.add(status)
            is_shown = any(test in tests and not published.hidden(test, pack.model) for test in own)
            if is_shown and not survey.secrets.within(status.replace("_", " ")):
                shown.add(status)
    return dict.fromkeys(sorted(found - shown), "failed")


def _unknown(builds: Sequence[Build], entries: Sequence[tuple[Withheld, Source]]) -> Iterator[Problem]:
    """A misspelt id would leave the answer on the site."""
    models = {model for build in builds for model in build.manifest.models}
    tests = set().union(*(build.part("tests") for build in builds if entries))
    for entry, source in entries:
        for key, name, known in (("model", entry.model, models), ("test", entry.test, tests)):
            if name not in known:
                yield Problem(
                    source.at(key), f"no build of this board has the {key} {name}.", suggest(name, known)
                )


class Privacy:
    """Of one board. It is false on a site that has no private test and no withheld answer."""

    def __init__(
        self, builds: Sequence[Build] = (), survey: "Survey | None" = None, rules: "Definitions | None" = None
    ) -> None:
        self._builds, self.survey, self._definitions = builds, survey, rules
        self.secrets = survey.secrets if survey else Secrets()
        self.secret_pictures = survey.questions.secret_pictures if survey else frozenset()
        self.statuses: dict[str, str] = {}  # what is shown in place of a secret one
        self._private = set(map(_identity, survey.questions.private_tests[builds[0].board] if survey else ()))
        self.private_ids = {name for name, *_ in self._private}  # in any build
        self._published: dict[tuple[str, int], Published] = {}

    def __bool__(self) -> bool:
        return self.survey is not None

    def of(self, build: Build) -> Published:
        if (key := (build.board, build.number)) not in self._published:
            self._published[key] = Published(self, build)
        return self._published[key]

    def text(self, text: str) -> str:
        """Any text, without the secrets that it holds. Pass it whole, before it is clipped or escaped."""
        return self.secrets.text(text)

    def prose(self, text: str) -> str:
        """An owner's text about the method, or nothing if it gives something away."""
        return self._definitions.prose(text) if self._definitions else text

    def is_private(self, test: Test) -> bool:
        return bool(self._private) and _identity(test) in self._private

    @cached_property
    def key(self) -> str:
        """A hash of all that decides, beside a build itself, what is left out of it."""
        if not (self.survey and self._definitions):
            return ""
        tests = xxh3_128_hexdigest(repr(sorted(self._private)).encode(errors="replace"))
        return digest([self.survey.key, self._definitions.key, tests, self.statuses])

    @property
    def notes(self) -> Iterator[Problem]:
        """Tells the owner why a test that still is on the board is not shown whole, though it is public."""
        if not self.survey:
            return
        latest, quoting = self._builds[-1], {}
        place = Place(str(BOARDS / latest.board / "tests"))
        for name, version in sorted(self.survey.questions.of(latest).items()):
            if source := version.follows:
                what = (
                    f"test {name} is not published, since it holds the text of the private test "
                    f"{source.test.id} of board {source.board}."
                )
                fix = "Mark it private too. To publish both, set private: false on the private one."
                yield Problem(place, what, fix)
            elif not version.private and (origin := self.secrets.within_test(version.test)):
                quoting[name] = origin
        if quoting:
            name, origin = min(quoting.items())
            what = (
                f"tests in which a passage is shown as {CUT}: {len(quoting):,}. Test {name} quotes "
                f"{'the private' if origin.kind == 'private' else 'a withheld answer to'} test {origin.test} "
                f"of board {origin.board}."
            )
            yield Problem(place, what, "The rest of them is published.")

    def shown(self, build: Build) -> Build:
        """With its description and its statuses redacted, since pages take those from it directly."""
        if not self:
            return build
        twin, settings, ranking = copy(build), build.part("settings"), build.ranking
        if (description := self.text(settings.description)) != settings.description:
            key = "settings", build.manifest.snapshot["settings"]
            twin.shared = build.shared | {key: settings.model_copy(update={"description": description})}
            vars(twin).pop("snapshot", None)
        profiles = {}
        for model, profile in ranking.profiles.items():
            counts = Counter[str]()
            for status, count in profile.statuses.items():
                counts[self.status(status)] += count
            profiles[model] = profile.model_copy(update={"statuses": dict(sorted(counts.items()))})
        vars(twin)["ranking"] = ranking.model_copy(update={"profiles": profiles})
        return twin

    def status(self, status: str) -> str:
        return self.statuses.get(status, status)

    def redact(self, value: T) -> T:
        """The same kind of value, fit to publish. For one that is about an answer, ask `of(build)`."""
        shown: Any = value
        if isinstance(value, Test):
            is_private = self.is_private(value)
            shown = public_part(value) if is_private else self.secrets.test(value)
            shown = shown if shown.private == is_private else shown._replace(private=is_private)
        elif not isinstance(value, Rule | Rubric | DefinitionChange):
            raise TypeError(f"there is no redaction for {type(value).__name__}")
        elif self._definitions:
            shown = self._definitions.redact(value)
        return cast(T, shown)

    def verdict(self, verdict: Verdict, hidden: Hidden | None = None) -> Verdict:
        """`hidden`: why the answer that it is about is not shown."""
        if hidden:
            return public_part(verdict)
        if not self:
            return verdict
        said = {name: getattr(verdict, name) for name in ("reason", "quote", "raw", "found", "missing")}
        error = verdict.error and self.reason(verdict.error)
        return verdict._replace(error=error, **self.secrets.inside(said))

    def steps(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        """Of an answer that is not hidden."""
        if not self:
            return steps
        return tuple(step._replace(reason=step.reason and self.reason(step.reason)) for step in steps)

    def reason(self, reason: Message) -> Message:
        return self._definitions.reason(reason) if self._definitions else reason


def _identity(test: Test) -> tuple[object, ...]:
    """A change of its category, weight or rule leaves it the same test."""
    reference = test.expected, tuple(test.values.values()), test.must
    return test.id, test.prompt or test.description, reference, test.images
