"""Whether the calls made are the calls expected, and if not, the first difference."""

import json
import re
from collections.abc import Sequence
from typing import Any

from rankpress.content.decoding.text_files import well_formed
from rankpress.model.messages import Message, because, clip
from rankpress.scoring.calls.expectations import Expected, Members, OneOf
from rankpress.scoring.calls.literals import read_data
from rankpress.scoring.calls.syntaxes import Call, Untyped, plain_name

# Spaces and punctuation, but neither a decimal point nor a number's sign.
_SLIGHT = re.compile(r"[ ,/_*^]|(?<!\d)\.|\.(?!\d)|(?<=[^\s,(\[])-|-(?!\d)")


def difference(
    calls: Sequence[Call], expected: Sequence[Expected], ordered: bool, loose: bool | None
) -> Message | None:
    """`loose` is None where the form of the reference decides how strings are compared."""
    if not calls and expected:
        return because("calls.none", expected=", ".join(each.name for each in expected))
    if broken := next((call for call in calls if call.arguments is None), None):
        return (
            because("calls.bad_arguments", name=broken.name) if broken.name else because("calls.unreadable")
        )
    if len(calls) != len(expected):
        return because("calls.count", found=len(calls), expected=len(expected))
    faults = [
        [_fault(call, each, each.loose if loose is None else loose) for each in expected] for call in calls
    ]
    partners = _partners([[at for at, fault in enumerate(row) if fault is None] for row in faults])
    if len(partners) == len(calls):
        in_order = all(faults[at][at] is None for at in range(len(calls)))
        return None if in_order or not ordered else because("calls.order")
    unmatched = next(at for at in range(len(calls)) if at not in partners.values())
    free = [at for at in range(len(expected)) if at not in partners]
    # Explain it by the expected call that it is most likely meant to be.
    meant = min(free, key=lambda at: (not _same_name(calls[unmatched], expected[at]), at != unmatched))
    return faults[unmatched][meant]


def written(call: Call) -> str:
    arguments = (
        "…" if call.arguments is None else ", ".join(f"{k}={_shown(v)}" for k, v in call.arguments.items())
    )
    return well_formed(f"{call.name}({arguments})")


def _partners(fitting: list[list[int]]) -> dict[int, int]:
    """A call of its own for as many expected calls as possible. The first fit may not be the best."""
    partners: dict[int, int] = {}

    def place(call: int, tried: set[int]) -> bool:
        for wanted in sorted(fitting[call], key=partners.__contains__):
            if wanted not in tried:
                tried.add(wanted)
                if wanted not in partners or place(partners[wanted], tried):
                    partners[wanted] = call
                    return True
        return False

    for call in range(len(fitting)):
        place(call, set())
    return partners


def _same_name(call: Call, expected: Expected) -> bool:
    return plain_name(call.name) in expected.names


def _fault(call: Call, expected: Expected, loose: bool) -> Message | None:
    name, given, wanted = well_formed(call.name), call.arguments or {}, expected.arguments
    if not _same_name(call, expected):
        return because("calls.wrong_name", found=name, expected=expected.name)
    if (key := _differing(given, wanted, loose)) is None:
        return None
    if key not in given:
        return because("calls.missing_argument", name=name, argument=key)
    if key not in wanted.values:
        return because("calls.extra_argument", name=name, argument=well_formed(key))
    found, right = clip(_shown(given[key]), 120), clip(_shown(wanted.values[key]), 120)
    return because("calls.wrong_value", name=name, argument=key, found=found, expected=right)


def _differing(given: dict[str, Any], wanted: Members, loose: bool) -> str | None:
    for key in wanted.values:
        if key not in given and key not in wanted.optional:
            return key
    for key, value in given.items():
        # With a strict schema a model must give every argument, and says null for those that it leaves out.
        if key in wanted.optional and (value is None or key not in wanted.values):
            continue
        if key not in wanted.values or not _fits(value, wanted.values[key], loose):
            return key
    return None


def _fits(value: Any, wanted: Any, loose: bool) -> bool:
    if isinstance(wanted, OneOf):
        return any(_fits(value, option, loose) for option in wanted.options)
    if isinstance(wanted, str):
        if loose and isinstance(value, Untyped) and value[:1] + value[-1:] in ('""', "''"):
            return _fits(str(value), wanted, loose) or _fits(value[1:-1], wanted, loose)
        return isinstance(value, str) and (_loosely(value) == _loosely(wanted) if loose else value == wanted)
    if isinstance(value, Untyped):
        value = read_data(value)
    if isinstance(wanted, Members):
        return isinstance(value, dict) and _differing(value, wanted, loose) is None
    if isinstance(wanted, list):
        same_length = isinstance(value, list) and len(value) == len(wanted)
        return same_length and all(_fits(item, each, loose) for item, each in zip(value, wanted, strict=True))
    return bool(value == wanted) and isinstance(value, bool) == isinstance(wanted, bool)


def _loosely(text: str) -> str:
    return _SLIGHT.sub("", text).casefold().replace("'", '"')


def _shown(value: Any) -> str:
    if isinstance(value, OneOf):
        return " | ".join(map(_shown, [each for each in value.options if each != ""] or value.options))
    if isinstance(value, Members | dict):
        members = value if isinstance(value, dict) else value.values
        return "{" + ", ".join([f"{_shown(key)}: {_shown(each)}" for key, each in members.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_shown, value)) + "]"
    return well_formed(json.dumps(value, ensure_ascii=False))
