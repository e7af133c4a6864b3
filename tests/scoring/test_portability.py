"""Before Python 3.11.5, as on Debian 12, a possessive repeat of a group matches wrongly."""

import pkgutil
import re
from importlib import import_module
from re import _constants, _parser

import rankpress
from rankpress.scoring.final_answer.vocabulary import PerLanguage, built_in_languages


def possessive_groups(node):
    if isinstance(node, tuple) and node and node[0] is _constants.POSSESSIVE_REPEAT:
        body = node[1][2]
        if len(body) > 1 or body[0][0].name not in ("LITERAL", "NOT_LITERAL", "IN", "ANY"):
            return True
    return isinstance(node, tuple | list | _parser.SubPattern) and any(map(possessive_groups, node))


def test_no_pattern_repeats_a_group_possessively():
    assert possessive_groups(_parser.parse("x(?:a|(?:bc)*+)"))
    english = built_in_languages().english
    modules = (import_module(each.name) for each in pkgutil.walk_packages(rankpress.__path__, "rankpress."))
    assert not [
        f"{module.__name__}.{name}"
        for module in modules
        for name, value in vars(module).items()
        if isinstance(pattern := value[english] if isinstance(value, PerLanguage) else value, re.Pattern)
        and possessive_groups(_parser.parse(pattern.pattern, pattern.flags))
    ]
