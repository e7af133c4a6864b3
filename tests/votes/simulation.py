"""Votes from planted strengths, where each model is better on some prompts than on others."""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.special import expit

from rankpress.model.board import Settings
from rankpress.model.snapshot import Snapshot
from rankpress.model.votes import Vote
from rankpress.ranking.metrics import metric
from rankpress.ranking.standings import Standings
from rankpress.ranking.votes.fit import VoteArrays
from rankpress.ranking.votes.poll import Poll

TIES = 0.2
BY_PROMPT = 0.7  # the spread of a model's strength over prompts, in log odds


def layout(models, prompts, votes, star=False):
    """Who meets whom on which prompt. In a star, every vote is against the first model."""
    random = np.random.default_rng(0)
    a = random.integers(1 if star else models, size=votes)
    b = (a + random.integers(1, models, size=votes)) % models
    rows = zip(a.tolist(), b.tolist(), random.integers(prompts, size=votes).tolist(), strict=True)
    # The date keeps equal rows apart, since each gets an outcome of its own.
    return VoteArrays.of(
        Counter(Vote(f"m{a}", f"m{b}", 0, f"t{t}", date=str(n)) for n, (a, b, t) in enumerate(rows)), {}
    )


def coverage(votes, figure, trials, shared=True):
    """The shares of intervals and of rank ranges that hold the truth. `shared`: the fit knows the prompts."""
    random = np.random.default_rng(1)
    settings = Settings(title="Simulation", rank_by=figure, baseline=votes.models[0])
    poll = Poll(Snapshot(settings, {}, {}), Counter(), False)
    strength = random.normal(0, 0.6, len(votes.models))
    lead = strength[votes.b] - strength[votes.a]
    nodes, weights = np.polynomial.hermite_e.hermegauss(30)
    chance = expit(lead[:, None] + 2**0.5 * BY_PROMPT * nodes) @ weights / weights.sum()
    truth = poll.estimates(figure, {}, replace(votes, share=TIES / 2 + (1 - TIES) * chance)).by_model
    rank = {model: 1 + sum(other > value for other in truth.values()) for model, value in truth.items()}
    hits = []
    for _ in range(trials):
        by_prompt = random.normal(0, BY_PROMPT, (len(votes.tests), len(votes.models)))
        wins = random.random(len(lead)) < expit(
            lead + by_prompt[votes.test, votes.b] - by_prompt[votes.test, votes.a]
        )
        drawn = replace(votes, share=np.where(random.random(len(lead)) < TIES, 0.5, wins))
        found = poll.estimates(figure, {}, drawn if shared else replace(drawn, group=np.full(len(lead), -1)))
        for model, place in Standings(poll.evidence(figure, found), metric(figure).figure).places.items():
            (low, high), (best, worst) = place.interval or (-np.inf, np.inf), place.rank_range
            if figure == "rating" or model != settings.baseline:
                hits.append((low <= truth[model] <= high, best <= rank[model] <= worst))
    return tuple(np.mean(hits, axis=0).tolist())
