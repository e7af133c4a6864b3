"""The manual holds for today's product."""

import re

import pytest

from rankpress.model.board import Settings
from scripts import document_commands
from tests.support import ROOT

README = ROOT / "README.md"
MANUAL = sorted((ROOT / "docs").glob("*.md"))


def test_the_command_reference_is_current():
    """If not, run: python scripts/document_commands.py"""
    assert document_commands.PAGE.read_text(encoding="utf-8") == document_commands.page()


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [README, ROOT / "CHANGELOG.md", *MANUAL], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", prose(page))):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in prose(README)] == []


def test_the_pages_that_the_source_names_exist():
    files = (
        file for folder in ("builder", "benchmarks", "scripts") for file in (ROOT / folder).rglob("*.py")
    )
    named = {page for file in files for page in re.findall(r"docs/([\w-]+\.md)", file.read_text("utf-8"))}
    assert named - {page.name for page in MANUAL} == set()


def test_every_setting_of_a_board_is_documented():
    text = prose(ROOT / "docs/files.md")
    assert [key for key in Settings.model_fields if f"`{key}`" not in text] == []
