"""Steps that stop at tables which a later step would misread, and say what they are."""

from rankpress.content.new_board.draft import Draft
from rankpress.content.new_board.vocabulary import LAST_NAMES, USUAL_NAMES, is_fact
from rankpress.content.run_fields import NOTHING
from rankpress.content.tables.headers import export_problem, folded
from rankpress.model.problems import ContentError


def refuse_other_kinds(draft: Draft) -> None:
    """promptfoo's CSV, and a table whose rows and columns name the same models."""
    for table in draft.tables:
        if export := export_problem(table.place, table.columns):
            raise ContentError(export)
        names = {*map(folded, table.columns)}
        for column in table.columns[:3] if len(table.sample) <= len(names) else ():
            both = [name for name in table.texts(column) if name != column and folded(name) in names]
            if 1 < len({*both}) > len(table.sample) / 2 and any(map(table.numbers, both)):
                if draft.choices.rank_by and folded(draft.choices.rank_by) not in map(folded, both):
                    continue
                what = "this is a matrix of models against each other, such as one of win rates."
                fix = (
                    "Give its votes, or a row for each pair with model_a, model_b, wins_a and wins_b. "
                    "If it has a column with each model's own figure, add: --rank-by COLUMN"
                )
                raise table.error(what, fix)


def refuse_empty_scores(draft: Draft) -> None:
    """No other column of numbers takes their place unasked. Answers with references need no scores."""
    choices = draft.choices
    is_told = choices.rank_by or choices.tasks or "score" in choices.columns
    if is_told or choices.rule not in (None, "recorded") or draft.has_references:
        return
    columns = {t: t.usual("score") or t.column(*LAST_NAMES["score"], "rating") for t in draft.tables}
    found = {table: column for table, column in columns.items() if column and table.sample}
    if not found or any(text.strip().lower() not in NOTHING for t in found for text in t.texts(found[t])):
        return
    table, column = next(iter(found.items()))
    taken = [table.usual(ours) for ours in USUAL_NAMES if ours != "score"]
    others = [
        name for name in table.columns if name not in taken and table.numbers(name) and not is_fact(name)
    ]
    if others or not table.usual("output"):
        fixes = (f'\n  To rank by {name}, add: --column "score={name}"' for name in others[:6])
        raise table.error(
            f"the column {column} is empty.", "Fill it in, or export the table again." + "".join(fixes)
        )
