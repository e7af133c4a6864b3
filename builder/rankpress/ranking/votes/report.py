"""How far a board's votes can be believed: their biases, and the judge against the votes of people."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from rankpress.model.judging import JudgeSettings, Verdict
from rankpress.model.schema import Frozen
from rankpress.model.snapshot import Snapshot
from rankpress.model.votes import Votes
from rankpress.ranking.graders.agreement import Agreement, JudgeState, agreement, is_trusted, judge_state
from rankpress.verdicts.prompt import is_judge


class Part(NamedTuple):
    hits: int
    of: int


class Biases(Frozen):
    """Of the votes from one kind of source. The parts leave ties out."""

    votes: int
    ties: int
    first_wins: Part | None  # None: each pair of models is always listed in one order
    longer_wins: Part  # where both lengths are known and differ


class PairJudge(Frozen):
    name: str
    state: JudgeState
    trusted: bool  # else its votes do not count
    agreement: Agreement  # "right" is: the answer of the model that meets the baseline is the better one
    checked_by: dict[str, int]  # how many of the votes in the agreement are a person's, and a model's
    flips: Part  # of the pairs with two usable verdicts
    errors: int
    biases: Biases

    @property
    def standing(self) -> str:
        """As `Calibration.standing`."""
        return self.state if self.trusted else "untrusted"


class VoteReport(Frozen):
    recorded: Biases | None = None  # of the files of votes
    judge: PairJudge | None = None

    @property
    def untrusted(self) -> bool:
        return self.judge is not None and not self.judge.trusted


def report_on(snapshot: Snapshot, recorded: Votes, judged: Votes, verdicts: Iterable[Verdict]) -> VoteReport:
    """`verdicts` are those that `judged` rests on."""
    settings = snapshot.settings.judge
    return VoteReport(
        recorded=_biases(recorded) if recorded else None,
        judge=_pair_judge(snapshot, settings, recorded, judged, verdicts) if settings and judged else None,
    )


def _part(outcomes: Sequence[bool]) -> Part:
    return Part(sum(outcomes), len(outcomes))


def _biases(votes: Votes, first_wins: Part | None = None) -> Biases:
    """`first_wins` is given where the votes do not tell which answer was shown first."""
    ties, first, longer = 0, [0, 0], [0, 0]  # how often that answer has lost, and how often it has won
    for vote, count in votes.items():
        if vote.preference == 0.5:
            ties += count
        elif vote.preference is not None:
            first[vote.preference < 0.5] += count
            if vote.length_a is not None and vote.length_b is not None and vote.length_a != vote.length_b:
                longer[(vote.length_a > vote.length_b) == (vote.preference < 0.5)] += count
    orders = set(map(attrgetter("model_a", "model_b"), votes))
    if not first_wins and any((b, a) in orders for a, b in orders):
        first_wins = Part(first[True], sum(first))
    longer_wins = Part(longer[True], sum(longer))
    return Biases(votes=ties + sum(first), ties=ties, first_wins=first_wins, longer_wins=longer_wins)


def _pair_judge(
    snapshot: Snapshot, judge: JudgeSettings, recorded: Votes, judged: Votes, verdicts: Iterable[Verdict]
) -> PairJudge:
    asked = {vote.pair: vote for vote in judged if vote.remark in ("", "flip")}
    others: dict[tuple[str, str, str], Votes] = defaultdict(Counter)
    for vote, count in recorded.items():
        # A model agrees with itself.
        if vote.pair in asked and not is_judge(judge, vote.by):
            others[vote.pair][vote] = count
    compared, kinds, ties = [], Counter[str](), Counter[bool]()
    for pair, votes in sorted(others.items()):
        model = pair[2] if pair[1] == snapshot.settings.baseline else pair[1]
        if abs(lead := sum(count * (vote.share_of(model) - 0.5) for vote, count in votes.items())) < 1e-9:
            continue
        wins, share = lead > 0, asked[pair].share_of(model)
        # The judge's tie is half an agreement, as it is half a win: every second one agrees.
        ties[wins] += share == 0.5
        compared.append((wins, wins == (ties[wins] % 2 == 0) if share == 0.5 else share > 0.5))
        for vote, count in votes.items():
            kinds[vote.by_kind] += count
    state = judge_state(found := agreement(compared), judge.trust)
    labels = (verdict.label for verdict in verdicts if not verdict.fault)
    return PairJudge(
        name=judge.title,
        state=state,
        trusted=is_trusted(state, snapshot.carried.failed_on_pairs),
        agreement=found,
        checked_by=dict(sorted(kinds.items())),
        flips=_part([vote.remark == "flip" for vote in asked.values()]),
        errors=sum(vote.remark == "error" for vote in judged),
        biases=_biases(judged, _part([label == "first" for label in labels if label != "tie"])),
    )
