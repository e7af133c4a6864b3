"""Rules for replies to CRUXEval: ZeroEval's published one, a more lenient one and a stricter one."""

import ast
import json
import re
import warnings

FALLBACKS = (r'"answer"\s*:\s*"([^"]*?)"', r'"answer"\s*:\s*([^,\s]*)', r"answer\s*:\s*([^,\s]*)")


def published(answer, test):
    found = _answer_in(answer)
    if found is None:
        return 0, "No answer was found."
    if _unquoted(found).replace("\n", "\\n") == _unquoted(test.expected[0]):
        return 1, "The answer is written like the expected value."
    return 0, f"The answer is {found}, but {test.expected[0]} is expected."


def as_literals(answer, test):
    """Also accepts the same Python literal in another spelling, such as [9,1] for [9, 1]."""
    score, reason = published(answer, test)
    if not score and _same_literal(_answer_in(answer), test.expected[0]):
        return 1, "The answer is the expected value, written differently."
    return score, reason


def strict_json(answer, test):
    """The whole reply, less one code fence, must be a JSON object with an answer."""
    fenced = re.fullmatch(r"```(?:json)?(.*)```", answer, re.DOTALL)
    if _field(fenced[1] if fenced else answer) is None:
        return 0, "The reply is not a JSON object with an answer."
    return published(answer, test)


def _answer_in(reply):
    found = _field(_first_braces(reply).replace("\n", ""))
    if found is not None:
        return found
    return next((match[1] for pattern in FALLBACKS if (match := re.search(pattern, reply))), None)


def _first_braces(reply):
    """Counts braces inside strings too, as the publisher does."""
    start, depth = max(0, reply.find("{")), 0
    for brace in re.finditer("[{}]", reply[start:]):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return reply[start : start + brace.end()]
    return ""


def _field(document):
    try:
        return str(json.loads(document)["answer"])
    except (ValueError, KeyError, TypeError):
        return None


def _unquoted(text):
    return text.strip("'\"")


def _same_literal(found, expected):
    try:
        with warnings.catch_warnings(action="ignore"):
            ours, theirs = ast.literal_eval(found), ast.literal_eval(expected)
    except (ValueError, SyntaxError, TypeError):
        return False
    return type(ours) is type(theirs) and ours == theirs
