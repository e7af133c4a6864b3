"""Where a reply names a short text, and whether it gives that as its answer."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice

from rankpress.model.results import Span
from rankpress.scoring.final_answer.choosing import Candidate, not_meant, with_stance
from rankpress.scoring.final_answer.classes import is_graded
from rankpress.scoring.final_answer.markers import OR, retractions
from rankpress.scoring.final_answer.names import Form, Token, content_keys, forms_of, tokens, tokens_near
from rankpress.scoring.final_answer.reply import BOLD, CLOSING, Reply, question_in
from rankpress.scoring.final_answer.stance import MEANT
from rankpress.scoring.final_answer.vocabulary import Vocabulary, phrase

_MAX_MENTIONS = 50
_MAX_GAP = 6  # other words among those of a reference
_MAX_GIVEN_NAMES = 3
_MAX_GAP_IN_NAME = 2
_SIMILAR = 0.8
_MAX_SHORT = 300  # characters of a question without a passage, and of a reply without background
_LEAST_EXPLANATION = 120

_PARTICLE = phrase("@particle")
_EVERYDAY = "pronoun", "common", "inverting", "no", "preposition", "months", "everyday"
_LETTERED = phrase("[ -]@lettered")
_GOES_ON = phrase(r" (?!@be)[a-z]|(?<=\b[Ii]t) [a-z]")
_OTHER_MONTH, _OTHER_PLACE = phrase(r"@months (?:\d\d?, )?\Z"), phrase(r"(?=[A-Z])@distinguishing \Z")
_REGION = phrase(r"\*{0,2}(?:,| in|) \(?[A-Z]")  # Paris, Texas
# What makes a name another's: "George Washington Carver", unlike a team such as "Texas Tech Red Raiders".
_SURNAME = phrase(
    r" (?!@name_suffix|@months|@title (?!@name_suffix)|(?:[A-Z][a-z]+ )?(?:@generic|@body|[A-Z][a-z]+s\b))"
    r"[A-Z][a-z]{2}"
)
_NO_PERSON = "distinguishing", "title", "generic", "body"
_TELLS_APART = re.compile(r"\b[JS]r\b"), re.compile(r"(?<=[a-z]{2} )[A-Z](?=\.? )")  # Sr., and H. W. for W.
_SEQUEL = phrase(r" (?:[IV]{2,4}|[2-9])\b(?![.,]\d| times)")
_DOUBLE_NAME = phrase(r"-[A-Z][a-z]{3,}[*.]{0,3}\Z")  # Guinea-Bissau

_PHRASE = r"[*\"']{0,2}[^\W\d][\w'-]*+(?:\ [\w'-]++){0,2}?[*\"']{0,2}"
# "Oslo or Bergen" and "Oslo, Bergen or Molde", unlike "table salt, or sodium chloride"
_RIVAL_AFTER = phrase(
    rf"{CLOSING}{{0,3}}?(?:(?:,\ {_PHRASE}){{1,5}},?\ |\ ?\(?|,\ (?=(?:@or\ )?@maybe|@but))"
    rf"{OR}(?!\ @hedge_free)",
    re.VERBOSE,
)
_RIVAL_BEFORE = phrase(
    r"(?:(?<!,) @or|[^\x00-\xff]@or|,(?: @or)? @maybe|@but @could_be)(?: @the| @a)?[ *\"']{0,4}\Z"
)
_NAME = r"[A-Z][\w'-]*+(?: (?:@particle )?[A-Z][\w'-]*+){0,3}"
_ONLY_NAMES = phrase(rf"{_NAME}(?:/ ?{_NAME}|(?P<many>(?:, {_NAME}){{3,}})|(?P<pair> @and {_NAME}))\.?")
_ASKS_FOR_ONE = phrase(r"(?!@where)(?:@asking|@who) (?!@are)@be @the")
_DOUBT, _CANDIDATES = phrase("@either|@maybe|@could_be|@may_be|@qualifier|@refusal"), phrase("@candidates")
_PAUSE, _BEATEN = phrase(r"[*.,! ]{1,6}(?:@hesitation,? )?"), phrase(r"@beats(?: @the)? \**\Z")
# "Lyon is larger than Paris", unlike "no city is larger than Paris" and "none other than Paris"
_COMPARED = phrase(r"(?!.*(?:@not|@no|\bother\b)).*(?:(?:@more|@less) \w+|\wer) than(?: the)? \**")
_ANY_NAME, _ALSO_CALLED = phrase(f"(?!@not|@no){_NAME}"), phrase("@also_called")
_LAST_NAME = phrase(
    r"(?:@choose|@but,? @it_is|[.\n][\s*]*(?:@so|@overall)[^.\n]{0,80}(?:@is|@it_is|@may_be))"
    rf"(?: @qualifier)?(?: @the)? {_NAME}\.?\Z"
)
_CONCEDES, _PLEASANTRY = phrase("@conceding"), phrase(r"[A-Z][a-z ]{2,30}!\s|@interjection, ")
_FILLERS = "pronoun", "qualifier", "think", "now", "hesitation", "surely", "but", "so", "interjection"
_APART = phrase(r"(?<!\b[A-Z])\.|\*{0,2},? (?:@but|@whereas|@followed|@a )")  # unlike after an initial
_SAME_NAME = phrase(r"@also_called|@and|@or|@qualifier|\(|\.\s+@pronoun(?<!It)")
_STATED = phrase(r"(?:@is |@it_is |@the |\*\*)\Z")
_BACKGROUND = phrase(r"@preposition(?: @the| \d+)? [*\"']*\Z")  # "Guernica is in Madrid", "In Spain, ..."
# "South of Paris", unlike "in the south of France". And "Paris is only the biggest".
_LANDMARK = phrase(r"(?:(?<!the )(?P<near>@beside)|@related)(?: @the)? \**\Z")
_RUNNER_UP = phrase(r"\*{0,2} (?:(?:@be )?(?:@runner_up|(?:@more|@less)(?! @than))|(?!@be)@would)")


def verdict(reply: Reply, references: Sequence[str], is_marked: bool = False) -> Candidate | None:
    """The best that the reply does for any reference, which is the value. None if it names none of them."""
    if (bare := reply.text.rstrip(".?")) in references:
        return Candidate(bare, 0, len(bare), bare)
    right, first = mentions(reply, references), None
    for found in right:
        found = with_stance(reply, found)
        if not _is_meant(reply, found):
            found = not_meant(found)
        elif _is_hedged(reply, found, right, is_marked):
            found = found._replace(fault="several")
        elif _is_in_passing(reply, found) or _is_aside(reply, found) or _has_other_answer(reply, right):
            found = found._replace(fault="mentioned")
        else:
            return found
        first = first or found
    return first


def mentions(reply: Reply, references: Sequence[str]) -> list[Candidate]:
    forms = [(each, form) for each in references for form in forms_of(each, reply.prompt, reply.words)]
    found = tokens_near(reply.text, (form for _, form in forms), reply.words)
    named = (
        (Candidate(reference, start, end, reply.text[start:end]), form)
        for reference, form in (forms if found else ())
        for start, end in islice(_mentions(reply, found, form), _MAX_MENTIONS)
    )
    return [each[0] for each in named if not (_is_other_word(reply, *each) or _is_other_name(reply, *each))]


def is_all(reply: Reply, found: Candidate) -> bool:
    """Whether the reply holds nothing else but articles and the like."""
    rest = f"{reply.text[: found.start]} {reply.text[found.end :]}"
    return not reply.is_cut and len(rest) <= 40 and not content_keys(rest, reply.words)


def _is_meant(reply: Reply, found: Candidate) -> bool:
    """Hearsay counts where it opens the reply. "It does not contain hate" does not give the word hate."""
    if found.stance == "doubted" and found.shown.islower() and len(reply.text) <= _MAX_SHORT:
        return reply.asks("@not") and "?" in reply.prompt
    return found.stance in MEANT or (found.stance == "reported" and not reply.sentence(found.start)[0])


def _is_other_word(reply: Reply, found: Candidate, form: Form) -> bool:
    """The "may" of "it may be" for May, CO for Co, or "very positive" for positive."""
    text, word, start, end = reply.text, form.only_word, found.start, found.end
    if word.isupper() and found.shown[0].isdigit():
        return True  # where XIV is asked for, 14 is the question
    if len(word) == 1 and word.isascii() and word.isalpha():
        is_word = word in "AIa" and (start == 0 or text[end : end + 2].strip().isalpha())
        is_option = len(text) > _LEAST_EXPLANATION or text.endswith(("(", "-"), 0, start)
        return is_word or is_option or found.shown != word or bool(reply.match(_LETTERED, end))
    if found.shown.startswith("a ") and reply.match(_LETTERED, start + 1):
        return len(text) > len(found.shown) + 1  # "a major key" for A major
    is_everyday = word.lower() in reply.words.under(*_EVERYDAY)
    if form.is_name and (is_everyday or len(word) == 2 == end - start):
        if found.shown != word:
            return not (text.islower() and len(text) <= len(f"the {word}."))
        return is_everyday and not reply.lead(start).strip() and bool(reply.match(_GOES_ON, end))
    return found.shown.isalpha() and is_graded(reply, found)


def _is_other_name(reply: Reply, found: Candidate, form: Form) -> bool:
    """A longer name of something else. Most are only fuller names, as is "New York City"."""
    text, words, start, end = reply.text, reply.words, found.start, found.end
    if form.is_date:  # "October 9, 1989, and in November"
        return text[start].isdigit() and bool(reply.before(_OTHER_MONTH, start, 16))
    if not form.is_name:
        return False
    is_elsewhere = form.is_town and reply.match(_REGION, end)
    if is_elsewhere or (text[start].isupper() and reply.before(_OTHER_PLACE, start, 12)):
        return True
    if form.only_word.endswith("s") and text[end - 1] != "s" and text[end : end + 2].strip().isupper():
        return True  # the Adam of "Adam Smith" for Adams
    if not form.is_person:
        is_sequel = reply.match(_SEQUEL, end) and reply.asks("@which_work")
        return bool(is_sequel or reply.match(_DOUBLE_NAME, end))
    name = found.shown.lower().split()
    if len(name) > 1 and reply.match(_SURNAME, end) and words.under(*_NO_PERSON).keys().isdisjoint(name):
        return "nouns" not in words.entries["capitals"]
    around = max(0, start - 4), end + 4
    signs = ((each.search(text, *around), each.search(str(found.value))) for each in _TELLS_APART)
    return any(given and wanted and given[0] != wanted[0] for given, wanted in signs)


def _is_hedged(reply: Reply, found: Candidate, right: Sequence[Candidate], is_marked: bool) -> bool:
    """Whether it has a rival beside it, which is not another right answer or another word for the same."""
    text, words, start, end = reply.text, reply.words, found.start, found.end
    if len(text) <= _MAX_SHORT and reply.search(_CANDIDATES, 0, start):
        return not _CANDIDATES[words].search(reply.prompt)
    if names := reply.fills(_ONLY_NAMES):
        if not min(each.start for each in right) and max(each.end for each in right) >= len(text) - 1:
            return False
        asks_for_one = bool(_ASKS_FOR_ONE[words].match(reply.prompt))
        return asks_for_one if names["many"] else is_marked or not names["pair"]
    if joint := reply.match(_RIVAL_AFTER, end):
        is_right = any(0 <= each.start - joint.end() <= len(" the **") for each in right)
    elif joint := reply.before(_RIVAL_BEFORE, start):
        is_right = any(0 <= joint.start() - each.end <= len("**") for each in right)
    if not joint or is_right or reply.search(_ALSO_CALLED, start - 60, end + 20):
        return False
    # In an explanation that shows no doubt, "a backbone or spinal column" is one thing in two words.
    explains = text[start].islower() and len(text) > _LEAST_EXPLANATION
    return not explains or bool(reply.search(_DOUBT, *reply.sentence(start)))


def _is_in_passing(reply: Reply, found: Candidate) -> bool:
    """Whether it is taken back, loses a match or a comparison, or only repeats the words of the question."""
    text, words, question = reply.text, reply.words, question_in(reply.prompt, reply.words)
    for each in retractions(text, words) if len(text) <= _MAX_SHORT and text[found.end : -4] else ():
        if reply.fills(_PAUSE, found.end, each.start()):
            return bool(each["outright"]) or text[each.end() :].lstrip(", *")[:1].isupper()
    if reply.asks("@won") and reply.before(_BEATEN, found.start):
        return True
    if _COMPARED[words].fullmatch(reply.lead(found.start)) and not found.shown[0].isdigit():
        return True
    if len(reply.prompt) > _MAX_SHORT or reply.asks("@or"):
        return False
    around = [*text[: found.start].split()[-2:], found.shown, *text[found.end :].split()[:1]]
    return len(around) > 2 and " ".join(around).lower() in question.lower()


def _is_aside(reply: Reply, found: Candidate) -> bool:
    """Whether it is only set against the name that opens the reply: "Lyon. It is south of Paris".

    A word with a capital is no rival without such a sign. It may be a greeting, the topic or a synonym.
    """
    landmark = reply.before(_LANDMARK, found.start)
    if not (landmark or reply.match(_RUNNER_UP, found.end)):
        return False
    start, end = reply.clause(reply.past(_PLEASANTRY))
    if landmark and landmark["near"]:
        is_asked = reply.asks("@beside|@whereabouts")
        return not is_asked and bool(_new_name(reply, start, min(end, landmark.start())))
    # In one clause with the reference, or before a colon, the name is a part of it or a label.
    name = _new_name(reply, start, end) if end < found.start and reply.text[end] != ":" else []
    return bool(name) and len(name[-1].written) > 1 and name[-1].written not in found.shown


def _has_other_answer(reply: Reply, right: Sequence[Candidate]) -> bool:
    """Whether a new name, away from the reference, closes the reply, is alone in bold, or opens it."""
    text, first = reply.text, min(right, key=lambda each: each.start)
    if not first.shown[0].isupper():
        return False
    if reply.search(_LAST_NAME, max(len(text) - 160, *(each.end for each in right))):
        return True
    stressed = [each for each in BOLD.finditer(text) if not text.endswith(("\n", "# "), 0, each.start())]
    new = [each for each in stressed if each[0].strip("*").lower() not in reply.prompt.lower()]
    sentence = range(*reply.sentence(new[0].start())) if len(new) == 1 and new[0][0][2].isupper() else ()
    if sentence and not any(each.start in sentence for each in right):
        return not any(text.endswith("**", 0, each.start) for each in right)
    return 4 < first.start < _MAX_SHORT and _opens_with_other(reply, first.start)


def _opens_with_other(reply: Reply, mention: int) -> bool:
    """As "The capital of Australia is Sydney" and "It is Sydney" do."""
    clauses = reply.clauses(reply.past(_PLEASANTRY))
    start, end = clauses[-1] if reply.match(_CONCEDES) else clauses[0]
    is_apart = start > mention or (end < mention and reply.match(_APART, end))
    if not is_apart or reply.search(_SAME_NAME, end, mention) or reply.asks("@where"):
        return False
    if not (name := _new_name(reply, start, end)):
        return False
    # The reference may be a second answer, if its own clause repeats the question too.
    again = _repeated(reply, *reply.clause(mention))
    if _repeated(reply, start, end):
        return not again
    return again <= 0.5 and bool(reply.before(_STATED, name[0].start) or reply.text.startswith(",", end))


def _new_name(reply: Reply, start: int, end: int) -> list[Token]:
    """The words that a span adds to the question, if they are one name."""
    words, asked = reply.words, _asked(reply)
    said = [each for each in tokens(reply.text, words, start, end) if not each.may_be_small]
    said = [each for each in said if each.written.lower().partition("'")[0] not in words.under(*_FILLERS)]
    new = [each for each in said if each.key not in asked and not each.key.isdecimal()]
    is_name = new and reply.fills(_ANY_NAME, new[0].start, new[-1].end)
    return new if is_name and not reply.before(_BACKGROUND, new[0].start) else []


def _repeated(reply: Reply, start: int, end: int) -> float:
    """The share of the question's words that a span has."""
    asked = _asked(reply)
    return len(asked.intersection(content_keys(reply.text[start:end], reply.words))) / (len(asked) or 1)


def _asked(reply: Reply) -> set[str]:
    return set(content_keys(question_in(reply.prompt, reply.words), reply.words))


def _mentions(reply: Reply, found: Sequence[Token], form: Form) -> Iterator[Span]:
    """The closest kinds of match first."""
    content = [token for token in found if not token.is_small or token.key in form.keys]
    yield from _verbatim(content, form)
    if len(form.keys) > 1 and not form.is_exact:
        yield from _scattered(reply, found, form)
        if form.is_name:
            yield from _names(reply.text, content, form, reply.words)


def _verbatim(content: Sequence[Token], form: Form) -> Iterator[Span]:
    """Spaces and hyphens do not count, so "Spider-Man" is "Spiderman". But "1 2" is not "12"."""
    wanted = "".join(form.keys)
    is_number = wanted[-1].isdigit() and not wanted[0].isalpha()
    for position, first in enumerate(content):
        if not wanted.startswith(first.key):
            continue
        joined = ""
        for length, token in enumerate(content[position : position + len(form.keys) + 3], 1):
            joined += token.key
            if joined == wanted and (length == len(form.keys) or not is_number):
                yield first.start, token.end
            if not wanted.startswith(joined):
                break


def _scattered(reply: Reply, found: Sequence[Token], form: Form) -> Iterator[Span]:
    """The words near each other in one sentence, in any order. A name or a date keeps closer together."""
    hits = [(position, token) for position, token in enumerate(found) if token.key in form.needed]
    if len(hits) < len(form.needed):
        return
    is_compact = form.is_name or all(key[-1].isdigit() for key in form.needed)
    max_gap = _MAX_GAP_IN_NAME if is_compact else _MAX_GAP + len(form.needed)
    for at, (opening, first) in enumerate(hits):
        seen: set[str] = set()
        for position, token in hits[at : at + len(form.keys) + _MAX_GAP]:
            gap = position - opening - len(seen)
            end = reply.sentence(first.end)[1]
            is_apart = end < token.start and reply.text[end] == "." and reply.text[end - 2 : end].islower()
            if gap > max_gap or is_apart:
                break
            seen.add(token.key)
            if seen == form.needed:
                if not (form.in_order and gap == 0 and len(seen) == len(form.keys)):
                    yield first.start, token.end
                break


def _names(text: str, content: Sequence[Token], form: Form, words: Vocabulary) -> Iterator[Span]:
    """The last name, after given names that are left out, shortened or spelled a little otherwise."""
    *given, last = form.keys
    for position, token in enumerate(content):
        if not (token.written[0].isupper() and _is_similar(token.key, last)):
            continue
        earlier = content[max(0, position - _MAX_GIVEN_NAMES) : position]
        leading = _given_names(text, earlier, token, form, words)
        if token.key != last:
            if [each.key for each in leading[-len(given) :]] == given:
                yield leading[-len(given)].start, token.end
        elif not leading:
            is_word = token.written.lower() in words.entries["no"]  # Dr. No
            if form.is_person and not (is_word or text[token.end : token.end + 2].strip().isupper()):
                yield token.start, token.end
        elif any(
            _is_short_for(leading[-1].key, name, form)
            for name in (given if form.is_person or len(leading[-1].key) == 1 else given[:1])
        ):
            yield leading[-1].start, token.end


def _given_names(
    text: str, earlier: Sequence[Token], last: Token, form: Form, words: Vocabulary
) -> list[Token]:
    """The words with capitals that come right before the last name."""
    name = [last]
    for token in reversed(earlier):
        if token.written in words.entries["particle"] or token.key in form.particles:
            continue
        is_initial = len(token.key) == 1
        gap = _PARTICLE[words].sub("", text[token.end : name[0].start])
        is_joined = not gap.strip(". " if is_initial else " \"'-")
        is_word = token.written.lower() in words.under("title") or (not is_initial and token.may_be_small)
        if is_word or not (is_joined and token.written[0].isupper()):
            break
        name.insert(0, token)
    return name[:-1]


def _is_short_for(found: str, name: str, form: Form) -> bool:
    """An initial, or for a person also Jo for Joanne."""
    may_shorten = form.is_person or 1 in (len(found), len(name))
    return _is_similar(found, name) or (may_shorten and (name.startswith(found) or found.startswith(name)))


def _is_similar(one: str, other: str) -> bool:
    if one == other or one[0] != other[0] or min(len(one), len(other)) < 4 or abs(len(one) - len(other)) > 1:
        return one == other
    return one.isalpha() and SequenceMatcher(None, one, other).ratio() >= _SIMILAR
