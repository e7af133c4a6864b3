"""`init --from`: a board from the tables that its owner already has.

A new kind of source is a file here with one function of a `Draft`, and a line in `_STEPS`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from rankpress.content.new_board.answers import add_answers
from rankpress.content.new_board.draft import Choices, Draft, as_yaml, find_tables
from rankpress.content.new_board.grids import add_facets
from rankpress.content.new_board.layouts import add_ids, join_marks, name_plain_values, split_model_columns
from rankpress.content.new_board.measures import add_measures
from rankpress.content.new_board.paths import models_from_paths
from rankpress.content.new_board.pictures import add_pictures
from rankpress.content.new_board.refusals import refuse_empty_scores, refuse_other_kinds
from rankpress.content.new_board.totals import add_totals
from rankpress.content.new_board.votes import add_votes
from rankpress.model.board import Settings
from rankpress.model.problems import ContentError, Problem, Source
from rankpress.model.schema import validate

__all__ = ["Choices", "board_from_tables"]

# In this order. A step that finds nothing of its kind does nothing.
_STEPS: tuple[Callable[[Draft], None], ...] = (
    add_votes,
    refuse_other_kinds,
    name_plain_values,
    split_model_columns,
    refuse_empty_scores,
    add_pictures,
    add_facets,
    add_totals,
    join_marks,
    add_ids,
    add_measures,
    models_from_paths,
    add_answers,  # last: it takes all the tables that are left
)
_MODELINE = "# yaml-language-server: $schema=../../../schemas/board.schema.json\n"
_NAME_COLUMNS = (
    "Each row needs a test's id or its prompt, and an output or a score. "
    "A table of totals needs a column of models and one of numbers. "
    "If your columns have other names, give them, as in: --column test=id --column output=answer"
)


def board_from_tables(title: str, paths: Sequence[Path], choices: Choices) -> Draft:
    draft = Draft(find_tables(paths, choices), choices, {"title": title, **deepcopy(choices.settings)})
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
    fix = re.sub(
        r"set (\w+): (.+?) under columns(?:\.\w+)?(?: in board\.yml)?", r'add --column "\1=\2"', problem.fix
    )
    fix = re.sub(r"give the recorded check another scale.*", "give another --scale.", fix)
    if problem.what.startswith(("this file has no column", "this run has no output")):
        fix = _NAME_COLUMNS
    return problem._replace(fix=fix.replace("under columns in board.yml", "with --column"))
