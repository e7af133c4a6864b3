"""What a page is rendered from: the site, one of its boards, one of that board's builds."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from markupsafe import Markup

from rankpress.changelog.summary import summary
from rankpress.content.model_facts import read_catalog
from rankpress.model.digests import digest
from rankpress.model.facts import Catalog
from rankpress.model.layout import CONTENT, suits_windows
from rankpress.model.measures import Figure
from rankpress.model.messages import Message
from rankpress.model.suites import Suite
from rankpress.ranking.figures import Entry
from rankpress.record.build import Build, manifest_digest, suite_of
from rankpress.record.export import given_name
from rankpress.site.caveats import Caveats, caveats_of
from rankpress.site.data.data_folder import DATA, DataFolder
from rankpress.site.data.inputs import Input
from rankpress.site.data.privacy import Privacy, Published
from rankpress.site.i18n.figures import WordedFigure
from rankpress.site.i18n.wording import Wording
from rankpress.site.templating import in_language
from rankpress.site.theme.config import Config
from rankpress.site.theme.shell import Article, File, Shell

T = TypeVar("T")
_FIGURES: dict[tuple[str, Wording], WordedFigure] = {}

# notices: above every page of a build. footer: below it. mark: after its number in a list of builds.
# warnings: above a ranking. csv: among the controls of a ranking. The others: at the end of that page.
Slot = Literal["notices", "warnings", "mark", "footer", "csv", "ranking", "model", "versus"]


class Tab(NamedTuple):
    path: str  # below the build, with its final slash
    title: Message
    shown: Callable[[Build], bool] = lambda build: True


class MarkdownPage(NamedTuple):
    """Goes through MkDocs. It replaces the owner's file of the same path, if there is one."""

    path: str  # as under content/, such as notes/first.md
    text: str  # front matter included; `Site.embed` puts HTML and users' text into it
    nav: str | None = None  # its title in the navigation, as plain text


@dataclass(frozen=True)
class Section:
    """What one module adds to the site. Every part is optional."""

    tab: Tab | None = None
    build: Callable[["BuildPage"], None] | None = None  # called for each build of each board
    board: Callable[["BuildPage"], None] | None = None  # for each board, at its root with its latest build
    site: Callable[["Site"], None] | None = None  # once, after all pages
    markdown: Callable[["Site"], Iterable[MarkdownPage]] | None = None
    check: Callable[["Site"], None] | None = None  # raises ContentError; `check` runs only this
    slots: Mapping[Slot, Callable[["BuildPage"], str]] = field(default_factory=dict)  # Markup, or plain text
    head: Callable[["Page"], str] | None = None  # Markup for the head of every page, Markdown ones included
    for_boards: bool = True  # whether tab, build, board and slots apply to boards
    for_suites: bool = False  # and to suites


@dataclass(frozen=True)
class Board:
    """A board or a suite. The pages of one build see it only up to that build."""

    name: str
    title: str  # its present one
    builds: Sequence[Build]  # build 1 first
    draft: bool  # the last build is an unrecorded preview
    archived: int  # up to this build. Readers seldom open those, and a long history would else fill the host
    privacy: Privacy
    data: DataFolder
    is_outdated: bool = False  # it is a suite that has later builds than these

    @property
    def latest(self) -> Build:
        return self.builds[-1]

    @cached_property
    def is_suite(self) -> bool:
        return self.latest.is_suite

    def is_draft(self, build: Build) -> bool:
        return self.draft and build is self.latest

    def up_to(self, number: int) -> "Board":
        """It stays the same while later builds come, so that what is made of it can be kept."""
        is_older = number < self.latest.number
        return replace(
            self,
            builds=self.builds[:number],
            draft=self.draft and not is_older,
            archived=number if number <= self.archived else 0,
            is_outdated=self.is_suite and is_older,
        )


class Site:
    def __init__(
        self,
        config: Config,
        boards: Mapping[str, Board],
        sections: Sequence[Section],
        is_large: bool,
        target: Path = Path(),
        partial: bool = False,
    ) -> None:
        """`is_large`: each model's page has to be small, since there are so many.

        `partial`: some boards are left out for their own problems, so naming one is no fault.
        """
        self.config, self.boards, self.sections, self.is_large = config, boards, sections, is_large
        self.target, self.partial = target, partial
        self.words, self.terms, self._templates = in_language(config.language)
        self.shells: dict[str, Shell] = {}
        self.embeds: list[str] = []
        self.sitemap: list[str] = []
        self.held: list[File | Article] | None = None  # while it is a list, files go here and not to the disk
        self._folders: set[str] = set()
        self._made: dict[Hashable, Any] = {}

    @cached_property
    def catalog(self) -> Catalog:
        return read_catalog()

    @cached_property
    def models_folder(self) -> str:
        """Of the pages that show a model across all boards. A board or the owner's pages have first claim."""
        taken = "models" in map(str.casefold, self.boards) or any((CONTENT / "models").rglob("*.md"))
        return "~models/" if taken else "models/"

    def model_path(self, model: str) -> str:
        return f"{self.models_folder}{slug(self.catalog.main_id(model))}/"

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """For what many pages share."""
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def worded(self, figure: Figure) -> WordedFigure:
        """The same object for the same figure, so that all builds share the cells that it has worded."""
        return _FIGURES.setdefault((repr(figure), self.words), WordedFigure(figure, self.words))

    def sections_of(self, board: Board) -> list[Section]:
        if board.is_suite:
            return [each for each in self.sections if each.for_suites]
        return [each for each in self.sections if each.for_boards]

    def render(self, template: str, /, **values: Any) -> Markup:
        return Markup(self._templates.get_template(template).render(site=self, slug=slug, **values))

    def macro(self, template: str, name: str) -> Callable[..., Markup]:
        found: Callable[..., Markup] = getattr(self._templates.get_template(template).module, name)
        return found

    def builds_of(self, board: str) -> Sequence[Build]:
        return self.boards[board].builds if board in self.boards else ()

    def embed(self, html: str) -> str:
        """A placeholder for Markdown, replaced after MkDocs has run. Plain text is escaped, Markup is not."""
        self.embeds.append(Markup.escape(html))
        return f'<span data-embed="{len(self.embeds) - 1}"></span>'

    def write(self, path: str, content: str) -> None:
        if self.held is not None:
            self.held.append(File(path, content))
            return
        file = self.target / path
        if (folder := path.rpartition("/")[0]) not in self._folders:
            file.parent.mkdir(parents=True, exist_ok=True)
            self._folders.add(folder)
        file.write_bytes(content.encode(errors="replace"))

    def hold(self, article: Article) -> None:
        if self.held is None:
            raise TypeError(f"{article.path} must be written by a hook for a build or a board")
        self.held.append(article)

    def absolute(self, path: str) -> str | None:
        """None where mkdocs.yml has no site_url."""
        return self.config.url + quote(path) if self.config.url else None


@dataclass(frozen=True)
class Page:
    site: Site
    path: str  # from the site's root, with its final slash; empty for the home page

    @property
    def words(self) -> Wording:
        return self.site.words

    def url(self, path: str, /, **query: object) -> str:
        """Relative, so that the site works under any sub-path. `path` starts at the site's root."""
        return _relative(self.path, path) + (f"?{urlencode(query, quote_via=quote)}" if query else "")

    def of(self, board: Board, build: Build) -> "BuildPage":
        """This page's view of a build, for showing that build's figures here."""
        return BuildPage(self.site, self.path, board, build)

    def at(self, build: Build) -> "BuildPage":
        return self.of(self.site.boards[build.board], build)

    def render(self, template: str, /, **values: Any) -> Markup:
        return self.site.render(template, page=self, **values)

    def part(self, template: str, macro: str, /, **values: Any) -> Markup:
        """Calls a template's macro with this page."""
        return self.site.macro(template, macro)(self, **values)

    def head(self) -> str:
        return Markup().join(section.head(self) for section in self.site.sections if section.head)

    def publish(self, shell: Shell, title: str, description: str, body: Markup, listed: bool = True) -> None:
        """Write the page with the theme around it. `listed`: in the sitemap."""
        html = shell.filled(
            root="../" * self.path.count("/"),
            title=title,
            description=description,
            canonical=self.site.absolute(self.path) or "",
            head=self.head(),
            body=body,
        )
        self.site.write(f"{self.path}index.html", html)
        if listed:
            self.site.sitemap.append(self.path)


@dataclass(frozen=True)
class BuildPage(Page):
    board: Board
    build: Build

    @cached_property
    def folder(self) -> str:
        return f"{self.board.name}/{self.build.number}/"

    @property
    def is_archived(self) -> bool:
        return self.build.number <= self.board.archived

    @property
    def suite(self) -> Suite:
        return suite_of(self.build)

    @property
    def figure(self) -> WordedFigure:
        """The one that ranks."""
        return self.site.once(("ranks", self.build), lambda: self.site.worded(self.build.figure))

    def figure_of(self, name: str) -> WordedFigure:
        return self.site.once((name, "of", self.build), lambda: self.site.worded(self.build.figure_of(name)))

    @property
    def caveats(self) -> Caveats:
        site, build = self.site, self.build
        return site.once(
            ("caveats", build), lambda: caveats_of(build, site.builds_of, self.board.is_draft(build))
        )

    @property
    def published(self) -> Published:
        return self.board.privacy.of(self.build)

    @property
    def as_input(self) -> Input["BuildPage"]:
        """For a kept function that takes from the page only its build, what is published of it, and words."""
        return Input([self.board.name, manifest_digest(self.build), self.published.key], lambda: self)

    @property
    def file_stem(self) -> str:
        """The start of a download's name, such as maths-3-withdrawn-models-bot-v3."""
        marks, below = [], self.path.removeprefix(f"{self.board.name}/")
        if self.path.startswith(self.folder):
            marks = [str(self.build.number), "draft" if self.caveats.draft else None, self.caveats.erratum]
            below = self.path.removeprefix(self.folder)
        return "-".join(filter(None, [self.board.name, *marks, *below.split("/")]))

    def below(self, path: str) -> "BuildPage":
        return replace(self, path=self.path + path)

    def name_of(self, model: str) -> str:
        return given_name(self.build, self.site.catalog, model) or model

    def sentences(self) -> list[str]:
        """What changed in this build, in the reader's language."""
        return [self.words.worded(sentence) for sentence in summary(self.build, self.name_of)]

    def marked_name(self, entry: Entry) -> str:
        """For a score that stands without its rank."""
        name = self.name_of(entry.model)
        return name if entry.rank else self.words.gettext("{model} (unranked)", model=name)

    def dated(self, build: Build) -> str:
        draft = self.board.is_draft(build)
        return self.words.gettext("draft") if draft else self.words.date(build.manifest.date)

    def board_url(self, path: str = "", /, **query: object) -> str:
        return self.url(f"{self.board.name}/{path}", **query)

    def build_url(self, path: str = "", build: Build | None = None, /, **query: object) -> str:
        if build is None and not query and self.path.startswith(folder := self.folder):
            return _relative(self.path.removeprefix(folder), path)  # the same in every build
        return self.board_url(f"{(build or self.build).number}/{path}", **query)

    def data_url(self, name: str) -> str:
        return _relative(self.path, f"{self.board.name}/{DATA}/") + name

    def model_url(self, model: str) -> str:
        """Where the model's figures of this build are. Its page across the site has only the latest."""
        if not self.build.is_suite:
            return self.build_url("models/") + f"{slug(model)}/"
        if self.build is self.board.latest and not self.board.is_outdated:
            return self.url(self.site.model_path(model))
        return self.build_url(model=model)

    def evidence_query(self, filters: Mapping[str, str]) -> str:
        """After a model's URL: to the answers or votes that its figure rests on, filtered by column."""
        table = "votes" if self.build.part("settings").ranks_by_votes else "answers"
        query = urlencode({f"{table}.{key}": value for key, value in filters.items()}, quote_via=quote)
        return f"?{query}#{table}" if query else f"#{table}"

    def test_url(self, test: str) -> str:
        return self.build_url("test/", id=test)

    def rule_url(self, rule: str) -> str:
        return f"{self.build_url('rules/')}#rule-{slug(rule)}"

    def slot(self, name: Slot) -> Markup:
        sections = self.site.sections_of(self.board)
        return Markup().join(each.slots[name](self) for each in sections if name in each.slots)

    def render(self, template: str, /, **values: Any) -> Markup:
        return super().render(template, **{"board": self.board, "build": self.build, **values})

    def write(
        self,
        template: str,
        title: str,
        description: str,
        /,
        *,
        listed: bool = True,
        **values: Any,
    ) -> None:
        """From a hook for a build or a board; the theme comes later. `listed`: in the sitemap."""
        inside = self.path.removeprefix(self.folder) if self.path.startswith(self.folder) else None
        tabs = self.site.once(("tabs", self.build), self._tabs)
        own = max((tab for tab in tabs if (inside or "").startswith(tab.path)), key=lambda tab: len(tab.path))
        own_tab = own if own.path or template in ("ranking.html", "suite.html") else None
        key = (
            "tab bar",
            tuple((tab.path, tab.title.id, self.build_url(tab.path)) for tab in tabs),
            own_tab and own_tab.path,
        )
        bar = self.site.once(key, lambda: self.part("parts.html", "tabs", tabs=tabs, own_tab=own_tab))
        body = self.render(template, title=title, tabs=bar, own_tab=own_tab, **values)
        where = self.build.snapshot.settings.title
        if inside is not None:
            where = self.words.gettext("{board}, build {number}", board=where, number=self.build.number)
        self.site.hold(Article(self.path, f"{title} · {where}", description, body, listed))

    def _tabs(self) -> list[Tab]:
        sections = self.site.sections_of(self.board)
        return [each.tab for each in sections if each.tab and each.tab.shown(self.build)]


@cache
def slug(name: str) -> str:
    """A name that is safe in paths and anchors, and apart from every other even where case is ignored."""
    if re.fullmatch(r"[a-z0-9]([a-z0-9.-]{0,58}[a-z0-9])?", name) and suits_windows(name):
        return name
    return f"{re.sub(r'[^a-z0-9]+', '-', name.lower())[:40].strip('-') or 'x'}_{digest(name)[:10]}"


_quoted = lru_cache(maxsize=8192)(quote)


@lru_cache(maxsize=8192)
def _relative(start: str, path: str) -> str:
    common = 0
    while (end := start.find("/", common) + 1) and path.startswith(start[:end]):
        common = end
    return "../" * start.count("/", common) + _quoted(path[common:]) or "./"
