"""Adds boards, models, categories and tests to the theme's search, which knows only the Markdown pages.

A private test's id and category are public, and no other text of a test is searched.
"""

import json
import re
from collections.abc import Iterator
from html import escape
from itertools import islice
from typing import NamedTuple

from rankpress.site.context import BuildPage, Page, Section, Site, slug

_MATERIAL_INDEX, _ZENSICAL_INDEX = "search/search_index.json", "search.json"
_MOST_INDEXED_TESTS = 5_000


class _Found(NamedTuple):
    url: str
    title: str
    text: str
    names: tuple[str, ...] = ()  # found by their parts, and not shown


def _write(site: Site) -> None:
    """There is no index if the owner has switched the search off."""
    pages = [Page(site, "").of(board, board.latest) for board in site.boards.values()]
    boards = [page for page in pages if not page.board.is_suite]
    found = [*(each for page in pages for each in _rankings(page)), *_models(site, boards)]
    if (site.target / _MATERIAL_INDEX).is_file():
        _extend(site, _MATERIAL_INDEX, "docs", found)
        tests = [
            {
                "title": page.board.title,
                "url": page.build_url("test/"),
                "tests": list(page.build.part("tests")),
            }
            for page in boards
        ]
        site.write("search/tests.json", json.dumps(tests, separators=(",", ":")))
    elif (site.target / _ZENSICAL_INDEX).is_file():
        found = [each._replace(names=()) for each in found]  # it splits names by itself
        # Its dialog is closed to static/answers/test_search.js, so the tests are in the index itself.
        found += islice(_tests(boards), _MOST_INDEXED_TESTS)
        _extend(site, _ZENSICAL_INDEX, "items", found, level=1, path=[], tags=[])


def _extend(site: Site, path: str, key: str, found: list[_Found], /, **fields: object) -> None:
    index = json.loads((site.target / path).read_bytes())
    # The theme shows titles and texts as HTML.
    for url, title, text, names in found:
        hidden = f" <span hidden>{escape(_parts(names), quote=False)}</span>" if names else ""
        html = {"title": escape(title, quote=False), "text": f"<p>{escape(text, quote=False)}{hidden}</p>"}
        index[key].append({"location": url, **html, **fields})
    site.write(path, json.dumps(index, separators=(",", ":")))


def _tests(boards: list[BuildPage]) -> Iterator[_Found]:
    for page in boards:
        for test in page.build.part("tests"):
            yield _Found(page.test_url(test), page.words.gettext("Test {test}", test=test), page.board.title)


def _rankings(page: BuildPage) -> Iterator[_Found]:
    title = page.board.title
    yield _Found(page.board_url(), title, f"{page.build.part('settings').description} {page.board.name}")
    for category in page.build.ranking.categories:
        heading = page.words.gettext("Ranking in {category}", category=category)
        yield _Found(
            page.build_url(f"categories/{slug(category)}/"), heading, f"{title} · {category}", (category,)
        )


def _models(site: Site, boards: list[BuildPage]) -> Iterator[_Found]:
    """Each model once: with its page on the only board, or else with its page across the site."""
    names: dict[str, list[str]] = {}
    for page in boards:
        for entry in page.build.ranking.entries:
            name = page.name_of(entry.model)
            if len(boards) == 1:
                text = f"{page.board.title}: {page.figure.amount(entry.score)} · {entry.model}"
                yield _Found(page.model_url(entry.model), page.marked_name(entry), text, (entry.model, name))
            else:
                names.setdefault(site.catalog.main_id(entry.model), []).extend((name, entry.model))
    for model, (name, *others) in names.items():
        yield _Found(Page(site, "").url(site.model_path(model)), name, model, (model, name, *others))


def _parts(names: tuple[str, ...]) -> str:
    """The search finds the start of a word, and splits only at spaces and hyphens.

    So org/llama_3.1 also gives llama_3.1, 3.1 and 1.
    """
    ends = (name[start.start() :] for name in names for start in re.finditer(r"^|(?<=[^\w\s-]|_)\w", name))
    return " ".join(dict.fromkeys(ends))


SECTION = Section(site=_write)
