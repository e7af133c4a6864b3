"""From a path to checked answers: finds the logs, applies the options, and says what is wrong with a log."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import file_digest
from pathlib import Path
from typing import Any, NamedTuple

from rankpress.content.decoding.cells import name_text
from rankpress.content.decoding.text_files import (
    format_suffix,
    reading,
    refusal,
    refuse_lfs_pointer,
    well_formed,
)
from rankpress.content.importers.logs import Answer, Importer, LeftOut, NotALogError, Remark, Variants
from rankpress.content.run_fields import UNSCORED, run_fields
from rankpress.content.tables import files_in
from rankpress.model.board import Run
from rankpress.model.conversations import final_tool_calls
from rankpress.model.digests import digest
from rankpress.model.problems import ContentError, Place, Problem, Source, collecting, stop_at, suggest

MARK_CHARS = 12
_TABLES = (".csv", ".tsv", ".xlsx", ".parquet", ".html")  # which some tools can write too, with less in them
# How a log that is not laid out as its format says shows itself, wherever an importer looks into it.
_MALFORMED = (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError)


@dataclass(frozen=True)
class Options:
    model: str | None = None  # for every run
    renamed: Mapping[str, str] = field(default_factory=dict)  # from a log's name of a model
    task: str | None = None
    date: str | None = None
    score: str | None = None  # which of the tool's scores
    scale: tuple[float, float] | None = None


class Entry(NamedTuple):
    """An answer as it would go on the board. The marks are hashes that say where it came from."""

    model: str
    run: Run  # its `messages` are the whole conversation, even if that says no more than prompt and output
    has_output: bool
    error: str | None
    test: dict[str, Any]
    test_mark: str | None
    run_mark: str
    log_mark: str
    settings: str | None  # with the first answer of a log
    source: Source


@dataclass
class Findings:
    """What the logs hold beside their answers."""

    left_out: Counter[str] = field(default_factory=Counter)
    remarks: dict[str, None] = field(default_factory=dict)  # in order, and each once
    variants: Variants = field(default_factory=Variants)
    score_names: dict[str, bool] = field(default_factory=dict)  # and whether it was taken
    score_range: tuple[float, float] | None = None
    rank_by: set[str] = field(default_factory=set)

    def score(self, answer: Answer, wanted: str | None) -> float | str | None:
        """lm-eval names a score METRIC,FILTER. The metric alone stands for its first filter."""
        if answer.scores is None:
            return None
        fitting = (name for name in answer.scores if wanted in (None, name, name.partition(",")[0]))
        taken = next(fitting, "")
        for name in answer.scores:
            self.score_names[name] = self.score_names.get(name) or name == taken
        if (score := answer.scores.get(taken)) is None:
            return UNSCORED
        low, high = self.score_range or (score, score)
        self.score_range = min(low, score), max(high, score)
        self.rank_by.add(answer.rank_by)
        return score


def read_logs(importer: Importer, path: Path, options: Options, findings: Findings) -> Iterator[Entry]:
    """Ends in a ContentError if any log is faulty, so that nothing of them is imported."""
    files = [path]
    if path.is_file() and format_suffix(path) in _TABLES:
        raise refusal(path, 0, f"this is a table, and not {importer.title}.", importer.hint)
    if path.is_dir():
        everything = files_in(path)
        files = [file for file in everything if format_suffix(file) in importer.suffixes]
        findings.left_out.update(_other_file(importer, file) for file in sorted(set(everything) - set(files)))
    survey = importer.survey(files)
    if importer.has_settings and len(files) > 1:
        _survey_settings(importer, files, survey, findings.variants)
    problems: list[Problem] = []
    models: set[str] = set()
    found = False
    for file in files:
        with collecting(problems), reading(file):
            refuse_lfs_pointer(file)
            log = _Log(file, options, findings)
            try:
                for answer in importer.read(file, survey):
                    found = True
                    if isinstance(answer, LeftOut):
                        findings.left_out[answer.what] += answer.many
                    elif isinstance(answer, Remark):
                        findings.remarks[answer.text] = None
                    else:
                        yield log.entry(answer)
            except NotALogError:
                findings.left_out[_other_file(importer, file)] += 1
            except UnicodeDecodeError:
                raise
            except _MALFORMED as error:
                fault = f"{error} is missing" if isinstance(error, KeyError) else f"{error!s:.100}"
                where = f"after line {log.line}, " if log.line else ""
                what = f"this cannot be read as {importer.title}: {where}{fault}."
                raise refusal(file, 0, what, importer.hint) from None
            models.update(log.models.values())
    if not (found or problems):
        what = f"nothing here is {importer.title}." if path.is_dir() else f"this is not {importer.title}."
        raise refusal(path, 0, what, importer.hint)
    stop_at(problems or _option_problems(Place(str(path)), options, models - {""}, findings))


def _survey_settings(importer: Importer, files: list[Path], survey: Any, variants: Variants) -> None:
    """All answers of a log have the same settings. A faulty log is reported when it is read."""
    for file in files:
        with suppress(StopIteration, ContentError, NotALogError, OSError, *_MALFORMED):
            variants.see(next(each for each in importer.read(file, survey) if isinstance(each, Answer)))


def _other_file(importer: Importer, file: Path) -> str:
    return f"{file.suffix or 'other'} files that are not {importer.title}"


def _option_problems(
    place: Place, options: Options, models: set[str], findings: Findings
) -> Iterator[Problem]:
    if options.score and not any(findings.score_names.values()):
        yield Problem(
            place, f"there is no score {options.score}.", suggest(options.score, findings.score_names)
        )
    if options.model and len(models - options.renamed.keys()) > 1:
        what = f"--model would make one model of {', '.join(sorted(models))}."
        yield Problem(place, what, "Rename each with --model OLD=NEW.")
    for old in sorted(options.renamed.keys() - models):
        yield Problem(place, f"there is no model {old} to rename.", suggest(old, models))


class _Log:
    def __init__(self, file: Path, options: Options, findings: Findings) -> None:
        self._file, self._options, self._findings = file, options, findings
        self._repeats: Counter[tuple[str, str, str | None]] = Counter()  # by model, test and date
        self._marks: dict[str, str] = {}
        self.models: dict[tuple[str, str], str] = {}  # by the log's name and task, before the owner's options
        self.line = 0

    def entry(self, answer: Answer) -> Entry:
        options, self.line = self._options, answer.line
        source = Source(str(self._file), answer.line)
        settings = None
        if (key := (answer.run["model"], answer.task)) not in self.models:
            self.models[key] = self._findings.variants.name(answer)
            settings = self._findings.variants.note(answer)
        if not (model := options.renamed.get(self.models[key]) or options.model or self.models[key]):
            raise ContentError(Problem(source.at(), "the log does not name its model.", "Add --model NAME."))
        task = options.task or answer.task
        name = name_text(well_formed(f"{task}/{answer.item}" if task else answer.item))
        self._repeats[attempt := (model, name, answer.run.get("date"))] += 1
        row: dict[str, Any] = {"repeat": self._repeats[attempt]}
        row |= {column: value for column, value in answer.run.items() if value is not None}
        row |= {
            "model": well_formed(model),
            "test": name,
            "score": self._findings.score(answer, options.score),
        }
        model, run = run_fields(row | ({"date": options.date} if options.date else {}), source)
        if not run.output.strip() and (calls := final_tool_calls(run.messages)):
            run = run._replace(output=json.dumps(calls, ensure_ascii=False))
        test = answer.test | {"category": ([task] if task else []) + answer.test.get("category", [])}
        if model not in self._marks:
            with self._file.open("rb") as file:
                content = file_digest(file, "sha256").hexdigest()
            self._marks[model] = _mark(content, model, name, options.date)
        identity = answer.origin or (run.repeat, run.date)
        return Entry(
            model,
            run,
            "output" in answer.run,
            answer.run.get("error"),
            test,
            None if answer.question is None else _mark(name, answer.question),
            _mark(model, name, identity, run.output, run.status, options.date),
            self._marks[model],
            settings,
            source,
        )


def _mark(*parts: object) -> str:
    # repr, because a log may hold NaN, which canonical JSON does not have.
    return digest(repr(parts))[:MARK_CHARS]
