"""Macro-F1 and the confusion matrix, from the class that a rule read in each reply."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from rankpress.model.board import class_key
from rankpress.ranking.metrics.metric_types import Answers
from rankpress.ranking.statistics import Floats

NO_CLASS = -1


def classifier(classes: Sequence[str]) -> Callable[[tuple[str, ...], str | None], tuple[int, int]]:
    """From a test's references and what was read in a reply to the places of both among the classes."""
    places = {class_key(name): place for place, name in enumerate(classes)}

    @cache
    def classify(expected: tuple[str, ...], extracted: str | None) -> tuple[int, int]:
        read = classes.index(extracted) if extracted in classes else NO_CLASS
        right = [places[key] for key in map(class_key, expected) if key in places] or [NO_CLASS]
        return read if read in right else right[0], read

    return classify


def class_counts(classes: Sequence[str], answers: Answers) -> Floats:
    """For each class: right answers, references and answers. A missing run is a miss."""
    classify, tests, repeats = classifier(classes), answers.snapshot.in_order, answers.per_test()
    not_run = np.flatnonzero(repeats == 0)
    at = np.concatenate([answers.positions, not_run])
    extracted = [result.extracted for result in answers.results()] + [None] * len(not_run)
    pairs = [classify(tests[test].expected, text) for test, text in zip(at.tolist(), extracted, strict=True)]
    right, read = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    counts = np.zeros((len(tests), 3, len(classes) + 1))  # the last place takes NO_CLASS
    np.add.at(counts[:, 0], (at, right), right == read)
    np.add.at(counts[:, 1], (at, right), 1)
    np.add.at(counts[:, 2], (at, read), 1)
    rows: Floats = counts[..., :-1].reshape(len(tests), 3 * len(classes)) / np.maximum(repeats, 1)[:, None]
    rows[at[right == NO_CLASS]] = np.nan
    return rows


def macro_f1(sums: Floats) -> Floats:
    """As scikit-learn's f1_score with average="macro" and these labels: a class that never occurs has 0."""
    right, references, answers = np.split(sums, 3, axis=-1)
    both = references + answers
    scores: Floats = (2 * right / np.where(both > 0, both, 1)).mean(axis=-1)
    return scores


def balance(shares: Floats) -> Floats:
    """Kish's (1965) efficiency of tests that are weighted so that every class counts equally."""
    references = np.split(shares, 3, axis=-1)[1]
    inverses = np.divide(1, references, out=np.zeros(references.shape), where=references > 0)
    efficiency: Floats = np.minimum(references.shape[-1] ** 2 / inverses.sum(axis=-1), 1)
    return efficiency
