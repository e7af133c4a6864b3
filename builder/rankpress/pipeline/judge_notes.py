"""What the owner should know about a build's judge."""

from collections.abc import Iterator

from rankpress.model.layout import BOARDS
from rankpress.model.problems import Place, Problem
from rankpress.record.build import Build


def _on_pairs(build: Build) -> Iterator[Problem]:
    if not (judge := build.vote_report.judge) or build.ranking.votes is None:
        return
    place, review = Place(str(BOARDS / build.board / "board.yml")), f"rankpress review {build.board} --pairs"
    if not judge.trusted:
        why = (
            "failed its check"
            if judge.state == "failed"
            else "follows one that failed and is not checked yet"
        )
        yield Problem(
            place, f"the judge {why}, so its votes do not count.", f"Try a better one, and vote: {review}"
        )
    elif judge.state == "unchecked":
        what = "the judge's votes are unchecked, and are marked so on the site."
        yield Problem(place, what, f"Vote on some of its pairs: {review}")
    if judge.errors:
        fix = f"Try them again with: rankpress judge {build.board}"
        yield Problem(place, f"pairs of answers with a judge error: {judge.errors}.", fix)


def judge_notes(build: Build) -> Iterator[Problem]:
    yield from _on_pairs(build)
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
            if "failed" in (judge.state, *judge.states.values())
            else "follows one that failed and is not checked yet"
        )
        what = f"the judge {why}, so its tests are untrusted and do not count."
        yield Problem(
            place, what, f"Try a better model, prompt or rubric, and label answers: rankpress review {board}"
        )
    if untrusted := ", ".join(build.calibration.untrusted_rubrics):
        what = f"the judge is not trusted on these rubrics, so their tests do not count: {untrusted}."
        yield Problem(
            place, what, f"Try a better model or rubric, and label answers: rankpress review {board}"
        )
    if build.calibration.unchecked:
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
