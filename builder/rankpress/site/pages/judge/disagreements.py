"""On the calibration page: labelled answers that a judge or a rule got wrong, or could not grade."""

from collections.abc import Callable, Sequence
from typing import Any

from markupsafe import Markup

from rankpress.model.digests import digest
from rankpress.model.judging import Verdict
from rankpress.ranking.graders.calibration import Disagreement
from rankpress.scoring.cleaning import clean
from rankpress.scoring.verdict_lookup import run_of, shown
from rankpress.site.context import BuildPage
from rankpress.site.data import inputs
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.hashed_files import Row
from rankpress.site.data.inputs import Input
from rankpress.site.data.verdict_rows import verdict_row
from rankpress.site.widgets.build_index import index_url
from rankpress.site.widgets.long_table import Column, table


def disagreements(page: BuildPage) -> dict[str, object]:
    """A table for the judges and one for the rules, and the arguments of static/judge/labelled.js."""
    _, judges, rules = page.words.gettext, page.build.calibration.judges, page.build.calibration.rules
    graders = [(each.name, each.disagreements) for each in judges]
    graders += [(each.rule, each.disagreements) for each in rules]
    cases = [
        _case(page, grader, each)
        for grader, found in graders
        for each in sorted(found, key=lambda each: each.label.test)
    ]
    judged, ruled = ([case for case in cases if ("verdict" in case) == has] for has in (True, False))
    return {
        "of_judges": _table(page, "disagreements", _("Disagreements"), _("Judge"), judged),
        "of_rules": _table(page, "mistakes", _("Mistakes of the rules"), _("Rule"), ruled),
        "args": cases and {"index": index_url(page), "cases": page.data_url(page.board.data.put(cases))},
    }


def unusable_verdicts(page: BuildPage) -> Markup | None:
    """Verdicts on labelled answers and on pairs belong to no run, so the page of verdicts lacks them."""
    _, outcomes = page.words.gettext, page.site.terms["outcome"]
    rows = page.board.data.cached(_unusable, inputs.other_verdicts(page.build), inputs.hidden(page.published))
    columns = [
        Column("test", _("Test"), link=page.build_url("test/") + "?id={test}"),
        Column("judge", _("Judge"), "text" if len({row["judge"] for row in rows}) > 1 else "hidden"),
        Column("on", _("Asked about")),
        Column("fault", _("Fault"), "tag", {kind: outcomes[kind] for kind in ("judge_error", "anomaly")}),
        Column("reason", _("Reason"), "reason"),
        Column("raw", _("Raw reply"), "code"),
    ]
    return table(page, "unusable", _("Unusable verdicts"), columns, _cells(columns, rows)) if rows else None


def _unusable(
    data: DataFolder, verdicts: Input[dict[str, Verdict]], hiding: Input[Callable[..., Any]]
) -> list[Row]:
    _, hidden = data.words.gettext, hiding.load()
    faulty = (each for each in verdicts.load().values() if each.fault)
    return [
        verdict_row(data, each, hidden(each.test)) | {"on": _("Pair") if each.pair else _("Labelled answer")}
        for each in sorted(faulty, key=lambda each: (each.test, each.judge))
    ]


def _case(page: BuildPage, grader: str, found: Disagreement) -> Row:
    _, published, privacy = page.words.gettext, page.published, page.board.privacy
    hidden = published.hides_label(found.label)
    mark = page.site.terms["hidden"][hidden] if hidden else ""
    label, test = published.redact(found.label), published.test(found.label.test)
    answer = shown(run_of(label)).text
    remarks = {
        _("model-labelled"): label.kind == "model",
        _("planted"): label.planted,
        _("left out"): not found.counted,
    }
    by = ", ".join([label.by, *(remark for remark, applies in remarks.items() if applies)])
    case: Row = {
        "id": digest([test.id, answer, label.correct])[:10],
        "test": test.id,
        "grader": grader,
        "correct": label.correct,
        "kind": "false_reject" if label.correct else "false_accept",
        "prompt": mark if test.private else test.prompt or test.description,
        "expected": test.expected,
        "answer": mark or answer,
        "output": clean(label.output),
        "reason": mark or " ".join(page.words.worded(privacy.reason(each)) for each in found.reasons),
        "by": f"{by}: {label.note}" if label.note else by,
    }
    if found.verdict:
        verdict = verdict_row(page.board.data, found.verdict, hidden)
        case |= {"verdict": verdict, "label": verdict.get("label"), "reason": verdict.get("reason")}
    return case


def _table(page: BuildPage, name: str, caption: str, grader: str, cases: Sequence[Row]) -> Markup | None:
    if not cases:
        return None
    _, graders = page.words.gettext, list(dict.fromkeys(case["grader"] for case in cases))
    kinds = {"false_accept": _("False accept"), "false_reject": _("False reject")}
    several = len(graders) > 1
    columns = [
        Column("test", _("Test"), link="?answer={_id}"),
        Column("grader", grader, "text" if several else "hidden", filter=graders if several else ()),
        Column("kind", _("Mistake"), "tag", kinds, filter=list(kinds)),
        Column("prompt", _("Prompt"), "hidden"),
        Column("expected", _("Expected"), "hidden"),
        Column("answer", _("Answer"), "reason"),
        Column("label", _("Verdict"), "hidden"),
        Column("reason", _("Reason"), "reason"),
        Column("by", _("Labelled by"), "prose"),
        Column("_id", "", "hidden"),
    ]
    return table(page, name, caption, columns, _cells(columns, cases))


def _cells(columns: Sequence[Column], rows: Sequence[Row]) -> list[list[object]]:
    return [[row.get(column.key.removeprefix("_")) for column in columns] for row in rows]
