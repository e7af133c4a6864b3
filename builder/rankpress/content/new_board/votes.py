"""The step that makes a board from tables of votes, with the prompts and answers in or beside them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal, InvalidOperation
from itertools import count
from typing import Any

from rankpress.content.chats import read_chat
from rankpress.content.decoding.cells import is_set, name_text, prompt_id
from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import Draft, Given, as_jsonl, listed, question
from rankpress.content.new_board.splitting import tests_file
from rankpress.content.new_board.vocabulary import USUAL_NAMES
from rankpress.content.run_fields import read_score
from rankpress.content.runs.rows import COPIED, runs_shape
from rankpress.content.tables import Row
from rankpress.content.tables.headers import folded
from rankpress.content.tables.privacy_columns import privacy_advice
from rankpress.content.tests import NO_RULE, id_of, tests_shape
from rankpress.content.votes import votes_in, votes_shape
from rankpress.model.board import Settings
from rankpress.model.problems import Problem, stop_at, suggest
from rankpress.model.votes import RATING, WIN_RATE, Vote, models_in

# The usual names of the columns that come in twos. Names of models come before their ids.
_SIDES = {
    "model": "model_a/model_b left/right generator_1/generator_2 model_1/model_2 system_a/system_b "
    "system_1/system_2 left_model/right_model model_x/model_y",
    "output": "output_a/output_b output_1/output_2 answer_a/answer_b answer_1/answer_2 response_a/response_b "
    "response_1/response_2 conversation_a/conversation_b",
    "length": "length_a/length_b length_1/length_2 len_a/len_b",
    "wins": "winner_model_a/winner_model_b wins_a/wins_b a_wins/b_wins model_a_wins/model_b_wins",
}
_SINGLE = {
    "winner": "vote choice preferred verdict outcome",
    "preference": "",
    "test": "test_id question_id prompt_id instruction_id instruction_index task_id item_id",
    "prompt": " ".join(USUAL_NAMES["prompt"]),
    "by": "worker worker_id annotator voter rater judge user user_id",
    "reason": "explanation rationale",
    "date": "",
    "category": "dataset",
    "private": "",
    "count": "n votes n_votes num_votes vote_count weight",
    "ties": "draws winner_tie tie draw is_tie is_draw",
}
_WINS = {"model_a": "wins_a", "model_b": "wins_b", "tie": "ties"}
_BASELINE = "baseline"  # its name where the files give none
_ANY = Settings(title="any")

Columns = dict[str, str]  # from our name to the owner's


@dataclass
class _Texts:
    """The prompts and the answers that the votes are about."""

    tests: dict[str, dict[str, Any]] = field(default_factory=dict)
    runs: list[dict[str, Any]] = field(default_factory=list)
    answers: dict[tuple[str, str], Any] = field(default_factory=dict)  # in the votes, by model and test

    def add(self, cells: dict[str, Any]) -> str:
        """Gives the vote's test. A model's second answer to a prompt makes a new test in the same group."""
        answers = {_name(cells, f"model_{s}"): cells[f"output_{s}"] for s in "ab" if f"output_{s}" in cells}
        chat = next(filter(None, map(_chat, answers.values())), [])
        prompt = cells.get("prompt") or next((turn["content"] for turn in chat if turn["role"] == "user"), "")
        if not (base := _name(cells, "test") or (prompt and prompt_id(prompt))):
            return ""
        names = (f"{base}-{number}" if number > 1 else base for number in count(1))
        name = next(n for n in names if all(self.answers.get((m, n), a) == a for m, a in answers.items()))
        test = self.tests.setdefault(name, {"id": name})
        about = {"prompt": prompt, "category": cells.get("category"), "private": is_set(cells.get("private"))}
        test |= {key: value for key, value in about.items() if value}
        if name != base:
            test["group"] = self.tests[base]["group"] = base
        for model, answer in answers.items():
            if (model, name) not in self.answers:
                self.answers[model, name] = answer
                column = "messages" if _chat(answer) else "output"
                self.runs.append({"model": model, "test": name, column: answer})
        return name


def add_votes(draft: Draft) -> None:
    if not (found := {table: columns for table in draft.tables if (columns := _vote_columns(table, draft))}):
        return
    first, columns = next(iter(found.items()))
    others = [table for table in draft.tables if table not in found]
    rows: list[Row] = []
    for table, own in found.items():
        if any(own.get(key) != columns.get(key) for key in ("model_a", "model_b", "test", "prompt")):
            what = f"this file and {first.path} hold votes in two layouts, and may hold the same votes."
            raise question(table.place, what, {"For one of them alone": "--from FILE"})
        rows += (({ours: row[own[ours]] for ours in own if own[ours] in row}, at) for row, at in table.rows())
    if "prompt" in columns and "test" not in columns and _are_ids(rows, others):
        for cells in (*found.values(), *(row for row, _ in rows)):
            cells["test"] = cells.pop("prompt", "")
    renamed = {ours: theirs for ours, theirs in columns.items() if ours != theirs}
    draft.report += [f"Read the column {theirs} as {ours}." for ours, theirs in renamed.items()]
    draft.note("Columns not read: {}.", (name for name in first.columns if name not in columns.values()))

    texts, known = _Texts(), (*votes_shape(_ANY).known, "count")
    converted = list(_with_outcomes(rows, columns, draft))
    can_be_copied = (
        converted == rows
        and {*columns} <= {*known}
        and len({*columns.values()}) == len(columns)
        and all(own == columns and table.records is None for table, own in found.items())
        and len({table.name for table in found}) == len(found)
    )
    for cells, _ in converted:
        cells["test"] = texts.add(cells)
    rows = [({k: v for k, v in cells.items() if k in known and v != ""}, at) for cells, at in converted]
    problems: list[Problem] = []
    votes: Counter[Vote] = Counter()
    for vote, times, _ in votes_in(((dict(cells), at) for cells, at in rows), (), texts.tests, problems):
        votes[vote] += times
    stop_at(problems)
    _add_side_tables(others, columns, texts, models_in(votes), draft)

    if can_be_copied:
        draft.files |= {f"votes/{table.name}": table.path.read_bytes() for table in found}
    else:
        draft.files["votes/votes.jsonl"], renamed = as_jsonl(cells for cells, _ in rows), {}
    if any("count" in cells for cells, _ in rows):
        renamed.setdefault("count", "count")  # read only if it is asked for
    if renamed:
        draft.settings["columns"] = {"votes": renamed}
    if texts.runs or any(len(test) > 1 for test in texts.tests.values()):
        draft.files |= tests_file(list(texts.tests.values()))
        draft.settings["rule"] = draft.choices.rule or NO_RULE
    if texts.runs:
        draft.files["runs/runs.jsonl"] = as_jsonl(texts.runs)
    _choose_figure(draft, columns, votes, len(texts.tests))
    draft.tables = []


def _vote_columns(table: Given, draft: Draft) -> Columns:
    """Empty unless the table holds votes."""
    named, columns = draft.choices.columns, Columns()
    for kind, usual in _SIDES.items():
        sides = f"{kind}_a", f"{kind}_b"
        for pair in (map(named.get, sides), *(each.split("/") for each in usual.split())):
            if len(own := [column for name in pair if (column := table.column(name))]) == 2:
                columns |= zip(sides, own, strict=True)
                break
    for ours, usual in _SINGLE.items():
        if column := table.column(*([named[ours]] if ours in named else [ours, *usual.split()])):
            columns[ours] = column
    if "model_a" not in columns and "winner" in columns and (loser := table.column("loser")):
        columns |= {"model_a": columns["winner"], "model_b": loser}
    # One model a row, as in AlpacaEval, where side 1 is the baseline.
    two_sided = {"length_a", "output_a"} & {*columns} or "baseline" in draft.settings
    if "model_a" not in columns and "preference" in columns and two_sided and (one := table.usual("model")):
        columns["model_b"] = one
    is_decided = {"winner", "preference", "wins_a"} & {*columns}
    if "model" in folded(columns.get("model_a", "")) and not is_decided and len(draft.tables) == 1:
        others = [name for name in table.columns if name not in columns.values()]
        fix = (
            "Name the one with the winner: --column winner=NAME, or the one with the share that goes to "
            f"{columns['model_b']}: --column preference=NAME. Its other columns: {listed(others) or 'none'}."
        )
        raise table.error("no column says which of the two models won.", fix)
    if "model_b" not in columns or not is_decided:
        return {}
    for column in table.columns:
        if column not in columns.values() and (advice := privacy_advice(column, columns, named)):
            what = f"the column {column} may mark tests that must not be published."
            raise table.error(what, advice)
    return columns


def _are_ids(rows: Sequence[Row], others: Sequence[Given]) -> bool:
    """A column called prompt may hold the prompt's id."""
    cells = {_name(cells, "prompt") for cells, _ in rows} - {""}
    return all(map(str.isdigit, cells)) or any(_prompt_columns(table, cells) for table in others)


def _with_outcomes(rows: Sequence[Row], columns: Columns, draft: Draft) -> Iterator[Row]:
    """With both models, and with a winner or a preference from 0 to 1."""
    shares = [share for cells, _ in rows if (share := _decimal(cells.get("preference"))) is not None]
    from_one, side_b = bool(shares) and min(shares) >= 1 and 1 < max(shares) <= 2, columns["model_b"]
    if shares:
        low, high = (1, 2) if from_one else (0, 1)
        draft.report.append(f"Read preference from {low} to {high}, where {high} is a win of {side_b}.")
    if "model_a" not in columns:
        baseline = draft.settings.setdefault("baseline", _BASELINE)
        draft.report.append(f"Every vote is against {baseline}. For another name, add: --set baseline=NAME")
    # Either each row marks the side that won, or it says how often each did. Then 0 to 0 is no vote.
    tallies = (list(_wins(cells).values()) for cells, _ in rows if "wins_a" in columns)
    are_marks = all(len(wins) < 2 and all(map(is_set, wins)) for wins in tallies)
    blank, unmarked = 0, {"tie": "1"} if are_marks and "ties" not in columns else {}
    for written, source in rows:
        cells = dict(written)
        if "model_a" not in columns:
            cells["model_a"] = draft.settings["baseline"]
        elif columns["model_a"] == columns.get("winner"):  # a table of winners and losers has no order
            cells["model_a"], cells["model_b"] = sorted(_name(cells, side) for side in ("model_a", "model_b"))
        if from_one and (share := _decimal(cells.get("preference"))) is not None:
            cells["preference"] = f"{share - 1:f}"
        if "winner" in columns and "ties" in cells and is_set(cells["ties"]):
            cells["winner"] = "tie"
        if "preference" in columns and not (cells.get("preference") or cells.get("winner")):
            blank += 1  # as where the publisher's judge failed
        elif "wins_a" in columns and "winner" not in columns:
            for winner, wins in (_wins(cells) or unmarked).items():
                yield cells | {"winner": winner} | ({} if are_marks else {"count": wins}), source
        else:
            yield cells, source
    if blank:
        draft.report.append(f"Left out the rows without a preference: {blank:,}.")


def _wins(cells: Mapping[str, Any]) -> dict[str, str]:
    """By winner, the cells that are neither empty nor 0. One that is no number is reported as a count."""
    written = {winner: _name(cells, column) for winner, column in _WINS.items()}
    return {winner: cell for winner, cell in written.items() if read_score(cell) not in (None, 0)}


def _add_side_tables(
    tables: list[Given], columns: Columns, texts: _Texts, models: set[str], draft: Draft
) -> None:
    """Tables of prompts and of answers, which are known by holding the votes' tests and models."""
    ids = set(texts.tests)
    problems: list[Problem] = []
    prompts: dict[str, dict[str, Any]] = {}
    chosen = {ours: theirs for ours, theirs in draft.choices.columns.items() if ours not in columns}
    for table in tables:
        output = table.usual("output") or table.column("result", "answer", "text")
        model = max(table.columns, key=lambda each: len(models & _cells(table, each)), default="")
        test = table.column(columns.get("test", "test"), "test", *USUAL_NAMES["test"])
        if output and test and models & _cells(table, model) and ids & _cells(table, test):
            renamed = {"model": model, "test": test, "output": output}
            rows = table.read(replace(runs_shape(_ANY), renamed=renamed), problems)
            texts.runs += ({k: v for k, v in row.items() if k not in COPIED} for row, _ in rows)
            draft.report.append(f"Read the answers in {table.path}: {listed(list(renamed.values()))}.")
        elif renamed := _prompt_columns(table, ids):
            rows = table.read(replace(tests_shape(_ANY), renamed=chosen | renamed), problems)
            prompts |= {id_of(row): row for row, _ in rows}
            draft.report.append(f"Read the prompts in {table.path}: {listed(list(renamed.values()))}.")
        else:
            draft.report.append(f"Left out {table.path}: it was not taken for votes, prompts or answers.")
    stop_at(problems)
    for name in dict.fromkeys((*texts.tests, *(_name(run, "test") for run in texts.runs))):
        texts.tests[name] = {"id": name} | prompts.get(name, {}) | texts.tests.get(name, {})


def _prompt_columns(table: Given, ids: set[str]) -> Columns:
    prompt = table.column("prompt", *USUAL_NAMES["prompt"], "text", "messages")
    key = table.column("test", *_SINGLE["test"].split(), "id")
    return {"id": key, "prompt": prompt} if prompt and key and ids & _cells(table, key) else {}


def _choose_figure(draft: Draft, columns: Columns, votes: Counter[Vote], tests: int) -> None:
    """Votes that are all against one model give win rates."""
    settings, models = draft.settings, models_in(votes)
    in_all = models.intersection(*{vote[:2] for vote in votes})
    if (baseline := settings.get("baseline")) and baseline not in models:
        raise draft.tables[0].error(f"no vote is on {baseline}.", suggest(baseline, models))
    if len(first := {vote.model_a for vote in votes}) == 1 and "preference" in columns:
        in_all = first  # of two models, as in AlpacaEval
    if len(in_all) == 1 and draft.choices.rank_by != RATING:
        settings.setdefault("baseline", min(in_all))
    usual = WIN_RATE if settings.get("baseline") in in_all else RATING
    figure = settings.setdefault("rank_by", draft.choices.rank_by or usual)
    if draft.choices.metrics:
        settings["metrics"] = list(draft.choices.metrics)
    against = f", against {settings['baseline']}" if figure == WIN_RATE and "baseline" in settings else ""
    draft.report.append(f"Votes: {votes.total():,}. Models: {len(models):,}. It ranks by {figure}{against}.")
    draft.report.append(
        f"Tests: {tests:,}. Votes on one test count as one observation."
        if tests
        else "Each vote counts as independent. If votes share a prompt, name its column: --column test=NAME"
    )


def _name(cells: Mapping[str, Any], column: str) -> str:
    return name_text(as_text(cells.get(column, "")))


def _cells(table: Given, column: str) -> set[str]:
    return set(map(name_text, table.texts(column)))


def _chat(answer: Any) -> list[Any]:
    return list(read_chat(answer) or ()) if isinstance(answer, list) else []


def _decimal(cell: Any) -> Decimal | None:
    """Exact, so that taking 1 away keeps the digits."""
    try:
        number = Decimal(as_text(cell).replace(",", "."))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None
