"""Every model on every test, with what the deterministic checks gave apart from what the judge gave."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import groupby, takewhile
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import Any

from markupsafe import Markup

from rankpress.model.measures import EFFECTIVE
from rankpress.model.messages import say
from rankpress.model.results import Step
from rankpress.model.rules import Rule
from rankpress.record.build import Build
from rankpress.record.format2 import RESULTS
from rankpress.record.result_codec import steps_from
from rankpress.scoring.compiled import checks_of, part_score
from rankpress.site.context import BuildPage, Section, Tab
from rankpress.site.data import inputs
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.inputs import Input
from rankpress.site.pages.judge.rationales import has_judge
from rankpress.site.widgets.build_index import index_url, tests_in
from rankpress.site.widgets.long_table import Column, Kind, Source, first_page_rows, table

Parts = Mapping[str, tuple[str, ...]]  # by test: the bases of its rows
Scores = dict[str, dict[str, float | None]]  # by test and basis
_Scorer = Callable[[str | None, str], Mapping[str, float | None]]  # from a rule and stored steps; by basis

_MOST_MODELS_IN_HTML = 50  # the script draws the first page of a wider table


def _write(page: BuildPage) -> None:
    page = page.below("judge/scores/")
    page.write(
        "grid.html",
        page.words.gettext("Scores by model and test"),
        page.words.gettext("Every model on every test, with deterministic and judged scores apart."),
        table=_table(page),
    )


def _table(page: BuildPage) -> Markup:
    """Most cells are the scores of the published results. `_part_scores` has the others."""
    _, build, data = page.words.gettext, page.build, page.board.data
    snapshot, models = build.snapshot, [entry.model for entry in build.ranking.entries]
    special = _special_tests(page)
    by_part = {model: _part_scores(page, model, special) for model in models}
    key, figure = "score", page.figure_of(EFFECTIVE) if build.ranking.recorded_scale else None
    if snapshot.is_measured:
        key, figure = f"measures.{build.ranking.rank_by}", page.figure
    lines = [
        (test, part)
        for test in snapshot.in_order
        if snapshot.can_count(test)
        for part in special.get(test.id) or (snapshot.rules[test.rule].basis if test.rule else "recorded",)
    ]
    states = [state for state in ("scored", "not_counted", "untrusted") if build.ranking.tests[state]]
    mixed = states != ["scored"]
    state_of = {each.test: each.state for each in build.coverage()} if mixed else {}
    in_html = lines[: first_page_rows(page)] if len(models) <= _MOST_MODELS_IN_HTML else []

    @cache
    def first_scores(model: str) -> Mapping[str, float | None]:
        chunks, last = data.results(build, model), in_html[-1][0].id

        def make() -> Mapping[str, float | None]:
            rows = takewhile(lambda row: row["test"] <= last, data.all_rows(chunks))
            return {t: _mean(row[key] for row in own) for t, own in groupby(rows, itemgetter("test"))}

        return data.once(("first scores", key, *chunks, last), make)

    def cells(test: str, part: str) -> Iterator[float | None]:
        for model, (scores, _file) in by_part.items():
            yield scores[test][part] if test in scores else first_scores(model).get(test)

    rows = [
        (test.id, test.category, part, state_of.get(test.id, "scored"), *cells(test.id, part))
        for test, part in in_html
    ]
    names = {
        "rule": _("Deterministic"),
        "judge": _("Judged"),
        "recorded": _("Recorded"),
        "both": _("Both together"),
    }
    present = {part for _test, part in lines}
    answer = {model: page.build_url("answer/", model=model) + "&test={test}" for model in models}
    kind: Kind = "heat" if key == "score" else "score"
    columns = [
        Column("test", _("Test"), link=page.build_url("test/") + "?id={test}"),
        Column("category", _("Category"), "hidden", filter=list(build.ranking.categories)),
        Column("part", _("Basis"), "hidden")
        if snapshot.is_measured
        else Column("part", _("Basis"), "tag", names, filter=[part for part in names if part in present]),
        Column("state", _("State"), "tag", page.site.terms["state"], filter=states)
        if mixed
        else Column("state", _("State"), "hidden", page.site.terms["state"]),
        *(
            Column(f"model:{model}", page.name_of(model), kind, link=answer[model], figure=figure)
            for model in models
        ),
    ]
    args = {
        "index": index_url(page),
        "key": key,
        "parts": page.data_url(data.put(list(special.items()))) if special else None,
        "scores": [page.data_url(name) if name else None for _scores, name in by_part.values()],
    }
    return table(
        page, "scores", _("Scores by model and test"), columns, rows, Source("judge/grid", args, len(lines))
    )


def _special_tests(page: BuildPage) -> Parts:
    """The tests whose cells are not their results' scores: those with a hybrid rule or an untrusted judge."""
    snapshot, special = page.build.snapshot, dict[str, tuple[str, ...]]()
    if not page.build.calibration.judges:
        return special
    untrusted, private = tests_in(page.build, "untrusted"), page.published.private
    hybrid = {
        name
        for name, rule in snapshot.rules.items()
        if rule.judged and any(check["type"] != "judge" for check in rule.definition.checks)
    }
    for test in snapshot.in_order:
        if test.rule in hybrid:
            special[test.id] = ("both",) if test.id in private else ("rule", "judge")
        elif test.id in untrusted and test.id not in private:
            special[test.id] = ("judge",)
    return special


def _part_scores(page: BuildPage, model: str, special: Parts) -> tuple[Scores, str | None]:
    """Also gives the file that holds them."""
    if not special:
        return {}, None
    tests, rules = inputs.part(page.build, "tests"), inputs.part(page.build, "rules")
    return page.board.data.cached(_publish, inputs.result_files(page.build, model), tests, rules, special)


def _publish(
    data: DataFolder, files: Input[list[Path]], tests: Input[Any], rules: Input[Any], special: Parts
) -> tuple[Scores, str]:
    score_of, by_id = data.once(("part scorer", rules.key), lambda: _part_scorer(rules.load())), tests.load()
    found: dict[str, dict[str, list[float | None]]] = defaultdict(lambda: defaultdict(list))
    for test, effective, stored in RESULTS.read(files.load(), "test", "effective", "steps"):
        for part in special.get(test, ()):
            # The steps of a private test are not published.
            found[test][part].append(
                effective if part == "both" else score_of(by_id[test].rule, stored)[part]
            )
    scores = {test: {part: _mean(repeats) for part, repeats in own.items()} for test, own in found.items()}
    return scores, data.put(list(scores.items()))


def _part_scorer(rules: Mapping[str, Rule]) -> _Scorer:
    """Most results share their steps with others."""
    checks = cache(lambda rule: checks_of(rules[rule]))

    @cache
    def of_scores(rule: str | None, scores: tuple[tuple[Any, ...], ...]) -> Mapping[str, float | None]:
        steps = list(map(Step._make, scores))
        return {part: part_score(checks(rule), steps, judged=part == "judge") for part in ("rule", "judge")}

    @lru_cache(50_000)
    def of_stored(rule: str | None, stored: str) -> Mapping[str, float | None]:
        """The reasons are left out, since they differ where the scores do not."""
        return of_scores(rule, tuple((*step[:-1], None) for step in steps_from(stored)))

    return of_stored


def _mean(scores: Iterable[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None


def _has_own_tab(build: Build) -> bool:
    return not has_judge(build) and bool(build.part("rules") or not build.votes)


SECTION = Section(tab=Tab("judge/scores/", say("Scores"), _has_own_tab), build=_write)
