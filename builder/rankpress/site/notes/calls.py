"""What each call in a note gives. Each is a function here, whose parameters are the call's arguments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from inspect import signature
from typing import NamedTuple, TypeVar

from markupsafe import Markup

from rankpress.changelog.attribution import model_changes
from rankpress.changelog.spans import compare
from rankpress.model.changes import CAUSES, ModelChange
from rankpress.model.problems import suggest
from rankpress.ranking.columns import COLUMNS, shown
from rankpress.ranking.figures import EFFECTIVE, Entry, Ranking
from rankpress.record.build import Build
from rankpress.site.context import BuildPage
from rankpress.site.notes.quotes import quoted_answer, quoted_test
from rankpress.site.notes.scanning import CallError, Value
from rankpress.site.widgets.frontier_charts import frontier_chart
from rankpress.site.widgets.lead_sentence import unranked_sentence
from rankpress.site.widgets.moves import causes_chart, moves_table
from rankpress.site.widgets.ranking_charts import categories_chart, failures_chart, scores_chart
from rankpress.site.widgets.ranking_table import entries_of, ranking_table

T = TypeVar("T")

_NUMBERS = ("build", "since", "top", "repeat")
_LISTS = ("models", "columns")
_ALWAYS = ("rank", "rank_range", "model", "score", "interval")  # the columns that every ranking has
_CHARTS: dict[str, Callable[[BuildPage, Sequence[Entry]], Markup | None]] = {
    "scores": scores_chart,
    "categories": categories_chart,
    "cost": partial(frontier_chart, field="cost"),
    "latency": partial(frontier_chart, field="latency_s"),
    "size": partial(frontier_chart, field="parameters"),
    "released": partial(frontier_chart, field="released"),
    "failures": failures_chart,
}
# From a call to the field of an Entry, and to the method of Wording that words it.
_FIGURES = {
    "effective": ("effective", "score"),
    "rank": ("rank", "number"),
    "content": ("content", "score"),
    "coverage": ("coverage", "percent"),
    "failure_rate": ("failure_rate", "percent"),
    "format_rate": ("format_rate", "percent"),
    "cost": ("cost", "measure"),
    "latency": ("latency_s", "measure"),
}


class Inline(NamedTuple):
    """Stands within a sentence."""

    text: str
    url: str


class Block(NamedTuple):
    """Stands on its own, above a line that says what it rests on."""

    html: Markup
    sources: Sequence[BuildPage]
    category: str | None = None
    since: BuildPage | None = None
    remark: str = ""


@dataclass
class Pin:
    """A note's view of a build that it pins, and of earlier ones."""

    page: BuildPage
    boards: Mapping[str, BuildPage]  # all that it pins
    used: set[Build]

    def on(self, board: Value) -> "Pin":
        if str(board) not in self.boards:
            fix = f"Add it to the front matter, as in: also: {{{board}: 1}}"
            raise CallError(f"this note pins no build of {board}.", fix)
        self.used.add(self.boards[str(board)].build)
        return replace(self, page=self.boards[str(board)])

    def at(self, build: int | None) -> BuildPage:
        board, own = self.page.board, self.page.build.number
        if build is not None and not 1 <= build <= own:
            known = 1 <= build <= board.latest.number
            what = f"build {build} is later than this note's own." if known else f"there is no build {build}."
            raise CallError(what, f"Use a number from 1 to {own}.")
        self.used.add(chosen := board.builds[(build or own) - 1])
        return self.page.of(board, chosen)

    def earlier(self, since: int | None) -> BuildPage:
        own = self.page.build.number
        if own == 1:
            raise CallError(
                "build 1 has no earlier build to compare with.", "Remove the call, or pin a later build."
            )
        if since == own:
            raise CallError(
                f"build {own} is the build of this note.", f"Set since to a number from 1 to {own - 1}."
            )
        return self.at(own - 1 if since is None else since)


def evaluate(pin: Pin, name: str, arguments: list[Value], named: dict[str, Value]) -> Block | Inline:
    if name not in _CALLS:
        raise CallError(
            f"there is no call {name}.",
            f"{suggest(name, [*_CALLS, 'value', 'ref', 'caption'])} If it is text, put it in backticks.",
        )
    pin = pin.on(named.pop("board")) if "board" in named else pin
    takes = signature(_CALLS[name])
    parameters = list(takes.parameters)[1:]
    usage = f"It takes: {', '.join(parameters)}, board."
    if unknown := [key for key in named if key not in parameters]:
        raise CallError(f"{name} has no argument {unknown[0]}.", usage)
    try:
        given = takes.bind(pin, *arguments, **named).arguments
    except TypeError as error:
        raise CallError(f"the arguments of {name} are wrong: {error}.", usage) from None
    return _CALLS[name](pin, **{key: _typed(key, given[key]) for key in parameters if key in given})


def _typed(key: str, value: Value) -> Value:
    if key in _LISTS and isinstance(value, str | list) and value:
        return [value] if isinstance(value, str) else value
    if key not in _LISTS and isinstance(value, int if key in _NUMBERS else str):
        return value
    wanted = dict.fromkeys(_LISTS, 'a list such as ["a", "b"]') | dict.fromkeys(_NUMBERS, "a whole number")
    raise CallError(f"{key} has the wrong type.", f"Write {wanted.get(key, 'text in quotes')}.")


def _require(page: BuildPage, kind: str, names: Sequence[str], known: Sequence[str]) -> None:
    if missing := [name for name in names if name not in known]:
        ids = {page.name_of(model): model for model in known} if kind == "model" else {}
        fixes = (f"Use its id, {ids[name]}." if name in ids else suggest(name, known) for name in missing)
        what = f"build {page.build.number} of {page.board.name} has no {kind} {' and no '.join(missing)}."
        raise CallError(what, " ".join(dict.fromkeys(fixes)))


def _entries(
    page: BuildPage, category: str | None, models: Sequence[str] | None = None, top: int | None = None
) -> list[Entry]:
    _require(page, "category", [] if category is None else [category], list(page.build.ranking.categories))
    entries = entries_of(page.build, category)
    _require(page, "model", models or (), [entry.model for entry in entries])
    if top is not None and top < 1:
        raise CallError(f"top cannot be {top}.", "Write 1 or more.")
    chosen = [entry for entry in entries if models is None or entry.model in models]
    last = chosen[top - 1].rank if top and top < len(chosen) else None
    return [e for place, e in enumerate(chosen) if top is None or place < top or (last and e.rank == last)]


def _present(value: T | None, page: BuildPage, what: str) -> T:
    """A dash in the middle of a sentence would be published unnoticed."""
    if value is None:
        raise CallError(
            f"build {page.build.number} has no {what}.", "Remove the call, or name another model or build."
        )
    return value


def _ranking(
    pin: Pin,
    category: str | None = None,
    *,
    models: list[str] | None = None,
    top: int | None = None,
    columns: Sequence[str] = (),
    build: int | None = None,
) -> Block:
    page = pin.at(build)
    chosen = [entry.model for entry in _entries(page, category, models, top)]
    rank_by, entries = page.build.ranking.rank_by, entries_of(page.build, category)
    known = (
        each for each in COLUMNS if each.heading and any(each.of(entry) is not None for entry in entries)
    )
    offered = {
        column.key: column for column in (*known, *shown("page", entries, rank_by, page.build.figure_of))
    }
    keys = [
        _FIGURES[name][0] if name in _FIGURES else name for name in columns if name not in (*_ALWAYS, rank_by)
    ]
    _require(page, "column", keys, list(offered))
    table = ranking_table(page, category, chosen, brief=True, figures=[offered[key] for key in keys])
    return Block(table, [page], category)


def _chart(
    pin: Pin,
    kind: str = "scores",
    *,
    category: str | None = None,
    models: list[str] | None = None,
    top: int | None = None,
    build: int | None = None,
) -> Block:
    if kind not in _CHARTS:
        raise CallError(f"there is no chart {kind}.", suggest(kind, _CHARTS))
    if category is not None and kind in ("categories", "failures"):
        raise CallError(f"the chart {kind} always shows the whole board.", "Remove category.")
    page = pin.at(build)
    drawn = _CHARTS[kind](page, _entries(page, category, models, top))
    if drawn is None and kind in ("cost", "latency", "size", "released"):
        fact = "release date" if kind == "released" else kind
        what = f"too few of these models have both a rank and a {fact} in build {page.build.number}."
        raise CallError(what, "Remove the call, or name other models or another build.")
    ahead = unranked_sentence(page, entries_of(page.build, category)) if models or top else ""
    return Block(_present(drawn, page, f"figures for a chart of {kind}"), [page], category, remark=ahead)


def _compare(pin: Pin, a: str, b: str, *, category: str | None = None, build: int | None = None) -> Block:
    page = pin.at(build)
    if len(entries := _entries(page, category, [a, b])) < 2:
        raise CallError("a comparison needs two models.", "Name two different ones.")
    ranking, (ahead, behind) = page.build.ranking, entries
    if category is not None:  # a category stores its ties, but no p-values
        in_order, tied = ranking.categories[category], ranking.tied_in.get(category, ())
        ranking = Ranking(tests={}, entries=in_order, categories={}, profiles={}, pairs=(), tied=tied)
    stored = (pair.p for pair in ranking.pairs if {pair.first, pair.second} == {a, b})
    both = page.render(
        "note_pair.html",
        table=ranking_table(page, category, [a, b], brief=True),
        figure=page.figure,
        separable=ranking.separable(a, b),
        p=next(stored, None),
        category=category,
        ahead=ahead,
        behind=behind,
    )
    return Block(both, [page], category)


def _moves(
    page: BuildPage, earlier: BuildPage, category: str | None, models: list[str] | None
) -> list[ModelChange]:
    if category is None:
        moves = compare(page.board.builds, earlier.build, page.build)
    else:
        old, new = (
            end.build.ranking.model_copy(update={"entries": _entries(end, category)})
            for end in (earlier, page)
        )
        moves = model_changes(old, new, {})
    _require(page, "model", models or (), [move.model for move in moves])
    return [move for move in moves if models is None or move.model in models]


def _changes(
    pin: Pin, since: int | None = None, *, category: str | None = None, models: list[str] | None = None
) -> Block:
    page, earlier = pin.page, pin.earlier(since)
    moves = _moves(page, earlier, category, models)
    return Block(moves_table(page, earlier.build, moves), [page], category, earlier)


def _changes_chart(pin: Pin, since: int | None = None, *, models: list[str] | None = None) -> Block:
    page, earlier = pin.page, pin.earlier(since)
    drawn = causes_chart(page, earlier.build, _moves(page, earlier, None, models))
    return Block(_present(drawn, page, "change of a score to draw"), [page], None, earlier)


def _summary(pin: Pin, build: int | None = None) -> Block:
    return Block(pin.at(build).render("note_summary.html"), ())


def _answer(pin: Pin, model: str, test: str, *, repeat: int | None = None, build: int | None = None) -> Block:
    page = pin.at(build)
    _entries(page, None, [model])
    return Block(quoted_answer(page, model, test, repeat), [page])


def _test(pin: Pin, test: str, *, models: list[str] | None = None, build: int | None = None) -> Block:
    page = pin.at(build)
    return Block(quoted_test(page, test, [entry.model for entry in _entries(page, None, models)]), [page])


def _figure(
    name: str, pin: Pin, model: str, *, category: str | None = None, build: int | None = None
) -> Inline:
    page, (key, wording) = pin.at(build), _FIGURES[name]
    value = _present(getattr(_entries(page, category, [model])[0], key), page, f"{name} for {model}")
    word = page.figure_of(EFFECTIVE).amount if wording == "score" else getattr(page.words, wording)
    return Inline(word(value), page.model_url(model))


def _score(pin: Pin, model: str, *, category: str | None = None, build: int | None = None) -> Inline:
    page = pin.at(build)
    return Inline(page.figure.amount(_score_of(page, category, model)), page.model_url(model))


def _interval(pin: Pin, model: str, *, category: str | None = None, build: int | None = None) -> Inline:
    page = pin.at(build)
    ends = _present(_entries(page, category, [model])[0].interval, page, f"interval for {model}")
    return Inline(page.figure.interval(ends), page.model_url(model))


def _metric(
    pin: Pin, model: str, metric: str, *, category: str | None = None, build: int | None = None
) -> Inline:
    page = pin.at(build)
    metrics = _entries(page, category, [model])[0].metrics
    _require(page, "metric", [metric], list(metrics))
    value = _present(metrics[metric], page, f"{metric} for {model}")
    return Inline(page.figure_of(metric).amount(value), page.model_url(model))


def _rank_range(pin: Pin, model: str, *, category: str | None = None, build: int | None = None) -> Inline:
    page = pin.at(build)
    ends = _present(_entries(page, category, [model])[0].rank_range, page, f"range of ranks for {model}")
    return Inline("–".join(map(str, dict.fromkeys(ends))), page.model_url(model))


def _score_of(page: BuildPage, category: str | None, model: str) -> float:
    return _present(_entries(page, category, [model])[0].score, page, f"score for {model}")


def _gap(pin: Pin, a: str, b: str, *, category: str | None = None, build: int | None = None) -> Inline:
    page = pin.at(build)
    gap = _score_of(page, category, a) - _score_of(page, category, b)
    url = page.build_url() if page.board.is_suite else page.build_url("versus/", a=a, b=b)
    return Inline(page.figure.change(gap), url)


def _change(
    pin: Pin, model: str, since: int | None = None, *, category: str | None = None, cause: str | None = None
) -> Inline:
    page, earlier = pin.page, pin.earlier(since)
    if not page.build.figure.is_like(earlier.build.figure):
        what = f"builds {earlier.build.number} and {page.build.number} rank by different figures."
        raise CallError(what, "Quote the two scores instead.")
    amount = _score_of(page, category, model) - _score_of(earlier, category, model)
    if cause is not None:
        if cause not in CAUSES:
            raise CallError(f"there is no cause {cause}.", suggest(cause, CAUSES))
        if category is not None:
            raise CallError("causes are known for the whole board only.", "Remove category or cause.")
        for step in page.board.builds[earlier.build.number : page.build.number]:
            _score_of(page.of(page.board, step), None, model)
        amount = _moves(page, earlier, None, [model])[0].causes.get(cause, 0)
    ends = {"from": earlier.build.number, "to": page.build.number}
    return Inline(page.figure.change(amount), page.board_url("compare/", **ends))


def _tests(pin: Pin, *, build: int | None = None) -> Inline:
    page = pin.at(build)
    url = page.build_url("" if page.board.is_suite else "coverage/")
    return Inline(page.words.number(page.build.ranking.tests["scored"]), url)


def _name(pin: Pin, model: str, *, build: int | None = None) -> Inline:
    page = pin.at(build)
    _entries(page, None, [model])
    return Inline(page.name_of(model), page.model_url(model))


_CALLS: dict[str, Callable[..., Block | Inline]] = {
    "ranking": _ranking,
    "chart": _chart,
    "compare": _compare,
    "changes": _changes,
    "changes_chart": _changes_chart,
    "summary": _summary,
    "answer": _answer,
    "test": _test,
    **{name: partial(_figure, name) for name in _FIGURES},
    "score": _score,
    "interval": _interval,
    "metric": _metric,
    "rank_range": _rank_range,
    "gap": _gap,
    "change": _change,
    "tests": _tests,
    "name": _name,
}
