"""A board's votes: those of its files, held against its answers, and those of its judge."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from rankpress.content.board_folder import BoardContent
from rankpress.model.board import RunSource
from rankpress.model.judging import Shown, Verdict
from rankpress.model.problems import Place, Problem, suggest
from rankpress.model.snapshot import Snapshot
from rankpress.model.votes import WIN_RATE, Vote, Votes, models_in
from rankpress.ranking.votes.judged import AnswersOf, answers_hash, first_answers, judged_votes
from rankpress.ranking.votes.poll import Poll
from rankpress.ranking.votes.report import VoteReport, report_on


@dataclass(frozen=True)
class Voting:
    poll: Poll
    report: VoteReport
    verdicts: Mapping[str, Verdict]  # that the judge's votes rest on
    pending: frozenset[str]  # the keys of those that are missing


def voting_of(
    snapshot: Snapshot, recorded: Votes, runs: Mapping[str, RunSource], verdicts: Mapping[str, Verdict]
) -> Voting:
    judged = judged_votes(snapshot, verdicts, with_runs(runs), answers_in(runs))
    report = report_on(snapshot, recorded, judged.votes, judged.verdicts.values())
    votes = recorded + judged.votes if judged.votes else recorded
    poll = Poll(snapshot, votes, report.untrusted, judged.waiting)
    return Voting(poll, report, judged.verdicts, frozenset(judged.pending))


def with_runs(runs: Mapping[str, RunSource]) -> list[str]:
    """A model may be known from votes alone."""
    return [model for model, source in runs.items() if source.count]


def answers_in(runs: Mapping[str, RunSource]) -> AnswersOf:
    """It holds two models at a time, of which the baseline stays."""
    return lru_cache(3)(lambda model: first_answers(runs[model].load()))


def recorded_votes(content: BoardContent, runs: Mapping[str, RunSource]) -> Votes:
    """The votes of the files, with their answers' lengths. One on answers that were replaced is left out."""
    files, lengths = content.votes, defaultdict[str, dict[str, int]](dict)
    hashed = {(model, vote.test) for vote in files.votes if vote.answers_hash for model in vote[:2]}
    texts: dict[tuple[str, str], Shown] = {}
    for model in with_runs(runs) if files.votes else ():
        for test, answer in first_answers(runs[model].load()).items():
            lengths[model][test] = len(answer.shown.text)
            if (model, test) in hashed:
                texts[model, test] = answer.shown
    if not (lengths or content.settings.control):
        return files.votes

    def is_outdated(vote: Vote) -> bool:
        a, b = (texts.get((model, vote.test)) for model in vote[:2])
        return not (a and b and answers_hash(vote.test, a, b) == vote.answers_hash)

    votes: Votes = Counter()
    outdated, unmeasured = [], []
    for vote, count in files.votes.items():
        if vote.answers_hash and is_outdated(vote):
            outdated.append(vote)
            continue
        whole = vote
        if vote.length_a is None or vote.length_b is None:
            a, b = lengths[vote.model_a].get(vote.test), lengths[vote.model_b].get(vote.test)
            if a is None or b is None:
                unmeasured.append(vote)
            else:
                whole = vote._replace(length_a=a, length_b=b)
        votes[whole] += count
    if outdated:
        what = f"votes that are left out, since an answer has changed: {len(outdated):,}."
        fix = f"Remove them, and vote on the new answers: rankpress review {content.name}"
        content.notes.append(Problem(files.sources[outdated[0]].at(), what, fix))
    if unmeasured and content.settings.control:
        what = f"control: length needs the length of both answers. Votes that lack one: {len(unmeasured):,}."
        fix = "Add the answers under runs/, or the columns length_a and length_b. Or remove control."
        content.problems.append(Problem(files.sources[unmeasured[0]].at(), what, fix))
    return votes


def vote_problems(content: BoardContent) -> Iterator[Problem]:
    """Settings that do not fit the board's votes."""
    settings, at = content.settings, content.source.at
    figures = settings.vote_figures
    baseline, voted = settings.baseline, models_in(content.votes.votes)
    if baseline is not None and baseline not in content.runs:
        yield Problem(at("baseline"), f"there is no model {baseline}.", suggest(baseline, content.runs))
    elif baseline is not None and settings.judge and not (voted or content.runs[baseline].count):
        yield Problem(at("baseline"), f"{baseline} has no runs.", "Add its answers under runs/.")
    if WIN_RATE in figures and baseline is None:
        fix = "Name the model that the others are compared with, as in: baseline: bot-v2"
        yield Problem(at("rank_by"), "a win rate needs a baseline.", fix)
    if figures and not (voted or content.problems or settings.judge):
        what = f"{figures[0]} needs votes, and there are none."
        fix = "Put votes there, or set baseline and judge in board.yml."
        yield Problem(Place(str(content.folder / "votes")), what, fix)
    if figures and settings.average == "categories":
        fix = "Remove average. To let a test's votes count more, give it a weight."
        yield Problem(at("average"), f"{figures[0]} is not an average of categories.", fix)
    ranks_otherwise = settings.measures or any(test.rule for test in content.tests.valid.values())
    if not figures and (settings.control or baseline or (voted and not ranks_otherwise)):
        what = "the board has votes or settings for them, but no figure that uses them."
        fix = "Set rank_by: rating or rank_by: win-rate, or list one under metrics."
        yield Problem(at("rank_by"), what, fix)
