"""The owner's mkdocs.yml, and the settings that rankpress puts on top of it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from rankpress.content.decoding.text_files import read_text
from rankpress.model.layout import CONFIG
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.site.i18n.wording import Wording

_KINDS: dict[str, tuple[type | tuple[type, ...], str]] = {
    "theme": ((dict, str), "lines of key: value"),
    "site_name": (str, "text"),
    "site_url": (str, "a URL, such as https://example.org/leaderboard/"),
    "site_description": (str, "text"),
    "nav": (list, "a list"),
    "extra": (dict, "lines of key: value"),
    "extra_css": (list, "a list"),
    "extra_javascript": (list, "a list"),
    "theme.features": (list, "a list"),
    "theme.icon": (dict, "lines of key: value"),
    "theme.language": (str, "a language code in quotes, such as 'de'"),
    "theme.palette": ((dict, list), "lines of key: value, or a list of those"),
}
EXTENSIONS = ("admonition", "footnotes", "pymdownx.details")  # always on, beside the owner's
# Markdown's own extensions, and those of PyMdown that read no file.
_PURE = re.compile(
    r"abbr|admonition|attr_list|codehilite|def_list|extra|fenced_code|footnotes|md_in_html|meta|nl2br"
    r"|sane_lists|smarty|tables|toc|pymdownx\.(?!snippets|b64).+"
)


@dataclass(frozen=True)
class Config:
    written: Mapping[str, Any]  # empty without a mkdocs.yml
    text: str = ""

    @property
    def theme(self) -> Mapping[str, Any]:
        theme = self.written.get("theme") or {}
        return {"name": theme} if isinstance(theme, str) else theme

    @property
    def name(self) -> str:
        return str(self.written.get("site_name") or "Leaderboard")

    @property
    def url(self) -> str:
        """With its final slash, or empty."""
        url = str(self.written.get("site_url") or "")
        return url and url.rstrip("/") + "/"

    @property
    def language(self) -> str:
        return str(self.theme.get("language") or "en")

    @property
    def engine(self) -> str:
        """What turns Markdown into the theme's pages."""
        return str((self.written.get("extra") or {}).get("engine", "mkdocs"))

    @property
    def features(self) -> list[str]:
        # Instant navigation swaps a page's content without running its scripts again.
        features = self.theme.get("features") or ["navigation.tabs"]
        return [name for name in map(str, features) if not name.startswith("navigation.instant")]

    @property
    def hidden(self) -> list[str]:
        """The side bars that a wide page can do without."""
        return ["toc", "navigation"] if "navigation.tabs" in self.features else ["toc"]

    @property
    def reads_other_files(self) -> bool:
        """Whether the engine's output may depend on more than the settings and the staged files."""
        plugins = set(self.names_under("plugins")) - {"search", "material/search"}
        extensions = [name for name in self.names_under("markdown_extensions") if not _PURE.fullmatch(name)]
        return bool(plugins or extensions or self.written.get("hooks") or self.theme.get("custom_dir"))

    @property
    def missing_extensions(self) -> list[str]:
        named = self.names_under("markdown_extensions")
        has_footnotes = {"extra", "pymdownx.extra"}.intersection(named)
        return [
            name for name in EXTENSIONS if name not in named and not (name == "footnotes" and has_footnotes)
        ]

    def names_under(self, key: str) -> list[str]:
        """Of plugins or extensions, each of which is a name alone or a name with its options."""
        written = self.written.get(key)
        entries = written if isinstance(written, list | dict) else ()
        names = (name for entry in entries for name in (entry if isinstance(entry, dict) else [entry]))
        return [str(name).removeprefix("markdown.extensions.") for name in names]

    def place(self, key: str) -> Place:
        """The line of a key such as theme.font."""
        line, at = 0, 0
        for depth, part in enumerate(key.split(".")):
            pattern = re.compile(rf"^{' +' if depth else ''}{re.escape(part)} *:", re.MULTILINE)
            if found := pattern.search(self.text, at):
                line, at = self.text.count("\n", 0, found.start()) + 1, found.end()
        return Place(str(CONFIG), line)

    def overrides(self, words: Wording, assets: str, nav: list[Any]) -> dict[str, Any]:
        """As a configuration that inherits from the owner's."""
        theme: dict[str, Any] = {"name": "material", "font": False, "features": self.features}
        theme["icon"] = {"logo": "material/podium"} | dict(self.theme.get("icon") or {})
        return ({"INHERIT": str(CONFIG.absolute())} if self.written else {}) | {
            "site_name": self.name,
            "docs_dir": "docs",
            "site_dir": "site",
            "use_directory_urls": True,
            "strict": False,
            "theme": theme | ({} if self.theme.get("palette") else {"palette": _palette(words)}),
            "nav": nav,
            "extra_css": [f"{assets}/rankpress.css", *(self.written.get("extra_css") or ())],
            "extra_javascript": [
                {"path": f"{assets}/main.js", "type": "module"},
                *(self.written.get("extra_javascript") or ()),
            ],
        }

    def warnings(self) -> Iterator[Problem]:
        if self.theme.get("font"):
            what = "font is ignored, since the theme would ask Google for it."
            yield Problem(
                self.place("theme.font"), what, "Put the font in content/, and name it in extra_css."
            )


def read_config() -> Config:
    if not CONFIG.exists():
        return Config({})
    from mkdocs.exceptions import ConfigurationError
    from mkdocs.utils.yaml import yaml_load

    text = read_text(CONFIG)
    try:
        with CONFIG.open("rb") as file:
            written = yaml_load(file)
    except (ConfigurationError, TypeError, AttributeError) as error:
        raise ContentError(_unreadable(error.__context__ or error)) from None
    if not isinstance(written, dict):
        raise ContentError(_unreadable(TypeError()))
    config = Config(written, text)
    for key, (kind, wanted) in _KINDS.items():
        value = config.theme.get(key.removeprefix("theme.")) if "." in key else written.get(key)
        if value is not None and not isinstance(value, kind):
            raise ContentError(Problem(config.place(key), f"{key} cannot be {value!r}.", f"Write {wanted}."))
    if config.theme.get("name", "material") != "material":
        what = "the pages need the theme material."
        raise ContentError(Problem(config.place("theme.name"), what, "Write name: material under theme."))
    if config.engine not in ("mkdocs", "zensical"):
        what = f"there is no engine {config.engine}."
        raise ContentError(Problem(config.place("extra.engine"), what, "Write mkdocs or zensical."))
    return config


def _unreadable(error: BaseException) -> Problem:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        fix = "Check the indentation, and put text with a colon in quotes."
        place = Place(str(CONFIG), error.problem_mark.line + 1)
        return Problem(place, f"this is not valid YAML: {error.problem}.", fix)
    what = (
        "this file must hold settings as key: value."
        if isinstance(error, TypeError | AttributeError)
        else str(error)
    )
    return Problem(Place(str(CONFIG), 1), what, "Write lines of key: value, such as site_name: My board.")


def _palette(words: Wording) -> list[dict[str, Any]]:
    looks = (
        ("light", "default", "weather-night", words.gettext("Switch to dark mode")),
        ("dark", "slate", "weather-sunny", words.gettext("Switch to light mode")),
    )
    return [
        {
            "media": f"(prefers-color-scheme: {media})",
            "scheme": scheme,
            "primary": "custom",
            "accent": "custom",
            "toggle": {"icon": f"material/{icon}", "name": name},
        }
        for media, scheme, icon, name in looks
    ]
