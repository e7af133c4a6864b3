"""The secret texts of a site, from its private tests and withheld answers, and how to cut them out."""

import re
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

from rankpress.content.chats import chat_text
from rankpress.model.board import REFERENCE_FIELDS, Run, Test
from rankpress.model.conversations import ChatMessage, messages_of, transcript
from rankpress.model.judging import Label, Rubric, Verdict
from rankpress.model.results import Result
from rankpress.scoring.cleaning import clean, may_have_markers
from rankpress.site.data.privacy.finder import Finder, Found, is_boundary, key_of, strings_in

T = TypeVar("T")
Hidden = Literal["private", "withheld"]

# All that is published of a hidden value. A field that is not listed, as a new one is, comes out empty.
PUBLIC_FIELDS: dict[type, set[str]] = {
    Test: {"id", "category", "rule", "rubric", "weight", "group", "critical", "facets"},
    Run: {"test", "repeat", "status", "date", "latency_s", "input_tokens", "output_tokens", "cost", "score"}
    | {"measures", "n", "standard_error"},
    Result: {"test", "repeat", "status", "outcome", "content", "effective", "followed_format", "match"},
    Verdict: {"test", "judge", "date", "label", "score", "fault", "batch", "imported", "pair", "prompt"},
    Label: {"test", "correct", "by", "kind", "sample", "seed", "planted"},
    Rubric: {"version", "binary", "ranges"},
}
_REQUIRED: dict[type, dict[str, str]] = {Verdict: {"key": ""}, Label: {"output": ""}}  # but not public
HIDDEN_CHECK = "private"  # the type of the only check that a hidden rule shows
CUT = "[…]"
MANY = 3  # what this many public tests share is an instruction or a stock phrase, and no secret
_NEARBY = 200  # characters after a quoted question in which its answer is looked for
_REMEMBERED = 20_000  # instructions and reasons repeat


class Origin(NamedTuple):
    """The private test or the withheld answer that a secret belongs to."""

    kind: Hidden
    board: str
    test: str
    reason: str = ""  # the owner's, for a withheld answer


@dataclass
class Secrets:
    """All by `key_of`."""

    texts: Mapping[bytes, Origin] = field(default_factory=dict)  # the long ones
    questions: Set[bytes] = frozenset()  # of private tests, of any length
    answers: Mapping[bytes, set[str]] = field(default_factory=dict)  # short, and secret after their question
    finder: Finder = field(default_factory=Finder)  # it may know more keys

    def __post_init__(self) -> None:
        self.text = lru_cache(_REMEMBERED)(self._text) if self else self._text

    def __bool__(self) -> bool:
        return bool(self.texts or self.questions or self.answers)

    def within_test(self, test: Test) -> Origin | None:
        return next(filter(None, map(self.within, texts_in(test))), None)

    def within(self, text: str) -> Origin | None:
        """Of the first secret that it holds."""
        return next(filter(None, map(self.texts.get, self.finder.keys_in([text]))), None)

    def _text(self, text: str, with_answers: bool = False) -> str:
        """`with_answers`: also without a short withheld answer that follows its public question."""
        if not self:
            return text
        spans = []
        for found in self.finder.find(text):
            if is_secret := found.key in self.texts:
                spans.append(found[:2])
            if is_secret or with_answers:
                spans += self._answers_after(text, found)
        pieces, done = [], 0
        for start, end in sorted(spans):
            pieces += [text[done:start], _cut(text[start:end])] if start >= done else []
            done = max(done, end)
        shown = "".join([*pieces, text[done:]])
        return CUT if shown[:1] in "[{" and self.within(shown) else shown

    def _answers_after(self, text: str, question: Found) -> list[tuple[int, int]]:
        """Each short answer or reference, up to the end of the line on which it first stands."""
        spans = []
        for answer in self.answers.get(question.key, ()):
            pattern = re.compile(re.escape(answer), re.IGNORECASE)
            matches = pattern.finditer(text, question.end, question.end + _NEARBY)
            own = [each.span() for each in matches if all(is_boundary(text, at) for at in each.span())]
            spans += [span for span in own if "\n" not in text[own[0][0] : span[0]]]
        return spans

    def test(self, test: Test) -> Test:
        """A public one, without what it quotes."""
        if not self:
            return test
        fields = {name: self.inside(getattr(test, name)) for name in REFERENCE_FIELDS if name != "messages"}
        fields |= {"prompt": self.text(test.prompt, True), "messages": self.conversation(test.messages)}
        if fields["messages"] != test.messages and test.prompt == transcript(test.messages):
            fields["prompt"] = self.text(transcript(fields["messages"]))
        return test._replace(**fields)

    def conversation(self, stored: str) -> str:
        """An earlier reply to a private question is left out whatever it says."""
        messages = messages_of(stored) if self else []
        last = _last_question(messages)
        shown, private, answers = [], False, set[bytes]()
        for at, message in enumerate(messages):
            text = message["content"]
            if message["role"] == "user":
                asked = {key_of(text), *self.finder.keys_in([text])} if at < last else set()
                private = not self.questions.isdisjoint(asked)
                answers = {key_of(answer) for key in asked for answer in self.answers.get(key, ())}
                hidden = private and key_of(text) in self.questions
            else:
                raw, *cleaned = forms(text)
                repeats = not answers.isdisjoint(map(key_of, (raw, *cleaned)))
                hidden = private or repeats or any(map(self.within, cleaned))
            turn = {"role": message["role"], "content": _cut(text)}
            shown.append(turn if hidden else self.inside(message) | {"role": message["role"]})
        return stored if shown == messages else chat_text(shown)

    def inside(self, value: Any) -> Any:
        """The same lists and mappings, with every text in them redacted."""
        if isinstance(value, dict):
            return {name: self.inside(each) for name, each in value.items()} if value else value
        if isinstance(value, list | tuple):
            return type(value)(map(self.inside, value))
        return self.text(value) if isinstance(value, str) else value


def _cut(text: str) -> str:
    """The marks of its pictures stay, since each stands for the next one in a list."""
    return CUT + " [image]" * text.count("[image]")


def public_part(value: T) -> T:
    """The value with only its public fields. Each other one has its default, or else is empty."""
    kind = type(value)
    make: Callable[..., T] = getattr(kind, "model_construct", kind)  # what is left need not be valid
    return make(**{name: getattr(value, name) for name in PUBLIC_FIELDS[kind]}, **_REQUIRED.get(kind, {}))


def texts_in(test: Test, skipped: str = "") -> Iterator[str]:
    """All that it asks, and that an answer is held against."""
    return strings_in([getattr(test, name) for name in REFERENCE_FIELDS if name != skipped])


def forms(reply: str) -> list[str]:
    """As it was recorded, and as it was scored."""
    return [reply, clean(reply)] if may_have_markers(reply) else [reply]


def parts_of_run(
    output: str, stored: str | None, with_questions: bool = False
) -> tuple[list[str], list[str]]:
    """What a run said after the last question, and its other turns."""
    said, context = forms(output), list[str]()
    if not stored:
        return said, context
    last = _last_question(messages := messages_of(stored))
    for at, message in enumerate(messages):
        if message["role"] == "assistant" and at > last:
            said += said_in(message)
        elif with_questions or message["role"] == "assistant":
            context += said_in(message)
    return said, context


def _last_question(messages: list[ChatMessage]) -> int:
    """The place of the last user message, or -1."""
    return max((at for at, message in enumerate(messages) if message["role"] == "user"), default=-1)


def said_in(message: ChatMessage) -> list[str]:
    calls = (call["function"]["arguments"] for call in message.get("tool_calls", ()))
    return [*forms(message["content"]), message.get("reasoning_content", ""), *calls]
