"""The verdict of the board's judge. It runs last, so it sees only answers that passed the gates."""

from collections.abc import Callable

from rankpress.model.board import Test
from rankpress.model.messages import because
from rankpress.model.schema import Text
from rankpress.scoring.checks.base import Answer, Check, Checker, Context, Finding, RuleError, Stage
from rankpress.verdicts.replies import locate_part


class JudgeCheck(Check):
    stage = Stage.JUDGE
    basis = "judge"

    rubric: Text | None = None
    """Used unless the test names its own."""
    select: str | None = None
    """An XPath or a JSON path. The judge gets only this part of the answer."""

    def prepare(self, context: Context) -> Checker:
        if self.select is None:
            return lambda answer, test: context.ask_judge(test, self.rubric, answer.text, answer.run)

        select = selector(self.select, context)

        def check(answer: Answer, test: Test) -> Finding:
            part = (select(answer) or "").strip()
            if not part:
                return Finding(0, because("judge.nothing_selected", path=self.select))
            found = context.ask_judge(test, self.rubric, part, answer.run)
            return found._replace(extracted=part, span=locate_part(part, answer.text))

        return check


def selector(source: str, context: Context) -> Callable[[Answer], str | None]:
    """The part of a structured answer that the judge is shown. None if it is not there, or is blank."""
    kinds = {check.type for check in context.checks}
    if kinds & {"xml", "xpath", "xsd", "relaxng", "dtd", "schematron"}:
        from rankpress.scoring.checks.xml_structure import xml_selector

        return xml_selector(source, context)
    if kinds & {"json", "json_schema"}:
        from rankpress.scoring.checks.json_documents import json_selector

        return json_selector(source, context)
    what = "select needs to know whether the answer is XML or JSON."
    raise RuleError(what, "Add a check of type xml or json to the rule, or remove select.", "select")
