"""The live preview: renders the site apart from builds/ and site/, and serves it on the loopback address."""

import io
import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from time import time, time_ns
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from rankpress.model.layout import BUILDS, CONFIG, CONTENT
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.pipeline.draft import Draft
from rankpress.pipeline.leaks import refuse_leaks
from rankpress.pipeline.publishing import boards_of, draft_site, missing_verdicts
from rankpress.runtime.cache import Cache, tree_digest
from rankpress.site.render import render_site
from rankpress.site.templating import in_language
from rankpress.site.theme.config import read_config

HOST = "127.0.0.1"
_VERSION = "/.rankpress-version"  # open pages ask for it, and reload when it changes
_PROSE = ("notes", "errata")  # folders of content/ that no score depends on
_KEPT_S = 300  # unused cache entries stay this long, so that an undone edit is quick too


@dataclass(frozen=True)
class State:
    version: str = ""
    site: Path | None = None  # the last one that rendered
    prefix: str = "/"  # the sub-path of site_url
    problems: Sequence[Problem] = ()
    notes: Sequence[Problem] = ()


class _Drafted(NamedTuple):
    inputs: str = ""  # a hash of the files that they were made from
    folder: Path | None = None
    drafts: Sequence[Draft] = ()


def fingerprint() -> list[tuple[str, int, int]]:
    """Differs after any change to what the site is made from."""
    paths = [str(CONFIG), *map(str, BUILDS.glob("*/*"))]
    for folder, _, names in os.walk(CONTENT, followlinks=True):
        paths += (f"{folder}/{name}" for name in names if not name.startswith("."))
    found = []
    for path in sorted(paths):
        try:
            status = Path(path).stat()
        except OSError:  # an editor is just replacing it
            continue
        found.append((path, status.st_mtime_ns, status.st_size))
    return found


class Preview(ThreadingHTTPServer):
    def __init__(self, port: int, scratch: Path) -> None:
        super().__init__((HOST, port), _Handler)
        self.state, self._scratch = State(), scratch
        self._cache, self._drafted = Cache(scratch / "cache"), _Drafted()
        self.overlay = in_language("en")[2].get_template("preview.html")

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_port}{quote(self.state.prefix)}"

    def rebuild(self) -> State:
        """After bad content the last good site stays up, with the problems on top of it."""
        version, started = str(time_ns()), time()
        folder, old = self._scratch / version, self.state.site
        try:
            drafts = self._drafts(self._scratch / f"{version}-drafts")
            (folder / "render").mkdir(parents=True)
            unrecorded = [draft.board for draft in drafts if draft.build]
            warnings = render_site(
                boards_of(drafts), folder / "site", folder / "render", unrecorded, self._cache
            )
            refuse_leaks(boards_of(drafts), folder / "site")
            notes = [
                *(note for draft in drafts for note in (*draft.notes, *draft.news)),
                *missing_verdicts(drafts),
                *warnings,
            ]
            prefix = unquote(urlsplit(read_config().url).path) or "/"
            self.state = State(version, folder / "site", prefix, (), notes)
            self._cache.prune(started - _KEPT_S)
        except ContentError as error:
            self.state = replace(self.state, version=version, problems=error.problems, notes=())
        except OSError as error:
            problem = Problem(
                Place(str(error.filename or CONTENT)), f"{error.strerror or error}.", "Save it again."
            )
            self.state = replace(self.state, version=version, problems=[problem], notes=())
        if unused := (folder if self.state.problems else old and old.parent):
            shutil.rmtree(unused, ignore_errors=True)
        return self.state

    def _drafts(self, folder: Path) -> list[Draft]:
        """Those of the last time, if only Markdown or settings have changed since."""
        scored = [
            path for path in sorted(CONTENT.glob("*")) if path.suffix != ".md" and path.name not in _PROSE
        ]
        inputs = tree_digest([*scored, *sorted(BUILDS.glob("*/*/build.json"))]) + repr(scored)
        if inputs != self._drafted.inputs:
            if self._drafted.folder:
                shutil.rmtree(self._drafted.folder, ignore_errors=True)
            self._drafted = _Drafted(folder=folder)
            self._drafted = _Drafted(inputs, folder, draft_site(folder, self._cache))
        return list(self._drafted.drafts)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # the reader has left, or a newer site took its place
            super().handle_error(request, client_address)


class _Handler(SimpleHTTPRequestHandler):
    server: Preview
    extensions_map = {**SimpleHTTPRequestHandler.extensions_map, ".js": "text/javascript"}

    def send_head(self) -> Any:
        state, path = self.server.state, unquote(urlsplit(self.path).path)
        # Problems may quote private tests, and a foreign page can point its own host name at this address.
        if self.headers.get("Host", HOST).partition(":")[0] not in (HOST, "localhost"):
            return self.send_error(HTTPStatus.FORBIDDEN)
        if path == _VERSION:
            return self._reply(HTTPStatus.OK, state.version, "text/plain")
        if state.site is None:
            return self._page(
                HTTPStatus.SERVICE_UNAVAILABLE, "<!doctype html><title>rankpress</title></body>", state
            )
        if path in ("/", state.prefix[:-1]) and path != state.prefix:
            self.send_response(HTTPStatus.FOUND)
            self.send_header("Location", quote(state.prefix))
            return self.end_headers()
        file = Path(self.translate_path(self.path))
        file = file / "index.html" if path.endswith("/") else file
        if not (path.startswith(state.prefix) and os.path.exists(file)):  # noqa: PTH110 (never raises)
            return self._page(HTTPStatus.NOT_FOUND, (state.site / "404.html").read_text("utf-8"), state)
        if file.suffix == ".html" and file.is_file():
            return self._page(HTTPStatus.OK, file.read_text("utf-8", "replace"), state)
        return super().send_head()

    def translate_path(self, path: str) -> str:
        state = self.server.state
        self.directory = str(state.site)
        return super().translate_path("/" + path.split("/", state.prefix.count("/"))[-1])

    def _page(self, status: HTTPStatus, html: str, state: State) -> io.BytesIO:
        before, end, after = html.rpartition("</body>")
        overlay = self.server.overlay.render(state=state, version_url=_VERSION)
        return self._reply(status, f"{before}{overlay}{end}{after}" if end else html, "text/html")

    def _reply(self, status: HTTPStatus, text: str, kind: str) -> io.BytesIO:
        data = text.encode(errors="replace")
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return io.BytesIO(data)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for problems in the content."""
