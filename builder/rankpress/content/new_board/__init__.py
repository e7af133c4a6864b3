"""`init --from`: a board from the tables that its owner already has.

A new kind of source is a file here with one function of a `Draft`, and a line in `_STEPS`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from rankpress.content.new_board import answers, grids, layouts, measures, paths, pictures, totals, votes
from rankpress.content.new_board.draft import Choices, Draft, as_yaml, find_tables
from rankpress.model.board import Settings
from rankpress.model.problems import ContentError, Problem, Source
from rankpress.model.schema import validate

__all__ = ["Choices", "board_from_tables"]

# In this order. A step that finds nothing of its kind does nothing.
_STEPS: tuple[Callable[[Draft], None], ...] = (
    layouts.spread_frames,
    layouts.name_sheets,
    votes.add_votes,
    layouts.refuse_other_kinds,
    layouts.name_plain_values,
    layouts.split_model_columns,
    layouts.refuse_empty_scores,
    pictures.add_pictures,
    grids.add_facets,
    totals.add_totals,
    layouts.join_marks,
    layouts.add_ids,
    measures.add_measures,
    paths.models_from_paths,
    answers.add_answers,  # last: it takes all the tables that are left
)
_MODELINE = "# yaml-language-server: $schema=../../../schemas/board.schema.json\n"
_SET_A_COLUMN = re.compile(r"set (\w+): (.+?) under columns(?:\.\w+)?(?: in board\.yml)?")
_NAME_COLUMNS = (
    "Each row needs a test's id or its prompt, and an output or a score. "
    "A table of totals needs a column of models and one of numbers. "
    "If your columns have other names, give them, as in: --column test=id --column output=answer\n  "
    "If each model has a column of its own, name those, as in: --models 'gpt*' --models 'llama*'"
)


def board_from_tables(title: str, given: Sequence[Path], choices: Choices) -> Draft:
    draft = Draft(find_tables(given, choices), choices, {"title": title, **deepcopy(choices.settings)})
    try:
        validate(Settings, draft.settings, Source("--set", 0))
        for step in _STEPS:
            step(draft)
        draft.settings = _merged(draft.settings, choices.settings)
        validate(Settings, draft.settings, Source("--set", 0))
    except ContentError as error:
        raise ContentError(*map(_for_command_line, error.problems)) from None
    draft.files["board.yml"] = (_MODELINE + as_yaml(draft.settings)).encode()
    return draft


def _merged(found: Any, chosen: Any) -> Any:
    if isinstance(found, Mapping) and isinstance(chosen, Mapping):
        return {**found, **{key: _merged(found.get(key), value) for key, value in chosen.items()}}
    return chosen


def _for_command_line(problem: Problem) -> Problem:
    """The readers' advice is to edit board.yml, which does not exist yet."""
    fix = _SET_A_COLUMN.sub(r'add --column "\1=\2"', problem.fix)
    fix = re.sub(r"give the recorded check another scale.*", "give another --scale.", fix)
    if problem.what.startswith(("this file has no column", "this run has no output")):
        fix = _NAME_COLUMNS
    return problem._replace(fix=fix.replace("under columns in board.yml", "with --column"))
