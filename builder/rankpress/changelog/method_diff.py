"""How one snapshot's method differs from another's, and which causes touch each test."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rankpress.model.board import REFERENCE_FIELDS, Settings, Test
from rankpress.model.changes import Cause, Changes, DefinitionChange, JudgeChange, OtherChange
from rankpress.model.judging import Rubric, Trust
from rankpress.model.rules import Rule
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.graders.calibration import Calibration
from rankpress.ranking.votes.report import PairJudge
from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.compiled import checks_of
from rankpress.verdicts.prompt import changed_settings, prompt_of, prompt_title, rubrics_of

# The causes under which old answers are scored again, in order. Only today's engine can do that, so the
# engine comes first.
STAGES: tuple[Cause, ...] = "engine", "coverage", "rule", "reference", "judge"
_SETTINGS = "average", "min_coverage", "language", "classes", "rank_by", "baseline", "control", "reported"


class Method(NamedTuple):
    snapshot: Snapshot
    quorum: Collection[str]  # the tests that enough models have run
    calibration: Calibration
    versions: Mapping[str, str]
    revision: int
    pair_judge: PairJudge | None = None


class Blame(NamedTuple):
    cause: Cause
    definition: int = -1  # its place in Changes.definitions, if it is one of those


_ENGINE = Blame("engine")


@dataclass(frozen=True)
class Differences:
    changes: Changes  # without what only the scores can tell
    blame: dict[Cause, dict[str, Blame]]  # for each of STAGES, the tests whose scores it may change
    judged_alike: set[str]  # those under `judge` that only a new verdict or label can change

    @property
    def new_engine(self) -> bool:
        return bool(self.changes.engine or self.changes.revision)


_Switch = tuple[Literal["rule", "rubric"], str, str]


def differences(old: Method, new: Method, staying: Collection[str]) -> Differences:
    """`staying` are the models that both builds hold."""
    before, after = old.snapshot, new.snapshot
    replaced = set(after.carried.replaced)
    both = [(before.tests[t.id], t) for t in after.in_order if t.id in before.tests and t.id not in replaced]
    edited = [(a, b) for a, b in both if a != b]
    ruled = [b.id for a, b in both if before.can_count(a) and after.can_count(b)]
    judge = _judge_changes(old, new)
    if critical := sum(a.critical != b.critical and after.judged(b) for a, b in edited):
        judge["critical"] = "", str(critical)
    changes = Changes(
        tests_added=tuple(name for name in after.tests if name not in before.tests),
        tests_removed=tuple(name for name in before.tests if name not in after.tests),
        tests_replaced=after.carried.replaced,
        gained_quorum=tuple(test for test in ruled if test in new.quorum and test not in old.quorum),
        lost_quorum=tuple(test for test in ruled if test in old.quorum and test not in new.quorum),
        reweighted=tuple(b.id for a, b in edited if _changed(a, b, ("weight", "category", "group"))),
        gained_rule=tuple(b.id for a, b in edited if (b.rule and not a.rule) or a.left_out > b.left_out),
        lost_rule=tuple(b.id for a, b in edited if (a.rule and not b.rule) or a.left_out < b.left_out),
        references={b.id: fields for a, b in edited if (fields := _changed(a, b, _references(after, b)))},
        settings={
            name: (_shown(getattr(before.settings, name)), _shown(getattr(after.settings, name)))
            for name in _SETTINGS
            if getattr(before.settings, name) != getattr(after.settings, name)
        }
        | _measure_change(before.settings, after.settings),
        judge=judge,
        engine={
            name: (old.versions[name], version)
            for name, version in new.versions.items()
            if old.versions.get(name, version) != version
        },
        revision=(old.revision, new.revision) if old.revision != new.revision else None,
        other=tuple(_other_changes(before, after, edited, staying)),
        labels=(len(before.labels), len(after.labels)) if before.labels != after.labels else None,
    )
    blamer = _Blamer(old, new, changes)
    for a, b in both:
        blamer.add(a, b)
    changes = changes.model_copy(update={"definitions": blamer.definitions()})
    return Differences(changes, blamer.blame, blamer.judged_alike)


def _measure_change(old: Settings, new: Settings) -> dict[str, tuple[str, str]]:
    """Of the measure that ranks both builds, as board.yml has it."""
    measures = [each.measures.get(new.rank_by) for each in (old, new) if each.rank_by == old.rank_by]
    written = [
        f"better: {each.better}"
        + (", scale: [{:g}, {:g}]".format(*each.scale) if each.scale else "")
        + (f", unit: {each.unit}" if each.unit else "")
        for each in measures
        if each
    ]
    return {"measure": (written[0], written[1])} if len(set(written)) == 2 else {}


def _shown(setting: object) -> str:
    return ", ".join(setting) if isinstance(setting, tuple) else "" if setting is None else str(setting)


def takes_reference(snapshot: Snapshot, test: Test, earlier: Test) -> bool:
    """Whether the test's rule can score against the reference of an earlier version of the test."""
    rule = snapshot.rule_of(test)
    try:
        if rule and _changed(earlier, test, REFERENCE_FIELDS):
            for check in checks_of(rule, snapshot.settings.classes):
                check.admit(earlier, snapshot.settings.language)
    except RuleError:
        return False
    return True


class _Blamer:
    """Finds, test by test, the stages that touch it and the rule or rubric behind each."""

    def __init__(self, old: Method, new: Method, changes: Changes) -> None:
        self.blame: dict[Cause, dict[str, Blame]] = {cause: {} for cause in STAGES}
        self.judged_alike: set[str] = set()
        self._before, self._after, self._changes = old.snapshot, new.snapshot, changes
        self._places: dict[_Switch, int] = {}
        self._tests = Counter[int]()
        self._shared: set[int] = set()
        self._asks_anew = bool(changes.judge.keys() & {"model", "settings", "prompt"})
        untrusted = (method.calibration.untrusted_tests(method.snapshot) for method in (old, new))
        self._trust_flips = frozenset.symmetric_difference(*untrusted)
        rules = new.snapshot.rules
        self._in_python = {
            name for name, rule in rules.items() if any(c["type"] == "python" for c in rule.definition.checks)
        }
        self._by_settings = {
            name
            for name, rule in rules.items()
            if "language" in changes.settings
            and (new.snapshot.settings.rank_by == "bleu" or any(c.reads_language() for c in checks_of(rule)))
        }
        if "classes" in changes.settings:
            classes = old.snapshot.settings.classes, new.snapshot.settings.classes
            self._by_settings.update(
                name
                for name, rule in rules.items()
                if checks_of(rule, classes[0]) != checks_of(rule, classes[1])
            )

    def add(self, a: Test, b: Test) -> None:
        if (bool(a.rule), self._before.can_count(a)) != (bool(b.rule), self._after.can_count(b)):
            self.blame["coverage"][b.id] = Blame("coverage")
        if not b.rule:
            return
        # A test that gains one of the board's rules takes its old version first, as in a series of builds.
        old_rule = a.rule or (b.rule if b.rule in self._before.rules else None)
        if a.rule:
            self.blame["engine"][b.id] = _ENGINE
        if old_rule:
            self._add_rule(a, b, old_rule, b.rule)
        # A Python rule may read any field.
        if b.id in self._changes.references or (b.rule in self._in_python and a != b):
            self.blame["reference"][b.id] = Blame("reference")
        if self._after.judged(b):
            self._add_judge(a, b)

    def _place(self, switch: _Switch) -> int:
        place = self._places.setdefault(switch, len(self._places))
        self._tests[place] += 1
        return place

    def _add_rule(self, a: Test, b: Test, old_name: str, name: str) -> None:
        old, new = self._before.rules[old_name], self._after.rules[name]
        if name in self._by_settings:
            self.blame["rule"][b.id] = Blame("rule")
        # A name and a version have one meaning, so comparing those is enough.
        if (old_name, old.version) != (name, new.version):
            place = self._place(("rule", old_name, name))
            if old.meaning != new.meaning:
                self.blame["rule"][b.id] = Blame("rule", place)
                if name in self._by_settings or not takes_reference(self._after, b, a):
                    self._shared.add(place)

    def _add_judge(self, a: Test, b: Test) -> None:
        names = dict.fromkeys(zip(rubrics_of(self._before, a), rubrics_of(self._after, b), strict=False))
        rubrics = [
            self._place(("rubric", old, new))
            for old, new in names
            if (old, self._before.rubrics[old].version) != (new, self._after.rubrics[new].version)
        ]
        asks_anew = self._asks_anew or bool(_changed(a, b, ("category", "critical")))
        # A score that comes or goes with the trust in the judge owes nothing to a rubric.
        if rubrics and b.id not in self._trust_flips:
            self.blame["judge"][b.id] = Blame("judge", rubrics[0])
            if asks_anew or len(rubrics) > 1:
                self._shared.add(rubrics[0])
            return
        self._shared.update(rubrics)
        self.blame["judge"][b.id] = Blame("judge")
        if not (asks_anew or b.id in self._trust_flips):
            self.judged_alike.add(b.id)

    def definitions(self) -> tuple[DefinitionChange, ...]:
        return tuple(
            _definition(self._before, self._after, switch, self._tests[place], place in self._shared)
            for switch, place in self._places.items()
        )


def _references(snapshot: Snapshot, test: Test) -> tuple[str, ...]:
    """Only a judge reads a test's description."""
    return tuple(name for name in REFERENCE_FIELDS if name != "description" or snapshot.judged(test))


def _other_changes(
    before: Snapshot, after: Snapshot, edited: Sequence[tuple[Test, Test]], staying: Collection[str]
) -> Iterator[OtherChange]:
    a, b = before.settings, after.settings
    models = [(a.info(model), b.info(model)) for model in staying]
    if (a.title, a.description) != (b.title, b.description) or any(
        old.model_copy(update={"retired": new.retired}) != new for old, new in models
    ):
        yield "description"
    if any(old.description != new.description and not after.judged(new) for old, new in edited):
        yield "test_descriptions"
    if (a.metrics, a.measures) != (b.metrics, b.measures):
        yield "metrics"
    if a.facets != b.facets or any(old.facets != new.facets for old, new in edited):
        yield "facets"
    if a.pictures != b.pictures or any(old.images != new.images for old, new in edited):
        yield "pictures"
    if any(old.retired != new.retired for old, new in models):
        yield "retired"
    if (
        a.judge
        and b.judge
        and [j.written() for j in a.judge.compare] != [j.written() for j in b.judge.compare]
    ):
        yield "other_judges"
    if any(old.private != new.private for old, new in edited):
        yield "private"
    if any(
        name in earlier and earlier[name].version == now.version and earlier[name] != now
        for earlier, later in ((before.rules, after.rules), (before.rubrics, after.rubrics))
        for name, now in later.items()
    ):
        yield "rule_docs"


def _changed(a: Test, b: Test, fields: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in fields if getattr(a, name) != getattr(b, name))


def _definition(
    before: Snapshot, after: Snapshot, switch: _Switch, tests: int, shared: bool
) -> DefinitionChange:
    kind, old_name, name = switch
    old: Rule | Rubric = before.rules[old_name] if kind == "rule" else before.rubrics[old_name]
    new: Rule | Rubric = after.rules[name] if kind == "rule" else after.rubrics[name]
    notes = new.definition.changes if isinstance(new, Rule) else new.changes
    return DefinitionChange(
        kind=kind,
        old_name=old_name,
        old_version=old.version,
        name=name,
        version=new.version,
        notes={
            at: note
            for at, note in sorted(notes.items())
            if old_name == name and old.version < at <= new.version
        },
        tests=tests,
        shared=shared,
    )


def _bar(trust: Trust) -> str:
    return f"labels: {trust.labels}, each: {trust.each}, kappa: {trust.kappa:g}"


def _judge_changes(old: Method, new: Method) -> dict[JudgeChange, tuple[str, str]]:
    a, b = old.snapshot.settings.judge, new.snapshot.settings.judge
    if not (b and (new.calibration.judges or new.pair_judge)):
        return {}
    on_pairs = [method.pair_judge.standing if method.pair_judge else "" for method in (old, new)]
    standings: dict[JudgeChange, tuple[str, str]] = {
        "trust": (old.calibration.standing, new.calibration.standing),
        "pairs": (on_pairs[0], on_pairs[1]),
    }
    found = {kind: (was, now) for kind, (was, now) in standings.items() if now not in ("", was)}
    if not (a and (old.calibration.judges or old.pair_judge)):
        return {"model": ("", b.model), **found}
    if a.model != b.model:
        found["model"] = a.model, b.model
    elif changed_settings(a, b):
        found["settings"] = "", ""
    if prompt_of(old.snapshot, a) != prompt_of(new.snapshot, b):
        found["prompt"] = prompt_title(old.snapshot, a), prompt_title(new.snapshot, b)
    if a.trust != b.trust:
        found["bar"] = _bar(a.trust), _bar(b.trust)
    return found
