"""What a query's SQL reads, from DuckDB's own parse of it. What could change between renders is refused."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from rankpress.model.problems import suggest
from rankpress.record.build import Build
from rankpress.record.parquet_files import database
from rankpress.site.notes.scanning import CallError

Node = Mapping[str, Any]
Wanted = dict[str, set[str]]  # for board and build: the only values that a filter lets through

_LONGEST = 20_000
_OF_SUITES = "builds", "rankings"  # the other views hold only the rows of boards
_ROW_MAKERS = {"range", "generate_series", "unnest", "repeat", "json_each", "json_tree"}
# By the name of a function, or of a keyword that DuckDB parses as a column: what it depends on, and the fix.
_UNSTEADY = {
    r"now|today|ago|(get_|transaction_)?(current_)?(local)?time(stamp)?|current_date": (
        "the clock",
        "Write a fixed date, or take the build's from the view builds.",
    ),
    r"random|setseed|uuid(v\d)?|gen_random_uuid|(list_)?reservoir_quantile": (
        "chance",
        "For an arbitrary order that stays the same, sort by md5(test).",
    ),
    r"(current|pg|txid|duckdb)_\w+|version|stats|getvariable|get_block_size|sleep_ms|write_log|vector_type": (
        "the state of the database",
        "Remove it.",
    ),
}
_KEYWORDS = {"current_date", "current_time", "current_timestamp", "localtime", "localtimestamp"}


class Reading(NamedTuple):
    """One place at which a query names a view."""

    view: str
    wanted: Wanted

    def covers(self, build: Build) -> bool:
        if build.is_suite and self.view not in _OF_SUITES:
            return False
        own = {"board": build.board, "build": str(build.number)}
        return all(own[column] in values for column, values in self.wanted.items())


def read_statement(sql: str, views: Collection[str]) -> tuple[list[Reading], bool]:
    """Also whether it groups its rows and does not sort them."""
    root = _parsed(sql)
    nodes = list(_nodes(root))
    own = {each["key"].lower() for node in nodes for each in node.get("cte_map", {}).get("map", ())}
    filters = {id(table): wanted for node in nodes for table, wanted in _filtered(node)}
    readings = []
    for node in nodes:
        if fault := _fault(node, {*views, *own}):
            offset = node.get("query_location", 0)
            raise CallError(
                *fault, sql.encode().count(b"\n", 0, offset if offset < len(sql.encode()) else 0) + 1
            )
        if node.get("type") == "BASE_TABLE" and (view := node["table_name"].lower()) in views:
            readings.append(Reading(view, filters.get(id(node), {})))
    modifiers = {each["type"] for each in root.get("modifiers", ())}
    groups = root.get("group_sets") or root.get("aggregate_handling") == "FORCE_AGGREGATES"
    return readings, bool(groups or "DISTINCT_MODIFIER" in modifiers) and "ORDER_MODIFIER" not in modifiers


def _parsed(sql: str) -> Node:
    if len(sql) > _LONGEST:
        raise CallError(f"this query is past the limit of {_LONGEST:,} characters.", "Shorten it.")
    [(tree,)] = database().execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
    try:
        parsed = json.loads(tree)
    except RecursionError:
        raise CallError("this query is nested too deeply.", "Name its parts with WITH.") from None
    if parsed.get("error_type") == "parser":
        line = sql.count("\n", 0, min(int(parsed.get("position", 0)), len(sql.rstrip()))) + 1
        raise CallError(
            f"this is not valid SQL: {parsed['error_message']}.", "Correct it. The dialect is DuckDB's.", line
        )
    if parsed["error"] or len(parsed["statements"]) != 1:
        fix = "Remove all else. A PIVOT must list its values, as in: ON model IN ('a', 'b')"
        raise CallError("a query must be exactly one SELECT.", fix)
    root: Node = parsed["statements"][0]["node"]
    return root


def _nodes(root: Node) -> Iterator[Node]:
    waiting: list[Any] = [root]
    while waiting:
        if isinstance(part := waiting.pop(), dict):
            yield part
            waiting += reversed(part.values())
        elif isinstance(part, list):
            waiting += reversed(part)


def _fault(node: Node, tables: Collection[str]) -> tuple[str, str] | None:
    kind = node.get("type")
    if kind == "BASE_TABLE" and (name := ".".join(node["qualified_name"]["path"])).lower() not in tables:
        is_file = re.search(r"[./\\]", node["table_name"])
        what = "a query cannot read the file" if is_file else "there is no view"
        return f"{what} {name}.", suggest(name, tables)
    if kind == "SHOW_REF" and not node.get("query"):
        return "SHOW depends on the state of the database.", suggest("", tables)
    if kind == "TABLE_FUNCTION" and (name := node["function"]["function_name"]).lower() not in _ROW_MAKERS:
        return f"a query reads only the views and no file, so it cannot use {name}.", suggest("", tables)
    if node.get("sample") and not node["sample"]["repeatable"]:
        return "this sample depends on chance.", "Give it a seed, as in: USING SAMPLE 10 ROWS (reservoir, 1)"
    called = node.get("function_name") or next(
        (n for n in node.get("column_names", ()) if n.lower() in _KEYWORDS), ""
    )
    name = "now" if called.lower() == "age" and len(node["arguments"]) < 2 else called.lower()
    for names, (cause, fix) in _UNSTEADY.items():
        if re.fullmatch(names, name):
            return f"{called} depends on {cause}, and a note's figures must never change.", fix
    return None


def _filtered(node: Node) -> Iterator[tuple[Node, Wanted]]:
    """The tables of a SELECT, each with what its WHERE says of board and build. Other builds stay unread."""
    if node.get("type") != "SELECT_NODE" or not (where := node["where_clause"]):
        return
    conditions = where["children"] if where["type"] == "CONJUNCTION_AND" else [where]
    joined = list(_joined(node["from_table"]))
    joins = [each for each in joined if each["type"] == "JOIN"]
    # Any other name in a condition is that of a table in an outer query.
    names = [[each["alias"] or each.get("table_name")] for each in joined]
    for table, name in zip(joined, names, strict=True):
        wanted: Wanted = {}
        for (*of, column), values in filter(None, map(_equality, conditions)):
            is_shared = all(
                join["join_type"] == "INNER" and column in join["using_columns"] for join in joins
            )
            if of in ([], name) or (is_shared and of in names):
                wanted[column] = values
        if table["type"] == "BASE_TABLE" and not table["column_name_alias"]:
            yield table, wanted


def _joined(source: Node) -> Iterator[Node]:
    """Only through joins in which a filter on the result is a filter on each side."""
    yield source
    if source.get("join_type") in ("INNER", "LEFT") and source["ref_type"] in ("REGULAR", "CROSS", "NATURAL"):
        yield from _joined(source["left"])
        yield from _joined(source["right"])


def _equality(condition: Node) -> tuple[list[str], set[str]] | None:
    """Of `build = 3` or `r.board IN ('a', 'b')`: the column's path, and the values."""
    if condition["type"] == "COMPARE_EQUAL":
        column, constants = condition["left"], [condition["right"]]
    elif condition["type"] == "COMPARE_IN":
        column, *constants = condition["children"]
    else:
        return None
    path, literals = column.get("column_names", [""]), [each.get("literal", {}) for each in constants]
    kind = {"board": "STRING", "build": "INTEGER"}.get(path[-1], "")
    if any(each.get("kind") != kind for each in literals):
        return None
    return path, {each["text"] if kind == "STRING" else str(int(each["text"])) for each in literals}
