"""Columns that look like a mark for private tests. Ignoring such a column would publish those tests."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from rankpress.model.problems import Problem, Source

_PRIVATE = re.compile(
    r"""\b(?:
        (?:is)?priv(?:ate?|acy|é|ée|ado|ada|ato)? | (?:is)?confiden[tc]i[ae]l\w* | secret[oa]? | hidden | hide
        | h[eo]ld\ ?out | sensitive | internal | restricted | classified | embargo(?:ed)? | nda | withh[eo]ld
        | unpublished | unlisted | non\ ?public | (?:not|no|dont|don\ t)\ (?:for\ )?(?:publi\w+|share|release)
        | vertraulich | geheim | intern | nicht\ öffentlich
    )\b | 私有 | 保密 | 机密 | 非公開 | 비공개""",
    re.VERBOSE,
)
_PUBLIC = re.compile(r"(?:is )?(?:public|publish|publishable|visibility|visible|öffentlich)(?: tests?)?")
# With one of these words, the column holds some of a test's data, as `hidden_tests` does in a code benchmark.
_DATA = re.compile(
    r"\b(?:ids?|notes?|comments?|tests|cases?|key|word|url|name|size|state|inputs?|outputs?)\b"
)

SPLITS = "splits"  # in a row: the cells of the columns that may say which part of a data set a test is in
_SPLIT = re.compile(
    r"(?:data|dataset|test|eval)?(?:split|subset|set|partition|fold|part|tier|access|availability|visibility|scope"
    r"|release|status|type|tags?)(?:name|type|level)?"
)
_PRIVATE_SPLIT = re.compile(
    r"(?i)\W*(?:(?:test|eval|semi)[\W_]*)?(?:private|hidden|secret|confidential)(?:[\W_]*(?:test|eval|set|split))*\W*"
)
_OPEN_SPLIT = re.compile(r"(?i)(?:[\W_]*(?:public|open|train|dev|val|valid|validation|test|eval|set))+\W*")
_OTHERWISE = "If no test is private, set private: none under columns.tests in board.yml."


def is_split(folded: str) -> bool:
    return bool(_SPLIT.fullmatch(folded))


def read_splits(row: dict[str, Any], source: Source, is_named: bool) -> Problem | None:
    """`is_named`: the owner has named that column as `private`. A value such as dev then releases no test."""
    for column, cell in row.pop(SPLITS).items():
        values = cell if isinstance(cell, list) else [cell]
        private = any(_PRIVATE_SPLIT.fullmatch(str(value)) for value in values)
        if is_named and (private or _OPEN_SPLIT.fullmatch(str(cell))):
            row.pop("private", None)
            row |= {"private": private} if private or "public" in str(cell).lower() else {}
        elif private and "private" not in row:
            fix = f"To keep such tests off the site, set private: {column} under columns.tests in board.yml."
            what = f"the column {column} may mark tests that must not be published."
            return Problem(source.at(column), what, f"{fix} {_OTHERWISE}")
    return None


def privacy_advice(column: str, present: Collection[str], renamed: Mapping[str, str]) -> str | None:
    """The fix for an unknown column that may mark private tests, unless the owner has named that column."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column[:200]))).casefold()
    if "private" in renamed:
        return None
    if _PRIVATE.search(words) and not _DATA.search(words):
        return f"If it does, set private: {column} under columns.tests in board.yml. {_OTHERWISE}"
    if _PUBLIC.fullmatch(words) and "private" not in present:
        return f"Add a column private that is true for those tests. {_OTHERWISE}"
    return None
