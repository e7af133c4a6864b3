"""Whether a reply says yes or no. True and false count as the same."""

import re
from dataclasses import dataclass

from rankpress.scoring.final_answer.languages.vocabulary import PerLanguage, Vocabulary, entries_of, phrase
from rankpress.scoring.final_answer.negation import in_refusal, is_hearsay, negated
from rankpress.scoring.final_answer.options.class_names import LabelReader, Labels
from rankpress.scoring.final_answer.options.rivals import JOINT, Mention
from rankpress.scoring.final_answer.readings import Reading
from rankpress.scoring.final_answer.sentences import (
    CLOSING,
    before,
    concludes,
    is_asked,
    last_question,
    sentence_end,
    sentence_start,
)
from rankpress.scoring.final_answer.texts.references import is_small
from rankpress.scoring.final_answer.texts.tokens import tokens

_REACH = 500  # characters from each end of a long reply

_LABELS = PerLanguage(lambda words: Labels({key: list(words.entries[key]) for key in ("yes", "no")}))
# These words also have other uses: "a true story", "non-stop", and 是 for "is".
_ENDS_CLAUSE = phrase(
    rf"{CLOSING}{{0,6}}(?:[.,;:!\n\r(/—<]|\Z|- |@or|@and|@because|@but|@closing|@pronoun|@the)"
)
_SUPPOSED = phrase(r"@if(?:[^,.;:\n]){0,80}\Z")
_UNDECIDED = phrase(r"\*{0,2}@maybe\*{0,2}[.,]")
_NOT, _OR, _FILLER = phrase("@not"), phrase("@or"), phrase("@so|@qualifier|@pronoun")
_REASON, _PREFIXES = phrase("(?<=.{5})@because|;"), entries_of("negative_prefix")
_LEAD_IN = phrase(r": |, @so|@choose that ")
_SAYS = phrase(r"@choose[ *\"]{1,4}\Z")
_CURT = phrase(
    r"""\*{0,2}(?:
        (?:@surely|@pronoun\ @auxiliary)\ (?P<no>@simply_not) | @pronoun\ (?P<short>@not)
        | (?:@surely|@pronoun\ @auxiliary)(?=.{0,30}\Z)
    )\*{0,2}(?:[.!]|\Z)""",
    re.VERBOSE,
)
_OTHER = {"yes": "no", "no": "yes"}


def yes_no_reader(words: Vocabulary, prompt: str) -> "YesNoReader":
    return YesNoReader(words, prompt, False, _LABELS[words])


def _opens(text: str, mention: Mention) -> bool:
    return mention.start < 10 and not text[: mention.start].strip('*_"# ')


@dataclass
class YesNoReader(LabelReader):
    def option_at(self, text: str, position: int) -> Mention | None:
        mention = super().option_at(text, position)
        return (
            mention if mention and (text.startswith(" ", mention.end) or self._ends(text, mention)) else None
        )

    def prose(self, text: str) -> Reading | None:
        """The word that opens the reply, unless a later "so" concludes. Else the last sentence with one."""
        if len(text) > 2 * _REACH:
            text = f"{text[:_REACH]}\n{text[-_REACH:]}"
        stated = [each for each in self.mentions(text) if self._is_stated(text, each)]
        if _UNDECIDED[self.words].match(text):
            return None
        if not stated:
            return self._restated(text) or self._curt(text)
        if said := [each for each in stated if before(_SAYS[self.words], text, each.start, 30)]:
            stated = stated if concludes(text, stated[-1].start, self.words) else said
        first, last = stated[0], stated[-1]
        if _opens(text, first) and not concludes(text, last.start, self.words):
            found = self.unrivalled(text, first)
            if not found.fault or "=" not in text:  # "True and False = False"
                return found
        if len(stated) > 1 and JOINT[self.words].fullmatch(text, stated[-2].end, last.start):
            return self.one_of(text, stated[-2:])
        # With two answers to choose from, "not true" is one of them.
        is_negated = negated(text, last.start, last.end, self.words)
        return self.chosen([_OTHER[last.option] if is_negated else last.option])

    def _restated(self, text: str) -> Reading | None:
        """To "Is it plausible?", "It is not plausible": the question's own words, with or without a "not"."""
        words, question = self.words, last_question(self.prompt, self.words)
        if not question or _NOT[words].search(question) or _OR[words].search(question):
            return None
        asked = [token.key for token in tokens(question, words)]
        for start in (sentence_start(text, len(text) - 2, words), 0):
            end = sentence_end(text, start + 1, words)
            claim = _REASON[words].split(_LEAD_IN[words].split(text[start:end])[-1])[0]
            sentence, negations = _NOT[words].subn("", _FILLER[words].sub("", claim))
            said = [token.key for token in tokens(sentence, words) if not is_small(token, words, first=True)]
            if said and asked and said[-1] in (prefix + asked[-1] for prefix in _PREFIXES[words]):
                said[-1], negations = asked[-1], negations + 1  # "implausible"
            has_only_asked = all(key in asked or key.removesuffix("ed") in asked for key in said)
            is_restated = said and said[-1:] == asked[-1:] and has_only_asked
            if is_restated and negations < 2 and not is_asked(text, start + 1, words):
                return self.chosen(["no" if negations else "yes"])
        return None

    def _curt(self, text: str) -> Reading | None:
        """ "They can" or "Of course not". A long reply that opens with "Certainly!" is only being polite."""
        if not (curt := _CURT[self.words].match(text)):
            return None
        return self.chosen(["no" if curt["no"] or curt["short"] else "yes"])

    def _ends(self, text: str, mention: Mention) -> bool:
        return bool(_ENDS_CLAUSE[self.words].match(text, mention.end))

    def _is_stated(self, text: str, mention: Mention) -> bool:
        start, end = mention.start, mention.end
        return bool(
            (self._ends(text, mention) or (_opens(text, mention) and text.startswith(" ", end)))
            and not is_asked(text, end, self.words)
            and not before(_SUPPOSED[self.words], text, start, 90)
            and not in_refusal(text, start, end, self.words)
            and not is_hearsay(text, start, end, self.words)
        )
