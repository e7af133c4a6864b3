"""What the names of columns, tasks and files say."""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import digits

from rankpress.content.run_fields import COLUMNS
from rankpress.model.board import NUMERIC_FIELDS, Test


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# For each of our columns, the names that benchmarks commonly use.
_USUAL = {
    "test": "id test_id task_id question_id instance_id problem_id item_id sample_id example_id qid",
    "model": "model_name model_id model_name_or_path system system_name",
    "output": "response completion prediction generation reply model_output model_answer model_response "
    "outputs responses completions predictions generations model_outputs",
    "messages": "conversation trajectory",
    "score": "resolved passed correct is_correct reward valid solved",
    "repeat": "trial epoch attempt",
    "prompt": "question problem instruction query origin_prompt",
    "expected": "reference references gold gold_answer target ground_truth correct_answer expected_answer "
    "expected_output reference_answer answer_key final_decision",
}
# These may mean other things too. The first that the files have is taken, if no other name fits.
_LAST = {
    "test": "unique_id doc_id uid idx index",
    "expected": "answers ideal targets gold_label label solution canonical_solution",
    "output": "raw_response raw_output full_response llm_response llm_output llm_answer generated_text "
    "generated_answer predicted_answer extracted_answer parsed_answer final_answer pred",
    "score": "accuracy acc exact_match em success pass grade f1",
}
USUAL_NAMES = {ours: names.split() for ours, names in _USUAL.items()}
LAST_NAMES = {ours: names.split() for ours, names in _LAST.items()}
TASK_NAMES = ("benchmark", "dataset", "eval", "suite", "subset", "subject", "category", "language")
METRIC_NAMES = ("metric", "metric_name", "measure")

SHARES = _set(
    "accuracy acc pass passed resolved solved success correct em f1 precision recall win winrate auc"
)
_HIGHER = SHARES | _set(
    "bleu chrf rouge rougel comet meteor cider bertscore elo ndcg mrr map ap iou miou mcc auroc psnr "
    "ssim spearman pearson mos reward throughput rtfx"
)
_LOWER = _set(
    "wer cer mer der ter eer error errors err loss perplexity ppl bpb bpc nll mae mse rmse mape smape mase "
    "crps brier ece fid lpips hallucination hallucinations latency cost price seconds duration "
    "failure failures failed wrong incorrect mistakes penalty losses"
)
_EITHER = _set(
    "rank time speed refusal refusals refused toxicity toxic bias attack jailbreak harm harmful unsafe "
    "distance hallucinated"
)
# Beside one of these, a word may mean its opposite: error free, accuracy drop.
_TURNING = _set("free non not un false drop gap decrease reduction degradation delta diff")
# More is better in these only where no other word names the figure: Overall score, but not FAD score.
_MERITS = _set(
    "score scores rating points grade quality helpfulness right wins ok good match strict loose top arena"
)
_BENCHMARKS = _set(  # known as shares of right answers
    "mmlu gsm gsm8k arc bbh gpqa aime amps hellaswag winogrande truthfulqa triviaqa humaneval mbpp ifeval "
    "mmmu swe glue squad"
)
_SUBJECTS = _set("math reasoning coding code knowledge")
_MODELS = _set(
    "gpt claude gemini gemma llama qwen mistral mixtral deepseek phi grok glm kimi sonnet opus whisper"
)
AVERAGES = _set("avg average mean overall total global macro")
_FILLERS = AVERAGES | _set(
    "value result rate percent pct final exact judge bench pro diamond verified shot agi lite"
)
FIGURES = _HIGHER | _LOWER | _EITHER | _set("score rate rating value top")
REFERENCES = _set("truth gold expected targets label labels reference references")  # in a file's name
# These tell of the model or the run, and are no tasks.
FACTS = _set(
    "rank position year date seed index id version shot shots votes unnamed n params parameters size context "
    "tokens length cost price latency speed throughput time seconds memory likes downloads ci std sd "
    "temperature ms lower upper q025 q975 variance battles"
)


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).casefold())


def stems(name: str) -> set[str]:
    """Its words, with rouge for rouge1 and top for top5."""
    return {word if word in FIGURES else word.rstrip(digits) for word in words(name)} - {""}


def spelled_out(name: str) -> str:
    """The signs that make another name: HumanEval+ is not HumanEval, and C# is not C."""
    return re.sub(r"(?<=[\w+])[+#](?![\w/])", lambda sign: " plus" if sign[0] == "+" else " sharp", name)


def key_of(column: str) -> str:
    """A measure's name in board.yml. Columns are found whatever their case and punctuation."""
    key = "_".join(words(spelled_out(column))) or "score"
    is_taken = key in (*COLUMNS, *Test._fields, "n", "effective") and key not in NUMERIC_FIELDS
    return f"{key}_value" if is_taken else key


def is_fact(column: str) -> bool:
    """As Model size, Params (B) and seconds_per_case are, but not date_understanding or Quality index."""
    first, *rest = said = words(column) or ["n"]
    is_unit = "per" in rest or all(len(word) < 4 or word in AVERAGES | {"window", "count"} for word in rest)
    is_unit |= bool(re.match(r"(?i)rank\W*\(", column))  # Rank (Borda)
    begins_so = first == "n" or (first in FACTS and is_unit and not SHARES & {*rest})
    return begins_so or said[-1] in FACTS - {"index"}


def is_average(column: str) -> bool:
    return not AVERAGES.isdisjoint(words(column))


def direction(name: str) -> str | None:
    """higher or lower where a name says so, either where it may mean both, and None if it says nothing.

    Steps to success and 1 - accuracy name a share, but are not one.
    """
    if arrow := re.search(r"(?i)[↑⬆]|higher.is.better|([↓⬇]|lower.is.better)", name):
        return "lower" if arrow[1] else "higher"
    said = stems(name)
    found = words(name)
    turned = {after for before, after in pairwise(found) if before in ("per", "to", "until")}
    turned |= {*found[1:2]} if found[:1] in (["1"], ["100"]) else set()
    if turned & SHARES or said & (_EITHER | _TURNING) or (said & _LOWER and said & (_HIGHER | {"score"})):
        return "either"
    return "lower" if said & _LOWER else "higher" if said & _HIGHER else None


def more_is_better(*groups: Sequence[str]) -> bool:
    """The words that a group of names shares name the figure, and the first group that has any decides.

    Failing those, a well-known benchmark among the names does.
    """
    for names in filter(None, groups):
        if shared := set.intersection(*map(_telling_words, names)):
            return shared <= _MERITS | _BENCHMARKS or all(direction(name) == "higher" for name in names)
    return any(_telling_words(name) & (_BENCHMARKS | _HIGHER) for names in groups for name in names)


def _telling_words(name: str) -> set[str]:
    whole = stems(name.lower())  # HellaSwag is one word
    return (whole if whole & _BENCHMARKS else stems(name)) - _FILLERS


def name_measurements(names: Sequence[str]) -> bool:
    """Whether most are the names of benchmarks or figures, as opposed to those of models."""
    known = FIGURES | _MERITS | _BENCHMARKS | _SUBJECTS
    return sum(bool(said & known) and not said & _MODELS for said in map(stems, names)) * 2 >= len(names) > 0


def name_models(names: Sequence[str]) -> bool:
    return sum(bool(stems(name) & _MODELS) for name in names) * 2 >= len(names) > 0
