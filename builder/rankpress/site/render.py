"""Renders the whole site."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from rankpress.builds.record import Build
from rankpress.model.problems import Problem

Boards = Mapping[str, Sequence[Build]]  # by name, build 1 first


def check_site(boards: Boards, partial: bool = False) -> None:
    """Raise every problem that rendering would find in mkdocs.yml, pages, notes and errata.

    `partial`: some boards are left out for their own problems, so naming one of those is no further fault.
    """


def render_site(boards: Boards, target: Path, scratch: Path, drafts: Collection[str] = ()) -> list[Problem]:
    """Write the site into the new folder `target`, and return warnings.

    `drafts` names the boards whose last build is an unrecorded preview.
    """
    target.mkdir()
    return []
