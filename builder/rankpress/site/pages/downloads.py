"""The ranking as CSV and JSON, all results as Parquet, and a badge for a README."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping

from markupsafe import Markup

from rankpress.model.facts import STANDARD
from rankpress.model.measures import EFFECTIVE
from rankpress.model.messages import clip, say
from rankpress.ranking import columns
from rankpress.record.export import described_ranking
from rankpress.site.caveats import unranked_ahead
from rankpress.site.context import BuildPage, Page, Section, slug
from rankpress.site.data.results_file import RESULTS_FILE, publish_results

# What a spreadsheet would run, which a plain number such as -5 is not. static/tables/csv.js has the same.
_FORMULA = re.compile(r"^(?![+-][0-9][0-9.,]*%?\Z)(?=\s*[=+\-@＝＋－＠]|[\t\r\n])")
_OUTSCORED = {
    "higher": say("an unranked model scores higher"),
    "lower": say("an unranked model scores better"),
}


def _write(page: BuildPage) -> None:
    """Below each build, and for the latest at the board's root too."""
    for name, text in page.board.data.once(("downloads", page.build), lambda: _files(page)).items():
        page.site.write(page.path + name, text)


def _files(page: BuildPage) -> dict[str, str]:
    data = page.caveats.added_to(described_ranking(page.build, page.site.catalog))
    for row in data["ranking"]:
        row["name"] = page.name_of(row["model"])
    return {
        "ranking.json": json.dumps(data, separators=(",", ":")),
        "ranking.csv": _csv(page, None),
        "badge.svg": _badge(page),
    }


def _write_with_categories(page: BuildPage) -> None:
    _write(page)
    for category in page.build.ranking.categories:
        page.site.write(f"{page.path}categories/{slug(category)}/ranking.csv", _csv(page, category))


def _csv(page: BuildPage, category: str | None) -> str:
    ranking = page.build.ranking
    figure = {"rank_by": ranking.rank_by, "unit": page.build.figure.unit, "better": page.build.figure.better}
    about = {**figure, "category": category, **page.caveats.columns()}
    rows = []
    for entry in ranking.entries if category is None else ranking.categories[category]:
        names = {"rank": entry.rank, "model": entry.model, "name": page.name_of(entry.model)}
        rows.append({**names, **columns.row(entry), **_described(page, entry.model), **about})
    return csv_text(rows[0] if rows else ("rank", "model", "name", *about), (row.values() for row in rows))


def csv_text(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    # static/tables/csv.js tells numbers from texts by the quotes.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in (header, *rows))
    return text.getvalue()


def _described(page: BuildPage, model: str) -> Mapping[str, object]:
    """A suite's boards, and the model's facts. All models of a build have the same keys."""
    catalog, pins = page.site.catalog, page.suite.pins if page.board.is_suite else ()
    known = catalog.of(model).known()
    boards = {f"boards.{pin.board}": page.suite.scores[model].get(pin.board) for pin in pins}
    return boards | {key if key in STANDARD else f"facts.{key}": known.get(key) for key in catalog.columns}


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return json.dumps(value) if isinstance(value, bool) else value


def _badge(page: BuildPage) -> str:
    words = page.words
    first = [entry for entry in page.build.ranking.entries if entry.rank == 1]
    if withdrawn := page.caveats.erratum == "withdrawn":
        leader = ""
    elif len(first) == 1:
        leader = f"{clip(page.name_of(first[0].model), 40)} · {page.figure.amount(first[0].score)}"
        if page.figure.note and page.build.ranking.rank_by != EFFECTIVE:
            leader += f" {clip(page.figure.title, 30)}"
    elif first:
        leader = words.gettext("{count} models share first place", count=len(first))
    else:
        leader = words.gettext("no ranking yet")
    if not withdrawn and unranked_ahead(page.build, page.build.ranking.entries):
        leader += f" · {words.worded(_OUTSCORED[page.build.figure.better])}"
    leader = " · ".join(filter(None, [leader, *map(words.worded, page.caveats.labels())]))
    # XML allows no control characters, not even escaped.
    texts = [
        "".join(filter(str.isprintable, text))
        for text in (clip(page.build.part("settings").title, 40), leader)
    ]
    return page.render("badge.svg", texts=texts, widths=[round(6.3 * len(text)) + 12 for text in texts])


def _links(page: BuildPage) -> Markup:
    build, parquet = page.build, None
    if build.manifest.models and not build.is_suite:
        about = {
            **page.caveats.columns(),
            "build": str(build.number),
            "draft": json.dumps(page.caveats.draft),
        }
        del about["scored_by"]  # each row has its own basis
        page.board.data.cached(publish_results, build, about)
        parquet = page.build_url(RESULTS_FILE)
    stem, home = Page(page.site, page.folder).at(build).file_stem, page.site.absolute(f"{page.board.name}/")
    return page.part("downloads.html", "downloads", stem=stem, parquet=parquet, home=home)


def _csv_link(page: BuildPage) -> Markup:
    """For the ranking on this page. The board's own page shows a build too, and its file names that."""
    path = page.path if page.path.startswith(page.folder) else page.folder
    stem = Page(page.site, path).at(page.build).file_stem
    return page.part("downloads.html", "csv_link", url=page.url(f"{path}ranking.csv"), stem=stem)


SECTION = Section(
    build=_write_with_categories, board=_write, slots={"ranking": _links, "csv": _csv_link}, for_suites=True
)
