"""A first version of a note, from the latest build's changelog."""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import yaml

from rankpress.changelog.summary import summary
from rankpress.content.model_facts import read_catalog
from rankpress.model.layout import CONTENT
from rankpress.record.build import Build
from rankpress.record.export import given_name
from rankpress.record.history import open_history, recorded_boards
from rankpress.record.writing import build_date
from rankpress.site.data.privacy import privacy_of
from rankpress.site.i18n.wording import Wording
from rankpress.site.notes.note_files import NOTES
from rankpress.site.theme.config import read_config

_MOST = 3  # models, and rules, that get a sentence of their own
# Markdown takes a backslash only before some characters.
_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "\\`*_{}[]#"} | {char: f"&#{ord(char)};" for char in "&<>|~^$"}
)


def draft_note(builds: Sequence[Build]) -> Path:
    build, words = builds[-1], Wording(read_config().language)
    catalog = read_catalog()
    sentences = " ".join(
        map(words.worded, summary(build, lambda model: given_name(build, catalog, model) or model))
    )
    front = {
        "title": words.gettext(
            "{board}, build {number}", board=build.snapshot.settings.title, number=build.number
        ).replace("{{", "\\{{"),
        "date": build_date().date(),
        "board": build.board,
        "build": build.number,
        "summary": sentences.replace("{{", "\\{{"),
    }
    written = yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=100)
    body = "\n\n".join([_plain(sentences), *_paragraphs(builds, words)])
    (CONTENT / NOTES).mkdir(parents=True, exist_ok=True)
    stem = f"{build.board}-build-{build.number}"
    paths = (CONTENT / NOTES / (f"{stem}-{at}.md" if at > 1 else f"{stem}.md") for at in count(1))
    path = next(path for path in paths if not os.path.lexists(path))
    path.write_text(f"---\n{written}---\n\n{body}\n", encoding="utf-8", newline="\n")
    return path


def _paragraphs(builds: Sequence[Build], words: Wording) -> Iterator[str]:
    build, _ = builds[-1], words.gettext
    if build.number > 1:
        yield "## " + _("What changed")
        boards = {name: open_history(name) for name in recorded_boards()}
        changed = map(privacy_of(boards, partial=True)[build.board].redact, build.changes.definitions)
        for change in [change for change in changed if change.notes][:_MOST]:
            yield f"> **{_plain(change.name)}**: {_plain(' '.join(change.notes.values()))}"
        is_alike = build.figure.is_like(builds[-2].figure)
        moved = [move for move in build.changes.models if move.causes and is_alike]
        for move in sorted(moved, key=lambda move: -abs(sum(move.causes.values())))[:_MOST]:
            model = json.dumps(move.model, ensure_ascii=False)
            calls = {
                "model": f"name({model})",
                "before": f"score({model}, build={build.number - 1})",
                "after": f"score({model})",
                "change": f"change({model})",
            }
            written = {key: "{{ " + call + " }}" for key, call in calls.items()}
            if build.figure.unit or not build.figure.scale:
                yield _("{model} went from {before} to {after}.", **written)
            else:
                yield _("{model} went from {before} to {after}, a change of {change} points.", **written)
        yield "{{ changes() }}"
        if moved:
            yield "{{ changes_chart() }}"
    yield "## " + _("Ranking")
    yield "{{ ranking() }}"
    if any(entry.interval for entry in build.ranking.entries):
        yield "{{ chart() }}"


def _plain(text: str) -> str:
    """Users' text as Markdown that shows it as it is, and that the owner can still read and edit."""
    return " ".join(text.split()).translate(_ESCAPES)
