"""What the owner should know about a build, though it is no reason to refuse it."""

from collections.abc import Iterator, Sequence

from rankpress.builds.record import Build, private_tests
from rankpress.model.layout import BOARDS
from rankpress.model.problems import Place, Problem
from rankpress.scoring.cleaning import clean
from rankpress.scoring.judging import agreed_labels


def advice(build: Build) -> Iterator[Problem]:
    folder, ranking = BOARDS / build.board, build.ranking
    runs = Place(str(folder / "runs"))
    if not ranking.entries:
        yield Problem(runs, "the board has no runs.", "Put the models' answers there.")
    elif ranking.tests["no_rule"] == sum(ranking.tests.values()):
        mend = "Give the tests a rule, or name one for all of them under rule in board.yml."
        yield Problem(Place(str(folder / "tests")), "no test counts, so no model is ranked.", mend)
    elif ranking.tests["scored"]:
        for entry in ranking.entries:
            if entry.rank is None:
                what = (
                    f"{entry.model} is unranked: its coverage of {entry.coverage:.1%} is under min_coverage."
                )
                yield Problem(
                    runs, what, "Add its missing runs or verdicts, or lower min_coverage in board.yml."
                )
    for model, profile in ranking.profiles.items():
        if "ok" not in profile.statuses:
            what = f"every run of {model} failed: {', '.join(profile.statuses)}."
            yield Problem(runs, what, "If that is not so, look at its status, error and done_reason.")
    labelled = {(label.test, clean(label.output)) for label in build.snapshot.labels}
    for test, _ in sorted(labelled - agreed_labels(build.snapshot.labels).keys()):
        what = f"the labels on an answer to test {test} are tied, so they count as none."
        yield Problem(Place(str(folder / "labels")), what, "Correct one of them, or add another.")
    if waiting := ranking.tests["not_counted"]:
        what = f"tests that are not counted yet: {waiting}."
        yield Problem(runs, what, "A test counts once more than half of the models have run it.")
    for test, models in build.changes.outdated.items():
        what = f"the prompt of test {test} changed, but the runs of {', '.join(models)} did not."
        yield Problem(runs, what, "Run the test again, or go back to the prompt that was answered.")
    yield from _on_the_judge(build)


def disclosures(history: Sequence[Build], build: Build) -> Iterator[Problem]:
    """An id that is used again for a public test would give its old, private test away unnoticed."""
    private = private_tests(history)
    for test in (test for test in build.snapshot.in_order if test.id in private and not test.private):
        what = f"test {test.id} is no longer private, so its texts and answers are published in every build."
        mend = "If it is another test, give it another id."
        yield Problem(Place(str(BOARDS / build.board / "tests")), what, mend)


def _on_the_judge(build: Build) -> Iterator[Problem]:
    if not build.calibration.judges:
        return
    board, judge, place = (
        build.board,
        build.calibration.judges[0],
        Place(str(BOARDS / build.board / "board.yml")),
    )
    if not build.calibration.trusted:
        why = (
            "failed its check"
            if judge.state == "failed"
            else "follows one that failed and is not checked yet"
        )
        what = f"the judge {why}, so its tests are untrusted and do not count."
        yield Problem(
            place, what, f"Try a better model, prompt or rubric, and label answers: rankpress review {board}"
        )
    elif judge.state == "unchecked":
        what = "the judge is unchecked, and is marked so on the site."
        yield Problem(place, what, f"Label some right and some wrong answers: rankpress review {board}")
    if unjudged := sum(each.unjudged for each in build.calibration.judges):
        yield Problem(
            place, f"labelled answers without a verdict: {unjudged}.", f"Run: rankpress judge {board}"
        )
    for model, profile in build.ranking.profiles.items():
        if profile.self_judged:
            yield Problem(
                place, f"the judge grades its own model, {model}.", "Prefer a judge that is not ranked."
            )
        if faults := profile.outcomes.get("judge_error", 0) + profile.outcomes.get("anomaly", 0):
            what = f"answers of {model} with a judge error or an anomaly: {faults}."
            yield Problem(place, what, f"Try them again with: rankpress judge {board}")
