"""Where a text names a reference."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary, phrase
from rankpress.scoring.final_answer.sentences import sentence_end
from rankpress.scoring.final_answer.texts.references import Form, is_small, is_title, without_small
from rankpress.scoring.final_answer.texts.tokens import Token

Span = tuple[int, int]

_MAX_GAP = 6  # other words among those of a reference
_MAX_GIVEN_NAMES = 3
_MAX_GAP_IN_NAME = 2
_SIMILAR = 0.8

_PARTICLE = phrase("@particle")


def mentions(text: str, found: Sequence[Token], form: Form, words: Vocabulary) -> Iterator[Span]:
    """The closest kinds of match first."""
    content = without_small(found, form.keys, words)
    yield from _verbatim(content, form)
    if len(form.keys) > 1 and not form.is_exact:
        yield from _scattered(text, found, form, words)
        if form.is_name:
            yield from _names(text, content, form, words)


def _verbatim(content: Sequence[Token], form: Form) -> Iterator[Span]:
    """Spaces and hyphens do not count, so "Spider-Man" is "Spiderman". But "1 2" is not "12"."""
    wanted = "".join(form.keys)
    for position, first in enumerate(content):
        if not wanted.startswith(first.key):
            continue
        joined = ""
        for length, token in enumerate(content[position : position + len(form.keys) + 3], 1):
            joined += token.key
            if joined == wanted and (
                length == len(form.keys) or not wanted[-1].isdigit() or wanted[0].isalpha()
            ):
                yield first.start, token.end
            if not wanted.startswith(joined):
                break


def _scattered(text: str, found: Sequence[Token], form: Form, words: Vocabulary) -> Iterator[Span]:
    """The words near each other in one sentence, in any order. A name or a date keeps closer together."""
    hits = [(position, token) for position, token in enumerate(found) if token.key in form.needed]
    is_compact = form.is_name or all(key[-1].isdigit() for key in form.needed)
    max_gap = _MAX_GAP_IN_NAME if is_compact else _MAX_GAP + len(form.needed)
    for at, (opening, first) in enumerate(hits):
        seen: set[str] = set()
        for position, token in hits[at : at + len(form.keys) + _MAX_GAP]:
            gap = position - opening - len(seen)
            if gap > max_gap or _ends_sentence(text, first, token, words):
                break
            seen.add(token.key)
            if seen == form.needed:
                if not (form.in_order and gap == 0 and len(seen) == len(form.keys)):
                    yield first.start, token.end
                break


def _ends_sentence(text: str, first: Token, last: Token, words: Vocabulary) -> bool:
    end = sentence_end(text, first.end, words)
    return end < last.start and text[end] == "." and text[end - 2 : end].islower()


def _names(text: str, content: Sequence[Token], form: Form, words: Vocabulary) -> Iterator[Span]:
    """The last name, after given names that are left out, shortened or spelled a little otherwise."""
    *given, last = form.keys
    for position, token in enumerate(content):
        if not (token.written[0].isupper() and _is_similar(token.key, last)):
            continue
        leading = _given_names(text, content[max(0, position - _MAX_GIVEN_NAMES) : position], token, words)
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


def _given_names(text: str, earlier: Sequence[Token], last: Token, words: Vocabulary) -> list[Token]:
    """The words with capitals that come right before the last name."""
    name = [last]
    for token in reversed(earlier):
        if token.written in words.entries["particle"]:
            continue
        is_initial = len(token.key) == 1
        gap = _PARTICLE[words].sub("", text[token.end : name[0].start])
        is_joined = not gap.strip(". " if is_initial else " \"'-")
        is_word = is_title(token, words) or (not is_initial and is_small(token, words, first=True))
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
