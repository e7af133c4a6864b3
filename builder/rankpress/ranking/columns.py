"""The columns of a ranking, declared once for the page, the CSV file, the terminal and `verify`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from rankpress.model.messages import Message, say
from rankpress.ranking.figures import EFFECTIVE, Entry
from rankpress.ranking.metrics import metric
from rankpress.ranking.scorecard import Scorecard

# score: a fraction, shown from 0 to 100. percent: the same with a per cent sign. measure: in its own unit.
Kind = Literal["score", "percent", "measure", "count"]
Shown = Literal["always", "if_known", "if_not_zero", "never"]


@dataclass(frozen=True)
class Column:
    """A figure has `compute` and a field of Entry by its key. A view of other fields has `read`."""

    key: str  # in CSV and JSON
    kind: Kind
    compute: Callable[[Scorecard], float | None] | None = None
    heading: Message | None = None
    detail: Message | None = None  # the heading's second line
    page: Shown = "never"
    terminal: Shown = "never"
    read: Callable[[Entry], float | None] | None = None

    def of(self, entry: Entry) -> float | None:
        value: float | None = self.read(entry) if self.read else getattr(entry, self.key)
        return value


def _ends(field: str, kind: Kind, lower: str, upper: str) -> tuple[Column, Column]:
    """A field of Entry that holds two ends, as two columns."""

    def ends(entry: Entry) -> tuple[float | None, float | None]:
        return getattr(entry, field) or (None, None)

    return (
        Column(lower, kind, read=lambda entry: ends(entry)[0]),
        Column(upper, kind, read=lambda entry: ends(entry)[1]),
    )


COLUMNS = (
    Column(
        EFFECTIVE,
        "score",
        lambda card: card.metric(EFFECTIVE),
        heading=say("Effective"),
        detail=say("all runs"),
        page="always",
        terminal="always",
    ),
    *_ends("interval", "score", "interval_low", "interval_high"),
    *_ends("rank_range", "count", "rank_best", "rank_worst"),
    Column(
        "content",
        "score",
        lambda card: card.weighted_mean(card.tally.content),
        heading=say("Content"),
        detail=say("finished runs"),
        page="always",
        terminal="always",
    ),
    Column(
        "coverage",
        "percent",
        lambda card: card.coverage,
        heading=say("Coverage"),
        detail=say("of tests"),
        page="always",
        terminal="always",
    ),
    Column("tests", "count", Scorecard.tests),
    Column(
        "failure_rate",
        "percent",
        lambda card: card.mean(card.tally.failed),
        heading=say("Failures"),
        detail=say("of runs"),
        page="always",
    ),
    Column(
        "format_rate",
        "percent",
        lambda card: card.mean(card.tally.followed),
        heading=say("Format"),
        detail=say("followed"),
        page="if_known",
    ),
    Column(
        "judged_share",
        "percent",
        lambda card: card.share("judge"),
        heading=say("Judged"),
        detail=say("of the score"),
        page="if_not_zero",
    ),
    Column(
        "cost",
        "measure",
        lambda card: card.mean(card.tally.cost),
        heading=say("Cost"),
        detail=say("per answer"),
        page="if_known",
    ),
    Column(
        "latency_s",
        "measure",
        lambda card: card.median(card.tally.latency),
        heading=say("Latency"),
        detail=say("median, s"),
        page="if_known",
    ),
    Column("score", "score", lambda card: card.score),
    Column(
        "recorded_share",
        "percent",
        lambda card: card.share("recorded"),
        heading=say("Recorded"),
        detail=say("of the score"),
        page="if_not_zero",
    ),
    Column(
        "missing",
        "count",
        lambda card: int((card.runs == 0).sum()),
        heading=say("Missing"),
        detail=say("tests not run"),
        page="if_not_zero",
        terminal="if_not_zero",
    ),
    *_ends("bounds", "score", "bounds_low", "bounds_high"),
    Column("deterministic", "score", lambda card: card.part("rule", "recorded")),
    Column("judged", "score", lambda card: card.part("judge")),
    Column("votes", "count", heading=say("Votes"), page="if_known", terminal="if_known"),
)


def heading_of(figure: str) -> Message:
    """The name of the effective score or of a metric, for readers."""
    return say("Effective") if figure == EFFECTIVE else metric(figure).figure.title


def row(entry: Entry) -> dict[str, float | None]:
    """Every figure of an entry but its rank, by key: a line of the CSV file, and what `verify` compares."""
    return {column.key: column.of(entry) for column in COLUMNS} | entry.metrics


def shown(where: Literal["page", "terminal"], entries: Sequence[Entry], rank_by: str) -> list[Column]:
    """The columns of a table that follow its rank, model and score. The score is the figure `rank_by`."""
    metrics = [_metric(name) for name in (entries[0].metrics if entries else ())]
    return [
        column
        for column in (*metrics, *COLUMNS)
        if column.key != rank_by and _wanted(getattr(column, where), [column.of(entry) for entry in entries])
    ]


def _metric(name: str) -> Column:
    return Column(
        name,
        "score",
        heading=heading_of(name),
        page="always",
        terminal="always",
        read=lambda entry: entry.metrics.get(name),
    )


def _wanted(when: Shown, values: Sequence[float | None]) -> bool:
    if when == "if_known":
        return any(value is not None for value in values)
    return any(values) if when == "if_not_zero" else when == "always"
