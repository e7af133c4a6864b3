"""The site's pages. A new one is a module here with a `SECTION`, and one line in `_MODULES`.

    def _write(page: BuildPage) -> None:            # at <board>/<n>/, once for each build
        page = page.below("costs/")
        rows = [(test.id, test.prompt) for test in map(page.board.privacy.redact, ...)]
        body = table(page, "costs", caption, columns, rows)
        page.write("costs.html", page.words.gettext("Costs"), description, body=body)

    SECTION = Section(tab=Tab("costs/", say("Costs")), build=_write)

- context.py: `Section` lists the hooks (pages of a board or of the site, Markdown with embedded figures,
  checks, slots such as `notices`), and `BuildPage` has the board, its builds, this build and the URLs.
- A template in templates/ extends base.html and fills the block `content`. It has `page`, `board`, `build`,
  `site`, `terms`, `_("A {name}.", name=...)`, `ngettext(one, several, count)`, and the methods of `Wording`
  as filters. Python words a sentence with `page.words.gettext`, `ngettext` or `say`.
- Whatever may hold a test's or an answer's text comes from `page.published`.
- `page.caveats` is all that a reader must know before relying on a build. No page works that out itself.
- A section applies to boards unless it says `for_suites`.
- long_table.py and charts.py give Markup for a long table and a chart. `page.board.data` publishes other
  data. Its `cached(function, *inputs)` keeps work for other builds and commands: see data/inputs.py.
- An element with `data-module="a/b"` goes to the default export of static/a/b.js, with the JSON in its
  `data-args`. Scripts build on words.js, dom.js, build.js (tests, results, answers), table.js and chart.js.
- Every styles/*.css is part of the one style sheet; base.css has the colours and the common classes.
"""

from importlib import import_module

from rankpress.site.context import Section

# In the order of their tabs: ranking, votes, coverage, rules, changelog, judge, method.
_MODULES = (
    "rankings.home",
    "rankings.ranking_page",
    "rankings.suite_changelog",
    "votes",
    "coverage",
    "second_opinions",
    "rules_page",
    "versions.changelog_page",
    "versions.compare",
    "judge.rationales",
    "judge.judge_check",
    "judge.grid",
    "method",
    "rankings.model_pages",
    "rankings.model_overviews",
    "facets",
    "views",
    "downloads",
    "caveats",
    "note_pages",
    "feed",
    "search",
)


def sections() -> list[Section]:
    return [import_module(f"{__name__}.{name}").SECTION for name in _MODULES]
