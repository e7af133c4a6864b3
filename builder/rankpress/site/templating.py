"""Jinja, with everything escaped unless it is Markup, and with the reader's language at hand."""

import re
from collections.abc import Callable, MutableMapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import BytecodeCache, Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from rankpress.model.digests import digest_bytes
from rankpress.site.i18n.terms import terms
from rankpress.site.i18n.wording import Wording
from rankpress.site.widgets.cells import cell_filters

_TEMPLATES = Path(__file__).parent / "templates"  # names are unique across its folders
_FILTERS = ("worded", "number", "score", "percent", "points", "interval", "measure", "date")


class _Compiled(FileSystemBytecodeCache):
    """Jinja keeps it in a private temporary folder, and uses an entry only for the very same source."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a full disk only costs time here
            super().dump_bytecode(bucket)


class _Unindented(FileSystemLoader):
    """Indentation is for those who read the templates, and would be a tenth of each page."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        source, path, is_current = super().get_source(environment, template)
        return re.sub(r"(?m)^ +", "", source), path, is_current


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Every rendering copies them, which is slow for Jinja's own ChainMap."""
        return {**self.globals, **(d or {})}


def compiled_templates() -> BytecodeCache | None:
    """Spares each process the compiling. The code also depends on Jinja, and on the options in this file."""
    made_by = digest_bytes(jinja2.__version__.encode() + Path(__file__).read_bytes())
    try:
        return _Compiled(pattern=f"rankpress-{made_by[:12]}-%s.cache")
    except (OSError, RuntimeError):  # the folder cannot be made, or belongs to somebody else
        return None


@cache
def in_language(language: str) -> tuple[Wording, dict[str, dict[str, str]], Environment]:
    """The reader's words, the terms in those words, and the templates."""
    words = Wording(language)
    return words, terms(words), _environment(words)


def _environment(words: Wording) -> Environment:
    @cache
    def escaped(sentence: str) -> Markup:
        return Markup.escape(words.translate(sentence))

    def gettext(sentence: str, /, **args: object) -> Markup:
        if not args:
            return escaped(sentence)
        # Markup.format does the same, several times slower.
        return Markup(
            str.format_map(escaped(sentence), {name: escape(value) for name, value in args.items()})
        )

    def ngettext(one: str, several: str, count: int, /, **args: object) -> Markup:
        return gettext(one if count == 1 else several, count=words.number(count), **args)

    templates = _Templates(
        loader=_Unindented(sorted(_TEMPLATES.iterdir())),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=compiled_templates(),
    )
    templates.globals = {"_": gettext, "ngettext": ngettext, "terms": terms(words), "range": range}
    templates.filters.update({name: getattr(words, name) for name in _FILTERS})
    templates.filters.update(cell_filters(words))
    return templates
