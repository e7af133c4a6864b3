"""Takes a run to the first outcome that fits it."""

from collections.abc import Collection, Mapping

from rankpress.model.board import Run, Test
from rankpress.model.judging import Judge, Verdict
from rankpress.model.messages import because
from rankpress.model.results import Result, Step
from rankpress.model.snapshot import Snapshot
from rankpress.scoring.cleaning import clean, technical_status
from rankpress.scoring.compiled import CompiledRule
from rankpress.scoring.verdict_lookup import VerdictLookup

_NO_RULE = Step("status", "not_reached", None, False, because("run.no_rule"))
_UNTRUSTED = Step("status", "open", None, False, because("judge.untrusted"))


class Scorer:
    """Compiles each rule once, when its first answer comes."""

    def __init__(
        self,
        snapshot: Snapshot,
        verdicts: Mapping[str, Verdict] | None = None,
        untrusted: Collection[str] = (),
        judge: Judge | None = None,
    ) -> None:
        """`judge` stands in for the board's own, to set two judges side by side."""
        self.snapshot = snapshot
        self.lookup = VerdictLookup(snapshot, {} if verdicts is None else verdicts, judge)
        self._untrusted = untrusted
        self._rules: dict[str, CompiledRule] = {}

    def score(self, run: Run) -> Result:
        test = self.snapshot.tests[run.test]
        if test.rule is None:
            return self._without_rule(run, test)
        result = self.compiled(test.rule).score(run, test)
        if test.id not in self._untrusted:
            return result
        # The verdicts stay visible, since they are the evidence against the judge.
        return result._replace(
            outcome="untrusted",
            content=None,
            effective=None,
            followed_format=None,
            match=None,
            steps=(_UNTRUSTED, *result.steps),
        )

    def _without_rule(self, run: Run, test: Test) -> Result:
        if self.snapshot.can_count(test):  # whatever measured the answer has seen how it ended
            return Result(run.test, run.repeat, run.status, "measured" if run.status == "ok" else "failed")
        status = technical_status(run, clean(run.output))
        return Result(run.test, run.repeat, status, "no_rule", steps=(_NO_RULE,))

    def compiled(self, name: str) -> CompiledRule:
        if name not in self._rules:
            rule, settings = self.snapshot.rules[name], self.snapshot.settings
            self._rules[name] = CompiledRule(rule, settings.language, self.lookup.ask, settings.classes)
        return self._rules[name]
