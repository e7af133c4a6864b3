"""What a column of numbers is, by its name and its cells, and the step that declares the measures."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import isfinite
from statistics import median
from string import digits
from typing import Any

from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import LAST_NAMES, USUAL_NAMES, Draft, Given, question
from rankpress.content.run_fields import COLUMNS, NOTHING, read_score
from rankpress.model.board import NUMERIC_FIELDS, Test
from rankpress.model.problems import ContentError, Place, Problem, suggest


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


SHARES = _set(
    "accuracy acc pass passed resolved solved success correct em f1 precision recall win winrate auc"
)
_HIGHER = SHARES | _set(
    "bleu chrf rouge rougel comet meteor cider bertscore elo ndcg mrr map ap top iou miou mcc auroc psnr "
    "ssim spearman pearson mos reward speed throughput rtfx"
)
_LOWER = _set(
    "wer cer mer der ter eer error errors err loss perplexity ppl bpb bpc nll mae mse rmse mape smape mase "
    "crps brier ece fid lpips hallucination hallucinations latency cost price seconds duration "
    "failure failures failed wrong incorrect mistakes penalty losses"
)
_EITHER = _set(
    "rank time refusal refusals refused toxicity toxic bias attack jailbreak harm harmful unsafe distance "
    "hallucinated free non"
)
FIGURES = _HIGHER | _LOWER | _EITHER - {"free", "non"} | _set("score rate rating value")
REFERENCES = _set("truth gold expected targets label labels reference references")  # in a file's name
AVERAGES = _set("avg average mean overall total global macro")
# More is better in these too, unless anything else in the table speaks against it.
_MERITS = _set(
    "score scores rating points grade quality helpfulness math reasoning coding code knowledge mmlu gsm arc "
    "bbh gpqa aime hellaswag winogrande truthfulqa triviaqa humaneval mbpp ifeval mmmu swe glue squad gsm8k "
    "right wins ok good match strict loose"
)
_MODELS = _set(
    "gpt claude gemini gemma llama qwen mistral mixtral deepseek phi grok glm kimi sonnet opus whisper"
)
# These tell of the model or the run, and are no tasks.
FACTS = _set(
    "rank position year date seed index id version shot shots votes unnamed n params parameters size context "
    "tokens length cost price latency speed throughput time seconds memory likes downloads ci std sd "
    "temperature ms lower upper q025 q975 variance battles"
)
_DECORATED = re.compile(  # **85.2** ± 1.3, or 85.2 (1.3). Dashes are an empty cell
    r":?--+:?|[*$€£ ]*(.*?)[*†‡$€£ ]*(?:(?:±|\+/-).*|(?<=[\d%* ])\(.*\))?", re.DOTALL
)
_COUNT = re.compile(r"\s*(\d{1,9})(?:\.0)? ?(?:/| of | out of ) ?([1-9]\d{0,8})(?:\.0)?(?: \(.*\))?\s*")


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).casefold())


def stems(name: str) -> set[str]:
    """Its words, with rouge for rouge1 and top for top5."""
    return {word if word in FIGURES else word.rstrip(digits) for word in words(name)} - {""}


def is_fact(column: str) -> bool:
    """As Model size, Params (B) and seconds_per_case are, but not the task date_understanding."""
    first, *rest = words(column) or ["n"]
    is_unit = "per" in rest or all(len(word) < 4 or word in AVERAGES | {"window", "count"} for word in rest)
    return (
        [first, *rest][-1] in FACTS or first == "n" or (first in FACTS and is_unit and not SHARES & {*rest})
    )


def count_in(cell: Any) -> tuple[int, int] | None:
    """For 45/50, or 45 of 50."""
    found = _COUNT.fullmatch(as_text(cell)[:100])
    return (int(found[1]), int(found[2])) if found and int(found[1]) <= int(found[2]) else None


def plain_number(cell: Any) -> str:
    if count := count_in(cell):
        return f"{100 * count[0] / count[1]:.12g}%"
    found = _DECORATED.fullmatch(as_text(cell)[:100].strip())
    return (found[1] or "").replace("−", "-") if found else ""


def numbers(cells: Iterable[Any]) -> list[float]:
    """Those of a column that holds numbers or grades, but for a few faulty cells. 85% is 85."""
    filled = [text for cell in cells if (text := plain_number(cell)).lower() not in NOTHING]
    found = []
    for text in filled:
        with suppress(ValueError):  # whether 1,250 is a thousand is asked where it is read
            if (
                value := read_score(re.sub(r"^(\d{1,3}),(\d{3})$", r"\1.\2", text.removesuffix("%")))
            ) is not None and isfinite(value):
                found.append(float(value))
    return found if 2 * len(found) > len(filled) else []


def direction(name: str) -> str | None:
    """higher or lower where a name says so, either where it may mean both, and None if it says nothing."""
    if arrow := re.search("[↑⬆]|([↓⬇])", name):
        return "lower" if arrow[1] else "higher"
    said = stems(name)
    if said & _EITHER or (said & _LOWER and said & (_HIGHER | {"score"})):
        return "either"
    return "lower" if said & _LOWER else "higher" if said & _HIGHER else None


def seems_higher(names: Sequence[str], values: Sequence[float]) -> bool:
    """By a name, or else since as rates of errors the values would be wrong more often than right."""
    said = stems(" ".join(names))
    if said & (_HIGHER | _MERITS):
        return True
    names_no_figure = len(set(names)) > 1 or said <= AVERAGES | {"value", "result"}
    top = 1 if max(values, default=0) <= 1 else 100
    return names_no_figure and ({*values} <= {0, 1} or 0.5 < median(values) / top <= 1)


def name_measurements(names: Sequence[str]) -> bool:
    """Whether most are the names of benchmarks or figures, as opposed to those of models."""
    said = [stems(name) for name in names]
    known = sum(bool(each & (FIGURES | _MERITS)) and not each & _MODELS for each in said)
    return known * 2 >= len(names) > 0


def name_models(names: Sequence[str]) -> bool:
    return sum(bool(stems(name) & _MODELS) for name in names) * 2 >= len(names) > 0


def key_of(column: str) -> str:
    """A measure's name in board.yml. Columns are found whatever their case and punctuation."""
    key = "_".join(words(column)) or "score"
    is_taken = key in (*COLUMNS, *Test._fields, "n", "effective") and key not in NUMERIC_FIELDS
    return f"{key}_value" if is_taken else key


def measure_of(name: str, cells: Sequence[Any], stated: Mapping[str, Any]) -> dict[str, Any]:
    """As board.yml has it. `stated` is what the owner said of it."""
    values, said = numbers(cells), stems(name)
    title = " ".join(name.replace("_", " ").split())
    title = title.upper() if len(title) == 3 and title in FIGURES - {"acc", "elo", "top", "win"} else title
    measure: dict[str, Any] = {"title": title[:1].upper() + title[1:100]}
    if -1 in values and max(values) > 1 and all(value >= 0 or value == -1 for value in values):
        measure["unknown"] = -1
        values = [value for value in values if value != -1]
    has_signs = any(as_text(cell).rstrip().endswith("%") for cell in cells)
    is_percent = has_signs or "%" in name or bool(said & {"percent", "pct"})
    may_be_counts = all(map(float.is_integer, values)) and not said & {"accuracy", "acc", "rate"}
    is_share = is_percent or (bool(said & SHARES) and not may_be_counts) or set(values) <= {0, 1}
    if direction(name) == "lower":
        measure["better"] = "lower"
    if is_percent or (said & {"wer", "cer"} and max(values, default=0) > 2):
        measure["unit"] = "%"
    if is_share and values and min(values) >= 0 and max(values) <= 100 and "scale" not in stated:
        is_fraction = max(values) <= 1 and not is_percent
        measure |= {"scale": [0, 1]} if is_fraction else {"unit": "%", "scale": [0, 100]}
    return measure | dict(stated)


def rank_by(draft: Draft, key: str, measure: dict[str, Any], hint: str | None, place: Place) -> None:
    """`hint` is the direction that the files show."""
    choices = draft.choices
    better = choices.better or choices.measures.get(key, {}).get("better") or hint
    if better in (None, "either"):
        readings = {"If more is better": "--better higher", "If less is better": "--better lower"}
        raise question(place, f"the files do not show which way {measure['title']} ranks.", readings)
    measure = {name: value for name, value in measure.items() if name != "better"} | {"better": better}
    draft.settings["measures"] = {key: measure} | {
        name: other for name, other in draft.settings.get("measures", {}).items() if name != key
    }
    draft.settings["rank_by"] = key
    draft.choices = replace(choices, rank_by=None, scale=None)
    other = "" if choices.better else f" If not, add: --better {'higher' if better == 'lower' else 'lower'}"
    draft.report.append(f"For {measure['title']}, {better} is better.{other}")


def stated_of(draft: Draft, key: str, ranks: bool) -> dict[str, Any]:
    choices = draft.choices
    options = {"unit": choices.unit, "scale": choices.scale and list(choices.scale)} if ranks else {}
    return {name: value for name, value in options.items() if value} | dict(choices.measures.get(key, {}))


def column_of(tables: Sequence[Given], name: str, option: str) -> str:
    """As the first table that has it writes it."""
    if found := next(
        filter(None, (table.column(name, name.removesuffix("_value")) for table in tables)), None
    ):
        return found
    known = [column for table in tables for column in table.columns]
    raise ContentError(Problem(Place(option), f"no table has a column {name}.", suggest(name, known)))


def refuse_empty_scores(draft: Draft) -> None:
    """No other column of numbers takes their place unasked. Answers with references need no scores."""
    choices, tables = draft.choices, draft.tables
    if (
        choices.rank_by
        or choices.tasks
        or choices.rule not in (None, "recorded")
        or "score" in choices.columns
    ):
        return
    columns = {t: draft.usual(t, "score") or t.column(*LAST_NAMES["score"].split(), "rating") for t in tables}
    found = {table: column for table, column in columns.items() if column and table.sample}
    cells = (as_text(cell).strip().lower() for table in found for cell in table.cells(found[table]))
    if not found or has_references(draft) or not NOTHING.issuperset(cells):
        return
    table, column = next(iter(found.items()))
    taken = [draft.usual(table, ours) for ours in USUAL_NAMES if ours != "score"]
    others = (name for name in table.columns if name not in taken and numbers(table.cells(name)))
    fixes = [f'To rank by {name}, add: --column "score={name}"' for name in others if not is_fact(name)][:6]
    if fixes or not draft.usual(table, "output"):
        fix = "\n  ".join(("Fill it in, or export the table again.", *fixes))
        raise ContentError(Problem(table.place, f"the column {column} is empty.", fix))


def has_references(draft: Draft) -> bool:
    return any(
        draft.usual(table, "expected") or table.column("answer") or REFERENCES & set(words(table.name))
        for table in draft.tables
    )


def add_measures(draft: Draft) -> None:
    """Figures of single answers: those that the owner names, and a score of which less is better."""
    choices, tables = draft.choices, draft.tables
    if not tables or draft.settings.get("reported"):
        return
    keys = [key for key in choices.measures if key not in draft.settings.get("measures", {})]
    ranking = choices.rank_by and key_of(choices.rank_by)
    if score := next(filter(None, (draft.usual(table, "score") for table in tables)), None):
        is_measure = choices.better or choices.unit or direction(score) in ("lower", "either")
        ranking = ranking or (is_measure and "rank_by" not in draft.settings and key_of(score)) or None
    has_texts = any(draft.usual(table, "expected") for table in tables)  # of which a metric can be computed
    is_column = any(table.column(choices.rank_by or score) for table in tables)
    is_own = ranking in keys or (is_column and not (has_texts and ranking in ("bleu", "chrf")))
    for key in dict.fromkeys([*keys, *([ranking] if ranking and is_own else [])]):
        column = column_of(tables, key, "--measure" if key in keys else "--rank-by")
        cells = [cell for table in tables for cell in table.cells(column)]
        measure = measure_of(column, cells, stated_of(draft, key, key == ranking))
        draft.settings.setdefault("measures", {})[key] = measure
        columns = {ours: theirs for ours, theirs in draft.choices.columns.items() if key_of(theirs) != key}
        draft.choices = replace(
            draft.choices, columns=columns | ({key: column} if key.endswith("_value") else {})
        )
        if key == ranking:
            is_score = column == score or seems_higher([column], numbers(cells))
            rank_by(
                draft, key, measure, direction(column) or ("higher" if is_score else None), tables[0].place
            )
