"""The figures that a board can name under `metrics` and `rank_by`. A new one is an entry here."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rankpress.model.board import Settings
from rankpress.model.measures import EFFECTIVE, SCORE, Figure
from rankpress.model.messages import say
from rankpress.model.problems import KeyPath, Problem, Source, closest
from rankpress.model.snapshot import Snapshot
from rankpress.model.votes import RATING, WIN_RATE
from rankpress.ranking.figures import Ranking
from rankpress.ranking.metrics import classes, corpus, over_repeats
from rankpress.ranking.metrics.metric_types import Corpus, Mean, MeasureMean, Metric, Voted

MACRO_F1 = "macro-f1"


def _macro_f1(names: Sequence[str]) -> Metric:
    about = say(
        "The mean of the classes' F1 scores, so a rare class counts as much as a common one. "
        "A reply that names no class is a miss, and so is a failed or missing run."
    )
    figure, counts = Figure(MACRO_F1, say("Macro-F1")), partial(classes.class_counts, names)
    return Corpus(figure, about, counts, classes.macro_f1, of_texts=False, efficiency=classes.balance)


METRICS: dict[str, Metric] = {
    EFFECTIVE: Mean(SCORE, say("The mean score of a test's repeats."), over_repeats.mean_score),
    "majority": Mean(
        Figure("majority", say("Majority")),
        say("The score of the answer that a test's repeats give most often. Tied answers count equally."),
        over_repeats.winning_score,
    ),
    "bleu": Corpus(
        Figure("bleu", say("BLEU")),
        say(
            "How many word sequences the answers share with the references, over all tests together. "
            "It needs a run on every test."
        ),
        corpus.bleu_counts,
        corpus.bleu,
    ),
    "chrf": Corpus(
        Figure("chrf", say("chrF")),
        say(
            "How many character sequences the answers share with the references, over all tests together. "
            "It needs a run on every test."
        ),
        corpus.chrf_counts,
        corpus.chrf,
    ),
    RATING: Voted(
        Figure(RATING, say("Rating"), scale=None, shown_scale=None, digits=1, relative=True),
        say("The strength that explains the votes best. A lead of 100 points means winning 64% of them."),
        over_repeats.mean_score,
    ),
    WIN_RATE: Voted(
        Figure(WIN_RATE, say("Win rate")),
        say("The share of the votes that a model wins against the baseline, with a tie as half."),
        over_repeats.mean_score,
    ),
}
# Those whose name ends in a number of repeats.
FAMILIES: dict[str, Callable[[int], Metric]] = {
    "pass@": lambda k: Mean(
        Figure(f"pass@{k}", say("pass@{k}", k=k)),
        say("The chance that at least one of {k} repeats gets full marks. It needs that many repeats.", k=k),
        partial(over_repeats.any_passes, k),
        repeats=k,
    ),
    "pass^": lambda k: Mean(
        Figure(f"pass^{k}", say("pass^{k}", k=k)),
        say("The chance that all of {k} repeats get full marks. It needs that many repeats.", k=k),
        partial(over_repeats.all_pass, k),
        repeats=k,
    ),
}
_NUMBERED = re.compile(r"(\D+)([1-9][0-9]{0,4})")


def metric(name: str, settings: Settings | None = None) -> Metric:
    """A board's own measure comes first. Raises KeyError for a name that `metric_problems` refuses."""
    if settings and name in settings.measures:
        about = say("The mean of the values that were recorded with the runs.")
        return MeasureMean(settings.measures[name].figure(name), about)
    if name == MACRO_F1:
        return _macro_f1(settings.classes if settings else ())
    numbered = _NUMBERED.fullmatch(name)
    return FAMILIES[numbered[1]](int(numbered[2])) if numbered else METRICS[name]


def ranking_metric(settings: Settings) -> Metric:
    return metric(settings.rank_by, settings)


def figure_of(name: str, settings: Settings, ranking: Ranking) -> Figure:
    """As the readers of this ranking see it."""
    figure = metric(name, settings).figure
    if name != EFFECTIVE:
        return figure.fitted(entry.metrics.get(name) for entry in ranking.entries)
    title = figure.title if ranking.rank_by == EFFECTIVE else say("Effective")
    return replace(figure, title=title, shown_scale=ranking.recorded_scale or figure.shown_scale)


def named_metrics(settings: Settings) -> list[str]:
    """The board's figures beside the effective score. The one that ranks need not be listed."""
    names = dict.fromkeys((*settings.metrics, *settings.measures, settings.rank_by))
    return [name for name in names if name != EFFECTIVE]


def needed_coverage(settings: Settings) -> float:
    """For a rank."""
    return 1 if ranking_metric(settings).needs_every_test else settings.min_coverage


def metric_libraries(settings: Settings) -> list[str]:
    """Those whose version can move a figure."""
    return ["sacrebleu"] if {"bleu", "chrf"} & {*named_metrics(settings)} - {*settings.measures} else []


def metric_problems(snapshot: Snapshot, board: Source, tests: Mapping[str, Source]) -> Iterator[Problem]:
    settings = snapshot.settings
    places: dict[KeyPath, str] = {("metrics", at): name for at, name in enumerate(settings.metrics)}
    ruled = [test for test in snapshot.in_order if test.rule]
    without = [test.id for test in ruled if not test.expected]
    if EFFECTIVE in settings.measures:
        fix = "Give the measure another name, and name its column under columns.runs."
        yield Problem(board.at("measures", EFFECTIVE), f"{EFFECTIVE} is the name of the score.", fix)
    if settings.reported and (scoring := [name for name, rule in snapshot.rules.items() if not rule.scale]):
        what = f"reported totals have no answers that the rule {scoring[0]} could score."
        yield Problem(board.at("reported"), what, "Use a recorded rule, or rank by a measure without a rule.")
    for path, name in (places | {("rank_by",): settings.rank_by}).items():
        try:
            needs_references = isinstance(metric(name, settings), Corpus)
        except KeyError:
            yield Problem(board.at(*path), f"there is no metric {name}.", _suggestion(name, settings))
            continue
        if settings.reported and name not in (EFFECTIVE, *settings.measures):
            yield Problem(board.at(*path), f"{name} needs single answers, not reported totals.", "Remove it.")
        elif needs_references and name == MACRO_F1 and (fault := _without_classes(snapshot)):
            yield Problem(board.at(*path), *fault)
        elif needs_references and without and len(without) == len(ruled):
            fix = "Give the tests their reference texts under expected."
            yield Problem(board.at(*path), f"{name} needs references, but no test has one.", fix)
        elif needs_references and path == ("rank_by",):
            for test in without:
                what = f"the board ranks by {name}, but test {test} has no reference."
                yield Problem(tests[test].at("expected"), what, "Add expected, or set rule: none.")


def _without_classes(snapshot: Snapshot) -> tuple[str, str] | None:
    if not snapshot.settings.classes:
        return f"{MACRO_F1} needs the board's classes.", "List them, as in: classes: [hate, not-hate]"
    for name, rule in snapshot.rules.items():
        if not any(check["type"] in ("answer", "choice") for check in rule.definition.checks):
            return (
                f"{MACRO_F1} needs a class for each reply, but rule {name} reads none.",
                "Use the rule answer.",
            )
    return None


def _suggestion(name: str, settings: Settings) -> str:
    k = next(iter(re.findall(r"[1-9][0-9]{0,3}", name)), "4")
    known = [*settings.measures, *METRICS, MACRO_F1, *(f"{family}{k}" for family in FAMILIES)]
    near = [each for each in known if each[:5] == name.casefold()[:5]] or known
    if found := closest(name, near):
        return f"Did you mean {found}?"
    return f"Use one of: {', '.join(known)}. To rank by a column of the runs, list it under measures."
