"""What `check` says about a draft: whose runs it changes, what is missing, and how the ranking would move."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rankpress.changelog.stored_scores import disagreements, tests_with_fewer_runs
from rankpress.cli.output import markdown_text, percent, table
from rankpress.cli.reports import comparison_text, ranking_text
from rankpress.pipeline.draft import Draft
from rankpress.record.build import Build, private_tests

_MOST_NAMES = 20  # of tests in one line, and of models in the list of what is missing
_MOST_MOVES = 100  # in Markdown: GitHub refuses a comment of over 65,536 characters
_MOST_DISAGREEMENTS = 100


def draft_text(draft: Draft, markdown: bool = False) -> str:
    """It may be posted on a pull request, so it holds no prompt, no answer and no private test's id."""
    build, latest = draft.build, draft.builds[-1]
    previous = draft.history[-1] if draft.history else None
    if build is None:
        title = f"{draft.board}: nothing differs from build {latest.number}."
    else:
        title = f"{draft.board}: this would be build {build.number}."
    if draft.pending:
        title += f" Verdicts still pending: {draft.pending}."
    blocks = [f"### {markdown_text(title)}" if markdown else title]
    if not latest.is_suite:
        private = private_tests(draft.builds)
        changed = dict(_changed_runs(previous, build)) if previous and build else {}
        lines = [*changed.values(), *_missing(latest, list(changed), private), *_superseded(latest)]
        blocks.append("\n".join(f"- {markdown_text(line) if markdown else line}" for line in lines))
    if build and previous:
        most = _MOST_MOVES if markdown else None
        blocks.append(comparison_text(draft.builds, previous, build, markdown, most))
    elif build:
        blocks.append(ranking_text(build, markdown))
    if not latest.is_suite:
        blocks += _second_opinions(latest, private, markdown)
    blocks = list(filter(None, blocks))
    return "\n\n".join(blocks) + ("\n" if len(blocks) > 1 else "")


def _count(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _changed_runs(previous: Build, build: Build) -> Iterator[tuple[str, str]]:
    """A line for each model whose runs differ in any way."""
    changes = build.changes
    ranks = {change.model: change.rank_after for change in changes.models}
    for model in changes.models_added:
        place = f"at rank {ranks[model]}" if ranks[model] else "without a rank"
        yield model, f"Adds {model}, with {_count(build.manifest.models[model].count, 'run')}, {place}."
    for model in changes.models_removed:
        yield model, f"Removes {model}, with {_count(previous.manifest.models[model].count, 'run')}."
    for model, answers in changes.answers.items():
        kinds = (f"{_count(count, 'test')} {kind}" for kind, count in answers._asdict().items() if count)
        yield model, f"Changes the answers of {model}: {', '.join(kinds)}."
    in_both = previous.manifest.models.keys() & build.manifest.models.keys()
    for model in sorted(in_both - changes.answers.keys()):
        before, after = previous.files(model), build.files(model)
        if before.runs != after.runs:
            runs = f"the runs of {model} ({before.count} before, {after.count} now)"
            yield model, f"Changes {runs}, but no answer to a test that both builds hold."


def _missing(build: Build, first: Sequence[str], private: set[str]) -> Iterator[str]:
    """`first` are the models to start with."""
    entries = sorted((e for e in build.ranking.entries if e.missing), key=lambda e: e.model not in first)
    for entry in entries[:_MOST_NAMES]:
        tests = tests_with_fewer_runs(build, entry.model, 1)
        public = [test for test in tests if test not in private][:_MOST_NAMES]
        more = f" and {len(tests) - len(public)} more" if len(public) < len(tests) else ""
        effect = "A missing run counts as 0." if entry.rank else "It has no rank."
        lacks = f"{entry.model} has not run {_count(len(tests), 'counted test')}"
        yield f"{lacks}: {', '.join(public)}{more}. {effect}" if public else f"{lacks}. {effect}"
    if len(entries) > _MOST_NAMES:
        yield f"Tests are also missing for {_count(len(entries) - _MOST_NAMES, 'more model')}."


def _superseded(build: Build) -> Iterator[str]:
    for model, files in build.manifest.models.items():
        if files.superseded:
            yield f"{model}: {_count(files.superseded, 'run')} replaced by newer ones."


def _second_opinions(build: Build, private: set[str], markdown: bool) -> Iterator[str]:
    profiles = build.ranking.profiles
    compared = sum(profile.second_opinions for profile in profiles.values())
    differing = sum(profile.disagreements for profile in profiles.values())
    if not compared:
        return
    yield f"Runs with a score of their own: {compared}. The rule disagrees on {differing}."
    listed: Iterable[Sequence[object]] = (
        (model, each.test, each.repeat, f"{each.recorded:g}", percent(each.effective))
        for model in profiles
        for each in disagreements(build, model)
        if each.test not in private
    )
    if rows := list(islice(listed, _MOST_DISAGREEMENTS)):
        yield table(("Model", "Test", "Repeat>", "Own score>", "By the rule>"), rows, markdown)
    if len(rows) < differing:
        yield f"Not listed here: {differing - len(rows)}. The site lists all that are public."
