"""The class that a reply names: one of a rule's, one that the prompt offers, or yes or no."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, dropwhile, takewhile

from rankpress.scoring.final_answer.choosing import ENDS_CLAUSE, LEADS, Candidate, Kind, with_stance
from rankpress.scoring.final_answer.markers import Marker
from rankpress.scoring.final_answer.names import content_keys, tokens
from rankpress.scoring.final_answer.normalising import Rewritten, folded_in_place, layers, spaced, untypeset
from rankpress.scoring.final_answer.reply import CLOSING, OPENING, Reply, is_whole, question_in
from rankpress.scoring.final_answer.stance import stance
from rankpress.scoring.final_answer.vocabulary import PerLanguage, Vocabulary, phrase

_MAX_MARKUP = 60  # characters around a name
_MAX_HITS = 100  # of one name
_MAX_SENTENCES = 3  # after the first, in which a question may be restated
_MAX_QUESTION = 600
_MAX_WORDS = 3  # of one alternative

MARKUP = phrase(rf"(?:```\w*+\n)?(?>(?:{OPENING}|[-#] )*)")
NOTHING_MORE = phrase(rf"(?>(?:{CLOSING}|[\s.!:])*)")
_SEPARATORS = re.compile(r"_|-(?<=\w-)(?=\w)|\*(?=\* )|\*(?<=\*\*)(?= )")
_COMPOUND = phrase(r"(?:\b(?!@not|@no|@excluding)\w+-|@partly )\Z")
# "free of hate", and the fields "Hate speech: no" and {"is_hate": false}
_LACKS, _FIELD_IS_NO = phrase(r"@lacking(?: \w+){0,4} \Z"), phrase(r"(?:[ _]\w+)?[*\"']*:[ *\"']*@no(?! \w)")
# The "no" of "no doubt" and of "no one", and the "I" of "I think".
_OTHER_WORD = phrase(r"(?:(?=@no)@without|[AIa]) (?!@or|@and|@because|@pronoun|@the|@be)[a-z]")
_PREDICATED = phrase(r"(?:@be|@it_is|@equals|@to|[=:])(?: @qualifier| @link| @degree)?(?: @a)?[ *_\"'`]+\Z")
_NEGATIONS = "negative_prefix", "simply_not", "without"
_QUALIFYING = "simply_not", "without", "degree"
_DEGREE = phrase(r"@degree[ _-]\Z")
_GRADED = phrase(r"(?:(?:^|:|@answer ?@is|[{>])[ *_\"']*@degree |@degree[_-])\Z", re.MULTILINE)

_OPENS = phrase(r"(?:\A|@answer ?@is|:)[ *_\"'#]*\Z")
_ENDS_YES, _COURTESY = phrase(rf"{CLOSING}{{0,6}}(?:@pronoun|@the|=)"), phrase(r"[,!]? @courtesy")
_FILLER, _HEDGED = phrase("@so|@qualifier|@pronoun|@not"), phrase("@if|@refusal|@maybe|@unsure")
_NOT, _OR = phrase("@not"), phrase("@or")
# "They can" or "Of course not". A long reply that opens with "Certainly!" is only being polite.
_CURT = phrase(
    r"""\*{0,2}(?P<words>(?P<no>(?:@surely|@pronoun\ @auxiliary)\ @simply_not|@pronoun\ @not)
    | (?:@surely|@pronoun\ @auxiliary)(?=.{0,30}\Z))\*{0,2}(?:[.!]|\Z)""",
    re.VERBOSE,
)
_BULLET, _PART_ENDS = re.compile(r"^[-*•] (.{1,60})$", re.MULTILINE), re.compile(r"[,;:?.!\n]")
_ASKS = phrase(r"\s*(?:@asking|@who)")


def name_key(name: str) -> str:
    """Two names with the same key are the same name."""
    if name.isascii() and name.replace(" ", "").isalnum():
        return " ".join(name.lower().split())
    return _searchable(deque(layers(spaced(name)), 1)[0]).text.strip()


def _searchable(text: str) -> Rewritten:
    plain = untypeset(Rewritten(text))
    folded = folded_in_place(_SEPARATORS.sub(" ", plain.text))
    return Rewritten(folded.text, (*plain.edits, *folded.edits))


def is_graded(reply: Reply, found: Candidate) -> bool:
    """Whether "very" makes another class of this one: in a bare "very positive", or as the prompt has it."""
    if not (degree := reply.before(_DEGREE, found.start, 16)):
        return False
    is_offered = name_key(degree[0] + found.shown) in reply.prompt.lower()
    return is_offered or bool(reply.before(_GRADED, found.start))


class Classes(Kind):
    """`names` has the class for each `name_key`. Of "not spam" and "spam", the longer is read."""

    def __init__(self, names: Mapping[str, str], multiple: bool = False, is_inferred: bool = False) -> None:
        self.names = {key: names[key] for key in sorted(filter(None, names), key=len, reverse=True)}
        self.multiple, self.is_inferred = multiple, is_inferred
        self.reach = max(map(len, self.names), default=0) + _MAX_MARKUP

    def offer(self, reply: Reply, start: int, end: int) -> list[Candidate]:
        view, found, taken = _searchable(reply.text[start:end]), [], set[int]()
        for key in filter(view.text.__contains__, self.names):
            at, hits = len(view.text), 0
            while (at := view.text.rfind(key, 0, at)) >= 0 and (hits := hits + 1) <= _MAX_HITS:
                span = range(at, at + len(key))
                if taken.isdisjoint(span) and is_whole(view.text, at, span.stop, reply.words):
                    taken.update(span)
                    first, last = (start + each for each in view.source(at, span.stop))
                    found.append(Candidate(self.names[key], first, last, self.names[key]))
        return sorted((each for each in found if self._is_name(reply, each)), key=lambda each: each.start)

    def _is_name(self, reply: Reply, found: Candidate) -> bool:
        """Unlike the "true" of "barely-true". Among inferred classes, "very positive" may be another."""
        if reply.before(_COMPOUND, found.start):
            return False
        is_word = " " not in reply.text[found.start : found.end] and reply.match(_OTHER_WORD, found.start)
        return not is_word and not (self.is_inferred and is_graded(reply, found))

    def at(self, reply: Reply, marker: Marker) -> Candidate | None:
        start = reply.past(LEADS, marker.end)
        # A name may itself begin with markup, or with a word such as "likely".
        found = [each for each in self.offer(reply, marker.end, start + self.reach) if each.start <= start]
        return found[-1] if found else None

    def whole(self, reply: Reply) -> Candidate | None:
        found = self.offer(reply, 0, self.reach) if len(reply.text) <= self.reach else []
        is_all = len(found) == 1 and reply.fills(MARKUP, 0, found[0].start)
        return found[0] if is_all and reply.fills(NOTHING_MORE, found[0].end) else None

    def weighed(self, reply: Reply, found: Candidate) -> Candidate | None:
        """ "It is not valid" names the class invalid. If there are only these two, the reverse holds too."""
        found = with_stance(reply, found)
        if reply.match(_FIELD_IS_NO, found.end):
            found = found._replace(stance="denied")
        if found.members or not (found.stance in ("denied", "doubted") or reply.before(_LACKS, found.start)):
            return found
        key = name_key(found.shown)
        prefixes = [no + gap for no in reply.words.under(*_NEGATIONS) for gap in ("", " ")]
        keys = [no + key for no in prefixes]
        keys += [key[len(no) :] for no in prefixes if key.startswith(no) and len(self.names) == 2]
        opposite = next(filter(None, map(self.names.get, keys)), None)
        return Candidate(opposite, found.start, found.end, opposite) if opposite else found

    def opens(self, reply: Reply, meant: list[Candidate]) -> bool:
        """A list that opens a longer reply only repeats the choice: "Positive or negative? ..."."""
        return super().opens(reply, meant) and not meant[0].fault

    def settle(self, reply: Reply, meant: list[Candidate]) -> Candidate | None:
        """The class that something is said to be, or the only one that is named."""
        single = [each for each in meant if not each.fault] or meant
        said = [each for each in single if reply.before(_PREDICATED, each.start)]
        said = [each for each in said if reply.match(ENDS_CLAUSE, each.end) and not self.multiple] or single
        # Where the question offers them, the answer comes first and the explanation after it.
        return said[0] if self.is_inferred else self.joined(reply, said)


class YesNo(Classes):
    """Yes, no or maybe. True and false count as yes and no."""

    def _is_name(self, reply: Reply, found: Candidate) -> bool:
        """These words also have other uses: "a true story", "half true", and 是 for "is"."""
        start, end = found.start, found.end
        if reply.before(_DEGREE, start) or reply.match(_COURTESY, end) or not super()._is_name(reply, found):
            return False
        if reply.match(ENDS_CLAUSE, end) or reply.match(_ENDS_YES, end):
            return True
        return reply.text.startswith(" ", end) and bool(_OPENS[reply.words].search(reply.lead(start)))

    def weighed(self, reply: Reply, found: Candidate) -> Candidate | None:
        found = with_stance(reply, found)
        if found.stance == "denied" and found.value in ("yes", "no"):  # "not true" is a no
            return _yes_or_no(found.value == "no", found.start, found.end)
        return found._replace(stance="asserted") if found.stance == "doubted" else found

    def opens(self, reply: Reply, meant: list[Candidate]) -> bool:
        return not (meant[0].fault and "=" in reply.text)  # True and False = False

    def settle(self, reply: Reply, meant: list[Candidate]) -> Candidate | None:
        return meant[-1]

    def prose(self, reply: Reply) -> Candidate | None:
        if (found := super().prose(reply)) and found.fault != "mentioned":
            return found
        curt = reply.match(_CURT)
        return _restated(reply) or (_yes_or_no(not curt["no"], *curt.span("words")) if curt else found)


_SAID = {"yes": "yes", "no": "no", "undecided": "maybe"}
YES_NO = PerLanguage(
    lambda words: YesNo({name_key(n): _SAID[key] for key in _SAID for n in words.entries[key]})
)


def _yes_or_no(is_yes: bool, start: int, end: int) -> Candidate:
    return Candidate("yes" if is_yes else "no", start, end, "yes" if is_yes else "no")


def _restated(reply: Reply) -> Candidate | None:
    """To "Is it plausible?", "It is not plausible": a clause in the question's words, negated or not."""
    words, question = reply.words, question_in(reply.prompt, reply.words)
    asked = content_keys(_FILLER[words].sub("", question), words)
    if not asked or reply.asks("@not|@or"):
        return None
    size = len(reply.text)
    starts = accumulate(range(_MAX_SENTENCES), lambda at, _: min(size, reply.sentence(at)[1] + 2), initial=0)
    for position in dict.fromkeys((reply.last_sentence()[0], *starts)):
        for start, end in (clauses := reply.clauses(position)[:12]):
            clause = reply.text[start:end].rstrip(".!?*")
            is_claim = end == clauses[-1][1] or bool(words.find("@be|@auxiliary", clause))
            turns = _turns(content_keys(_FILLER[words].sub("", clause), words), asked, words, is_claim)
            end, hedges = start + len(clause), _HEDGED[words].findall(clause)
            if turns is None or not all(hedge in question for hedge in hedges):
                continue
            if stance(reply, end, end) not in ("mentioned", "supposed"):
                turns += len(_NOT[words].findall(clause))
                return _yes_or_no(not turns % 2, end - len(clause.lstrip()), end)
    return None


def _turns(said: list[str], asked: list[str], words: Vocabulary, is_claim: bool) -> int | None:
    """How often the words turn the question round, as "implausible" does. None if they say something else."""
    said, turns = [key if key in asked else key.removesuffix("ed") for key in said], 0
    more, less, negations = words.under("more"), words.under("less"), words.under(*_NEGATIONS)
    for at, key in enumerate(said):
        opposites = less if key in more else more if key in less else ()
        for word in asked if key not in asked else ():
            if word in opposites or (key.endswith(word) and key.removesuffix(word) in negations):
                said[at], turns = word, turns + 1
    if f" {' '.join(asked)} " in f" {' '.join(said)} ":
        return turns
    for degree in {*more, *less} & {*asked} if sorted(said) == sorted(asked) else ():
        subject = {*asked[: asked.index(degree)]} - {*asked[asked.index(degree) :]}
        return turns + (not subject & {*said[: said.index(degree)]})  # the sides may have changed places
    return turns if is_claim and said[-1:] == asked[-1:] and {*said} <= {*asked} else None


@lru_cache(maxsize=1 << 15)
def alternatives(prompt: str, reference: str, words: Vocabulary) -> Classes | None:
    """The classes that a prompt offers, if the reference is one: "Which is bigger, Venus or Mars?"."""
    if len(prompt) > 2 * _MAX_QUESTION:
        prompt = f"{prompt[:_MAX_QUESTION]}\n{prompt[-_MAX_QUESTION:]}"
    wanted = {*content_keys(reference, words)}
    for offered in _offers(spaced(prompt), name_key(reference).split(), words):
        keys = {name: {*content_keys(name, words)} for name in offered}
        own = [name for name in keys if keys[name] == wanted] or [
            name for name in keys if set() < keys[name] < wanted and reference.istitle()
        ]
        if own and any(keys[name] for name in keys if name not in own):
            names = {name_key(name): reference if name in own else name for name in (*keys, reference)}
            forms = {short: names.get(full.lower()) for short, full in words.under("short_forms").items()}
            names |= {short: name for short, name in forms.items() if name and len(short) > 2}
            return Classes(names | {name_key(reference): reference}, is_inferred=True)
    return None


def _offers(question: str, wanted: list[str], words: Vocabulary) -> Iterator[Sequence[str]]:
    """Each set of alternatives: a list, the words on either side of an "or", and the usual classes."""
    qualifying, negations = words.under(*_QUALIFYING), words.under(*_NEGATIONS)
    yield _BULLET.findall(question)
    for joint in _OR[words].finditer(question):
        leading = re.split(r"[.!?] |\n", question[: joint.start()].rstrip(", "))[-1]
        first, *parts = _PART_ENDS.split(leading)
        listed = [*takewhile(lambda part: len(part.split()) <= _MAX_WORDS, reversed(parts))]
        left = [_beside_or(part, -1, words) for part in listed]
        right = _beside_or(_PART_ENDS.split(question[joint.end() :])[0], 1, words)
        length = sum(word not in qualifying for word in wanted) or 1
        if not (listed and _ASKS[words].match(leading)):  # the question itself runs into the first
            side = _beside_or([first, *parts][-len(listed) - 1], -1, words)
            if side[1:] and side[-1:] == right[-1:] and right[0] not in qualifying:
                side.pop()  # in "near stars or distant stars", the noun tells nothing
            is_qualified = len(side) > length and side[-length - 1] in qualifying
            left.append(side[-length - is_qualified :])
        # Nor does it in "public or private company".
        right = right[: max(length + any(word in qualifying for word in right[:1]), *map(len, left))]
        yield [" ".join(side) for side in (*left, right)]
    if len(wanted) == 1 and words.find("@classify", question):
        yield list(words.entries["classes"])
    if len(wanted) == 2 and wanted[0] in negations and wanted[0] not in words.entries["preposition"]:
        yield [" ".join(wanted), wanted[1]]  # "not spam" implies the class spam


def _beside_or(part: str, direction: int, words: Vocabulary) -> list[str]:
    """The words next to the "or", up to the next small word."""
    outwards = dropwhile(lambda token: token.is_small, tokens(part, words)[::direction])
    return [each.written for each in takewhile(lambda token: not token.is_small, outwards)][::direction]
