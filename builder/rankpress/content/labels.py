"""Reference labels: a person's or a model's decision on whether an answer is right."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from rankpress.content.decoding.cells import flag_text, keyword, name_text, tidy
from rankpress.content.tables import Shape, read_rows
from rankpress.model.board import Settings
from rankpress.model.digests import canonical
from rankpress.model.judging import Label
from rankpress.model.problems import Problem, collecting
from rankpress.model.schema import validate

# For `tidy`, so that a row is as `Label` takes it.
LABEL_SPELLINGS = {"test": name_text, "by": name_text, "kind": keyword, "sample": keyword}
LABEL_SPELLINGS |= {"correct": flag_text, "planted": flag_text}


def label_shape(settings: Settings) -> Shape:
    required = ("test", "output", "correct", "by", "kind")
    return Shape(tuple(Label.model_fields), required, settings.columns.labels)


def read_labels(
    folder: Path, settings: Settings, tests: Collection[str], problems: list[Problem], notes: list[Problem]
) -> tuple[Label, ...]:
    """Sorted, and each once. Labels that differ only in their notes are one, with all of the notes."""
    notes_on: dict[Label, set[str]] = defaultdict(set)
    for row, source in read_rows(folder, label_shape(settings), problems):
        with collecting(problems):
            label = validate(Label, tidy(row, LABEL_SPELLINGS), source)
            if label.test in tests:
                notes_on[label.model_copy(update={"note": ""})].add(label.note)
            else:
                what = f"the label is left out, since there is no test {label.test}."
                notes.append(Problem(source.at("test"), what, "Correct the id, or remove the label."))
    joined = {label: "; ".join(sorted(filter(None, texts))) for label, texts in notes_on.items()}
    labels = (label.model_copy(update={"note": note}) for label, note in joined.items())
    return tuple(sorted(labels, key=lambda label: canonical(label.written())))
