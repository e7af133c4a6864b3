"""Which figure of a table of totals ranks, what it is called, and which way is better."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import fmean, median

from rankpress.content.new_board.draft import matching, question
from rankpress.content.new_board.measures import column_of
from rankpress.content.new_board.total_columns import FIRST, Totals
from rankpress.content.new_board.vocabulary import (
    AVERAGES,
    FIGURES,
    direction,
    is_average,
    is_fact,
    key_of,
    more_is_better,
    stems,
    words,
)
from rankpress.content.tables.records import VALUE

NAMELESS = ("score", VALUE, key_of(FIRST))  # the keys of columns that do not say which figure they hold


def ranking_columns(totals: Totals, groups: Mapping[str, str]) -> list[str]:
    """The column that ranks, or the tasks whose mean does."""
    table, choices = totals.table, totals.table.choices
    others = [name for name in totals.figures if key_of(name) not in choices.measures] or totals.figures
    figures = [name for name in others if not is_fact(name)] or list(filter(direction, others))
    if any(direction(name) == "higher" for name in figures if name not in totals.counts):
        figures = [name for name in figures if name not in totals.counts]  # the table has their share too
    tasks = [name for name in figures if not is_average(name) and key_of(name) != "score"]
    if choices.tasks and not totals.task:  # a pattern takes no average and no fact
        fitting = matching(totals.figures, choices.tasks)
        if found := [name for name in fitting if name in (*tasks, *choices.tasks)] or fitting:
            return found
    elif named := choices.columns.get("score") or choices.rank_by:
        return [column_of([table], named, "--rank-by")]
    elif totals.task and (own := table.column("score", VALUE)) and own in figures:
        return [own]
    else:
        grouped = [name for name in totals.figures if name in groups]
        found = [] if totals.task else grouped or _tasks_of_mean(totals, others, figures, tasks)
        ranked = [name for name in figures if name in totals.ranked]
        if found or len(ranked) == 1 or len(figures) == 1:
            return found or ranked or figures
    telling = FIGURES | AVERAGES
    likely = sorted(figures or others, key=lambda name: (name != FIRST, not stems(name) & telling))
    readings = {f"To rank by {name}": f'--rank-by "{name}"' for name in likely[:6]}
    if len(tasks) > 1 and not totals.task:
        mean = {f"To rank by the mean of {len(tasks)} columns": "--tasks '*'"}
        readings = mean | readings if len(tasks) == len(figures) > 6 else readings | mean
        readings["For the mean of some"] = "--tasks COLUMN for each, or a pattern: --tasks '* WER'"
    if totals.model is None:
        readings["If each is a model's"] = "--models '*'"
    what = "--tasks fits no column." if choices.tasks else "the table does not show which figure ranks."
    raise question(table.place, what, readings)


def _tasks_of_mean(totals: Totals, others: list[str], figures: list[str], tasks: list[str]) -> list[str]:
    """Those whose mean is the table's average, if it has no rival. Without one, tasks that all rank alike."""
    averages = [name for name in figures if name not in tasks]
    for average in averages if rank_alike(totals.whole_rows(*averages)) else ():
        alike = [name for name in tasks if stems(name) & stems(average) - AVERAGES]
        after = [name for name in others[others.index(average) + 1 :] if name not in averages]
        slack = 0.006 if max(totals.values[average]) <= 1 else 0.06  # for rounding
        for each in (alike, tasks, *(after[:end] for end in range(len(after), 1, -1))):
            rows = totals.whole_rows(average, *each) if len(each) > 1 else []
            if sum(abs(row[0] - fmean(row[1:])) <= slack for row in rows) >= 0.9 * len(rows) > 0:
                return each
    # Such as mmlu and gsm8k, or mmlu_acc and gsm8k_acc. But neither acc and f1, nor pass@1 and pass@10.
    kinds = {frozenset(stems(name) & FIGURES - {"score"}) for name in tasks}
    if averages or len(kinds) != 1 or not all(stems(name) - FIGURES for name in tasks):
        return []
    is_one = in_one_unit(totals.values[name] for name in tasks) and rank_alike(totals.whole_rows(*tasks))
    return tasks if is_one else []


def rank_alike(rows: Iterable[list[float]]) -> bool:
    """Whether no model is ahead of another in one column and behind it in the next."""
    return all(a <= b for pair in pairwise(sorted(rows)) for a, b in zip(*pair, strict=True))


def in_one_unit(columns: Iterable[Sequence[float]]) -> bool:
    """Fractions, percentages and ratings have no common mean."""
    return len({(max(values) > 1) + (median(values) > 100) for values in columns if values}) < 2


def figure_name(totals: Totals, columns: Sequence[str]) -> str:
    """That of the only column, or what all the tasks or their average are, such as WER."""
    name = columns[0] if columns else ""
    if len(columns) > 1:
        name = _shared_figure(columns) or _shared_figure(_averages(totals)[:1])
    return "Score" if key_of(name) in NAMELESS else name


def _shared_figure(names: Sequence[str]) -> str:
    found = [word for word in "".join(names[:1]).replace("_", " ").split() if FIGURES & {*words(word)}]
    return " ".join(word for word in found if all({*words(word)} <= {*words(name)} for name in names))


def _averages(totals: Totals) -> list[str]:
    return [name for name in totals.figures if is_average(name) and not is_fact(name)]


def shown_direction(
    totals: Totals, columns: list[str], metrics: list[str], tasks: list[str], means: Sequence[float]
) -> str | None:
    """By the figure's names, or by the table's own ranks. `means` are the models', in the order of the rows.

    Neither the size of the figures nor the order of the rows is enough: a rate of errors can be high, and a
    table can be sorted either way.
    """
    name = figure_name(totals, columns)
    labels = (metrics or tasks) if name == "Score" else [name]
    said = {direction(label): label for label in reversed(labels)}
    if "lower" in said and "higher" in said:
        what = f"less is better in {said['lower']} and more in {said['higher']}, so they have no common mean."
        fix = "Make a board for each and join those in a suite. If all rank one way, say which with --better."
        raise totals.table.error(what, fix)
    if said.keys() in ({"lower"}, {"higher"}):
        return next(iter(said))
    averages = _averages(totals) if len(columns) > 1 else []
    ways = set(totals.ranked.values())
    if len(ways) == 1 and totals.ranked.keys() <= {*columns, *averages}:  # else they may rank another figure
        return ways.pop()
    rises = [after >= before for before, after in pairwise(means) if not totals.task]
    is_doubtful = (
        (len(rises) > 3 and fmean(rises) >= 0.9)  # most publishers put the best row first
        or "lower" in (*said, direction(totals.table.name))
        or not {"lower", "either"}.isdisjoint(map(direction, totals.table.titles))
        or Counter(map(direction, labels))["either"] * 4 > len(labels)
    )
    names = [metrics] if metrics and name == "Score" else [columns, averages[:1], tasks]
    are_marks = len(columns) > 1 and all({*totals.values.get(each, ())} <= {0, 1} for each in columns)
    return "higher" if (are_marks or more_is_better(*names)) and not is_doubtful else None
