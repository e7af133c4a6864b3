"""Private tests and withheld answers count, but their text is published nowhere.

Whatever a page takes from a build and may hold such text goes through `Privacy.redact` first.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, TypeVar, cast

from pydantic import BaseModel

from rankpress.model.board import Run, Test
from rankpress.model.changes import DefinitionChange
from rankpress.model.digests import digest
from rankpress.model.judging import Label, Rubric, Verdict
from rankpress.model.layout import BOARDS
from rankpress.model.messages import Message
from rankpress.model.problems import Place, Problem
from rankpress.model.results import Result, Step
from rankpress.model.rules import ONE_OFF, Definition, Example, Extract, Rule
from rankpress.ranking.graders.calibration import Disagreement
from rankpress.record.build import Build
from rankpress.site.data.private_questions import Boards, Version, question_of, versions_of
from rankpress.site.data.secrets import PrivateTexts, Secrets
from rankpress.site.data.withheld_answers import WithheldAnswers, withheld_answers

T = TypeVar("T")
Hidden = Literal["private", "withheld"]

HIDDEN_CHECK = "private"  # the type of the only check that a hidden rule shows
# All that is published of a hidden value. A field that is not listed, as a new one is, comes out empty.
PUBLIC_FIELDS: dict[type, set[str]] = {
    Test: {"id", "category", "rule", "rubric", "weight", "group", "critical", "facets"},
    Run: {"test", "repeat", "status", "date", "latency_s", "input_tokens", "output_tokens", "cost", "score"}
    | {"measures", "n", "standard_error"},
    Result: {"test", "repeat", "status", "outcome", "content", "effective", "followed_format", "match"},
    Verdict: {"test", "judge", "date", "label", "score", "fault", "batch", "imported", "pair", "prompt"},
    Label: {"test", "correct", "by", "kind", "sample", "seed", "planted"},
    Disagreement: {"label", "verdict", "counted"},
    Rubric: {"version", "binary", "ranges"},
}
_PLAIN_OPTIONS = {"type", "gate", "weight", "settles", "source", "scale"}
_PIECE_CHARS = 20  # a shorter text is part of a withheld answer by chance


def privacy_of(boards: Boards, partial: bool = False) -> dict[str, "Privacy"]:
    """`partial`: some boards are left out for their own problems, so naming one of those is no fault."""
    versions, withheld = versions_of(boards), withheld_answers(boards, partial)
    texts = PrivateTexts(versions)
    return {
        board: Privacy(builds, [each for each in versions if each.board == board], texts, withheld[board])
        for board, builds in boards.items()
    }


class Privacy:
    """Of one board. Given nothing but its builds, it knows neither the other boards nor withheld.yml."""

    def __init__(
        self,
        builds: Sequence[Build],
        versions: Sequence[Version] | None = None,
        texts: PrivateTexts | None = None,
        withheld: WithheldAnswers | None = None,
    ) -> None:
        versions = versions_of({"": builds}) if versions is None else versions
        self._private = [version for version in versions if version.private]
        self.tests = frozenset(version.test.id for version in self._private)  # private in some build
        # An id may have stood for a private question first, and for a public one later.
        self._public = {_identity(v.test) for v in versions if not v.private and v.test.id in self.tests}
        self._public -= {_identity(version.test) for version in self._private}
        self._build_count = len(builds)
        self._texts, self._withheld = texts or PrivateTexts(versions), withheld or WithheldAnswers()
        private = [version.test for version in self._private]
        self._secrets = Secrets(builds, self._texts, private, self.is_private)

    def text(self, text: str) -> str:
        """Any text, without the secrets that it holds."""
        return "…" if self._quotes_withheld(text, None) else text

    def of(self, build: Build) -> "Published":
        return Published(self, build)

    def is_private(self, test: Test) -> bool:
        return test.id in self.tests and _identity(test) not in self._public

    def tests_in(self, build: Build) -> frozenset[str]:
        """The ids that stand for a private test in this build."""
        tests = build.part("tests")
        return frozenset(name for name in self.tests if name in tests and self.is_private(tests[name]))

    def withheld_of(self, model: str) -> dict[str, str]:
        """By test, the owner's reason."""
        return {test: of_test[model] for test, of_test in self._withheld.reasons.items() if model in of_test}

    def hidden(self, test: str, *models: str) -> Hidden | None:
        """Why the answer of one of these models is not shown. With no model: that of any model."""
        if test in self.tests:
            return "private"
        withheld = self._withheld.reasons.get(test, {})
        return "withheld" if (withheld.keys() & models if models else withheld) else None

    def hides_label(self, label: Label) -> Hidden | None:
        if label.test in self.tests:
            return "private"
        texts = label.output, label.messages or ""
        return "withheld" if any(self._quotes_withheld(text, label.test) for text in texts) else None

    def prose(self, text: str) -> str:
        """An owner's text about the method, or nothing if it gives something away."""
        return "" if self._repeats(text) else text

    @cached_property
    def reasons_key(self) -> str:
        """A hash of all that decides how the reasons of answers that are not hidden are redacted."""
        if not self._secrets:
            return ""
        private = sorted((version.test.id, version.test.expected) for version in self._private)
        return digest([self._secrets.hidden_options, sorted(self._texts.whole), private])

    @cached_property
    def key(self) -> str:
        """The same for all that is left out of answers, results and verdicts."""
        texts = {test: sorted(texts) for test, texts in self._withheld.texts.items()}
        return digest(
            [self.reasons_key, sorted(self.tests), sorted(self._public), self._withheld.reasons, texts]
        )

    @property
    def notes(self) -> Iterator[Problem]:
        """Tells the owner why a test that still is on the board is not shown, though it says it is public."""
        for version in self._private:
            if (source := version.follows) and version.builds.stop == self._build_count:
                what = (
                    f"test {version.test.id} is not published, since it holds the text of the private test "
                    f"{source.test.id} of board {source.board}."
                )
                fix = "Mark it private too. To publish both, set private: false on the private one."
                yield Problem(Place(str(BOARDS / version.board / "tests")), what, fix)

    def redact(self, value: T, *models: str) -> T:
        """The same kind of value, fit to publish. `models`: whose answers it is about, as for `hidden`."""
        return cast(T, self._redacted(value, models))

    def _redacted(self, value: object, models: Sequence[str]) -> object:
        match value:
            case Test() if self.is_private(value):
                return public_part(value)._replace(private=True)
            case Test():
                return value._replace(private=False) if value.private else value
            case Run() | Result() | Verdict() if self.hidden(value.test, *models):
                return public_part(value)
            case Result():
                return value._replace(steps=self.steps(value.steps))
            case Run() | Verdict():
                return value
            case Label():
                return public_part(value) if self.hides_label(value) else value
            case Disagreement(label=label, verdict=verdict) if self.hides_label(label):
                parts = {"label": public_part(label), "verdict": verdict and public_part(verdict)}
                return public_part(value).model_copy(update=parts)
            case Disagreement():
                return value.model_copy(update={"reasons": tuple(map(self._reason, value.reasons))})
            case Rule():
                return self._rule(value) if self._secrets or self._withheld.texts else value
            case Rubric():
                return self._rubric(value)
            case DefinitionChange():
                ends = {
                    (value.kind, value.name, value.version),
                    (value.kind, value.old_name, value.old_version),
                }
                shared = ends.isdisjoint(self._secrets.own)
                return value.model_copy(
                    update={"notes": self._notes(value.notes, value.kind) if shared else {}}
                )
        raise TypeError(f"there is no redaction for {type(value).__name__}")

    def steps(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        """Of an answer that is not hidden."""
        if not self.reasons_key:
            return steps
        return tuple(step._replace(reason=step.reason and self._reason(step.reason)) for step in steps)

    def _reason(self, reason: Message) -> Message:
        """It may quote an option that the rule's page hides, and a Python rule may write anything."""
        options, free = self._secrets.hidden_options, reason.id.startswith("python.")
        telling = (
            name
            for name, text in reason.args.items()
            if any(option in text for option in options) or (free and self._secrets.repeats(text))
        )
        return reason._replace(args=reason.args | dict.fromkeys(telling, "…"))

    def _rule(self, rule: Rule) -> Rule:
        old = rule.definition
        has_options = old.extracts or any(check.keys() - _PLAIN_OPTIONS for check in old.checks)
        # The patterns or values of a rule that only private tests use are those tests' reference.
        own = ("rule", rule.name, rule.version) in self._secrets.own
        if own and (has_options or rule.name.startswith(ONE_OFF)):
            return Rule(rule.name, Definition(version=old.version, checks=({"type": HIDDEN_CHECK},)), {})
        public = Definition(
            version=old.version,
            format=old.format,
            description=self.prose(old.description),
            changes=self._notes(old.changes, "rule"),
            extract=tuple(Extract.model_validate(self._options(way.written())) for way in old.extracts),
            checks=tuple(map(self._options, old.checks)),
            examples=() if own else tuple(filter(self._is_harmless, old.examples)),
        )
        files = {
            path: b"" if self._repeats(data.decode(errors="replace")) else data
            for path, data in rule.files.items()
        }
        return Rule(rule.name, public, files)

    def _rubric(self, rubric: Rubric) -> Rubric:
        private = self._secrets.rubrics.get((rubric.version, rubric.meaning), set())
        if private is None:
            return public_part(rubric)
        categories = {name: text for name, text in rubric.categories.items() if name not in private}
        return public_part(rubric).model_copy(
            update={
                "description": self.prose(rubric.description),
                "criteria": self.prose(rubric.criteria),
                "changes": self._notes(rubric.changes, "rubric"),
                "categories": {name: text for name, text in categories.items() if self.prose(text) == text},
            }
        )

    def _options(self, check: dict[str, Any]) -> dict[str, Any]:
        return {
            option: "…" if option not in ("type", "final") and self._repeats(str(value)) else value
            for option, value in check.items()
        }

    def _notes(self, notes: dict[int, str], kind: str) -> dict[int, str]:
        """A rubric's note that names a private category describes criteria that are not published."""
        names = set().union(*filter(None, self._secrets.rubrics.values())) if kind == "rubric" else ()
        return {
            version: text
            for version, text in notes.items()
            if not (self._repeats(text) or any(name.casefold() in text.casefold() for name in names))
        }

    def _is_harmless(self, example: Example) -> bool:
        output = example.output or ""
        return not (
            (self._secrets and self._secrets.gives_away(example))
            or self._repeats(f"{output}\n{example.note}")
            or self._quotes_withheld(output, example.test)
        )

    def _repeats(self, text: str) -> bool:
        return self._secrets.repeats(text) or self._quotes_withheld(text, None)

    def _quotes_withheld(self, text: str, test: str | None) -> bool:
        """Whether one of the two holds the other. A short text counts only as an answer to the same test."""
        text = text.strip()
        for name, answers in self._withheld.texts.items() if text else ():
            for answer in map(str.strip, answers):
                is_long = min(len(text), len(answer)) >= _PIECE_CHARS
                if (is_long and (text in answer or answer in text)) or (
                    name == test and answer.endswith(text)
                ):
                    return True
        return False


class Published:
    """What the site shows of one build."""

    def __init__(self, privacy: Privacy, build: Build) -> None:
        self._privacy, self._build = privacy, build
        self.private, self.text = privacy.tests_in(build), privacy.text
        self.hidden, self.redact = privacy.hidden, privacy.redact

    def test(self, name: str) -> Test:
        return self.redact(self._build.part("tests")[name])

    def hidden_of(self, model: str) -> dict[str, Hidden]:
        """By test: the model's answers that are not shown."""
        withheld: dict[str, Hidden] = dict.fromkeys(self._privacy.withheld_of(model), "withheld")
        return withheld | dict.fromkeys(self.private, "private")


def public_part(value: T) -> T:
    """The value with only its public fields. Each other one has its default, or else is empty."""
    kind: Any = type(value)
    whole: Any = value
    is_model = isinstance(value, BaseModel)
    fields = dict(whole) if is_model else whole._asdict()
    if is_model:
        required = {name for name, field in kind.model_fields.items() if field.is_required()}
    else:
        required = fields.keys() - kind._field_defaults.keys()
    public = PUBLIC_FIELDS[kind]
    kept = {name: fields[name] if name in public else type(fields[name])() for name in required | public}
    return cast(T, kind.model_construct(**kept) if is_model else kind(**kept))


def _identity(test: Test) -> tuple[str, str, tuple[str, ...]]:
    return test.id, question_of(test), test.expected
