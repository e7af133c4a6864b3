"""What each call in a note gives. Each is a function of a build's page and of the call's arguments."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import signature
from typing import Any, NamedTuple, TypeVar

from markupsafe import Markup

from rankpress.changelog.attribution import model_changes
from rankpress.changelog.spans import compare
from rankpress.model.changes import CAUSES, ModelChange
from rankpress.model.problems import suggest
from rankpress.ranking.columns import COLUMNS, shown
from rankpress.ranking.figures import EFFECTIVE, Entry, Ranking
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
# The calls that give a field of a model's entry, and how each is worded.
_FIGURES: dict[str, Callable[[BuildPage, Any], str]] = {
    "score": lambda page, score: page.figure.amount(score),
    "interval": lambda page, ends: page.figure.interval(ends),
    "rank": lambda page, rank: page.words.number(rank),
    "rank_range": lambda page, ends: "–".join(map(str, dict.fromkeys(ends))),
    **dict.fromkeys(("effective", "content"), lambda page, score: page.figure_of(EFFECTIVE).amount(score)),
    **dict.fromkeys(("coverage", "failure_rate", "format_rate"), lambda page, part: page.words.percent(part)),
    **dict.fromkeys(("cost", "latency"), lambda page, amount: page.words.measure(amount)),
}
_FIELDS = {"latency": "latency_s"}  # where the field has another name than the call


class Inline(NamedTuple):
    """Stands within a sentence."""

    text: str
    url: str
    since: BuildPage | None = None  # the build that it compares with


class Block(NamedTuple):
    """Stands on its own, above a line that says what it rests on."""

    html: Markup
    sources: Sequence[BuildPage]
    category: str | None = None
    since: BuildPage | None = None
    remark: str = ""


def evaluate(
    pinned: Mapping[str, BuildPage], name: str, arguments: list[Value], named: dict[str, Value]
) -> tuple[Block | Inline, BuildPage]:
    """`pinned`: by board, the note's own first. Also gives the page that board= and build= have chosen."""
    if name not in _CALLS:
        raise CallError(
            f"there is no call {name}.",
            f"{suggest(name, [*_CALLS, 'value', 'ref', 'caption'])} If it is text, put it in backticks.",
        )
    if (board := str(named.pop("board", next(iter(pinned))))) not in pinned:
        fix = f"Add it to the front matter, as in: also: {{{board}: 1}}"
        raise CallError(f"this note pins no build of {board}.", fix)
    page, takes = pinned[board], signature(_CALLS[name])
    parameters = list(takes.parameters)[1:]
    parameters += [] if "since" in parameters else ["build"]
    usage = f"It takes: {', '.join(parameters)}, board."
    if unknown := [key for key in named if key not in parameters]:
        raise CallError(f"{name} has no argument {unknown[0]}.", usage)
    if name == "summary" and arguments:  # its only argument needs no name
        named.setdefault("build", arguments.pop(0))
    if "build" in named:
        page = _at(page, _typed("build", named.pop("build")))
    try:
        _, *given = takes.bind(page, *arguments, **named).arguments.items()
    except TypeError as error:
        raise CallError(f"the arguments of {name} are wrong: {error}.", usage) from None
    return _CALLS[name](page, **{key: _typed(key, value) for key, value in given}), page


def _typed(key: str, value: Value) -> Any:
    if key in _LISTS and isinstance(value, str | list) and value:
        return [value] if isinstance(value, str) else value
    if key not in _LISTS and isinstance(value, int if key in _NUMBERS else str):
        return value
    wanted = dict.fromkeys(_LISTS, 'a list such as ["a", "b"]') | dict.fromkeys(_NUMBERS, "a whole number")
    raise CallError(f"{key} has the wrong type.", f"Write {wanted.get(key, 'text in quotes')}.")


def _at(page: BuildPage, build: int) -> BuildPage:
    if not 1 <= build <= page.build.number:
        known = 1 <= build <= page.board.latest.number
        what = f"build {build} is later than this note's own." if known else f"there is no build {build}."
        raise CallError(what, f"Use a number from 1 to {page.build.number}.")
    return page.at(page.board.builds[build - 1])


def _earlier(page: BuildPage, since: int | None) -> BuildPage:
    if (own := page.build.number) == 1:
        fix = "Remove the call, or pin a later build."
        raise CallError("build 1 has no earlier build to compare with.", fix)
    if since == own:
        fix = f"Set since to a number from 1 to {own - 1}."
        raise CallError(f"build {own} is the build of this note.", fix)
    return _at(page, own - 1 if since is None else since)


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


def _in_category(page: BuildPage, category: str) -> Ranking:
    """A category stores its ties, but no p-values."""
    ranking, entries = page.build.ranking, tuple(_entries(page, category))
    tied = ranking.tied_in.get(category, ())
    return Ranking(tests={}, entries=entries, categories={}, profiles=ranking.profiles, pairs=(), tied=tied)


def _present(value: T | None, page: BuildPage, what: str) -> T:
    """A dash in the middle of a sentence would be published unnoticed."""
    if value is None:
        fix = "Remove the call, or name another model or build."
        raise CallError(f"build {page.build.number} has no {what}.", fix)
    return value


def _ranking(
    page: BuildPage,
    category: str | None = None,
    *,
    models: list[str] | None = None,
    top: int | None = None,
    columns: Sequence[str] = (),
) -> Block:
    chosen = [entry.model for entry in _entries(page, category, models, top)]
    rank_by, entries = page.build.ranking.rank_by, entries_of(page.build, category)
    known = [each for each in COLUMNS if each.heading and any(each.of(e) is not None for e in entries)]
    offered = {each.key: each for each in (*known, *shown("page", entries, rank_by, page.build.figure_of))}
    keys = [_FIELDS.get(name, name) for name in columns if name not in (*_ALWAYS, rank_by)]
    _require(page, "column", keys, list(offered))
    table = ranking_table(page, category, chosen, brief=True, figures=[offered[key] for key in keys])
    return Block(table, [page], category)


def _chart(
    page: BuildPage,
    kind: str = "scores",
    *,
    category: str | None = None,
    models: list[str] | None = None,
    top: int | None = None,
) -> Block:
    if kind not in _CHARTS:
        raise CallError(f"there is no chart {kind}.", suggest(kind, _CHARTS))
    if category is not None and kind in ("categories", "failures"):
        raise CallError(f"the chart {kind} always shows the whole board.", "Remove category.")
    drawn = _CHARTS[kind](page, _entries(page, category, models, top))
    if drawn is None and kind in ("cost", "latency", "size", "released"):
        fact = "release date" if kind == "released" else kind
        what = f"too few of these models have both a rank and a {fact} in build {page.build.number}."
        raise CallError(what, "Remove the call, or name other models or another build.")
    ahead = unranked_sentence(page, entries_of(page.build, category)) if models or top else ""
    return Block(_present(drawn, page, f"figures for a chart of {kind}"), [page], category, remark=ahead)


def _compare(page: BuildPage, a: str, b: str, *, category: str | None = None) -> Block:
    if len(entries := _entries(page, category, [a, b])) < 2:
        raise CallError("a comparison needs two models.", "Name two different ones.")
    ranking, (ahead, behind) = page.build.ranking, entries
    if category is not None:
        ranking = _in_category(page, category)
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
        old, new = (_in_category(end, category) for end in (earlier, page))
        moves = model_changes(old, new, {})
    _require(page, "model", models or (), [move.model for move in moves])
    return [move for move in moves if models is None or move.model in models]


def _changes(
    page: BuildPage, since: int | None = None, *, category: str | None = None, models: list[str] | None = None
) -> Block:
    earlier = _earlier(page, since)
    moves = _moves(page, earlier, category, models)
    return Block(moves_table(page, earlier.build, moves), [page], category, earlier)


def _changes_chart(page: BuildPage, since: int | None = None, *, models: list[str] | None = None) -> Block:
    earlier = _earlier(page, since)
    drawn = causes_chart(page, earlier.build, _moves(page, earlier, None, models))
    return Block(_present(drawn, page, "change of a score to draw"), [page], None, earlier)


def _summary(page: BuildPage) -> Block:
    return Block(page.render("note_summary.html"), ())


def _answer(page: BuildPage, model: str, test: str, *, repeat: int | None = None) -> Block:
    _entries(page, None, [model])
    return Block(quoted_answer(page, model, test, repeat), [page])


def _test(page: BuildPage, test: str, *, models: list[str] | None = None) -> Block:
    return Block(quoted_test(page, test, [entry.model for entry in _entries(page, None, models)]), [page])


def _value(page: BuildPage, category: str | None, model: str, name: str = "score") -> Any:
    [entry] = _entries(page, category, [model])
    return _present(getattr(entry, _FIELDS.get(name, name)), page, f"{name} for {model}")


def _figure(name: str, page: BuildPage, model: str, *, category: str | None = None) -> Inline:
    return Inline(_FIGURES[name](page, _value(page, category, model, name)), page.model_url(model))


def _metric(page: BuildPage, model: str, metric: str, *, category: str | None = None) -> Inline:
    metrics = _entries(page, category, [model])[0].metrics
    _require(page, "metric", [metric], list(metrics))
    value = _present(metrics[metric], page, f"{metric} for {model}")
    return Inline(page.figure_of(metric).amount(value), page.model_url(model))


def _gap(page: BuildPage, a: str, b: str, *, category: str | None = None) -> Inline:
    gap = _value(page, category, a) - _value(page, category, b)
    url = page.build_url() if page.board.is_suite else page.build_url("versus/", a=a, b=b)
    return Inline(page.figure.change(gap), url)


def _change(
    page: BuildPage,
    model: str,
    since: int | None = None,
    *,
    category: str | None = None,
    cause: str | None = None,
) -> Inline:
    earlier = _earlier(page, since)
    if not page.build.figure.is_like(earlier.build.figure):
        what = f"builds {earlier.build.number} and {page.build.number} rank by different figures."
        raise CallError(what, "Quote the two scores instead.")
    amount = _value(page, category, model) - _value(earlier, category, model)
    if cause is not None:
        if cause not in CAUSES:
            raise CallError(f"there is no cause {cause}.", suggest(cause, CAUSES))
        if category is not None:
            raise CallError("causes are known for the whole board only.", "Remove category or cause.")
        for step in page.board.builds[earlier.build.number : page.build.number]:
            _value(page.at(step), None, model)
        amount = _moves(page, earlier, None, [model])[0].causes.get(cause, 0)
    ends = {"from": earlier.build.number, "to": page.build.number}
    return Inline(page.figure.change(amount), page.board_url("compare/", **ends), earlier)


def _tests(page: BuildPage) -> Inline:
    url = page.build_url("" if page.board.is_suite else "coverage/")
    return Inline(page.words.number(page.build.ranking.tests["scored"]), url)


def _name(page: BuildPage, model: str) -> Inline:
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
    "metric": _metric,
    "gap": _gap,
    "change": _change,
    "tests": _tests,
    "name": _name,
}
