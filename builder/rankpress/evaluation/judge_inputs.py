"""The judge's part of a snapshot: its rubrics and prompts, its past failures, and the pairs it compared."""

from collections.abc import Mapping
from pathlib import Path

from rankpress.content.board_folder import BoardContent
from rankpress.content.builtin_prompts import builtin_prompt
from rankpress.content.decoding.yaml_files import read_text
from rankpress.content.verdict_files import open_tickets
from rankpress.model.judging import BUILT_IN, NEWEST_PROMPT, JudgeSettings, Prompt, Rubric, Verdict
from rankpress.model.problems import ContentError, Problem, Source, collecting, suggest
from rankpress.model.snapshot import Snapshot
from rankpress.verdicts.prompt import pair_rubric, rubrics_of


def frozen_rubrics(
    content: BoardContent, snapshot: Snapshot, sources: Mapping[str, Source], pairs: bool
) -> dict[str, Rubric]:
    judge, problems = content.settings.judge, content.problems
    named = [
        (test.rubric, content.tests.sources[test.id].at("rubric"))
        for test in snapshot.in_order
        if test.rubric
    ]
    for rule in snapshot.rules.values():
        for position, check in enumerate(rule.definition.checks):
            if check["type"] == "judge" and "rubric" in check:
                named.append((check["rubric"], sources[rule.name].at("checks", position, "rubric")))
        if rule.judged and not judge and ("judge",) not in content.source.lines:
            what = f"rule {rule.name} needs a judge, and the board has none."
            problems.append(Problem(content.source.at(), what, "Add one, as in: judge: {model: NAME}"))
    categories = {category for test in snapshot.in_order for category in test.category}
    for category, name in judge.rubrics.items() if judge else ():
        named.append((name, place := content.source.at("judge", "rubrics", category)))
        if category not in categories:
            content.notes.append(Problem(place, f"no test is in {category}.", suggest(category, categories)))
    for name, place in named:
        if name not in content.rubrics.paths:
            problems.append(
                Problem(place, f"there is no rubric {name}.", suggest(name, content.rubrics.paths))
            )
    used = {name for test in snapshot.in_order for name in rubrics_of(snapshot, test)}
    if pairs:
        used |= {pair_rubric(snapshot, test) for test in snapshot.in_order}
    earlier = prompt_of_board(content.folder, judge, content.verdicts).rubrics
    return {
        name: found[0] if name in content.rubrics.own else earlier.get(name, found[0])
        for name in sorted(used)
        if (found := content.rubrics.get(name))
    }


def prompt_of_board(folder: Path, judge: JudgeSettings | None, verdicts: Mapping[str, Verdict]) -> Prompt:
    """A board keeps the version that it has paid for, until its owner names another."""
    if judge and judge.builtin_prompt:
        return builtin_prompt(judge.builtin_prompt)
    out = (request for ticket in open_tickets(folder / "verdicts").values() for request in ticket.requests)
    paid = {verdict.prompt for verdict in verdicts.values()} | {request.prompt for request in out}
    return builtin_prompt(min([*paid, NEWEST_PROMPT]))


def frozen_prompts(content: BoardContent) -> dict[str, str]:
    judge, prompts = content.settings.judge, {}
    for name in {each.prompt for each in (judge, *judge.compare) if each.prompt} if judge else ():
        with collecting(content.problems):
            path = content.folder / name
            if not (path.is_file() and path.resolve().is_relative_to(content.folder.resolve())):
                place = content.source.at("judge", "prompt")
                raise ContentError(Problem(place, f"{name} is not in the board's folder.", "Put it there."))
            prompts[name] = read_text(path)
    if judge:
        prompts[BUILT_IN] = prompt_of_board(content.folder, judge, content.verdicts).frozen
    return prompts
