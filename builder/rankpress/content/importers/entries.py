"""From a path to checked answers: finds the logs, applies the options, and says what is wrong with a log."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import Any, NamedTuple

from rankpress.content.decoding import text_files
from rankpress.content.decoding.cells import name_text
from rankpress.content.decoding.json_text import as_text
from rankpress.content.decoding.text_files import format_suffix, refusal, well_formed
from rankpress.content.importers.logs import Answer, Importer, LeftOut, NotALogError, error_text, labelled
from rankpress.content.run_fields import UNSCORED, run_fields
from rankpress.content.tables import files_in
from rankpress.model.board import Run
from rankpress.model.conversations import final_tool_calls
from rankpress.model.digests import digest
from rankpress.model.problems import ContentError, Place, Problem, Source, collecting, stop_at, suggest

_MAX_VALUE_CHARS = 24
_TABLES = (".csv", ".tsv", ".xlsx", ".parquet", ".html")  # which some tools can write too, with less in them
# How a log that is not laid out as its format says shows itself, wherever an importer looks into it.
_MALFORMED = (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError)


class Options(NamedTuple):
    model: str | None  # for every run
    renamed: Mapping[str, str]  # from a log's name of a model
    task: str | None
    date: str | None
    score: str | None  # which of the tool's scores
    scale: tuple[float, float] | None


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


class Variants:
    """One model under two settings is two rows. This names them, by the logs at hand and earlier imports."""

    def __init__(self) -> None:
        # By model and task: its settings, each with its name once it has one.
        self._known: dict[tuple[str, str], dict[frozenset[tuple[str, str]], str]] = defaultdict(dict)
        self.renamed: set[str] = set()  # the names that this import gave

    def see(self, answer: Answer) -> None:
        if answer.settings is not None:
            own = frozenset(_short(answer.settings).items())
            self._known[answer.run["model"], answer.task].setdefault(own, "")

    def recall(self, note: str) -> None:
        """Takes what `name` wrote. The owner may have edited it."""
        with suppress(ValueError, LookupError, TypeError):
            data = json.loads(note)
            own = frozenset(dict(data["settings"]).items())
            self._known[data["model"], data["task"]][own] = str(data["name"])

    def name(self, answer: Answer) -> tuple[str, str | None]:
        """The model's name, with the settings in which it differs from its other runs of the task.

        And a note for the board to keep beside a run, so that a later import can compare its settings.
        """
        model = answer.run["model"]
        if answer.settings is None:
            return model or "", None
        settings, known = _short(answer.settings), self._known[model, answer.task]
        own = frozenset(settings.items())
        if model and not known.get(own):
            differing = {key for other in known for key, _ in own ^ other}
            known[own] = labelled(model, {key: settings.get(key, "default") for key in differing})
            if differing:
                self.renamed.add(known[own])
        note = {"model": model, "task": answer.task, "settings": settings, "name": known.get(own, "")}
        return note["name"], json.dumps(note, ensure_ascii=False)


def _short(settings: Mapping[str, Any]) -> dict[str, str]:
    """A long value, such as a system prompt, is known by its hash."""
    texts = {name: as_text(value) for name, value in sorted(settings.items()) if value is not None}
    return {
        name: text if len(text) <= _MAX_VALUE_CHARS else f"#{digest(ascii(text))[:6]}"
        for name, text in texts.items()
    }


class Logs:
    """Those under one path. The attributes say what they hold beside their answers, once these are read."""

    def __init__(self, importer: Importer, path: Path, options: Options) -> None:
        self.importer, self.path, self.options = importer, path, options
        self.left_out, self.variants = Counter[str](), Variants()
        self.remarks: dict[str, None] = {}  # in order, and each once
        self.score_names: dict[str, bool] = {}  # and whether it was taken
        self.score_range: tuple[float, float] | None = None
        self.rank_by: set[str] = set()
        self._models: set[str] = set()  # before the owner's options
        self._found = False

    def entries(self) -> Iterator[Entry]:
        """Ends in a ContentError if any log is faulty, so that nothing of them is imported."""
        importer, path, files = self.importer, self.path, [self.path]
        if path.is_dir():
            everything = files_in(path)
            files = [file for file in everything if format_suffix(file) in importer.suffixes]
            self.left_out.update(map(self._other_file, sorted(set(everything) - set(files))))
        elif format_suffix(path) in _TABLES:
            raise refusal(path, 0, f"this is a table, and not {importer.title}.", importer.hint)
        survey = importer.survey(files)
        # All answers of a log have the same settings. A faulty log is reported when it is read.
        for file in files if importer.has_settings and len(files) > 1 else ():
            with suppress(StopIteration, ContentError, NotALogError, OSError, *_MALFORMED):
                self.variants.see(next(it for it in importer.read(file, survey) if isinstance(it, Answer)))
        problems: list[Problem] = []
        for file in files:
            with collecting(problems), text_files.reading(file):
                text_files.refuse_lfs_pointer(file)
                yield from self._entries_of(file, survey)
        if not (self._found or problems):
            what = f"nothing here is {importer.title}." if path.is_dir() else f"this is not {importer.title}."
            raise refusal(path, 0, what, importer.hint)
        stop_at(problems or (Problem(Place(str(path)), *fault) for fault in self._faults_of_options()))

    def _other_file(self, file: Path) -> str:
        return f"{file.suffix or 'other'} files that are not {self.importer.title}"

    def _entries_of(self, file: Path, survey: Any) -> Iterator[Entry]:
        log, line = _Log(file), 0
        try:
            for found in self.importer.read(file, survey):
                self._found = True
                if isinstance(found, Answer):
                    line = found.line
                    yield self._entry(found, log)
                elif isinstance(found, LeftOut):
                    self.left_out[found.what] += found.many
                else:
                    self.remarks[found] = None
        except NotALogError:
            self.left_out[self._other_file(file)] += 1
        except UnicodeDecodeError:
            raise
        except _MALFORMED as error:
            fault = f"{error} is missing" if isinstance(error, KeyError) else f"{error!s:.100}"
            where = f"after line {line}, " if line else ""
            what = f"this cannot be read as {self.importer.title}: {where}{fault}."
            raise refusal(file, 0, what, self.importer.hint) from None

    def _entry(self, answer: Answer, log: "_Log") -> Entry:
        options, source, settings = self.options, Source(str(log.file), answer.line), None
        if (key := (answer.run["model"], answer.task)) not in log.models:
            log.models[key], settings = self.variants.name(answer)
            self._models.add(log.models[key])
        if not (model := options.renamed.get(log.models[key]) or options.model or log.models[key]):
            raise refusal(*source.at(), "the log does not name its model.", "Add --model NAME.")
        task = options.task or answer.task
        name = name_text(well_formed(f"{task}/{answer.item}" if task else answer.item))
        log.repeats[attempt := (model, name, answer.run.get("date"))] += 1
        error = error_text(answer.run["error"]) if answer.run.get("error") else None
        row: dict[str, Any] = {"repeat": log.repeats[attempt]}
        row |= {column: value for column, value in answer.run.items() if value is not None}
        row |= {"model": well_formed(model), "test": name, "score": self._score(answer), "error": error}
        model, run = run_fields(row | ({"date": options.date} if options.date else {}), source)
        if not run.output.strip() and (calls := final_tool_calls(run.messages)):
            run = run._replace(output=json.dumps(calls, ensure_ascii=False))
        if not (log_mark := log.marks.get(model)):
            with log.file.open("rb") as file:
                content = file_digest(file, "sha256").hexdigest()
            log_mark = log.marks[model] = _mark(content, model, name, options.date)
        test = answer.test | {"category": ([task] if task else []) + answer.test.get("category", [])}
        test_mark = None if answer.question is None else _mark(name, answer.question)
        identity = answer.origin or (run.repeat, run.date)
        run_mark = _mark(model, name, identity, run.output, run.status, options.date)
        has_output = "output" in answer.run
        return Entry(model, run, has_output, error, test, test_mark, run_mark, log_mark, settings, source)

    def _score(self, answer: Answer) -> float | str | None:
        """lm-eval names a score METRIC,FILTER. The metric alone stands for its first filter."""
        if answer.scores is None:
            return None
        wanted = self.options.score
        taken = next((name for name in answer.scores if wanted in (None, name, name.partition(",")[0])), "")
        for name in answer.scores:
            self.score_names[name] = self.score_names.get(name) or name == taken
        if (score := answer.scores.get(taken)) is None:
            return UNSCORED
        low, high = self.score_range or (score, score)
        self.score_range = min(low, score), max(high, score)
        self.rank_by.add(answer.rank_by)
        return score

    def _faults_of_options(self) -> Iterator[tuple[str, str]]:
        options, models = self.options, self._models - {""}
        if options.score and not any(self.score_names.values()):
            yield f"there is no score {options.score}.", suggest(options.score, self.score_names)
        if options.model and len(models - options.renamed.keys()) > 1:
            what = f"--model would make one model of {', '.join(sorted(models))}."
            yield what, "Rename each with --model OLD=NEW."
        for old in sorted(options.renamed.keys() - models):
            yield f"there is no model {old} to rename.", suggest(old, models)


class _Log:
    """What the answers of one file have shown so far."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.models: dict[tuple[str, str], str] = {}  # by the log's name and task, before the owner's options
        self.repeats = Counter[tuple[str, str, str | None]]()  # by model, test and date
        self.marks: dict[str, str] = {}  # of the log, by model


def _mark(*parts: object) -> str:
    # repr, because a log may hold NaN, which canonical JSON does not have.
    return digest(repr(parts))[:12]
