"""A vote: which of two models gave the better answer."""

from collections import Counter
from operator import itemgetter
from typing import Literal, NamedTuple

from rankpress.model.messages import Message, say

RATING, WIN_RATE = "rating", "win-rate"
VOTE_FIGURES = RATING, WIN_RATE

# Why the judge's vote is not simply what it said in both orders. flip: it changed its mind with the order.
# error: a verdict is unusable. Without a call: an answer failed a gate, a run failed, or both are the same.
Remark = Literal["", "flip", "error", "gate", "failed", "same"]
# Why the votes give a model no rank.
Unplaced = Literal["no_votes", "never_lost", "never_won", "not_linked", "coverage"]
UNPLACED: dict[Unplaced, Message] = {
    "no_votes": say("It has no vote that counts."),
    "never_lost": say("It has never lost, so the votes set no upper limit to its rating."),
    "never_won": say("It has never won, so the votes set no lower limit to its rating."),
    "not_linked": say("The votes do not link it to the ranked models."),
    "coverage": say("The judge has compared it with the baseline on too few tests."),
}


class Vote(NamedTuple):
    """From a file of votes, where `model_a` is taken to have been shown first, or from the board's judge."""

    model_a: str
    model_b: str
    preference: float | None  # the share that goes to model_b; None after an error of the judge
    test: str = ""
    length_a: int | None = None  # in characters
    length_b: int | None = None
    by: str = ""  # never published
    by_kind: str = "person"
    date: str = ""
    reason: str = ""  # the judge's: with model_a shown first
    answers_hash: str = ""  # of the two answers that were shown, where that is known
    judge: str = ""  # the name of the board's judge, if the vote is its own
    remark: Remark = ""
    reason_b: str = ""  # the judge's, with model_b shown first
    errors: str = ""  # JSON: for each order the Message of the judge's error, or null

    @property
    def pair(self) -> tuple[str, str, str]:
        """The test and the two models, whichever was shown first."""
        return self.test, min(self.model_a, self.model_b), max(self.model_a, self.model_b)

    def share_of(self, model: str) -> float:
        to_b = self.preference or 0
        return to_b if model == self.model_b else 1 - to_b


Votes = Counter[Vote]  # equal rows are several votes


def models_in(votes: Votes) -> set[str]:
    return {*map(itemgetter(0), votes), *map(itemgetter(1), votes)}


def surplus(votes: Votes, others: Votes) -> dict[Vote, int]:
    """As `votes - others`, in half the time."""
    get = others.get
    return {vote: more for vote, count in votes.items() if (more := count - get(vote, 0)) > 0}
