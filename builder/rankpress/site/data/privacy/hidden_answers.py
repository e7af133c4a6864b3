"""Which answers to public tests are not shown: those that withheld.yml names, and those that say the same."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from xxhash import xxh3_128_hexdigest

from rankpress.model.digests import digest
from rankpress.model.judging import Label
from rankpress.record.build import Build
from rankpress.site.data.privacy.finder import key_of
from rankpress.site.data.privacy.questions import MANY, Boards
from rankpress.site.data.privacy.secrets import Origin, parts_of_run
from rankpress.site.data.privacy.survey import Pack, RunKey, Survey
from rankpress.site.i18n.terms import KNOWN_STATUSES

_SOME_FAILURE = "failed"


class HiddenAnswers:
    """Of a whole site."""

    def __init__(self, boards: Boards, survey: Survey) -> None:
        self.survey, self._secrets = survey, survey.secrets
        self._models = [build.manifest.models.keys() for builds in boards.values() for build in builds]
        self._withheld: dict[tuple[str, int, str], dict[str, str]] = {}

    def withheld(self, build: Build, model: str) -> dict[str, str]:
        """By test, the owner's reason. It is empty for an answer that repeats a private test."""
        if (key := (build.board, build.number, model)) not in self._withheld:
            named, versions = self.survey.named.get((build.board, model), {}), self.survey.questions.of(build)
            origins = dict(self._repeating(build, model)) | named
            self._withheld[key] = {
                test: self._secrets.text(origin.reason)
                for test, origin in sorted(origins.items())
                if test in versions and not versions[test].private
            }
        return self._withheld[key]

    def replaced(self, build: Build, model: str, name: str) -> set[str]:
        """The tests whose rows in a pack are secret and no longer in use. Their ids may be public now."""
        packs = self._packs(build, model)
        at = [pack.name for pack in packs].index(name)
        if not (later := {run for pack in packs[at + 1 :] for run in pack.runs}):
            return set()
        pack, versions = packs[at], self.survey.questions.of(packs[at].build)
        hidden = {test for test, version in versions.items() if version.private}
        hidden.update(self.withheld(pack.build, model))
        return {run[0] for run in pack.runs if run in later and run[0] in hidden}

    def hides_label(self, build: Build, label: Label) -> bool:
        said, _ = parts_of_run(label.output, label.messages)
        version = self.survey.questions.of(build).get(label.test)
        short = (each for text in said for each in self.survey.short.get(key_of(text), ()))
        return (
            any(map(self._secrets.within, said))
            or self.survey.is_pasted(label.output, "withheld")
            or any(
                (each.origin.board, each.origin.test) == (build.board, label.test)
                or (version and version.identity == each.question)
                for each in short
            )
        )

    @cached_property
    def statuses(self) -> dict[str, str]:
        """A status is free text. One that only hidden runs have, or that holds a secret, is not shown."""
        found, shown = set[str](), set(KNOWN_STATUSES)
        for pack in self.survey.packs:
            versions, withheld = self.survey.questions.of(pack.build), self.withheld(pack.build, pack.model)
            for status, tests in pack.statuses.items():
                found.add(status)
                public = (test in versions and not versions[test].private for test in tests - withheld.keys())
                if any(public) and not self._secrets.within(status.replace("_", " ")):
                    shown.add(status)
        return dict.fromkeys(sorted(found - shown), _SOME_FAILURE)

    @cached_property
    def key(self) -> str:
        """Of all that decides which answers are hidden, and what is cut out of other texts."""
        survey, texts, answers = self.survey, self._secrets.texts, self._secrets.answers
        cues = sorted(self._secrets.questions), [(key, sorted(answers[key])) for key in sorted(answers)]
        return digest(
            [
                xxh3_128_hexdigest(b"\0".join(texts)),
                sorted({(origin.reason, key.decode()) for key, origin in texts.items() if origin.reason}),
                repr([cues, dict(survey.named), dict(survey.short), self.statuses]),
                sorted(survey.sample_is_shown.items()),
            ]
        )

    def _packs(self, build: Build, model: str) -> list[Pack]:
        names = build.manifest.models[model].packs if model in build.manifest.models else ()
        return [self.survey.packs_of[build.board, build.number][model, name] for name in names]

    def _repeating(self, build: Build, model: str) -> Iterator[tuple[str, Origin]]:
        """A long secret counts anywhere, and a short one where the same model answers the same question."""
        texts, questions, later = self._secrets.texts, self.survey.questions, set[RunKey]()
        short: list[tuple[str, Origin]] = []
        for at, pack in reversed(list(enumerate(self._packs(build, model)))):
            for test, keys in ((run[0], keys) for run, keys in pack.holding.items() if run not in later):
                yield from ((test, texts[key]) for key in keys if key in texts)
                versions = (questions.of(each).get(test) for each in (build, pack.build))
                asked = {version.identity for version in versions if version}
                short += (
                    (test, each.origin)
                    for key in keys
                    for each in self.survey.short.get(key, ())
                    if each.question in asked and self._may_be_one(model, each.model)
                )
            later.update(pack.runs if at else ())
        # Where many tests have the same prompt, or none, it does not tell which of them is meant.
        matches = Counter(origin for _, origin in set(short))
        yield from ((test, origin) for test, origin in short if matches[origin] <= MANY)

    def _may_be_one(self, model: str, other: str) -> bool:
        """Two models that one build holds are not one under two names."""
        return model == other or not any(model in models and other in models for models in self._models)
