"""What a reader must know before relying on a build. Every page, file and command takes it from here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rankpress.content.decoding.text_files import read_text
from rankpress.model.layout import ERRATA
from rankpress.model.messages import Message, say
from rankpress.model.problems import ContentError
from rankpress.model.schema import Frozen, Text
from rankpress.ranking.figures import Entry
from rankpress.ranking.graders.rule_fit import failed_rules
from rankpress.ranking.statistics import TIE
from rankpress.record.build import Build, pinned_build, suite_of
from rankpress.site.notes.front_matter import Day, split_front_matter
from rankpress.verdicts.prompt import rubrics_of

Kind = Literal["correction", "withdrawn"]

PAIRS = "pairs of answers"  # stands where a judge that grades has its rubrics
_LEAST_TRUSTED_FIRST = ("untrusted", "unchecked", "partly_trusted", "checked")


class ErratumFront(Frozen):
    withdrawn: bool = False
    date: Day | None = None
    title: Text = ""


class Flagged(NamedTuple):
    """A build that has an erratum."""

    build: Build
    kind: Kind


class JudgeStanding(NamedTuple):
    """How far the judge of one board's build can be trusted."""

    build: Build
    name: str
    standing: str  # as `Calibration.standing`
    rubrics: dict[str, str]  # each one in use: checked, unchecked or failed
    untrusted: tuple[str, ...]  # the rubrics whose tests do not count
    unchecked: bool  # verdicts count that have not been checked
    on_pairs: bool = False  # it is about the judge's votes

    @property
    def state(self) -> str:
        """Of all rubrics together. The state on the pooled labels would hide a rubric that failed."""
        if self.standing == "untrusted":
            return "failed" if "failed" in self.rubrics.values() else "unchecked"
        return "partly_trusted" if self.untrusted else self.standing


@dataclass(frozen=True)
class Caveats:
    """A suite has those of the builds that it rests on, beside its own."""

    build: Build
    draft: bool
    errata: tuple[Flagged, ...]  # its own first
    judges: tuple[JudgeStanding, ...]
    basis: tuple[str, ...]  # what the scores rest on, such as rule, judge and recorded
    unfit: tuple[Build, ...]  # in which a rule may not fit the answers

    @property
    def erratum(self) -> Kind | None:
        """The gravest."""
        return max((each.kind for each in self.errata), key="withdrawn".__eq__, default=None)

    @property
    def judge(self) -> str:
        """The standing of the least trusted one. Empty if there is none."""
        return min((each.standing for each in self.judges), key=_LEAST_TRUSTED_FIRST.index, default="")

    @property
    def unchecked(self) -> bool:
        return any(each.unchecked for each in self.judges)

    @property
    def erratum_label(self) -> Message | None:
        if not self.erratum:
            return None
        if Flagged(self.build, self.erratum) in self.errata:
            return say("withdrawn") if self.erratum == "withdrawn" else say("with an erratum")
        if self.erratum == "withdrawn":
            return say("rests on a withdrawn build")
        return say("rests on a build with an erratum")

    def method_labels(self) -> Iterator[Message]:
        """A few words on each doubt about the judge or the rules."""
        if self.judge == "untrusted":
            yield say("judge not trusted")
        elif any(each.untrusted for each in self.judges):
            yield say("judge partly trusted")
        if self.unchecked:
            yield say("unchecked judge")
        if "reported" in self.basis:
            yield say("reported totals")
        if self.unfit:
            yield say("a rule may not fit")

    def labels(self) -> list[Message]:
        """All of it in a few words each, for a badge or a title."""
        first = say("draft") if self.draft else None, self.erratum_label
        return [*filter(None, first), *self.method_labels()]

    def columns(self) -> dict[str, Any]:
        """What a download says in every row, since it travels without the page that it came from."""
        return {
            "board": self.build.board,
            "build": self.build.number,
            "draft": self.draft,
            "erratum": self.erratum,
            "judge": self.judge,
            "scored_by": "+".join(self.basis),
            "warnings": "; ".join(label.worded() for label in self.labels()),
        }

    def added_to(self, ranking: dict[str, Any]) -> dict[str, Any]:
        """A ranking's JSON with the columns, and with the errata and the judges one by one."""
        judges = {
            each.build.board: {
                "name": each.name,
                "state": each.state,
                "trusted": each.standing != "untrusted",
                "rubrics": each.rubrics,
                "untrusted_rubrics": list(each.untrusted),
            }
            for each in sorted(self.judges, key=lambda each: -_LEAST_TRUSTED_FIRST.index(each.standing))
        }
        judge = None
        if self.build.board in judges:
            judge = (ranking["judge"] or {}) | judges[self.build.board]
        elif judges:
            least = next(each for each in self.judges if each.standing == self.judge)
            judge = judges[least.build.board] | {"boards": judges}
        errata = [{"board": of.board, "build": of.number, "erratum": kind} for of, kind in self.errata]
        warnings = [label.worded() for label in self.labels()]
        return ranking | self.columns() | {"judge": judge, "errata": errata, "warnings": warnings}


def caveats_of(
    build: Build, history: Callable[[str], Sequence[Build]], draft: bool = False, root: Path = Path()
) -> Caveats:
    """`history` gives the builds of any board of the site at `root`."""
    boards = [build]
    if build.is_suite:
        boards = [found for pin in suite_of(build).pins if (found := pinned_build(pin, history(pin.board)))]
    kinds = {each: _erratum_kind(root / erratum_path(each)) for each in (build, *boards)}
    return Caveats(
        build,
        draft,
        errata=tuple(Flagged(each, kind) for each, kind in kinds.items() if kind),
        judges=tuple(judge for each in boards for judge in _judge_standings(each)),
        basis=tuple(sorted({basis for each in boards for basis in _basis(each)})),
        unfit=tuple(
            each
            for each in boards
            if each.ranking.strict_rules or failed_rules(each.calibration, each.part("settings"))
        ),
    )


def unranked_ahead(build: Build, entries: Sequence[Entry]) -> list[Entry]:
    """The models without a rank that score better than the leader, best first.

    In a suite they have no score, so each is held against the leader on the boards that it has.
    """
    if not (entries and (leader := entries[0]).rank):
        return []

    def lead(entry: Entry) -> float:
        if build.is_suite:
            suite = suite_of(build)
            own, best, shares = suite.scores[entry.model], suite.scores[leader.model], suite.shares
            return sum(shares[board] * (score - best[board]) for board, score in own.items())
        return 0 if entry.score is None else build.figure.sign * (entry.score - (leader.score or 0))

    return sorted((each for each in entries if not each.rank and lead(each) > TIE), key=lead, reverse=True)


def erratum_path(build: Build) -> Path:
    return ERRATA / build.board / f"{build.number}.md"


def _erratum_kind(path: Path) -> Kind | None:
    if not path.is_file():
        return None
    try:
        front, _, _ = split_front_matter(ErratumFront, read_text(path), str(path))
    except ContentError:  # `check` and `build` report it
        return "correction"
    return "withdrawn" if front.withdrawn else "correction"


def _basis(build: Build) -> set[str]:
    settings = build.part("settings")
    if settings.reported:
        return {"reported"}
    measured = {"recorded"} if settings.rank_by in settings.measures else set()
    voted = {"votes"} if settings.vote_figures else set()
    return {rule.basis for rule in build.part("rules").values()} | measured | voted


def _judge_standings(build: Build) -> Iterator[JudgeStanding]:
    if (calibration := build.calibration).judges:
        grader, snapshot = calibration.judges[0], build.snapshot
        names = sorted({name for test in snapshot.judged_tests for name in rubrics_of(snapshot, test)})
        states: dict[str, str] = {name: grader.state_on(name) for name in names}
        untrusted = calibration.untrusted_rubrics if calibration.trusted else tuple(names)
        yield JudgeStanding(
            build, grader.name, calibration.standing, states, untrusted, calibration.unchecked
        )
    if build.ranking.votes is not None and (judge := build.vote_report.judge):
        states, unchecked = {PAIRS: judge.state}, judge.standing == "unchecked"
        untrusted = () if judge.trusted else (PAIRS,)
        yield JudgeStanding(build, judge.name, judge.standing, states, untrusted, unchecked, on_pairs=True)
