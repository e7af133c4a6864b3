"""What the owner should know about a build, although it does not stop the build."""

from collections.abc import Iterator, Sequence

from rankpress.changelog.stored_scores import disagreements, tests_with_fewer_runs
from rankpress.model.layout import BOARDS
from rankpress.model.problems import Place, Problem
from rankpress.model.votes import UNPLACED
from rankpress.ranking.graders.rule_fit import failed_rules
from rankpress.ranking.metrics import metric, ranking_metric
from rankpress.ranking.scorecard import suffices
from rankpress.ranking.statistics import TIE
from rankpress.record.build import Build, private_tests
from rankpress.scoring.compiled import CRASHED
from rankpress.scoring.verdict_lookup import agreed_labels, run_of, subject

_Notes = Iterator[tuple[str, str]]  # what is the matter, and the fix


def advice(build: Build) -> Iterator[Problem]:
    # Each with the place in the board's folder that its notes point to.
    for notes, place in (
        (_on_votes, "votes"),
        (_on_tests, "tests"),
        (_on_gaps, "runs"),
        (_on_runs, "runs"),
        (_on_labels, "labels"),
        (_on_rules, ""),
        (_on_pairs, "board.yml"),
        (_on_judge, "board.yml"),
    ):
        yield from (Problem(Place(str(BOARDS / build.board / place)), *note) for note in notes(build))


def disclosures(history: Sequence[Build], build: Build) -> Iterator[Problem]:
    """Using a private test's id for a public test would publish the private one in the older builds."""
    private = private_tests(history)
    for test in (test for test in build.snapshot.in_order if test.id in private and not test.private):
        what = f"test {test.id} is no longer private, so its texts and answers are published."
        fix = "To keep it off the site, set private: true."
        yield Problem(Place(str(BOARDS / build.board / "tests")), what, fix)


def _on_votes(build: Build) -> _Notes:
    if build.snapshot.settings.ranks_by_votes and not build.ranking.votes:
        fix = "Put votes there, or set baseline and judge in board.yml and run: rankpress judge"
        yield "no vote counts, so no model is ranked.", fix
        return
    for entry in build.ranking.entries:
        if entry.unplaced:
            fix = "Add its missing runs or verdicts." if entry.unplaced == "coverage" else "Add votes on it."
            yield f"{entry.model} is unranked. {UNPLACED[entry.unplaced].worded()}", fix


def _on_tests(build: Build) -> _Notes:
    ranking, has_rules = build.ranking, build.ranking.tests["no_rule"] < sum(build.ranking.tests.values())
    if ranking.entries and not (has_rules or build.snapshot.settings.ranks_by_votes):
        fix = "Give the tests a rule, or name one for all of them under rule in board.yml."
        yield "no test counts, so no model is ranked.", fix


def _on_gaps(build: Build) -> _Notes:
    settings, entries = build.snapshot.settings, build.ranking.entries
    if not (entries or settings.ranks_by_votes):
        yield "the board has no runs.", "Put the models' answers there."
    if settings.ranks_by_votes or not build.ranking.tests["scored"]:
        return
    is_measure = settings.rank_by in settings.measures
    lacks, worst = ("value", "counts as the worst value") if is_measure else ("run", "scores 0")
    ranked = [entry for entry in entries if entry.rank]
    if settings.reported and 0 < len(unsure := [e.model for e in ranked if not e.interval]) < len(ranked):
        what = f"{unsure[0]} has a total without n or standard_error, so no model gets a rank range."
        yield what, f"Add either to every total. Models that lack one: {len(unsure)}."
    add_runs = "Add its missing runs. `rankpress check` names the tests."
    for entry in entries:
        model = entry.model
        if entry.coverage < 1 - TIE and ranking_metric(settings).needs_every_test:
            yield f"{model} is unranked: {settings.rank_by} needs a {lacks} on every counted test.", add_runs
        elif entry.rank is None and not suffices(entry.coverage, settings):
            what = f"{model} is unranked: its coverage of {entry.coverage:.1%} is under min_coverage."
            yield what, "Add its missing runs or verdicts, or lower min_coverage in board.yml."
        elif entry.rank and entry.missing:
            yield f"counted tests that {model} has not run, each of which {worst}: {entry.missing}.", add_runs
        for name in (name for name, value in entry.metrics.items() if value is None):
            needed = metric(name, settings).repeats
            lacking = "no rank and no" if name == build.ranking.rank_by else "no"
            if name == "majority" and entry.effective is not None:
                what = f"{model} has {lacking} majority: its wrong answers cannot be compared."
                yield what, "Give each run its final answer as output, or the rule an extract."
            elif needed > 1 and (tests := tests_with_fewer_runs(build, model, needed, at_least=1)):
                what = f"{model} has {lacking} {name}: it has under {needed} repeats of {_some(tests)}."
                yield what, f"Run each test at least {needed} times."


def _on_runs(build: Build) -> _Notes:
    for model, profile in build.ranking.profiles.items():
        if profile.disagreements:
            counts = f"{profile.disagreements} of {profile.second_opinions} runs"
            tests = list(dict.fromkeys(each.test for each in disagreements(build, model)))
            what = f"the rule disagrees with the recorded score on {counts} of {model}: {_some(tests)}."
            yield what, "The rule's score counts. To use the recorded one, set rule: recorded."
        if profile.runs and "ok" not in profile.statuses:
            what = f"every run of {model} failed: {', '.join(profile.statuses)}."
            yield what, "If they did not fail, check its status, error and done_reason columns."
    if waiting := build.ranking.tests["not_counted"]:
        fix = "A test counts once more than half of the active models with full runs have run it."
        yield f"tests that are not counted yet: {waiting}.", fix
    for test, models in build.changes.outdated.items():
        what = f"the prompt of test {test} changed, but the runs of {', '.join(models)} did not."
        yield what, "Run the test again, or go back to the prompt that was answered."


def _some(tests: Sequence[str]) -> str:
    more = f" and {len(tests) - 5} more" if len(tests) > 5 else ""
    return f"{'test' if len(tests) == 1 else 'tests'} {', '.join(tests[:5])}{more}"


def _on_labels(build: Build) -> _Notes:
    labelled = {subject(run_of(label)) for label in build.snapshot.labels}
    for test, _ in sorted(labelled - agreed_labels(build.snapshot.labels).keys()):
        what = f"the labels on an answer to test {test} are tied, so they are ignored."
        yield what, "Correct one of them, or add another."


def _on_rules(build: Build) -> _Notes:
    trial = f"To see its results, run: rankpress check {build.board} --rule"
    for report in failed_rules(build.calibration, build.snapshot.settings):
        found = report.agreement
        what = (
            f"rule {report.rule} fails against the labels, and is marked so on the site: it rejects "
            f"{found.false_rejects:,} of {found.passed.of:,} right answers and accepts "
            f"{found.false_accepts:,} of {found.caught.of:,} wrong ones."
        )
        yield what, f"Correct the rule or the labels. {trial} {report.rule}"
    for strict in build.ranking.strict_rules:
        what = (
            f"rule {strict.rule} rejects about {strict.rejected:,} of {strict.answers:,} answers although "
            f"they hold the reference, and is marked so on the site. It affects {strict.model} most."
        )
        yield what, f"Unless it is meant to be this strict, use the rule answer. {trial} {strict.rule}"
    for model, profile in build.ranking.profiles.items():
        results = build.results(model) if profile.outcomes.get("unscored") else ()
        if crashed := [each for each in results if any(why.id == CRASHED for why in each.reasons())]:
            count, tests = len(crashed), ", ".join(list(dict.fromkeys(each.test for each in crashed))[:5])
            what = f"a check failed on answers of {model}, which have no score: {count}, as on {tests}."
            yield what, "This is a bug in rankpress. Please report it with one such answer."


def _why_untrusted(*states: str) -> str:
    return "failed its check" if "failed" in states else "follows one that failed and is not checked yet"


def _on_pairs(build: Build) -> _Notes:
    if not (judge := build.vote_report.judge) or build.ranking.votes is None:
        return
    review, again = f"rankpress review {build.board} --pairs", f"rankpress judge {build.board}"
    if not judge.trusted:
        what = f"the judge {_why_untrusted(judge.state)}, so its votes do not count."
        yield what, f"Try a better one, and vote: {review}"
    elif judge.state == "unchecked":
        what = "the judge's votes are unchecked, and are marked so on the site."
        yield what, f"Vote on some of its pairs: {review}"
    if judge.errors:
        yield f"pairs of answers with a judge error: {judge.errors}.", f"Try them again with: {again}"


def _on_judge(build: Build) -> _Notes:
    if not (judges := build.calibration.judges):
        return
    review, again = f"rankpress review {build.board}", f"rankpress judge {build.board}"
    if not build.calibration.trusted:
        why = _why_untrusted(judges[0].state, *judges[0].states.values())
        what = f"the judge {why}, so its tests are untrusted and do not count."
        yield what, f"Try a better model, prompt or rubric, and label answers: {review}"
    if untrusted := ", ".join(build.calibration.untrusted_rubrics):
        what = f"the judge is not trusted on these rubrics, so their tests do not count: {untrusted}."
        yield what, f"Try a better model or rubric, and label answers: {review}"
    if build.calibration.unchecked:
        what = "the judge is unchecked, and is marked so on the site."
        yield what, f"Label some right and some wrong answers: {review}"
    if unjudged := sum(each.unjudged for each in judges):
        yield f"labelled answers without a verdict: {unjudged}.", f"Run: {again}"
    for model, profile in build.ranking.profiles.items():
        if profile.self_judged:
            yield f"the judge grades its own model, {model}.", "Prefer a judge that is not ranked."
        if faults := profile.outcomes.get("judge_error", 0) + profile.outcomes.get("anomaly", 0):
            what = f"answers of {model} with a judge error or an anomaly: {faults}."
            yield what, f"Try them again with: {again}"
