"""The evidence for or against the judge and the rules: how they did on answers with a reference label."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from rankpress.model.messages import say
from rankpress.ranking.graders.calibration import JudgeReport, Sample
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, Section, Tab
from rankpress.site.pages.judge.disagreements import disagreements, unusable_verdicts
from rankpress.site.pages.judge.rationales import has_judge
from rankpress.site.widgets.charts import Point, chart, colour, over_builds, series
from rankpress.verdicts.prompt import is_judge


class _Period(NamedTuple):
    """Builds in a row in which the judge and the evidence on it were the same."""

    first: Build
    last: Build
    judge: JudgeReport
    changed: bool  # its configuration, since the period before


def _write(page: BuildPage) -> None:
    page, calibration = page.below("judge/calibration/"), page.build.calibration
    _, periods = page.words.gettext, _periods(page.board.builds[: page.build.number])
    page.write(
        "calibration.html",
        _("Calibration"),
        _("How well the judge and the rules agree with reference labels."),
        calibration=calibration,
        samples=[(sample, _left_out(page.build, sample)) for sample in calibration.samples],
        periods=periods,
        trend=_trend(page, periods),
        cases=disagreements(page),
        unusable=unusable_verdicts(page),
        listed=bool(calibration.judges or calibration.rules),
    )


def _left_out(build: Build, sample: Sample) -> str | None:
    """Why these labels do not enter the state of the board's judge."""
    judge = build.snapshot.settings.judge
    if judge and sample.kind == "model" and is_judge(judge, sample.by):
        return "own"
    return "disagreement" if sample.method == "disagreement" else None


def _periods(builds: Sequence[Build]) -> list[_Period]:
    def evidence(build: Build) -> tuple[object, ...] | None:
        for judge in build.calibration.judges:
            trust = judge.state, judge.states, build.calibration.standing, build.calibration.untrusted_rubrics
            return judge.name, judge.configuration, trust, judge.agreement
        return None

    periods: list[_Period] = []
    for found, same in groupby(builds, evidence):
        if found:
            run = list(same)
            judge = run[0].calibration.judges[0]
            changed = bool(periods) and periods[-1].judge.configuration != judge.configuration
            periods.append(_Period(run[0], run[-1], judge, changed))
    return periods


def _trend(page: BuildPage, periods: Sequence[_Period]) -> Markup | None:
    words, settings = page.words, page.build.snapshot.settings.judge
    measured = [
        (period, period.judge.agreement) for period in periods if period.judge.agreement.kappa is not None
    ]
    if len(measured) < 2 or settings is None:
        return None
    points = [
        Point(number, found.kappa, ends=found.kappa_interval, hover=[words.number(found.kappa, 3)])
        for period, found in measured
        for number in range(period.first.number, period.last.number + 1)
    ]
    trace = series("scatter", 0, points, color=colour("accent"), size=10)
    builds = range(periods[0].first.number, periods[-1].last.number + 1)
    changed = [period.first.number for period in periods if period.changed]
    layout = over_builds(page, builds, changed, words.gettext("Kappa"))
    dashed = {"type": "line", "line": {"color": colour("muted"), "dash": "dash", "width": 1.5}}
    required = settings.trust.kappa
    layout["shapes"].append(dashed | {"xref": "paper", "x0": 0, "x1": 1, "y0": required, "y1": required})
    note = words.gettext(
        "The dashed line is the required kappa. A dotted line marks a change of model, prompt or rubric."
    )
    return chart(page, words.gettext("Kappa with 95% intervals"), [trace], layout, 260, note)


def _only_rules(build: Build) -> bool:
    return bool(build.calibration.rules) and not has_judge(build)


SECTION = Section(tab=Tab("judge/calibration/", say("Calibration"), _only_rules), build=_write)
