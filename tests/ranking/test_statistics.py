"""Figures against statsmodels, and coverage by seeded simulation."""

import numpy as np
import pytest
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from rankpress.model.judging import Trust
from rankpress.ranking.averaging import Weighting
from rankpress.ranking.evidence import gather
from rankpress.ranking.graders.agreement import agreement, judge_state
from rankpress.ranking.metrics import metric
from rankpress.ranking.metrics.metric_types import Measured
from rankpress.ranking.standings import Standings
from rankpress.ranking.statistics import holm, interval, moments, paired_p, wilson
from rankpress.record.history import open_history


def p_of(differences):
    return paired_p(abs(differences.sum(axis=1)), abs(differences).sum(axis=1), (differences**2).sum(axis=1))


@pytest.mark.parametrize(("right", "count"), [(0, 20), (1, 20), (13, 20), (20, 20), (750, 800), (1, 1)])
def test_wilson(right, count):
    assert wilson(right / count, count) == pytest.approx(proportion_confint(right, count, method="wilson"))


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (5, 0), (6, 0), (3, 3), (12, 30), (400, 340)])
def test_right_or_wrong_pairs_get_the_exact_mcnemar_test(wins, losses):
    differences = np.array([[1.0] * wins + [-1.0] * losses + [0.0] * 7]) / (wins + losses + 7)
    assert p_of(differences)[0] == pytest.approx(mcnemar([[7, wins], [losses, 0]], exact=True).pvalue)


def test_holm():
    p = np.random.default_rng(1).random(30) ** 4
    assert holm(p) == pytest.approx(multipletests(p, method="holm")[1])


def coverage(draw, truth, weights, groups, trials=2000):
    generator, shares = np.random.default_rng(7), weights / weights.sum()
    samples = (draw(generator) for _ in range(trials))
    intervals = [interval(shares @ scores, *moments(scores, shares, groups)) for scores in samples]
    assert all(high > low for low, high in intervals)
    return np.mean([low <= truth <= high for low, high in intervals])


@pytest.mark.parametrize("truth", [0.02, 0.05, 0.2, 0.5, 0.9, 0.98])
@pytest.mark.parametrize("kind", ["binary", "partial", "weights", "groups"])
def test_the_interval_holds_its_coverage_on_20_tests(kind, truth):
    weights = np.arange(1.0, 21) ** 2 if kind == "weights" else np.ones(20)
    groups = np.arange(20) // (4 if kind == "groups" else 1)

    def draw(generator):
        if kind == "partial":
            return generator.beta(truth, 1 - truth, 20)
        return (generator.random(20) < truth)[groups]

    # Wilson's coverage swings around 95%, since 20 tests, or 5 groups, allow only a few results.
    assert coverage(draw, truth, weights, groups) >= (0.89 if kind == "groups" else 0.91)


GRADES = {
    "bell": (lambda generator, count: generator.beta(6, 4, count), 0.6),
    "narrow": (lambda generator, count: generator.beta(60, 40, count), 0.6),
    "near the top": (lambda generator, count: generator.beta(5, 0.5, count), 10 / 11),
    "near the bottom": (lambda generator, count: generator.beta(0.3, 3, count), 1 / 11),
    "both ends": (lambda generator, count: generator.beta(0.4, 0.2, count), 2 / 3),
    "rare zeros": (lambda generator, count: 0.9 * (generator.random(count) > 2 / count), None),
    "1 to 10": (
        lambda generator, count: generator.choice([0.1, 0.5, 0.8, 1], count, p=[0.15, 0.1, 0.25, 0.5]),
        0.765,
    ),
}


@pytest.mark.parametrize("count", [10, 30, 80, 500])
@pytest.mark.parametrize("kind", GRADES)
def test_the_interval_of_graded_scores_holds_its_coverage(kind, count):
    draw, truth = GRADES[kind]
    truth = truth or 0.9 * (1 - 2 / count)
    held = coverage(lambda generator: draw(generator, count), truth, np.ones(count), np.arange(count))
    assert held >= 0.935


def test_the_interval_of_graded_scores_follows_their_spread():
    scores = GRADES["1 to 10"][0](np.random.default_rng(1), 80)
    low, high = interval(scores.mean(), scores.var(), 80)
    assert (high - low) / 2 == pytest.approx(1.96 * scores.std(ddof=1) / 80**0.5, rel=0.07)


@pytest.mark.parametrize("partial", [False, True])
def test_equal_models_are_rarely_told_apart(partial):
    generator, weights = np.random.default_rng(3), np.arange(1.0, 61)
    first, second = np.triu_indices(8, 1)
    false_alarms = 0
    for _ in range(400):
        ease = generator.uniform(0.1, 0.9, 60)
        scores = generator.beta(ease, 1 - ease, (8, 60)) if partial else generator.random((8, 60)) < ease
        differences = (scores[first].astype(float) - scores[second]) * weights
        false_alarms += holm(p_of(differences)).min() < 0.05
    assert false_alarms / 400 <= 0.05


def test_rank_ranges_follow_the_paired_tests(site):
    right = {"top": 40, "near": 38, "far": 5}
    runs = {model: {f"t{at}": str(int(at < count)) for at in range(40)} for model, count in right.items()}
    site.board(tests=[{"id": f"t{at}", "expected": "1"} for at in range(40)], runs=runs, rule="number")
    site.record()
    ranking = site.ranking()
    assert [entry["rank_range"] for entry in ranking.values()] == [[1, 2], [1, 2], [3, 3]]
    assert ranking["near"]["interval"] == pytest.approx(proportion_confint(38, 40, method="wilson"))


def test_repeats_and_a_groups_tests_are_one_observation(site):
    tests = [{"id": f"t{at}", "expected": "1", "group": f"g{at // 10}"} for at in range(40)]
    runs = [
        {"model": model, "test": test["id"], "repeat": repeat, "output": model}
        for model in "10"
        for test in tests
        for repeat in range(3)
    ]
    site.board(tests=tests, runs=runs, rule="number")
    site.record()
    best = site.ranking()["1"]
    assert best["interval"] == pytest.approx(proportion_confint(4, 4, method="wilson"))
    assert best["rank_range"] == [1, 2]


def confusion(both_right, both_wrong, false_accepts, false_rejects):
    cells = {
        (True, True): both_right,
        (False, False): both_wrong,
        (False, True): false_accepts,
        (True, False): false_rejects,
    }
    return agreement(pair for pair, count in cells.items() for _ in range(count))


def test_kappa():
    assert confusion(679, 582, 89, 137).kappa == pytest.approx(cohens_kappa([[679, 137], [89, 582]]).kappa)


@pytest.mark.parametrize(
    ("cells", "state"),
    [
        ((0, 0, 0, 0), "unchecked"),
        ((34, 2, 0, 0), "unchecked"),
        ((19, 10, 0, 0), "unchecked"),
        ((20, 10, 0, 0), "checked"),
        ((12, 12, 3, 3), "checked"),
        ((12, 11, 4, 3), "failed"),
        ((10, 0, 8, 0), "failed"),
        ((3, 1, 1, 1), "unchecked"),
    ],
)
def test_when_a_judge_counts_as_checked(cells, state):
    assert judge_state(confusion(*cells), Trust()) == state


def test_the_bootstrap_of_a_corpus_score_holds_its_coverage_and_rarely_separates_equals():
    generator, chrf = np.random.default_rng(5), metric("chrf")
    weighting, groups = Weighting(np.ones(30), np.zeros(30, dtype=int)), np.arange(30)

    def system(lengths):
        matches = lengths * generator.beta(6, 4, lengths.shape)
        return Measured(*[np.tile(np.column_stack([lengths, lengths, matches]), 6)] * 3, None)

    held = false_alarms = 0
    for _ in range(100):
        lengths = generator.lognormal(4, 0.8, 30)
        standings = Standings(gather(chrf, weighting, groups, {model: system(lengths) for model in "abcd"}))
        held += sum(low <= 0.6 <= high for _, _, (low, high) in standings.places.values())
        false_alarms += sum(place.rank_range != (1, 4) for place in standings.places.values())
    assert held / 400 >= 0.93
    assert false_alarms / 400 <= 0.07  # 5%, and two standard errors of so few trials


def test_a_ranking_grows_linearly_and_still_tells_any_two_models_apart(site):
    generator = np.random.default_rng(2)
    right = {f"m{at}": generator.random(60) < at / 40 for at in range(40)}
    runs = {model: {f"t{at}": str(int(each)) for at, each in enumerate(own)} for model, own in right.items()}
    site.board(tests=[{"id": f"t{at}", "expected": "1"} for at in range(60)], runs=runs, rule="number")
    site.record()
    ranking, apart = open_history("b")[-1].ranking, 0
    for place, entry in enumerate(ranking.entries):
        own, others = right[entry.model], [each.model for each in ranking.entries if each is not entry]
        tables = ([[0, (own > right[b]).sum()], [(own < right[b]).sum(), 0]] for b in others)
        wanted = multipletests([mcnemar(table, exact=True).pvalue for table in tables], method="holm")[0]
        assert entry.rank_range == (1 + wanted[:place].sum(), 40 - wanted[place:].sum())
        assert [ranking.separable(entry.model, b) for b in others[place:]] == wanted[place:].tolist()
        apart += wanted[place:].sum()
    assert ranking.pair_counts() == (apart, 780)
    assert len(ranking.pairs) < 5 * 40
