"""Which expected triples an answer has, under the best one-to-one pairing of blank nodes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

# Terms in N-Triples spelling, so a blank node is a term that starts with "_:".
Triple = tuple[str, str, str]
_Pair = tuple[str, str]  # a blank node of the expected graph, and one of the answer's
_Option = tuple[int, int, tuple[_Pair, ...]]  # an expected triple, the answer's, and the pairs that it needs
Matcher = Callable[[Sequence[Triple], Sequence[Triple]], list[int]]

_QUICK_OPTIONS = 5_000


def shape(triple: Triple) -> Triple:
    subject, predicate, value = triple
    return ("[]" if subject[0] == "_" else subject, predicate, "[]" if value[0] == "_" else value)


def matched(expected: Sequence[Triple], actual: Sequence[Triple], slowly: Matcher) -> list[Triple]:
    """`slowly` stands for `exact_matcher()`, to be run under limits. Both graphs are free of repeats."""
    have = set(actual)
    found = [triple for triple in expected if triple == shape(triple) and triple in have]
    if blank := [triple for triple in expected if triple != shape(triple)]:
        wanted, offered = Counter(map(shape, blank)), Counter(map(shape, actual))
        candidates = [triple for triple in actual if shape(triple) in wanted]
        quick = sum(times * offered[each] for each, times in wanted.items()) <= _QUICK_OPTIONS
        indexes = _greedy(_options(blank, candidates)) if quick else []
        if len(indexes) < (wanted & offered).total():  # no pairing can do better than that
            indexes = slowly(blank, candidates)
        found += (blank[index] for index in indexes)
    return found


def _options(expected: Sequence[Triple], actual: Sequence[Triple]) -> list[_Option]:
    by_shape = defaultdict(list)
    for index, triple in enumerate(actual):
        by_shape[shape(triple)].append(index)
    options = []
    for index, triple in enumerate(expected):
        for other in by_shape[shape(triple)]:
            if (triple[0] == triple[2]) == (actual[other][0] == actual[other][2]):
                pairs = [(triple[end], actual[other][end]) for end in (0, 2) if triple[end][0] == "_"]
                options.append((index, other, tuple(dict.fromkeys(pairs))))
    return options


def _greedy(options: Sequence[_Option]) -> list[int]:
    """Pair the nodes that have the most in common first."""
    paired: dict[str, str] = {}
    taken = set()
    for (node, other), _ in Counter(pair for *_, pairs in options for pair in pairs).most_common():
        if node not in paired and other not in taken:
            paired[node] = other
            taken.add(other)
    return [index for index, _, pairs in options if all(paired.get(node) == other for node, other in pairs)]


def exact_matcher() -> Matcher:
    """The largest common subgraph as an integer program, since the problem is NP-hard."""
    import numpy
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import coo_array

    def match(expected: Sequence[Triple], actual: Sequence[Triple]) -> list[int]:
        options = _options(expected, actual)
        greedy = _greedy(options)
        if len(greedy) == min(len({o[0] for o in options}), len({o[1] for o in options})):
            return greedy
        rows, upper, width = _constraints(options)
        cells = [(row, column, value) for row, entries in enumerate(rows) for column, value in entries]
        row_of, column_of, values = zip(*cells, strict=True)
        matrix: Any = coo_array((values, (row_of, column_of)), shape=(len(rows), width))
        gain = numpy.zeros(width)
        gain[: len(options)] = -1
        best: Any = milp(
            gain,
            constraints=LinearConstraint(matrix, ub=upper),
            integrality=numpy.ones(width, dtype=int),
            bounds=Bounds(0, 1),
            options={"mip_rel_gap": 0},
        )
        return [option[0] for option, chosen in zip(options, best.x, strict=False) if chosen > 0.5]

    return match


def _constraints(options: Sequence[_Option]) -> tuple[list[list[tuple[int, int]]], list[int], int]:
    """There is a variable for each option, then one for each pair."""
    columns: dict[_Pair, int] = {}
    needs: dict[tuple[int, int, _Pair], list[tuple[int, int]]] = defaultdict(list)
    for column, (index, other, pairs) in enumerate(options):
        for pair in pairs:
            columns.setdefault(pair, len(options) + len(columns))
            # A triple is matched once. Saying so for each pair keeps the relaxation tight on trees.
            needs[0, index, pair].append((column, 1))
            needs[1, other, pair].append((column, 1))
    once: dict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
    for pair, column in columns.items():
        for side in (0, 1):
            once[side, pair[side]].append((column, 1))
    rows = [[*entries, (columns[key[2]], -1)] for key, entries in needs.items()]
    return [*rows, *once.values()], [0] * len(rows) + [1] * len(once), len(options) + len(columns)
