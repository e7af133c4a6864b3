"""Bring the site's catalogues up to date with the sentences in the source.

python scripts/update_translations.py          # every catalogue there is
python scripts/update_translations.py fr       # begin a new one
"""

import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

import rankpress
from rankpress.site.i18n.wording import LOCALES

SOURCES = [
    ("**.py", "python"),
    ("site/templates/**", "jinja2.ext:babel_extract"),
    ("site/static/**.js", "javascript"),
]
OPTIONS = {"site/templates/**": {"silent": "false"}, "site/static/**.js": {"parse_template_string": True}}
KEYWORDS = {"say": None, "_": None, "gettext": None, "ngettext": (1, 2)}


def sentences() -> Catalog:
    """Every sentence that a reader may see, with the files that hold it."""
    catalogue = Catalog()
    for file, _, sentence, *_ in extract_from_dir(
        Path(rankpress.__file__).parent, SOURCES, OPTIONS, KEYWORDS
    ):
        catalogue.add(sentence, locations=[(file, 0)])
    return catalogue


def update(language: str, template: Catalog) -> None:
    path = LOCALES / f"{language}.po"
    catalogue = Catalog(language, header_comment="# The sentences of a rankpress site.", fuzzy=False)
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=110, sort_by_file=True, ignore_obsolete=True, include_lineno=False)
    missing = sum(
        not (all(each.string) if each.pluralizable else each.string) for each in catalogue if each.id
    )
    print(f"{path.name}: {missing} of {len(catalogue)} sentences need a translation.")


if __name__ == "__main__":
    found = sentences()
    for name in sys.argv[1:] or sorted(path.stem for path in LOCALES.glob("*.po")):
        update(name, found)
