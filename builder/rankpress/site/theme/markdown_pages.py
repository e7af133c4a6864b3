"""Puts what the engine has built into the site: Markdown pages with their figures, the shells, the assets."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from rankpress.site.context import Page, Site
from rankpress.site.notes.links import with_relative_links
from rankpress.site.theme.shell import Shell
from rankpress.site.theme.staging import Staged

_EMBED = re.compile(r'<p><span data-embed="(\d+)"></span>\s*</p>|<span data-embed="(\d+)"></span>')


def write_built(site: Site, staged: Staged, files: Mapping[str, bytes]) -> None:
    shells = {f"{folder}/index.html": (name, folder) for name, folder in staged.shells.items()}
    pages = {f"{path}index.html": Page(site, path) for path in staged.pages}
    for name, data in files.items():
        if name in shells:
            board, folder = shells[name]
            site.shells[board] = Shell.of(_theme_page(data), folder)
        elif page := pages.get(name):
            before, start, article = _theme_page(data).partition("<article")
            site.write(name, _with_embeds(page, before + start + with_relative_links(page, article)))
            site.sitemap.append(page.path)
        elif name == "404.html":
            body = Page(site, "").part("parts.html", "not_found", root=urlsplit(site.config.url).path or "/")
            site.write(name, _theme_page(data).replace("<h1>404 - Not found</h1>", body))
        else:
            (site.target / name).parent.mkdir(parents=True, exist_ok=True)
            (site.target / name).write_bytes(data)


def _theme_page(data: bytes) -> str:
    # With this attribute the theme's script asks GitHub for the repository's stars.
    html = data.decode().replace(' data-md-component="source"', "")
    # The theme leaves its search dialog without a name for screen readers.
    return re.sub(r'(role="dialog")(.*?)( aria-label="[^"]*")', r"\1\3\2\3", html, count=1, flags=re.DOTALL)


def _with_embeds(page: Page, html: str) -> str:
    embeds = {str(number): embed for number, embed in enumerate(page.site.embeds)}
    html = html.replace("</head>", f"{page.head()}</head>", 1)
    return _EMBED.sub(lambda match: embeds.get(match[1] or match[2], match[0]), html)
