"""The candidate that is a reply's answer, whatever its kind. docs/checks.md gives the order of precedence."""

import re
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise, takewhile, zip_longest
from typing import ClassVar, Literal, NamedTuple

from rankpress.scoring.final_answer.markers import OR, Marker, enclosed, markers, retractions
from rankpress.scoring.final_answer.names import content_keys
from rankpress.scoring.final_answer.reply import BOLD, CLOSING, OPENING, Reply, question_in
from rankpress.scoring.final_answer.stance import MEANT, Stance, is_denied, stance
from rankpress.scoring.final_answer.vocabulary import phrase

Fault = Literal["several", "denied", "mentioned", "unreadable", "too_large"]
Joint = Literal["and", "or", "operator"]

MAX_PROSE = 20_000  # an unmarked answer is looked for in this many characters at the end
MAX_CANDIDATES = 100
_MAX_PARAGRAPH = 600
_MAX_RESTATING = 12

LEAD = rf"(?>(?:{OPENING}|[->] |\.\.\.|(?:@option|@ending|@qualifier|@either|@the),?){{0,30}})"
LEADS = phrase(rf"#*{LEAD}")
_JOINT = phrase(
    rf"{CLOSING}{{0,8}}@option_after?(?:(?:\(\d\d?%\))?[,.]? ?\(?(?P<either>{OR})|,? ?@and|[,/&+;])"
    rf"(?! *\r?\n){LEAD}"
)
# The "or" of a language without a table: "Vastaus: B tai C".
_FOREIGN_WORD = phrase(r" (?!@preposition|@common|@not|@up_to|@be)[^\W\d]{1,6} ")
_PREDICATE = phrase(
    rf"{CLOSING}{{0,4}} (?:(?!{OR}|@and|@because|@are|@closing)[a-zß-öø-ÿ]|(?:@option_after ?)?@denial)"
)
_GOVERNED, _AND = phrase(rf"(?:@is|@it_is|@choose|:){LEAD}\Z"), phrase("@and")
_PARAGRAPH, _FIRST_LINE = re.compile(r"(?s)[*\s]*(.*?)(?:\n\n|\Z)"), re.compile(r".+(?=\n(?:\s|[^\W\d]))")
_AFTERWORD = phrase(r"\n[ #*\[]{0,8}+@afterword\*{0,2} ?[:\]]")

_CHOSEN = phrase(rf"(?:@choose|(?:@best|@correct) ?(?:\w+ ){{0,2}}(?:@is|@may_be)){LEAD}\Z")
_CONCLUDED = phrase(rf"(?:@so|@overall)(?:(?P<at_once>,?(?: ?@it_is)?{LEAD})|(?:(?!@because|@but).)*)\Z")
_CONCLUDES = phrase(r"[\s*]*+(?:@so|@overall)")
ENDS_CLAUSE = phrase(
    rf"[*_\"'`$)}}\]]{{0,4}}(?:[.,;:!?)/<—]|\r?$|@closing| (?:{OR}|@and|@because|@but|@closing"
    rf"|(?:@not|@up_to) [A-Z]\b|[-(—](?! ?[A-Z\d]\b(?! @be))))",
    re.MULTILINE,
)
ENDORSED = phrase(
    rf"""{CLOSING}{{0,4}}(?:
        [^\n.()]{{0,60}}?(?::\ |\ -\ |\ \()(?:@correct|@yes)[*)]{{0,3}}(?:[.,]|$)  # B) Paris - correct
        | (?:@option_after\ ?)?@endorsement
        | (?:(?<=\))\ [^\n.,()]{{1,60}}?\ )?(?:
            @be\ (?:@qualifier\ )?(?:@correct|@best(?!\ \w))                  # B is right
            | (?P<singled>(?:@be(?:\ @qualifier)?|(?<=\)\ ))\ ?(?:@the|@my)\ ?
                (?:(?:@option\ )?@correct|@best|@answer))
        )
    )""",
    re.MULTILINE | re.VERBOSE,
)
_TICKED = phrase(r"[^\n❌✗✘]{0,150}?[✅✓✔] *$", re.MULTILINE)
_MINOR = phrase(
    r"(?:\A\s*(?:@conceding|@because)[^,]*"
    r"|\S ?(?:@conceding|@whereas|@because)(?:(?!@so|@but|, (?:@pronoun|@the))[^;])*)\Z"
)
THAN = phrase(r"(?:(?P<less>@less)|@more)(?: \w+)? ?@than(?: @preposition)?(?: @the)?[ *\"'$]{0,4}\Z")
_FILLER = phrase(r"@so|@qualifier|@option|\bone\b")
_DEGREE = phrase("(?P<less>@less)|@more")


class Candidate(NamedTuple):
    """A value and its place in a reply. Neighbours that are joined, as in "A or B", are one candidate."""

    value: Hashable
    start: int
    end: int
    shown: str  # what readers of the site see as the extracted answer
    fault: Fault | None = None  # why it is no answer
    members: tuple["Candidate", ...] = ()
    stance: Stance = "asserted"

    @property
    def values(self) -> frozenset[Hashable]:
        return frozenset(each.value for each in self.members or (self,))

    def shifted(self, by: int) -> "Candidate":
        members = tuple(each.shifted(by) for each in self.members)
        return self._replace(start=self.start + by, end=self.end + by, members=members)


class Kind:
    """Offers the values of one kind. What is given here suits a closed set, such as options or classes."""

    computes: ClassVar[bool] = False  # whether one value can be a step on the way to another
    multiple = False  # the answer is a set

    def offer(self, reply: Reply, start: int, end: int) -> list[Candidate]:
        """All that may be values in this span."""
        return []

    def at(self, reply: Reply, marker: Marker) -> Candidate | None:
        """The value that follows a marker, after nothing but markup and words such as "probably"."""
        raise NotImplementedError

    def whole(self, reply: Reply) -> Candidate | None:
        """The value, if the reply holds nothing else but markup."""
        return None

    def prose(self, reply: Reply) -> Candidate | None:
        """The value that a reply comes to without marking it."""
        return by_precedence(reply, self)

    def joint(self, reply: Reply, left: Candidate, right: Candidate) -> Joint | None:
        joint = reply.fills(_JOINT, left.end, right.start)
        return None if not joint else "or" if joint["either"] else "and"

    def joined(self, reply: Reply, members: Sequence[Candidate], joints: Sequence[Joint] = ()) -> Candidate:
        """The value that they all have, their set, or the fault that they are several."""
        is_set = self.multiple and "or" not in joints and not any(each.fault for each in members)
        every = tuple(each for member in members for each in member.members or (member,))
        if len(names := dict.fromkeys(each.shown for each in every)) == 1:
            return every[-1]._replace(start=every[0].start) if joints else every[-1]
        shown = ", ".join(sorted(names) if is_set else names)
        return Candidate(None, every[0].start, every[-1].end, shown, None if is_set else "several", every)

    def in_context(self, reply: Reply, found: Candidate) -> Candidate:
        """The answer, or the fault that it is only a piece of something larger."""
        return found

    def weighed(self, reply: Reply, found: Candidate) -> Candidate | None:
        """A candidate in prose with its stance, as this kind takes it. None if it is no value after all."""
        return with_stance(reply, found)

    def opens(self, reply: Reply, meant: list[Candidate]) -> bool:
        """Whether the first, which begins the reply, stands there as its answer."""
        return bool(reply.match(ENDS_CLAUSE, meant[0].end))

    def settle(self, reply: Reply, meant: list[Candidate]) -> Candidate | None:
        """The last in the order of precedence."""
        raise NotImplementedError


Reading = Callable[[Reply, Kind], Candidate | None]


def final_answer(reply: Reply, kind: Kind) -> tuple[Candidate | None, bool]:
    """The answer, and whether it is all that the reply holds."""
    if found := kind.whole(reply):
        return found, not reply.is_cut
    found = marked(reply, kind) or _unmarked(reply, kind)
    return found and kind.in_context(reply, found), False


def marked(reply: Reply, kind: Kind) -> Candidate | None:
    """The last firm statement. Or the last weak one, unless the reply goes on to another value."""
    weak = None
    for marker in markers(reply.text, reply.words):
        if (marker.is_firm or not weak) and (found := _stated(reply, kind, marker)):
            if marker.is_firm:
                return _corrected(reply, kind, found.end) or found
            weak = found, marker.form
    if not weak:
        return None
    found, form = weak
    if form == "field" and not kind.computes:
        return _corrected(reply, kind, found.end) or found
    later = within(reply, reply.sentence(found.end)[1] + 1, len(reply.text), _unmarked, kind)
    return None if later and later.fault not in ("denied", "mentioned") else found


def _stated(reply: Reply, kind: Kind, marker: Marker) -> Candidate | None:
    text = reply.text
    if found := kind.at(reply, marker):
        if found.end + 1 < len(text):
            later = kind.offer(reply, found.end, reply.sentence(found.end + 2)[1])
            found, *others = _joined(reply, kind, [found, *later[:MAX_CANDIDATES]])
            if marker.form == "label" and others and reply.fills(_FOREIGN_WORD, found.end, others[0].start):
                found = kind.joined(reply, [found, others[0]], ["and"])
    elif box := marker.is_firm and enclosed(text, marker.end):
        # A box is the answer whatever it holds, so no value from the working may take its place.
        found, content = within(reply, *box, _unmarked, kind), text[slice(*box)].strip()
        found = found or (Candidate(None, *box, content, "unreadable") if content and kind.computes else None)
    # A heading that opens the reply stands over all of its working, not over the answer.
    elif marker.form == "heading" and marker.start > len("**Final "):
        paragraph = _PARAGRAPH.match(text, marker.end, marker.end + _MAX_PARAGRAPH)
        found = paragraph and within(reply, *paragraph.span(1), _unmarked, kind)
    return found if found and stance(reply, found.start, found.end) in MEANT else None


def _corrected(reply: Reply, kind: Kind, position: int) -> Candidate | None:
    """What the model puts in place of an answer that it takes back: "7. No, wait, it is 9"."""
    text, position = reply.text, max(position, len(reply.text) - MAX_PROSE)
    for retraction in retractions(text[position:], reply.words) if len(text) > position + 6 else ():
        if not position + retraction.start():  # "No. It is true that..." takes nothing back
            continue
        start = len(text) - len(text[position + retraction.end() :].lstrip(",.:! "))
        rest = reply.part(start, len(text))
        if retraction["outright"]:
            found = kind.whole(rest) or kind.prose(rest)
        elif found := _stated(rest, kind, Marker("phrase", 0, 0)):
            found = kind.prose(rest.part(0, rest.sentence(0)[1])) or found
        if found:
            return found.shifted(start)
    return None


def within(reply: Reply, start: int, end: int, read: Reading, kind: Kind) -> Candidate | None:
    """Reads a span as a reply of its own."""
    if not (part := reply.text[start:end].strip()):
        return None
    start = reply.text.index(part[0], start)
    found = read(reply if part == reply.text else reply.part(start, start + len(part)), kind)
    return found.shifted(start) if found and start else found


def alone(reply: Reply, kind: Kind) -> Candidate | None:
    return kind.whole(reply)


def _unmarked(reply: Reply, kind: Kind) -> Candidate | None:
    """What precedes an afterword, a value alone on the last or the first line, or what the prose comes to."""
    text, last = reply.text, reply.text.rfind("\n")
    afterword = last > 0 and reply.search(_AFTERWORD)
    if afterword and (found := within(reply, 0, afterword.start(), _unmarked, kind)):
        return found
    if found := within(reply, last + 1, len(text), alone, kind):
        rival = within(reply, text.rfind("\n", 0, last) + 1, last, alone, kind) if last > 0 else None
        return kind.joined(reply, [rival, found], ["and"]) if rival and rival.value != found.value else found
    if (first := _FIRST_LINE.match(text)) and (found := within(reply, 0, first.end(), alone, kind)):
        return _corrected(reply, kind, found.end) or found
    # Where values are steps, the last one counts anyway.
    if not kind.computes and (found := _corrected(reply, kind, 0)):
        return found
    return within(reply, max(0, len(text) - MAX_PROSE), len(text), lambda part, _: kind.prose(part), kind)


def claims(reply: Reply, kind: Kind, start: int = 0, end: int = MAX_PROSE) -> list[Candidate]:
    """The candidates in a span, joined with their rivals, and each with its stance."""
    offered = kind.offer(reply, start, end)[-MAX_CANDIDATES:]
    return [found for each in _joined(reply, kind, offered) if (found := kind.weighed(reply, each))]


def with_stance(reply: Reply, found: Candidate) -> Candidate:
    return found._replace(stance=stance(reply, found.start, found.end))


def _joined(reply: Reply, kind: Kind, offered: Sequence[Candidate]) -> list[Candidate]:
    found, joints = [], list[Joint]()
    for at, (left, right) in enumerate(zip_longest(offered, offered[1:]), 1):
        if right and (joint := kind.joint(reply, left, right)):
            joints.append(joint)
            continue
        run = offered[at - len(joints) - 1 : at]
        if joints and not kind.computes and "or" not in joints and (cut := _subject_begins(reply, run)):
            found.append(kind.joined(reply, run[:cut], joints[1:cut]))
            run, joints = run[cut:], joints[cut:]
        found.append(kind.joined(reply, run, joints) if joints else run[0])
        joints = []
    return found


def _subject_begins(reply: Reply, run: Sequence[Candidate]) -> int:
    """Where a list runs into the next clause, as at the A of "It is B, and A, C and D are wrong". Else 0."""
    if not (has_predicate(reply, run[-1].end) or is_denied(reply, run[-1].end)):
        return 0
    gaps = [reply.text[left.end : right.start] for left, right in pairwise(run)]
    for at, gap in enumerate(gaps, 1):  # a list has no semicolon, and ends after its "and"
        if ";" in gap or (at < len(gaps) and _AND[reply.words].search(gap) and "," in gap + gaps[at]):
            return at + (";" not in gap and "," not in gap)
    if not reply.before(_GOVERNED, run[0].start):
        return 0
    return next((at for at, gap in enumerate(gaps, 1) if "," in gap), len(gaps))


def has_predicate(reply: Reply, end: int) -> bool:
    """As the A of "A is too slow". In "B and A are right", it belongs to the whole list."""
    return bool(reply.match(_PREDICATE, end))


def concludes(reply: Reply, position: int) -> bool:
    """Whether the sentence at this position begins with "so" or the like."""
    return bool(reply.match(_CONCLUDES, reply.sentence(position)[0]))


def not_meant(found: Candidate) -> Candidate:
    return found._replace(fault="denied" if found.stance in ("denied", "doubted") else "mentioned")


def by_precedence(reply: Reply, kind: Kind) -> Candidate | None:
    every = claims(reply, kind)
    meant = [each for each in every if each.stance == "asserted"]
    if not (meant := meant or [each for each in every if each.stance == "reported"]):
        return not_meant(every[-1]) if every else None
    if found := _chosen(reply, kind, meant):
        return found
    main = [each for each in meant if not _MINOR[reply.words].search(reply.lead(each.start))]
    meant = compared(reply, main or meant)
    if reply.fills(LEADS, 0, meant[0].start) and kind.opens(reply, meant):  # "No, it is not", "B) Paris"
        return meant[0]
    for rule in _restating, _ticked, in_bold:
        if (favoured := rule(reply, meant)) and not (found := kind.joined(reply, favoured)).fault:
            return found
    return kind.settle(reply, meant)


def _chosen(reply: Reply, kind: Kind, meant: list[Candidate]) -> Candidate | None:
    """Of "I pick B", "so B" and "B is the best" the last counts. Only one value may be "correct"."""
    approved: list[Candidate] = []
    for found in reversed(meant):
        praise, so = reply.match(ENDORSED, found.end), _CONCLUDED[reply.words].search(reply.lead(found.start))
        # Unlike "so (C) is true", which is a step.
        is_concluded = so and not has_predicate(reply, found.end) and (so["at_once"] or found is meant[-1])
        is_chosen = (praise and praise["singled"]) or reply.before(_CHOSEN, found.start)
        if not approved and (is_concluded or is_chosen):
            return found
        approved = [found, *approved] if praise else approved
    return kind.joined(reply, approved) if approved else None


def compared(reply: Reply, meant: list[Candidate]) -> list[Candidate]:
    """Without the side of a comparison that was not asked for: the Mars of "Mars is smaller than Venus"."""
    kept: list[Candidate] = []
    for found in meant:
        if not (kept and (than := reply.before(THAN, found.start))):
            kept.append(found)
            continue
        asked = {bool(word["less"]) for word in _DEGREE[reply.words].finditer(reply.prompt[-300:])}
        if asked == {not than["less"]}:
            kept = [*(each for each in kept if each.start < reply.sentence(found.start)[0]), found]
    return kept


def _restating(reply: Reply, meant: list[Candidate]) -> list[Candidate]:
    """In a clause with the question's last word and only the prompt's words: "Statement (A) is sarcastic"."""
    words, question = reply.words, question_in(reply.prompt, reply.words)
    if not 1 < len(meant) <= _MAX_RESTATING or reply.asks("@not"):
        return []
    named = content_keys(" ".join(each.shown for each in meant), words)
    asked = [*takewhile(lambda key: len(key) < 2 or key not in named, content_keys(question, words))]
    restating = []
    for found in meant if asked else ():
        start, end = reply.clause(found.start)
        if (lead := reply.text[:start].rstrip("* \n")).endswith(":"):
            start = reply.clause(len(lead) - 1)[0]
        said = content_keys(_FILLER[words].sub("", reply.text[start:end]), words)
        if asked[-1] in said and {*said} <= {*content_keys(reply.prompt[-_MAX_PARAGRAPH:], words), *named}:
            restating.append(found)
    return restating


def _ticked(reply: Reply, meant: list[Candidate]) -> list[Candidate]:
    return [each for each in meant if reply.match(_TICKED, each.end) and not reply.asks("@no|@wrong|@except")]


def in_bold(reply: Reply, found: list[Candidate]) -> list[Candidate]:
    bold = [range(*each.span()) for each in BOLD.finditer(reply.text)][-MAX_CANDIDATES:]
    return [each for each in found if any(each.start in span for span in bold)]
