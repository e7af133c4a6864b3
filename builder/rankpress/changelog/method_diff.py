"""How one snapshot's method differs from another's, and which causes touch each test."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from rankpress.model.board import REFERENCE_FIELDS, Settings, Test
from rankpress.model.changes import Cause, Changes, DefinitionChange, Effect, JudgeChange, OtherChange
from rankpress.model.judging import Rubric, Trust
from rankpress.model.measures import Measure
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
    pair_judge: PairJudge | None

    @property
    def untrusted(self) -> frozenset[str]:
        return self.calibration.untrusted_tests(self.snapshot)


class Blame(NamedTuple):
    cause: Cause
    definition: int = -1  # its place in Changes.definitions, if it is one of those


_Switch = tuple[Literal["rule", "rubric"], str, str]  # with the old name and the new one
_Versions = Sequence[tuple[Test, Test]]  # of each test, the old one and the new one


class Differences:
    """Finds, test by test, the stages that touch it and the rule or rubric behind each."""

    def __init__(self, old: Method, new: Method, staying: Collection[str]) -> None:
        """`staying` are the models that both builds hold."""
        before, after = self._before, self._after = old.snapshot, new.snapshot
        kept = before.tests.keys() - set(after.carried.replaced)
        both = [(before.tests[test.id], test) for test in after.in_order if test.id in kept]
        self.changes = _changes(old, new, both, staying)  # without what only the scores can tell
        self.blame: dict[Cause, dict[str, Blame]] = {cause: {} for cause in STAGES}  # by stage and test
        self.judged_alike: set[str] = set()  # those under `judge` that only a new verdict or label can change
        self._places: dict[_Switch, int] = {}
        self._tests = Counter[int]()
        self._shared: set[int] = set()
        self._asks_anew = asks_anew(self.changes)
        self._trust_flips = old.untrusted ^ new.untrusted
        rules = after.rules.items()
        self._in_python = {name for name, rule in rules if _has_python(rule)}
        self._by_settings = {
            name for name, rule in rules if _reads_anew(rule, before.settings, after.settings)
        }
        for a, b in both:
            self._add(a, b)

    def _add(self, a: Test, b: Test) -> None:
        if (bool(a.rule), self._before.can_count(a)) != (bool(b.rule), self._after.can_count(b)):
            self.blame["coverage"][b.id] = Blame("coverage")
        if not b.rule:
            return
        # A test that gains one of the board's rules takes its old version first, as in a series of builds.
        old_rule = a.rule or (b.rule if b.rule in self._before.rules else None)
        if a.rule:
            self.blame["engine"][b.id] = Blame("engine")
        if old_rule:
            self._add_rule(a, b, old_rule, b.rule)
        # A Python rule may read any field.
        if b.id in self.changes.references or (b.rule in self._in_python and a != b):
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
        is_asked_anew = self._asks_anew or bool(_changed(a, b, ("category", "critical")))
        # A score that comes or goes with the trust in the judge owes nothing to a rubric.
        if rubrics and b.id not in self._trust_flips:
            self.blame["judge"][b.id] = Blame("judge", rubrics[0])
            if is_asked_anew or len(rubrics) > 1:
                self._shared.add(rubrics[0])
            return
        self._shared.update(rubrics)
        self.blame["judge"][b.id] = Blame("judge")
        if not (is_asked_anew or b.id in self._trust_flips):
            self.judged_alike.add(b.id)

    def definitions(self, effects: Mapping[int, Effect]) -> Iterator[DefinitionChange]:
        """`effects` are by Blame.definition."""
        for (kind, old_name, name), place in self._places.items():
            old: Rule | Rubric = (self._before.rules if kind == "rule" else self._before.rubrics)[old_name]
            new: Rule | Rubric = (self._after.rules if kind == "rule" else self._after.rubrics)[name]
            notes = new.definition.changes if isinstance(new, Rule) else new.changes
            between = sorted(at for at in notes if old_name == name and old.version < at <= new.version)
            yield DefinitionChange(
                kind=kind,
                old_name=old_name,
                old_version=old.version,
                name=name,
                version=new.version,
                notes={at: notes[at] for at in between},
                tests=self._tests[place],
                effect=effects.get(place, Effect()),
                shared=place in self._shared,
            )


def asks_anew(changes: Changes) -> bool:
    """Whether none of the judge's old verdicts holds any more."""
    return bool(changes.judge.keys() & {"model", "settings", "prompt"})


def _has_python(rule: Rule) -> bool:
    return any(check["type"] == "python" for check in rule.definition.checks)


def _reads_anew(rule: Rule, old: Settings, new: Settings) -> bool:
    """Whether the board's new language or classes can change what the rule finds."""
    if old.classes != new.classes and checks_of(rule, old.classes) != checks_of(rule, new.classes):
        return True
    return old.language != new.language and (
        new.rank_by == "bleu" or any(check.reads_language() for check in checks_of(rule))
    )


def _changes(old: Method, new: Method, both: _Versions, staying: Collection[str]) -> Changes:
    before, after = old.snapshot, new.snapshot
    edited = [(a, b) for a, b in both if a != b]
    ruled = [b.id for a, b in both if before.can_count(a) and after.can_count(b)]
    judge = _judge_changes(old, new)
    if critical := sum(a.critical != b.critical and after.judged(b) for a, b in edited):
        judge["critical"] = "", str(critical)
    return Changes(
        tests_added=tuple(name for name in after.tests if name not in before.tests),
        tests_removed=tuple(name for name in before.tests if name not in after.tests),
        tests_replaced=after.carried.replaced,
        gained_quorum=tuple(test for test in ruled if test in new.quorum and test not in old.quorum),
        lost_quorum=tuple(test for test in ruled if test in old.quorum and test not in new.quorum),
        reweighted=tuple(b.id for a, b in edited if _changed(a, b, ("weight", "category", "group"))),
        gained_rule=tuple(b.id for a, b in edited if (b.rule and not a.rule) or a.left_out > b.left_out),
        lost_rule=tuple(b.id for a, b in edited if (a.rule and not b.rule) or a.left_out < b.left_out),
        references={b.id: fields for a, b in edited if (fields := _changed(a, b, _references(after, b)))},
        settings=_settings_changes(before.settings, after.settings),
        judge=judge,
        engine={
            name: (old.versions[name], version)
            for name, version in new.versions.items()
            if old.versions.get(name, version) != version
        },
        revision=(old.revision, new.revision) if old.revision != new.revision else None,
        other=_other_changes(before, after, edited, staying),
        labels=(len(before.labels), len(after.labels)) if before.labels != after.labels else None,
    )


def _settings_changes(old: Settings, new: Settings) -> dict[str, tuple[str, str]]:
    values = {name: (getattr(old, name), getattr(new, name)) for name in _SETTINGS}
    a, b = old.measures.get(old.rank_by), new.measures.get(new.rank_by)
    if a and b and old.rank_by == new.rank_by:
        values["measure"] = _as_written(a), _as_written(b)
    return {name: (_shown(was), _shown(now)) for name, (was, now) in values.items() if was != now}


def _as_written(measure: Measure) -> str:
    scale = ", scale: [{:g}, {:g}]".format(*measure.scale) if measure.scale else ""
    return f"better: {measure.better}{scale}" + (f", unit: {measure.unit}" if measure.unit else "")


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


def _references(snapshot: Snapshot, test: Test) -> tuple[str, ...]:
    """Only a judge reads a test's description."""
    return tuple(name for name in REFERENCE_FIELDS if name != "description" or snapshot.judged(test))


def _other_changes(
    before: Snapshot, after: Snapshot, edited: _Versions, staying: Collection[str]
) -> tuple[OtherChange, ...]:
    a, b = before.settings, after.settings
    models = [(a.info(model), b.info(model)) for model in staying]
    redescribed = any(old.model_copy(update={"retired": new.retired}) != new for old, new in models)
    compared = [[each.written() for each in judge.compare] for judge in (a.judge, b.judge) if judge]
    found: dict[OtherChange, bool] = {
        "description": (a.title, a.description) != (b.title, b.description) or redescribed,
        "test_descriptions": any(x.description != y.description and not after.judged(y) for x, y in edited),
        "metrics": (a.metrics, a.measures) != (b.metrics, b.measures),
        "facets": a.facets != b.facets or any(old.facets != new.facets for old, new in edited),
        "pictures": a.pictures != b.pictures or any(old.images != new.images for old, new in edited),
        "retired": any(old.retired != new.retired for old, new in models),
        "other_judges": len(compared) == 2 and compared[0] != compared[1],
        "private": any(old.private != new.private for old, new in edited),
        "rule_docs": any(
            name in earlier and earlier[name].version == now.version and earlier[name] != now
            for earlier, later in ((before.rules, after.rules), (before.rubrics, after.rubrics))
            for name, now in later.items()
        ),
    }
    return tuple(change for change, happened in found.items() if happened)


def _changed(a: Test, b: Test, fields: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in fields if getattr(a, name) != getattr(b, name))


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
