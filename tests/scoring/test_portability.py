"""Faults that show only under another Python, or with another order of imports."""

import ast
import pkgutil
import re
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path
from re import _constants, _parser

import rankpress
from rankpress.scoring.final_answer.vocabulary import ENGLISH, PerLanguage


def possessive_groups(node):
    if isinstance(node, tuple) and node and node[0] is _constants.POSSESSIVE_REPEAT:
        body = node[1][2]
        if len(body) > 1 or body[0][0].name not in ("LITERAL", "NOT_LITERAL", "IN", "ANY"):
            return True
    return isinstance(node, tuple | list | _parser.SubPattern) and any(map(possessive_groups, node))


def test_modules_import_each_other_in_no_circle():
    """One command may then fail to start, while the tests pass because they have imported the rest."""
    package, imports = Path(rankpress.__file__).parent, {}
    for path in package.rglob("*.py"):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
        nodes = ast.parse(path.read_bytes()).body
        imports[name] = {node.module for node in nodes if isinstance(node, ast.ImportFrom)} - {name}
    assert "rankpress.pipeline.verification" in TopologicalSorter(imports).static_order()


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, as on Debian 12, such a repeat matches wrongly."""
    assert possessive_groups(_parser.parse("x(?:a|(?:bc)*+)"))
    modules = (import_module(each.name) for each in pkgutil.walk_packages(rankpress.__path__, "rankpress."))
    assert not [
        f"{module.__name__}.{name}"
        for module in modules
        for name, value in vars(module).items()
        if isinstance(pattern := value[ENGLISH] if isinstance(value, PerLanguage) else value, re.Pattern)
        and possessive_groups(_parser.parse(pattern.pattern, pattern.flags))
    ]
