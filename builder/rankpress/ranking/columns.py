"""The columns of a ranking, declared once for the page, the CSV file, the terminal and `verify`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rankpress.model.measures import SCORE, Figure
from rankpress.model.messages import Message, say
from rankpress.ranking.figures import EFFECTIVE, Entry, Interval

# score: a value of the column's `figure`. percent: a fraction. measure: a cost or a duration.
Kind = Literal["score", "percent", "measure", "count"]


@dataclass(frozen=True)
class Column:
    """A field of Entry by its key, or with `read` a view of other fields. Pages show those with a heading."""

    key: str  # in CSV and JSON
    kind: Kind
    heading: Message | None = None
    detail: Message | None = None  # the heading's second line
    terminal: bool = False
    if_not_zero: bool = False  # else it is shown if any model has a value
    read: Callable[[Entry], float | None] | None = None
    figure: Figure = SCORE  # of a score; `shown` sets the build's own

    def of(self, entry: Entry) -> float | None:
        value: float | None = self.read(entry) if self.read else getattr(entry, self.key)
        return value

    def interval(self, entry: Entry) -> Interval | None:
        return entry.intervals.get(self.figure.name) if self.read or self.key == EFFECTIVE else None


def _ends(field: str, kind: Kind, lower: str, upper: str) -> tuple[Column, Column]:
    """A field of Entry that holds two ends, as two columns."""

    def ends(entry: Entry) -> tuple[float | None, float | None]:
        return getattr(entry, field) or (None, None)

    return (
        Column(lower, kind, read=lambda entry: ends(entry)[0]),
        Column(upper, kind, read=lambda entry: ends(entry)[1]),
    )


# In the order of the CSV file.
COLUMNS = (
    Column(EFFECTIVE, "score", say("Effective"), say("all runs"), terminal=True),
    *_ends("interval", "score", "interval_low", "interval_high"),
    *_ends("rank_range", "count", "rank_best", "rank_worst"),
    Column("content", "score", say("Content"), say("finished runs"), terminal=True),
    Column("coverage", "percent", say("Coverage"), say("of tests"), terminal=True),
    Column("tests", "count"),
    Column("failure_rate", "percent", say("Failures"), say("of runs")),
    Column("format_rate", "percent", say("Format"), say("followed")),
    Column("judged_share", "percent", say("Judged"), say("of the score"), if_not_zero=True),
    Column("cost", "measure", say("Cost"), say("per answer")),
    Column("latency_s", "measure", say("Latency"), say("median, s")),
    Column("score", "score"),
    Column("recorded_share", "percent", say("Recorded"), say("of the score"), if_not_zero=True),
    Column("missing", "count", say("Missing"), say("tests not run"), terminal=True, if_not_zero=True),
    *_ends("bounds", "score", "bounds_low", "bounds_high"),
    Column("deterministic", "score"),
    Column("judged", "score"),
    Column("votes", "count", say("Votes"), terminal=True),
)


def _key(name: str) -> str:
    """A measure may have the name of another column."""
    taken = name in ("rank", "model", "name", "category", "unit", "better") or any(
        name == column.key for column in COLUMNS
    )
    return f"metrics.{name}" if taken else name


def row(entry: Entry) -> dict[str, float | None]:
    """Every figure of an entry but its rank, by key: a line of the CSV file."""
    metrics = {_key(name): value for name, value in entry.metrics.items()}
    for name, ends in entry.intervals.items():
        metrics[f"intervals.{name}.low"], metrics[f"intervals.{name}.high"] = ends or (None, None)
    return {column.key: column.of(entry) for column in COLUMNS} | metrics


def shown(
    where: Literal["page", "terminal"],
    entries: Sequence[Entry],
    rank_by: str,
    figure_of: Callable[[str], Figure],
) -> list[Column]:
    """The columns of a table that follow its rank, model and score. The score is the figure `rank_by`."""
    names = entries[0].metrics if entries else {}
    return [
        *(_metric(figure_of(name)) for name in names if name != rank_by),
        *(
            replace(column, figure=figure_of(EFFECTIVE)) if column.kind == "score" else column
            for column in COLUMNS
            if column.key != rank_by
            and not (column.kind == "measure" and column.key in names)
            and _tells(column, where, entries)
        ),
    ]


def _metric(figure: Figure) -> Column:
    def read(entry: Entry) -> float | None:
        return entry.metrics.get(figure.name)

    return Column(_key(figure.name), "score", heading=figure.title, read=read, figure=figure)


def _tells(column: Column, where: Literal["page", "terminal"], entries: Sequence[Entry]) -> bool:
    """Not if it only repeats another, or is the same for all where no answer is scored here."""
    if not (column.terminal if where == "terminal" else column.heading):
        return False
    values = {column.of(entry) for entry in entries}
    if not (any(values) if column.if_not_zero else values - {None}):
        return False
    if column.key == "content" and where == "page":
        return any(entry.content != entry.effective for entry in entries)
    usual = {"recorded_share": ({1},), "coverage": ({0}, {1}), "failure_rate": ({0},)}.get(column.key, ())
    if values - {None} not in usual:
        return True
    return any(e.effective is not None and (e.recorded_share != 1 or where == "terminal") for e in entries)
