"""Corpus BLEU and chrF. sacrebleu counts the n-grams; its formulas are here for arrays, for the bootstrap."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np
import regex

from rankpress.model.snapshot import Snapshot
from rankpress.ranking.metrics.metric_types import Answers
from rankpress.ranking.statistics import Floats
from rankpress.scoring.cleaning import clean
from rankpress.scoring.extraction import extractor

_BLEU_ORDER, _CHRF_ORDER, _CHRF_BETA = 4, 6, 2
_HAN = regex.compile(r"\p{Han}")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_CACHED_REFERENCES = 5_000  # tests


def bleu_counts(answers: Answers) -> Floats:
    """Length of the answer and of the reference, then matches and totals for each order."""
    language = answers.snapshot.settings.language

    def count(text: str, references: tuple[str, ...]) -> list[int]:
        return _counter("bleu", _tokenizer(references[0], language))(text, references)

    return _counts(answers, count, 2 + 2 * _BLEU_ORDER)


def _tokenizer(reference: str, language: str) -> str:
    """By the reference's script. The board's language is that of its pages, and only settles doubts.

    sacrebleu's default would take a whole clause of Chinese for one word. For Japanese it needs MeCab.
    """
    unspaced = [] if reference.isascii() else _UNSPACED.findall(reference)
    if len(unspaced) <= len(reference.split()):
        return "zh" if unspaced and language.startswith("zh") else "13a"
    return "zh" if all(map(_HAN.match, unspaced)) and not language.startswith("ja") else "char"


def signatures(snapshot: Snapshot, version: str) -> dict[str, str]:
    """By metric, as sacrebleu prints them. `version` is sacrebleu's."""
    references = [test.expected for test in snapshot.in_order if test.rule and test.expected]
    counts = {len(each) for each in references}
    tokenizers = "+".join(sorted({_tokenizer(each[0], snapshot.settings.language) for each in references}))
    start = f"nrefs:{counts.pop() if len(counts) == 1 else 'var'}|case:mixed"
    return {
        "bleu": f"{start}|eff:no|tok:{tokenizers}|smooth:exp|version:{version}",
        "chrf": f"{start}|eff:yes|nc:{_CHRF_ORDER}|nw:0|space:no|version:{version}",
    }


def chrf_counts(answers: Answers) -> Floats:
    """For each order: n-grams of the answer, of the closest reference, and matches."""
    return _counts(answers, _counter("chrf"), 3 * _CHRF_ORDER)


def bleu(sums: Floats) -> Floats:
    """Papineni et al. (2002), with sacrebleu's default smoothing, `exp`."""
    length, reference = sums[..., 0], sums[..., 1]
    matches, totals = np.split(sums[..., 2:], 2, axis=-1)
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
    precision = np.minimum(_ratio(smoothed, totals), 1).prod(axis=-1) ** (1 / _BLEU_ORDER)
    brevity = np.exp(np.minimum(0, 1 - _ratio(reference, length)))
    scores: Floats = brevity * precision * matches.any(axis=-1)
    return scores


def chrf(sums: Floats) -> Floats:
    """Popović (2015), over the orders that both sides have n-grams of."""
    own, reference, matches = sums[..., 0::3], sums[..., 1::3], sums[..., 2::3]
    orders = ((own > 0) & (reference > 0)).sum(axis=-1)
    precision, recall = (_ratio(_ratio(matches, side).sum(axis=-1), orders) for side in (own, reference))
    return _ratio((1 + _CHRF_BETA**2) * precision * recall, _CHRF_BETA**2 * precision + recall)


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.where(below > 0, above / np.where(below > 0, below, 1), 0)


_Counter = Callable[[str, tuple[str, ...]], list[int]]


@cache
def _counter(name: str, tokenizer: str = "") -> _Counter:
    """sacrebleu has no public way to a segment's counts, so this uses the methods of its own bootstrap."""
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.metrics.chrf import CHRF

    metric: Any = BLEU(tokenize=tokenizer) if name == "bleu" else CHRF()

    @lru_cache(_CACHED_REFERENCES)
    def prepared(references: tuple[str, ...]) -> Any:
        return metric._extract_reference_info(list(map(metric._preprocess_segment, references)))

    def count(text: str, references: tuple[str, ...]) -> list[int]:
        return list(
            metric._compute_segment_statistics(metric._preprocess_segment(text), prepared(references))
        )

    return count


def _counts(answers: Answers, count: _Counter, width: int) -> Floats:
    """The mean over each test's repeats. A test without a reference has none."""
    tests, repeats = answers.snapshot.in_order, answers.per_test()
    rows = np.zeros((len(tests), width))
    rows[[not test.expected for test in tests]] = np.nan
    for at, text in _texts(answers):
        if tests[at].expected:
            rows[at] += count(text, tests[at].expected)
    return rows / np.maximum(repeats, 1)[:, None]


def _texts(answers: Answers) -> Iterator[tuple[int, str]]:
    """Each answer as its rule's checks see it. That of a failed run is empty."""
    snapshot = answers.snapshot
    extract = {
        name: extractor(rule.definition.extracts)
        for name, rule in snapshot.rules.items()
        if rule.definition.extracts
    }
    for at, run, result in zip(answers.positions.tolist(), answers.runs(), answers.results(), strict=True):
        test = snapshot.in_order[at]
        text = _answer(run.output) if result.status == "ok" else ""
        if text and test.rule in extract:
            text = extract[test.rule](text, test.prompt).extracted or ""
        yield at, text


def _answer(output: str) -> str:
    """Without reasoning. Cleaning also trims invisible characters, but sacrebleu counts those."""
    text = clean(output)
    removed = "".join(output.replace(text, "", 1).split())
    return text if any(map(str.isprintable, removed)) else output
