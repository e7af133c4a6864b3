"""From a board's content to a snapshot, past every gate that needs no answer to be scored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rankpress.content.board_folder import BoardContent, read_board
from rankpress.content.decoding.yaml_files import read_text
from rankpress.content.definitions import builtin_prompt
from rankpress.content.verdict_files import open_tickets
from rankpress.evaluation.carrying import current_runs, with_history
from rankpress.evaluation.evaluator import Inputs
from rankpress.evaluation.voting import recorded_votes, vote_problems
from rankpress.model.board import Test
from rankpress.model.judging import BUILT_IN, NEWEST_PROMPT, JudgeSettings, Prompt, Rubric, Verdict
from rankpress.model.problems import ContentError, Problem, Source, collecting, stop_at, suggest
from rankpress.model.rules import Rule
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.metrics import metric_problems
from rankpress.record.build import Build
from rankpress.runtime.cache import Cache
from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.compiled import checks_of
from rankpress.scoring.examples import advisable_examples, missing_examples, try_examples
from rankpress.scoring.rule_files import freeze_rule
from rankpress.verdicts.prompt import pair_rubric, rubrics_of


def freeze_board(
    name: str, history: Sequence[Build], scratch: Path, pairs: bool = False, cache: Cache = Cache()
) -> Inputs:
    """`pairs`: take in the rubrics for comparing two models, even if no such verdict exists yet."""
    content = read_board(name, scratch, cache, lambda: latest_tests(history))
    problems = content.problems
    rules, sources = frozen_rules(content)
    for rule in rules.values():
        _try_rule(rule, sources[rule.name], content)
    snapshot = snapshot_of(content, rules, sources, pairs)
    for rule in snapshot.rules.values():
        problems += missing_examples(rule, sources[rule.name])
    problems += metric_problems(snapshot, content.source, content.tests.sources)
    problems += vote_problems(content)
    problems += _unversioned(content, snapshot, sources, history)
    if problems:
        for spool in content.runs.values():  # for the runs that occur twice
            with collecting(problems):
                spool.load()
    stop_at(problems)
    snapshot = with_history(snapshot, history, content.tests.released)
    runs = current_runs(content.runs, snapshot.carried)
    votes = recorded_votes(content, runs)
    stop_at(problems)
    return Inputs(name, snapshot, runs, content.verdicts, sources, content.notes, votes=votes)


def latest_tests(history: Sequence[Build]) -> Mapping[str, Test]:
    return history[-1].part("tests") if history else {}


def frozen_rules(
    content: BoardContent, also: Sequence[str] = ()
) -> tuple[dict[str, Rule], dict[str, Source]]:
    """The board's own rules and the ready-made ones that it uses, as far as they are sound."""
    written = {**content.rules.own, **content.tests.one_off}
    used = {test.rule for test in content.tests.valid.values() if test.rule}
    for name in sorted({*used, *also} - written.keys()):
        if ready := content.rules.get(name):
            written[name] = ready
    rules = {}
    for name, (definition, source) in sorted(written.items()):
        with collecting(content.problems):
            rules[name] = freeze_rule(name, definition, source, content.folder / "rules")
    return rules, {name: source for name, (_, source) in written.items()}


def snapshot_of(
    content: BoardContent, rules: Mapping[str, Rule], sources: Mapping[str, Source], pairs: bool = False
) -> Snapshot:
    """Tests whose rule is at fault are left out, with a problem in the content."""
    content.problems.extend(_unknown_rules(content))
    tests = {
        name: test for name, test in content.tests.valid.items() if test.rule is None or test.rule in rules
    }
    used = {test.rule for test in tests.values()}
    snapshot = Snapshot(content.settings, tests, {name: rule for name, rule in rules.items() if name in used})
    content.problems.extend(_unfit_tests(content, snapshot))
    settings = content.settings
    pairs |= bool(settings.judge and settings.baseline) or any(
        each.pair for each in content.verdicts.values()
    )
    rubrics = frozen_rubrics(content, snapshot, sources, pairs)
    return replace(
        snapshot,
        rubrics=rubrics,
        prompts=frozen_prompts(content),
        labels=content.labels,
        pictures=content.pictures,
    )


def example_classes(content: BoardContent, rule: Rule) -> tuple[str, ...]:
    """The examples of a ready-made rule were not written for this board."""
    return (
        content.settings.classes
        if rule.name in content.rules.own or rule.name in content.tests.one_off
        else ()
    )


def _try_rule(rule: Rule, source: Source, content: BoardContent) -> None:
    classes = example_classes(content, rule)
    trials = try_examples(
        rule, source, content.tests.valid, content.settings.language, content.problems, classes
    )
    if trials and rule.name in content.rules.own:
        content.notes.extend(advisable_examples(rule, source, trials))


def _unknown_rules(content: BoardContent) -> Iterator[Problem]:
    known = [*content.rules.paths, "none"]
    default = content.settings.rule
    if default and default.lower() != "none" and default not in known:
        yield Problem(content.source.at("rule"), f"there is no rule {default}.", suggest(default, known))
    fixes: dict[str, str] = {}
    for test in content.tests.valid.values():
        if (
            test.rule
            and test.rule not in (default, f"test:{test.id}")
            and test.rule not in content.rules.paths
        ):
            fixes[test.rule] = fixes.get(test.rule) or suggest(test.rule, known)
            place = content.tests.sources[test.id].at("rule")
            yield Problem(place, f"there is no rule {test.rule}.", fixes[test.rule])


def _unfit_tests(content: BoardContent, snapshot: Snapshot) -> Iterator[Problem]:
    checks = {name: checks_of(rule, snapshot.settings.classes) for name, rule in snapshot.rules.items()}
    for test in snapshot.in_order:
        try:
            for check in checks[test.rule] if test.rule else ():
                check.admit(test, snapshot.settings.language)
        except RuleError as error:
            what = f"rule {test.rule} cannot score test {test.id}: {error.what}"
            yield Problem(content.tests.sources[test.id].at("expected"), what, error.fix)


def _unversioned(
    content: BoardContent, snapshot: Snapshot, sources: Mapping[str, Source], history: Sequence[Build]
) -> Iterator[Problem]:
    """In a board's whole history a name and a version have one meaning."""
    for part, current in (("rules", snapshot.rules), ("rubrics", snapshot.rubrics)):
        for name, now in current.items():
            past = {old.version: (old.meaning, b.number) for b in history if (old := b.part(part).get(name))}
            if not past or past.get(now.version, ("",))[0] == now.meaning:
                continue
            own = content.rubrics.get(name)
            source = own[1] if own and isinstance(now, Rubric) else sources[name]
            changes = now.changes if isinstance(now, Rubric) else now.definition.changes
            if now.version in past:
                number = past[now.version][1]
                what = f"{part[:-1]} {name} differs from build {number}, but version is still {now.version}."
                fix = f"Set version: {max(past) + 1} and say what changed under changes."
                yield Problem(source.at("version"), what, fix)
            elif not changes.get(now.version) and all(meaning != now.meaning for meaning, _ in past.values()):
                what = f"version {now.version} of {part[:-1]} {name} does not say what changed."
                fix = f"Tell your readers, as in: changes: {{{now.version}: Commas are accepted.}}"
                yield Problem(source.at("changes" if changes else "version"), what, fix)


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
