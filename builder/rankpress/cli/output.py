"""Printing problems and tables. Users' text stays text, in a terminal and in Markdown."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rankpress.model.problems import Problem
from rankpress.runtime.progress import clear_progress

if TYPE_CHECKING:
    from rankpress.model.measures import Figure

NOTE = "note: "
_MOST_FROM_A_FILE = 100
_FEWEST_REPEATS = 3
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def echo(text: str = "") -> None:
    clear_progress()
    print(_CONTROL.sub(" ", text))


def tell(text: str) -> None:
    """For progress and notes, which must stay out of output that a program reads."""
    clear_progress()
    print(_CONTROL.sub(" ", text), file=sys.stderr)


def print_problems(problems: Iterable[Problem], prefix: str = "") -> None:
    seen = Counter[str]()
    for problem in sorted(_without_repeats(problems), key=lambda each: each.place):
        seen[problem.place.file] += 1
        if seen[problem.place.file] <= _MOST_FROM_A_FILE:
            tell(f"{prefix}{problem}")
    for file, count in seen.items():
        if count > _MOST_FROM_A_FILE:
            tell(f"{prefix}{file}: and {count - _MOST_FROM_A_FILE:,} more.")


def _without_repeats(problems: Iterable[Problem]) -> Iterator[Problem]:
    """A message that many lines of a file share is given once, with their numbers."""
    alike = defaultdict(list)
    for problem in problems:
        alike[problem.place.file, problem.what, problem.fix].append(problem)
    for first, *others in map(sorted, alike.values()):
        if len(others) < _FEWEST_REPEATS:
            yield from (first, *others)
            continue
        lines = [str(each.place.line) for each in others]
        if len(lines) > _MOST_FROM_A_FILE:
            lines[_MOST_FROM_A_FILE:] = ["..."]
        yield first._replace(fix=f"{first.fix}\n  The same in {len(others):,} more lines: {', '.join(lines)}")


def number(figure: "Figure", value: float | None) -> str:
    return "-" if value is None else f"{figure.shown(value):z.{figure.digits}f}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share * 100:.2f}"


def signed(figure: "Figure", difference: float | None) -> str:
    if difference is None:
        return "-"
    return f"{difference * figure.factor:{'+' if abs(difference) > 1e-12 else 'z'}.{figure.digits}f}"


def heading(figure: "Figure") -> str:
    """With the unit or the scale, and an unusual direction."""
    unit = figure.unit
    if not unit and figure.shown_scale and figure.shown_scale != (0, 100):
        unit = "{:g} to {:g}".format(*figure.shown_scale)
    details = ", ".join(filter(None, (unit, "lower is better" if figure.better == "lower" else "")))
    return figure.title.worded() + (f" ({details})" if details else "")


def one_line(text: str, length: int = 200) -> str:
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else line[: length - 1] + "…"


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~!#$@]", r"\\\g<0>", " ".join(text.split()))


def table(head: Sequence[str], rows: Iterable[Sequence[object]], markdown: bool = False) -> str:
    """A heading that ends in > is that of a column of figures."""
    right = [name.endswith(">") for name in head]
    as_text = markdown_text if markdown else one_line
    lines = [
        [name.removesuffix(">") for name in head],
        *([as_text(str(cell)) for cell in row] for row in rows),
    ]
    if markdown:
        lines.insert(1, ["--:" if figures else "---" for figures in right])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if figures else cell.ljust(width)
            for cell, width, figures in zip(line, widths, right, strict=True)
        ).rstrip()
        for line in lines
    )
