"""What the owner should know about a rule that does not fit its answers."""

from collections.abc import Iterator

from rankpress.model.layout import BOARDS
from rankpress.model.problems import Place, Problem
from rankpress.ranking.graders.rule_fit import failed_rules
from rankpress.record.build import Build
from rankpress.scoring.compiled import CRASHED


def rule_notes(build: Build) -> Iterator[Problem]:
    place = Place(str(BOARDS / build.board))
    for report in failed_rules(build.calibration, build.snapshot.settings):
        found = report.agreement
        what = (
            f"rule {report.rule} fails against the labels, and is marked so on the site: it rejects "
            f"{found.false_rejects:,} of {found.passed.of:,} right answers and accepts "
            f"{found.false_accepts:,} of {found.caught.of:,} wrong ones."
        )
        yield Problem(place, what, f"Correct the rule or the labels. {_trial(build, report.rule)}")
    for strict in build.ranking.strict_rules:
        what = (
            f"rule {strict.rule} rejects about {strict.rejected:,} of {strict.answers:,} answers although "
            f"they hold the reference, and is marked so on the site. It affects {strict.model} most."
        )
        fix = f"Unless it is meant to be this strict, use the rule answer. {_trial(build, strict.rule)}"
        yield Problem(place, what, fix)
    for model, profile in build.ranking.profiles.items():
        results = build.results(model) if profile.outcomes.get("unscored") else ()
        if crashed := [each for each in results if any(why.id == CRASHED for why in each.reasons())]:
            tests = ", ".join(list(dict.fromkeys(each.test for each in crashed))[:5])
            what = (
                f"a check failed on answers of {model}, which have no score: {len(crashed)}, as on {tests}."
            )
            yield Problem(place, what, "This is a bug in rankpress. Please report it with one such answer.")


def _trial(build: Build, rule: str) -> str:
    return f"To see its results, run: rankpress check {build.board} --rule {rule}"
