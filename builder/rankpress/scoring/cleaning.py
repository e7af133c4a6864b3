"""What is left of an output without its reasoning, and the technical status that follows."""

import re

from rankpress.model.board import Run

_REASONING_TAG = re.compile(r"<(/?)think(?:ing)?>", re.IGNORECASE)
# Not part of the pattern above: with two first characters, the search of every answer is ten times as slow.
_MISTRALS_TAG = re.compile(r"\[(/?)THINK\]")
# All of Unicode's white space, which ends at U+3000, and the invisible characters that it leaves out.
_BLANK = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u2060\ufeff"
_NORMAL_ENDS = frozenset(
    {"stop", "end_turn", "stop_sequence", "eos", "eos_token", "endoftext", "complete", "completed"}
)


def clean(output: str) -> str:
    """Drop reasoning blocks.

    A block that never closes runs to the end. A closing tag without an opening one ends a block that
    began in the prompt, as some chat templates have it.
    """
    kept: list[str] = []
    start, inside = 0, False
    tags = _MISTRALS_TAG if "[" in output and "THINK]" in output else _REASONING_TAG
    for tag in tags.finditer(output):
        if tag[1]:
            if not inside:
                kept.clear()
            start, inside = tag.end(), False
        elif not inside:
            kept.append(output[start : tag.start()])
            inside = True
    if not inside:
        kept.append(output[start:])
    return "".join(kept).strip(_BLANK)


def technical_status(run: Run, cleaned: str) -> str:
    if run.status != "ok":
        return run.status
    if not cleaned:
        return "empty_output"
    if run.done_reason and (reason := run.done_reason.lower()) not in _NORMAL_ENDS:
        return f"done_reason_{reason}"
    return "ok"
