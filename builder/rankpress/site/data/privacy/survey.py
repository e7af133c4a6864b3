"""Goes through all tests and answers of a site twice: to collect the secret texts, and to see who holds them.

A text is no secret after all if many public tests have it without quoting the question that it belongs to.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from operator import or_
from typing import NamedTuple, get_args

from xxhash import xxh3_128_hexdigest

from rankpress.content.withheld import Withheld
from rankpress.model.conversations import messages_of
from rankpress.model.digests import digest
from rankpress.model.judging import Label
from rankpress.record.build import Build
from rankpress.record.format2 import RUNS
from rankpress.site.data.privacy.finder import Finder, is_long, key_of
from rankpress.site.data.privacy.questions import Boards, Questions, Version
from rankpress.site.data.privacy.secrets import MANY, Hidden, Origin, Secrets, parts_of_run, said_in, texts_in

RunKey = tuple[str, int]  # test and repeat

_STOCK_BYTES, _STOCK_DIGITS = 40, 6  # the most in a stock phrase such as "The final answer is 12."
_DIGITS = b"0123456789"
_COLUMNS = "test", "repeat", "output", "messages", "status", "done_reason"


class _Role(IntEnum):
    """A text with several roles has the highest."""

    CONTEXT = 0  # an instruction, an example or an earlier turn
    ANSWER = 1
    REFERENCE = 2
    WITHHELD = 3
    QUESTION = 4


class _Text(NamedTuple):
    role: _Role
    origin: Origin
    question: bytes
    model: str = ""


@dataclass(eq=False)
class Pack:
    """Runs of one model. They answer the questions of the build that brought them, and maybe later ones."""

    build: Build
    model: str
    name: str
    runs: set[RunKey] = field(default_factory=set)
    holding: dict[RunKey, list[bytes]] = field(default_factory=dict)  # texts that may be secret, by key
    statuses: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # the tests with each

    def rows(self) -> Iterator[tuple[str, int, str, str | None, str, str | None]]:
        for path in self.build.store.paths(self.name):
            yield from RUNS.read([path], *_COLUMNS)


class Survey:
    def __init__(self, boards: Boards, entries: Iterable[tuple[str, Withheld]]) -> None:
        """`entries`: those of withheld.yml, each with its board."""
        self.questions, self._packs_of = Questions(boards), dict(_packs(boards))
        self.packs = list(dict.fromkeys(pack for held in self._packs_of.values() for pack in held.values()))
        self._models = [build.manifest.models.keys() for builds in boards.values() for build in builds]
        self.named: dict[tuple[str, str], dict[str, Origin]] = defaultdict(dict)  # by board and model
        for board, entry in entries:
            self.named[board, entry.model][entry.test] = Origin("withheld", board, entry.test, entry.reason)
        self.short: dict[bytes, dict[_Text, None]] = defaultdict(dict)  # the short withheld answers
        self._texts: dict[bytes, _Text] = {}
        self._also: dict[bytes, set[bytes]] = defaultdict(set)  # the other questions that a text belongs to
        self._asked: set[bytes] = set()
        self._answers: dict[bytes, set[str]] = defaultdict(set)
        self._witnesses: dict[bytes, dict[object, tuple[str, str]]] = defaultdict(dict)
        self._published: set[bytes] = set()  # a public test has them as its own
        self._replies = Counter[bytes]()  # short ones to public tests, as they are and without their digits
        # Labels and rules' examples may be pasted answers. For each that a run has: whether one is shown.
        self._samples, self.sample_is_shown = set(_samples(boards)), dict[str, bool]()
        self._collect()
        self._finder = Finder({*self._texts, *(key for key in self._answers if is_long(key.decode(), key))})
        self._search()
        texts = {key: text.origin for key, text in self._texts.items() if not self._is_public(key, text)}
        self.secrets = Secrets(texts, self._asked, self._answers, self._finder)

    @cached_property
    def key(self) -> str:
        """A hash of all that decides which answers and pictures are hidden, and what is cut out of texts."""
        texts, answers = self.secrets.texts, {key: sorted(own) for key, own in sorted(self._answers.items())}
        reasons = sorted((origin.reason, key) for key, origin in texts.items() if origin.reason)
        short = sorted(self._asked), answers, dict(self.named), dict(self.short)
        samples, pictures = sorted(self.sample_is_shown.items()), sorted(self.questions.secret_pictures)
        return digest([xxh3_128_hexdigest(b"\0".join(texts)), repr([reasons, short, samples]), pictures])

    def newest_first(self, build: Build, model: str) -> Iterator[tuple[Pack, set[RunKey]]]:
        """A model's packs, each with the runs that later ones replace."""
        names = build.manifest.models[model].packs if model in build.manifest.models else ()
        packs = [self._packs_of[build.board, build.number][model, name] for name in reversed(names)]
        return zip(packs, accumulate((pack.runs for pack in packs), or_, initial=set()), strict=False)

    def may_be_one(self, model: str, other: str) -> bool:
        """Two models that one build holds are not one under two names."""
        return model == other or not any(model in models and other in models for models in self._models)

    def is_secret_label(self, build: Build, label: Label) -> bool:
        """Whether its answer holds a long secret, or is a short withheld answer to the same question."""
        said, _ = parts_of_run(label.output, label.messages)
        version = self.questions.of(build).get(label.test)
        short = (each for text in said for each in self.short.get(key_of(text), ()))
        return (
            any(map(self.secrets.within, said))
            or self.is_pasted(label.output, "withheld")
            or any(
                (each.origin.board, each.origin.test) == (build.board, label.test)
                or (version and version.identity == each.question)
                for each in short
            )
        )

    def is_pasted(self, sample: str, *kinds: Hidden) -> bool:
        """Whether a label's or an example's answer is a piece of a secret, and no answer that is shown."""
        key, shown = key_of(sample), self.sample_is_shown.get(sample.strip())
        return not shown and is_long(sample, key) and any(key in self._joined[kind] for kind in kinds)

    @cached_property
    def _joined(self) -> dict[Hidden, bytes]:
        texts = self.secrets.texts.items()
        return {kind: b"\0".join(key for key, of in texts if of.kind == kind) for kind in get_args(Hidden)}

    def _is_public(self, key: bytes, text: _Text) -> bool:
        if text.role == _Role.QUESTION or not (key in self._witnesses or key in self._published):
            return False
        if key in self._published or len(set(self._witnesses[key].values())) >= MANY:
            return True
        frame = key.translate(None, _DIGITS)
        is_stock = 0 < len(key) - len(frame) <= _STOCK_DIGITS and self._replies[frame] >= MANY
        return text.role == _Role.ANSWER and is_stock and key in self._replies

    def _collect(self) -> None:
        for version in self.questions.versions:
            if version.private:
                self._collect_test(version)
        for pack in self.packs:
            versions = self.questions.of(pack.build)
            named = self.named.get((pack.build.board, pack.model), {})
            if named or any(version.private for version in versions.values()):
                for test, _, output, messages, _, _ in pack.rows():
                    if (own := versions.get(test)) and (own.private or test in named):
                        self._collect_run(own, pack.model, output, messages, named.get(test))

    def _collect_test(self, version: Version) -> None:
        test, origin = version.test, Origin("private", version.board, version.test.id)
        history = self.questions.histories[version.board, test.id]
        released = [key_of(text) for each in history if each.released for text in _texts_of(each)]
        asked = self.questions.asked_by(version)
        for role, texts in ((_Role.CONTEXT, _turns(test.messages)), (_Role.REFERENCE, _texts_of(version))):
            for text in texts:
                if not any(key_of(text) in each for each in released):
                    own = _Role.QUESTION if key_of(text) in asked else role
                    self._add([text], _Text(own, origin, version.question))
        self._asked |= asked
        self._add_answers(version, [t for t in test.expected if (key := key_of(t)) and not is_long(t, key)])

    def _collect_run(
        self, version: Version, model: str, output: str, messages: str | None, withheld: Origin | None
    ) -> None:
        origin = withheld or Origin("private", version.board, version.test.id)
        answer = _Text(_Role.WITHHELD if withheld else _Role.ANSWER, origin, version.question, model)
        said, context = parts_of_run(output, messages, with_questions=version.private)
        short = self._add(said, answer)
        self.sample_is_shown |= dict.fromkeys(self._samples.intersection(map(str.strip, said)), False)
        if context:
            given = set(_turns(version.test.messages))
            self._add((text for text in context if text not in given), answer._replace(role=_Role.CONTEXT))
        if short:
            self._add_answers(version, short)
        for text in short if withheld else ():
            self.short[key_of(text)][answer._replace(question=version.identity)] = None

    def _add(self, texts: Iterable[str], what: _Text) -> list[str]:
        """Gives the short ones."""
        short = []
        for text in texts:
            if is_long(text, key := key_of(text)):
                known = self._texts.setdefault(key, what)
                if known.question != what.question:
                    self._also[key] |= {known.question, what.question}
                if known.role < what.role:
                    self._texts[key] = what
            elif key:
                short.append(text)
        return short

    def _add_answers(self, version: Version, short: Sequence[str]) -> None:
        for question in self.questions.asked_by(version):
            self._answers[question].update(map(str.strip, short))

    def _search(self) -> None:
        for version in self.questions.versions:
            if not version.private:
                self._search_test(version)
        histories = self.questions.histories.items()
        always = {name for name, history in histories if all(version.private for version in history)}
        for pack in self.packs:
            board, versions = pack.build.board, self.questions.of(pack.build)
            named = self.named.get((board, pack.model), {})
            for test, repeat, output, messages, status, done_reason in pack.rows():
                pack.runs.add((test, repeat))
                if status != "ok" or done_reason:
                    shown = status if status != "ok" else f"done_reason_{done_reason}".lower()
                    pack.statuses[shown].add(test)
                if (board, test) not in always and test in versions:
                    witness = None if versions[test].private or test in named else versions[test]
                    self._search_run(pack, (test, repeat), output, messages, witness)

    def _search_test(self, version: Version) -> None:
        """A reply in its turns is quoted. A withheld answer is an instruction only if it echoes one."""
        messages, references = version.test.messages, set(map(key_of, version.test.expected))
        own = {key_of(version.last_turn), version.question, *references}
        replies = self._found(_turns(messages, "assistant"))
        for key in self._found([*_texts_of(version), *_turns(messages)]):
            role, _, question, _ = self._texts[key]
            if role == _Role.CONTEXT or not (
                key in replies or (role == _Role.WITHHELD and key not in question)
            ):
                self._witness(key, version)
            if (role == _Role.CONTEXT and key in own) or (role == _Role.ANSWER and key in references):
                self._published.add(key)

    def _search_run(
        self, pack: Pack, run: RunKey, output: str, messages: str | None, witness: Version | None
    ) -> None:
        said, context = parts_of_run(output, messages, with_questions=True)
        keys = [key_of(text) for text in said if len(text) <= 4 * _STOCK_BYTES]
        found = self._found(said)
        if holding := found + [key for key in keys if key in self.short]:
            pack.holding[run] = holding
        if not witness:
            return
        if not found:
            self.sample_is_shown |= dict.fromkeys(self._samples.intersection(map(str.strip, said)), True)
        brief = {key for key in keys if len(key) <= _STOCK_BYTES}
        self._replies.update(brief | {key.translate(None, _DIGITS) for key in brief})
        for key in found:
            text = self._texts[key]
            if text.role != _Role.WITHHELD or text.model != pack.model:
                self._witness(key, witness)
            if text.role == _Role.CONTEXT and key in map(key_of, said):
                self._published.add(key)
        for key in self._found(context):
            if self._texts[key].role == _Role.CONTEXT:
                self._witness(key, witness)

    def _found(self, texts: Iterable[str]) -> list[bytes]:
        return [key for key in self._finder.keys_in(texts) if key in self._texts]

    def _witness(self, key: bytes, version: Version) -> None:
        """A test counts once, under however many ids and in however many wordings it has stood."""
        text = self._texts[key]
        asked = self._also.get(key, {text.question})
        own = (each for each in asked if each and ("question", each) not in self.questions.common)
        if (
            text.role == _Role.CONTEXT
            or len(asked) > MANY
            or not any(each in version.question for each in own)
        ):
            same = (version.question, version.reference) if version.question else version.test.id
            self._witnesses[key][same] = version.board, version.test.id


def _packs(boards: Boards) -> Iterator[tuple[tuple[str, int], dict[tuple[str, str], Pack]]]:
    """For each board and number of a build: its packs, by model and name."""
    for board, builds in boards.items():
        held: dict[tuple[str, str], Pack] = {}
        for build in builds:
            own = ((model, name) for model, files in build.manifest.models.items() for name in files.packs)
            held = {each: held.get(each) or Pack(build, *each) for each in sorted(own)}
            yield (board, build.number), held


def _samples(boards: Boards) -> Iterator[str]:
    for build in (build for builds in boards.values() for build in builds):
        examples = (each for rule in build.part("rules").values() for each in rule.definition.examples)
        yield from ((each.output or "").strip() for each in (*examples, *build.part("labels")))


def _texts_of(version: Version) -> list[str]:
    return [version.last_turn, *texts_in(version.test, skipped="messages")]


def _turns(stored: str, role: str = "") -> list[str]:
    return [text for each in messages_of(stored) if role in ("", each["role"]) for text in said_in(each)]
