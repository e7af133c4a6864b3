"""A provider's whole response in a table's cell, as JSON or as pandas writes it."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from rankpress.content.run_fields import from_response

_TOKEN_COUNT = re.compile(r"""["'](?:prompt_tokens|input_tokens|eval_count)["']: ?\d""")


def with_response_decoded(row: dict[str, Any]) -> dict[str, Any]:
    """The same row, unless its output is such a response. That becomes an object, whose message is read."""
    output = row.get("output")
    if isinstance(output, str) and output.startswith("{") and _TOKEN_COUNT.search(output):
        for decode in (json.loads, ast.literal_eval):
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                decoded = row | {"output": json.loads(json.dumps(decode(output)))}
                return row if from_response(decoded) is decoded else decoded
    return row
