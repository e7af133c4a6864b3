"""Write each command's --help into docs/cli.md, below its introduction."""

from pathlib import Path

from typer.main import get_group

from rankpress.cli import app

PAGE = Path(__file__).resolve().parent.parent / "docs" / "cli.md"
MARK = "<!-- From here on written by: python scripts/document_commands.py -->\n"


def page() -> str:
    sections = []
    for name, command in get_group(app).commands.items():
        context = command.context_class(
            command, info_name=f"rankpress {name}", terminal_width=100, help_option_names=[]
        )
        sections.append(f"\n## {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
