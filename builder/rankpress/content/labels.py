"""Reference labels: somebody's word on whether an answer is right."""

from collections.abc import Collection
from pathlib import Path

from rankpress.content.tables import Shape, read_rows
from rankpress.model.board import Settings
from rankpress.model.digests import canonical
from rankpress.model.judging import Label
from rankpress.model.problems import Problem, collecting
from rankpress.model.schema import validate


def label_shape(settings: Settings) -> Shape:
    return Shape(tuple(Label.model_fields), ("test", "output", "correct"), settings.columns.labels)


def read_labels(
    folder: Path, settings: Settings, tests: Collection[str], problems: list[Problem], notes: list[Problem]
) -> tuple[Label, ...]:
    """Sorted, and each once. A row of a review sheet that nobody has filled in yet is no label."""
    labels = set()
    for row, source in read_rows(folder, label_shape(settings), problems):
        if "sample" in row and "correct" not in row:
            continue
        with collecting(problems):
            label = validate(Label, row, source)
            if label.test in tests:
                labels.add(label)
            else:
                what = f"the label is left out, since there is no test {label.test}."
                notes.append(Problem(source.at("test"), what, "Correct the id, or remove the label."))
    return tuple(sorted(labels, key=lambda label: canonical(label.written())))
