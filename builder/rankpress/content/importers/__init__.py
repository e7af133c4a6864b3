"""Other tools' logs. A new format is a module in formats/ with an IMPORTER, and one line in FORMATS."""

import re
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rankpress.content.importers.logs import Importer

# A format's name, its importer in formats/, and its other spellings.
# They are named and not imported, so that --help is quick.
FORMATS = {
    "inspect": ("inspect_ai.IMPORTER", "inspect-ai"),
    "lm-eval": ("lm_eval.IMPORTER", "lm-evaluation-harness", "lm-eval-harness", "harness"),
    "promptfoo": ("promptfoo.IMPORTER",),
    "helm": ("helm.IMPORTER", "crfm-helm"),
    "openai-batch": ("batches.OPENAI", "openai", "openai-batches"),
    "anthropic-batch": ("batches.ANTHROPIC", "anthropic", "anthropic-batches", "claude"),
    "ollama": ("ollama.IMPORTER",),
}


def format_named(written: str) -> str | None:
    def letters(name: str) -> str:
        return re.sub("[^a-z]", "", name.lower())

    fits = (name for name, others in FORMATS.items() if letters(written) in map(letters, (name, *others[1:])))
    return next(fits, None)


def importer_of(name: str) -> "Importer":
    module, _, attribute = FORMATS[name][0].partition(".")
    importer: Importer = getattr(import_module(f"{__name__}.formats.{module}"), attribute)
    return importer
