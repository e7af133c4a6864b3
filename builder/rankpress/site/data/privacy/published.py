"""Which answers of a build are hidden: to private tests, in withheld.yml, and those that say the same."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from rankpress.model.board import Run, Test
from rankpress.model.digests import digest
from rankpress.model.judging import Label, Verdict
from rankpress.model.results import Result
from rankpress.record.build import Build
from rankpress.site.data.privacy.secrets import MANY, Hidden, Origin, public_part

if TYPE_CHECKING:
    from rankpress.site.data.privacy import Privacy
    from rankpress.site.data.privacy.survey import Survey

T = TypeVar("T")


class Published:
    """What the site shows of one build."""

    def __init__(self, privacy: "Privacy", build: Build) -> None:
        self._privacy, self._survey, self._build, self.text = privacy, privacy.survey, build, privacy.text
        self._withheld: dict[str, dict[str, str]] = {}

    @cached_property
    def private(self) -> frozenset[str]:
        """The ids of its private tests."""
        tests = self._build.part("tests").values() if self._privacy else ()
        return frozenset(test.id for test in tests if self._privacy.is_private(test))

    @cached_property
    def key(self) -> str:
        """A hash of all that is left out. Builds that agree in it may share what they publish."""
        if not self._privacy:
            return ""
        withheld = {model: own for model in self._build.manifest.models if (own := self.withheld_of(model))}
        return digest([self._privacy.key, sorted(self.private), withheld, sorted(self._partly)])

    def test(self, name: str) -> Test:
        test: Test = self._build.part("tests")[name]
        return self._privacy.redact(test)

    def withheld_of(self, model: str) -> dict[str, str]:
        """By test: why the answer is not shown though the test is. Empty if it repeats a private test."""
        if (survey := self._survey) and model not in self._withheld:
            versions = survey.questions.of(self._build)
            origins = dict(self._repeating(survey, model)) | survey.named.get((self._build.board, model), {})
            self._withheld[model] = {
                test: self.text(origin.reason)
                for test, origin in sorted(origins.items())
                if test in versions and not versions[test].private
            }
        return self._withheld.get(model, {})

    def _repeating(self, survey: "Survey", model: str) -> Iterator[tuple[str, Origin]]:
        """A long secret counts anywhere, and a short one where the same model answers the same question."""
        texts, short = survey.secrets.texts, list[tuple[str, Origin]]()
        for pack, replaced in survey.newest_first(self._build, model):
            for test, keys in ((run[0], keys) for run, keys in pack.holding.items() if run not in replaced):
                yield from ((test, texts[key]) for key in keys if key in texts)
                versions = (survey.questions.of(build).get(test) for build in (self._build, pack.build))
                asked = {version.identity for version in versions if version}
                short += (
                    (test, each.origin)
                    for key in keys
                    for each in survey.short.get(key, ())
                    if each.question in asked and survey.may_be_one(model, each.model)
                )
        # Where many tests have the same prompt, or none, it does not tell which of them is meant.
        matches = Counter(origin for _, origin in set(short))
        yield from ((test, origin) for test, origin in short if matches[origin] <= MANY)

    def hidden_of(self, model: str) -> dict[str, Hidden]:
        """By test: the model's answers that are not shown."""
        withheld: dict[str, Hidden] = dict.fromkeys(self.withheld_of(model), "withheld")
        return withheld | dict.fromkeys(self.private, "private")

    def hidden_in(self, model: str, name: str) -> frozenset[str]:
        """The tests whose rows in a pack are not shown. A row that was replaced stays as secret as it was."""
        hidden = self.private.union(self.withheld_of(model))
        for pack, replaced in self._survey.newest_first(self._build, model) if self._survey else ():
            if pack.name == name:
                then = self._privacy.of(pack.build)
                return hidden | {run[0] for run in replaced & pack.runs if then.hidden(run[0], model)}
        return hidden

    def hidden(self, test: str, *models: str) -> Hidden | None:
        """Why the answer of one of these models is not shown. With no model: any, or a labelled one."""
        # Votes may name a test that the build does not hold.
        if test in self.private or (
            test in self._privacy.private_ids and test not in self._build.part("tests")
        ):
            return "private"
        hides = any(test in self.withheld_of(model) for model in models) if models else test in self._partly
        return "withheld" if hides else None

    @cached_property
    def _partly(self) -> set[str]:
        if not self._privacy:
            return set()
        labelled = {label.test for label in self._build.part("labels") if self.hides_label(label)}
        return labelled.union(*map(self.withheld_of, self._build.manifest.models))

    def hides_label(self, label: Label) -> Hidden | None:
        if label.test in self.private:
            return "private"
        return "withheld" if self._survey and self._survey.is_secret_label(self._build, label) else None

    def redact(self, value: T, *models: str) -> T:
        """The same kind of value, fit to publish. `models`: whose answers it is about, as for `hidden`."""
        if not self._privacy:
            return value
        privacy, text, shown = self._privacy, self.text, cast(Any, value)
        if isinstance(value, Run | Result):
            shown = shown._replace(status=privacy.status(value.status))
        match value:
            case Run() | Result() | Verdict() if self.hidden(value.test, *models):
                shown = public_part(shown)
            case Label() if self.hides_label(value):
                shown = public_part(value)
            case Run(messages=messages, done_reason=reason):
                turns = messages and privacy.secrets.conversation(messages)
                shown = shown._replace(messages=turns, done_reason=reason and text(reason))
            case Result(steps=steps, extracted=extracted):
                shown = shown._replace(steps=privacy.steps(steps), extracted=extracted and text(extracted))
            case Verdict():
                shown = privacy.verdict(value)
            case Label(messages=messages):
                turns = messages and privacy.secrets.conversation(messages)
                shown = value.model_copy(update={"note": text(value.note), "messages": turns})
            case _:
                shown = privacy.redact(value)
        return cast(T, shown)
