"""Adds each board and its models to the theme's search, which otherwise knows only the Markdown pages."""

import json
from html import escape

from rankpress.site.context import Page, Section, Site


def _extend(site: Site) -> None:
    path = site.target / "search" / "search_index.json"
    if not path.is_file():  # the owner has switched the search off
        return
    index = json.loads(path.read_bytes())
    for board in site.boards.values():
        page = Page(site, "").of(board, board.latest)
        found = [(page.board_url(), board.title, board.latest.snapshot.settings.description)]
        for entry in board.latest.ranking.entries:
            text = f"{board.title}: {site.words.score(entry.effective)} ({entry.model})"
            found.append((page.model_url(entry.model), page.marked_name(entry), text))
        # The theme shows titles and texts as HTML.
        index["docs"] += [
            {"location": url, "title": escape(title, quote=False), "text": escape(text, quote=False)}
            for url, title, text in found
        ]
    site.write("search/search_index.json", json.dumps(index, separators=(",", ":")))


SECTION = Section(site=_extend)
