"""A `query` block of a note: its options, and its rows as a table, a chart and a download."""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import floor, log10

from markupsafe import Markup

from rankpress.model.messages import clip
from rankpress.model.problems import suggest
from rankpress.site.context import BuildPage
from rankpress.site.i18n.wording import NONE, Wording
from rankpress.site.notes.queries import Cell, run_query
from rankpress.site.notes.scanning import CallError, Value
from rankpress.site.pages.downloads import csv_text
from rankpress.site.widgets.charts import KINDS, Axis, Point, series_chart

Row = Mapping[str, Cell]

_COLUMN_OPTIONS = ("x", "y", "color", "error", "low", "high")
_OPTIONS = ("name", "caption", "chart", *_COLUMN_OPTIONS, "log", "fold")
_MOST_SERIES = 50
_MOST_CHARS = 400  # in a cell; the download has all
_HOVER_COLUMNS = 8


def read_options(written: str) -> dict[str, str]:
    example = 'Write them like chart=line x=length caption="Two words".'
    try:
        pairs = [word.partition("=") for word in shlex.split(written)]
    except ValueError:
        raise CallError("a quote in the options of this query is not closed.", example) from None
    options: dict[str, str] = {}
    for key, _, value in pairs:
        if not value:
            raise CallError(f"the option {key} has no value.", example)
        if key not in _OPTIONS:
            raise CallError(f"a query has no option {key}.", suggest(key, _OPTIONS))
        if options.setdefault(key, value) != value:
            raise CallError(f"this query sets {key} twice.", "Keep one of them.")
    for key, known in (("chart", KINDS), ("log", ("x", "y", "xy")), ("fold", ("true", "false"))):
        if options.get(key, known[0]) not in known:
            raise CallError(f"{key} cannot be {options[key]}.", suggest(options[key], known))
    if "chart" not in options and (idle := options.keys() & {*_COLUMN_OPTIONS, "log"}):
        raise CallError(
            f"{min(idle)} is an option of charts.", f"Add chart=, with one of: {', '.join(KINDS)}."
        )
    return options


class Query:
    def __init__(self, sql: str, options: Mapping[str, str], pinned: Sequence[BuildPage]) -> None:
        found, page = run_query(sql, pinned), pinned[0]
        self.sql, self.options, self.page = sql, options, page
        self.kinds = dict(zip(found.names, found.kinds, strict=True))
        self.rows: list[Row] = [dict(zip(found.names, row, strict=True)) for row in found.rows]
        self.sources = [page.at(page.site.boards[board].builds[n - 1]) for board, n in found.builds] or [page]
        self._numbers = {
            name: _number_format(page.words, [row[name] for row in self.rows]) for name in self.kinds
        }

    def require(self, column: str) -> str:
        if column not in self.kinds:
            raise CallError(f"the query has no column {column}.", suggest(column, self.kinds))
        return column

    def text(self, row: Row, column: str) -> str:
        """As readers see it, in the table and in a sentence alike."""
        value = row[column]
        if column == "model" and isinstance(value, str) and (source := self._source(row)):
            return source.name_of(value)
        return NONE if value is None else value if isinstance(value, str) else self._numbers[column](value)

    def value(self, column: str, picks: Mapping[str, Value]) -> tuple[str, str | None]:
        """The cell of the one row that `picks` leaves, and the address of its answer if it is about one."""
        for key in (column, *picks):
            self.require(key)
        rows = [row for row in self.rows if all(row[key] in (each, str(each)) for key, each in picks.items())]
        if len(rows) != 1:
            apart = [name for name in self.kinds if name != column and len({row[name] for row in rows}) > 1]
            fix = (
                f"Pick one by a column, as in {apart[0]}=..."
                if apart
                else "Compare it with the query's rows."
            )
            raise CallError(f"this value needs exactly one row, and {len(rows)} match.", fix)
        if rows[0][column] is None:
            raise CallError(f"{column} has no value in that row.", "Remove the call, or pick another row.")
        return self.text(rows[0], column), self.url(rows[0]) if "test" in self.kinds else None

    def url(self, row: Row) -> str | None:
        """Of the answer, the test or the model that the row is about."""
        if not (page := self._source(row)):
            return None
        if "test" not in row or "model" not in row:
            return page.test_url(str(row["test"])) if "test" in row else page.model_url(str(row["model"]))
        repeat = {} if row.get("repeat") in (1, None) else {"repeat": row["repeat"]}
        return page.build_url("answer/", None, model=row["model"], test=row["test"], **repeat)

    def _source(self, row: Row) -> BuildPage | None:
        """The first of the builds read that has the row's model and test."""
        for page in self.sources if "model" in row or "test" in row else ():
            build = page.build
            if (
                (row.get("board", build.board), row.get("build", build.number)) == (build.board, build.number)
                and ("model" not in row or row["model"] in build.ranking.positions)
                and ("test" not in row or (not build.is_suite and row["test"] in build.part("tests")))
            ):
                return page
        return None

    def render(self, title: str, stem: str) -> Markup:
        """`title` names it to screen readers, and `stem` its download."""
        linked = "test" if "test" in self.kinds else "model"
        body = [
            [
                (row[name], clip(self.text(row, name), _MOST_CHARS), name == linked and self.url(row))
                for name in row
            ]
            for row in self.rows
        ]
        return self.page.render(
            "note_query.html",
            query=self,
            title=title,
            body=body,
            chart=self._chart() if "chart" in self.options else None,
            download=self.page.data_url(self.page.board.data.put_file(self._csv(), ".csv", "downloads")),
            stem=stem,
        )

    def _csv(self) -> bytes:
        """Its constant columns are those of the build that readers most need to be warned of."""
        gravest = max(self.sources, key=lambda page: (page.caveats.erratum or "", page.caveats.draft))
        about = {
            f"page_{name}" if name in self.kinds else name: value
            for name, value in gravest.caveats.columns().items()
            if len(self.sources) == 1 or name not in ("board", "build")
        }
        return csv_text(
            [*self.kinds, *about], ([*row.values(), *about.values()] for row in self.rows)
        ).encode()

    def _chart(self) -> Markup:
        kind, columns = self.options["chart"], self._chart_columns()
        x, y, color = columns["x"], columns["y"], columns.get("color", "")
        points = list(self._points(columns))
        if not points:
            raise CallError(
                f"no row has both {x} and {y}, so there is nothing to draw.", "Correct the query."
            )
        if len({point.series for point in points}) > _MOST_SERIES:
            raise CallError(
                f"{color} has more than {_MOST_SERIES} values.", "Choose another column as color."
            )
        along = {"heatmap": [x, y]}.get(kind) or [y if self.kinds[y] == "text" else x, *filter(None, [color])]
        if kind != "scatter" and len({tuple(map(row.get, along)) for row in self.rows}) < len(self.rows):
            fix = "Filter on build, group the rows, or name the column in which they differ as color."
            raise CallError(
                f"several rows have the same {' and '.join(along)}, and would hide each other.", fix
            )
        axes = {"x": Axis(x, self.kinds[x]), "y": Axis(y, self.kinds[y])}
        for side in self.options.get("log", ""):
            if axes[side].kind != "number" or min(getattr(point, side) for point in points) <= 0:
                raise CallError(
                    f"a logarithmic axis needs numbers above 0 in {columns[side]}.", "Remove log."
                )
            axes[side] = Axis(columns[side], "log")
        return series_chart(self.page, kind, points, axes["x"], axes["y"], legend=color)

    def _chart_columns(self) -> dict[str, str]:
        columns = {key: self.require(self.options[key]) for key in _COLUMN_OPTIONS if key in self.options}
        is_heat = self.options["chart"] == "heatmap"
        rest = [
            name for name, kind in self.kinds.items() if kind == "number" and name not in columns.values()
        ]
        if is_heat and len(rest) == 1:
            columns.setdefault("color", rest[0])
        both_ends = ("low", "high") if columns.keys() & {"low", "high"} else ()
        for key in ("x", "y", *(("color",) if is_heat else both_ends)):
            if key not in columns:
                raise CallError(f"this chart needs the option {key}.", suggest("", self.kinds))
        value = "color" if is_heat else "x" if self.kinds[columns["y"]] == "text" else "y"
        for key in (value, *(key for key in ("error", "low", "high") if key in columns)):
            if self.kinds[columns[key]] != "number":
                raise CallError(
                    f"{key} must be a column of numbers, and {columns[key]} is not.", "Name another."
                )
        return columns | {"value": columns[value]}

    def _points(self, columns: Mapping[str, str]) -> Iterator[Point]:
        is_heat = self.options["chart"] == "heatmap"
        hovered = list(dict.fromkeys([*columns.values(), *self.kinds]))[:_HOVER_COLUMNS]
        names = {key: self._names(columns[key]) for key in ("x", "y", "color") if key in columns}
        for row in self.rows:
            cells = {key: row[name] for key, name in columns.items()}
            numbers = {key: cell for key, cell in cells.items() if isinstance(cell, int | float)}
            if cells["x"] is None or cells["y"] is None or "value" not in numbers:
                continue
            value, ends = numbers["value"], None
            if "error" in numbers:
                ends = value - abs(numbers["error"]), value + abs(numbers["error"])
            elif numbers.keys() >= {"low", "high"}:
                ends = numbers["low"], numbers["high"]
            x, y = (numbers.get(side, names[side][cells[side]]) for side in "xy")
            series = names["color"][cells["color"]] if "color" in columns and not is_heat else ""
            hover = [f"{name}: {self.text(row, name)}" for name in hovered]
            yield Point(x, y, series, value, ends, hover, self.url(row))

    def _names(self, column: str) -> dict[Cell, str]:
        """On an axis or in a legend, where two values must not become one."""
        shown = {row[column]: self.text(row, column) for row in self.rows}
        return shown if len({*shown.values()}) == len(shown) else {cell: str(cell) for cell in shown}


def _number_format(words: Wording, column: Sequence[Cell]) -> Callable[[float], str]:
    """Only nothing reads as 0. Whole numbers keep all their digits, and years get no separator."""
    separator = "_" if any(isinstance(cell, int) and abs(cell) > 9999 for cell in column) else ""
    digits = _decimals([cell for cell in column if isinstance(cell, float)])

    def text(value: float) -> str:
        if isinstance(value, int):
            return format(value, separator).replace("_", words.group).replace("-", "−")
        return words.number(value, digits) if round(value, digits) or not value else words.measure(value)

    return text


def _decimals(numbers: Sequence[float]) -> int:
    """As the query rounded them, or else four significant digits of the largest."""
    for digits in range(6):  # stored figures have six, which nobody asked for
        if all(round(each, digits) == each for each in numbers):
            return digits
    return max(1, 3 - floor(log10(max(map(abs, numbers)))))
