"""Runs MkDocs on a staged project, in this process, and words what it reports."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, TemplateNotFound

from rankpress.model.layout import CONFIG, CONTENT
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.site.templating import compiled_templates
from rankpress.site.theme.config import Config

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig

_FIX = "Correct it as the manual of MkDocs or of Material for MkDocs says."


def load(config: Config, stage: Path) -> tuple["MkDocsConfig", list[Problem]]:
    """The staged settings, and warnings about them. Relative paths in them start at the site's root."""
    os.environ["NO_MKDOCS_2_WARNING"] = "1"
    from mkdocs.config import load_config
    from mkdocs.exceptions import MkDocsException

    with _logged() as records:
        try:
            loaded = load_config(
                str(stage / CONFIG),
                config_file_path=str(CONFIG.absolute()),
                docs_dir=str((stage / "docs").absolute()),
                site_dir=str((stage / "site").absolute()),
            )
        except MkDocsException as error:
            said = [record.getMessage() for record in records if record.levelno >= logging.ERROR]
            raise ContentError(*(_problem(config, each) for each in said or [str(error)])) from None
    if not any(
        Path(each, f"partials/languages/{config.language}.html").is_file() for each in loaded.theme.dirs
    ):
        what = f"the theme has no language {config.language}."
        raise ContentError(Problem(config.place("theme.language"), what, "Write a code such as en or de."))
    return loaded, [_problem(config, record.getMessage()) for record in records]


def build(config: Config, stage: Path) -> list[Problem]:
    """Writes `stage`/site. Returns warnings, such as a link to a page that does not exist."""
    loaded, warnings = load(config, stage)
    from mkdocs.commands.build import build

    loaded.plugins.events["env"].append(_keep_compiled)
    loaded.markdown_extensions += config.missing_extensions
    with _logged() as records:
        loaded.plugins.on_startup(command="build", dirty=False)
        try:
            build(loaded)
        except TemplateNotFound as error:
            raise ContentError(Problem(config.place("theme"), f"the theme has no {error}.", _FIX)) from None
        except (OSError, MemoryError):
            raise
        except Exception as error:  # the theme fails in many ways on front matter that it does not expect
            said = [record.getMessage() for record in records if record.levelno >= logging.ERROR]
            raise ContentError(_problem(config, " ".join(said) or str(error))) from None
        finally:
            loaded.plugins.on_shutdown()
    return [*warnings, *(_problem(config, record.getMessage()) for record in records)]


def _keep_compiled(templates: Environment, **_: object) -> None:
    """Compiling the theme's templates anew would take a tenth of a small build."""
    templates.bytecode_cache = compiled_templates()


def _problem(config: Config, said: str) -> Problem:
    said = " ".join(said.split())
    if page := re.match(r"Doc file '(.+?)' (.*)", said):
        return Problem(
            Place(str(CONTENT / page[1])), f"this page {page[2]}", "Correct the link, or add the file."
        )
    if page := re.match(r"Error (?:building|reading) page '(.+?)': ?(.*)", said):
        what = f"the theme cannot render this page: {page[2]}"
        return Problem(Place(str(CONTENT / page[1])), what, "Check its front matter.")
    if setting := re.match(r"Config value '(.+?)': (.*)", said):
        return Problem(config.place(setting[1]), f"{setting[1]}: {setting[2]}", _FIX)
    return Problem(config.place("nav") if "'nav'" in said else Place(str(CONFIG)), said, _FIX)


@contextmanager
def _logged() -> Iterator[list[logging.LogRecord]]:
    logger, handler = logging.getLogger("mkdocs"), BufferingHandler(capacity=1_000_000)
    handler.setLevel(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
