"""Which tests are private: those that say so, and those that ask the same in any build of any board."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rankpress.model.board import Test
from rankpress.model.conversations import messages_of
from rankpress.record.build import Build
from rankpress.site.data.privacy.finder import Finder, Found, is_long, key_of
from rankpress.site.data.privacy.secrets import MANY

Boards = Mapping[str, Sequence[Build]]  # by name, build 1 first
Mark = tuple[str, bytes]

_DISTINCT_BYTES = 4  # a shorter reference, such as B or 42, fits many questions
_UNIQUE_BYTES = 34  # two tests do not share a reference of this length by chance
_END_BYTES = 20  # a small edit leaves the start or the end of a prompt as it was


@dataclass(eq=False)
class Version:
    """A test as a series of builds holds it."""

    board: str
    test: Test
    first: int  # the numbers of those builds
    last: int
    private: bool = False
    released: bool = False  # it was private, and its owner has said `private: false` since
    follows: "Version | None" = None  # the private test whose text it holds

    @cached_property
    def question(self) -> bytes:
        return key_of(self.test.prompt or self.test.description)

    @cached_property
    def last_turn(self) -> str:
        """What it asks, without instructions, examples and earlier turns."""
        asked = [each["content"] for each in messages_of(self.test.messages) if each["role"] == "user"]
        if len(asked) == 1 or (asked and is_long(asked[-1], key_of(asked[-1]))):
            return str(asked[-1])
        return self.test.prompt or self.test.description

    @cached_property
    def reference(self) -> bytes:
        test = self.test
        return key_of(" ".join((*test.expected, *test.values.values(), *test.must, *test.must_not)))

    @property
    def identity(self) -> bytes:
        return (self.question or self.reference) + "".join(self.test.images).encode()

    @cached_property
    def marks(self) -> set[Mark]:
        """The texts by which it may be recognised."""
        question, reference = self.question, self.reference
        marks = {("reference", reference)} if reference else set()
        if question:
            parts = {"both": question, "start": question[:_END_BYTES], "end": question[-_END_BYTES:]}
            marks |= {(kind, part + b"\0" + reference) for kind, part in parts.items()}
            marks |= {("question", question), ("question", key_of(self.last_turn) or question)}
        return marks


class Questions:
    def __init__(self, boards: Boards) -> None:
        self._boards = boards
        self.histories: dict[tuple[str, str], list[Version]] = defaultdict(list)  # by board and id
        self._in_build: dict[tuple[str, int], dict[str, Version]] = {}  # by board and number
        for build in (build for builds in boards.values() for build in builds):
            self._add(build)
        self.versions = [version for history in self.histories.values() for version in history]
        if any(version.test.private for version in self.versions):
            self._mark_declared()
            self._mark_copies()
        self.private_tests: dict[str, list[Test]] = defaultdict(list)  # by board
        for version in (version for version in self.versions if version.private):
            self.private_tests[version.board].append(version.test)

    def of(self, build: Build) -> dict[str, Version]:
        """By id."""
        return self._in_build[build.board, build.number]

    def asked_by(self, version: Version) -> set[bytes]:
        """Its question and its last turn, unless they are instructions."""
        return {key for kind, key in self._own_marks(version) if kind == "question"}

    @cached_property
    def secret_pictures(self) -> frozenset[str]:
        """Those of private tests. As with a text, one that many public tests share is no secret."""
        uses = {(v.board, v.test.id, each) for v in self.versions if not v.private for each in v.test.images}
        public = Counter(picture for _, _, picture in uses)
        private = (picture for version in self.versions if version.private for picture in version.test.images)
        return frozenset(picture for picture in private if public[picture] < MANY)

    def _add(self, build: Build) -> None:
        board, number = build.board, build.number
        before, own = self._in_build.get((board, number - 1), {}), {}
        for name, test in build.part("tests").items():
            if not ((version := before.get(name)) and version.test == test):
                self.histories[board, name].append(version := Version(board, test, number, number))
            version.last, own[name] = number, version
        self._in_build[board, number] = own

    @cached_property
    def common(self) -> set[Hashable]:
        """Instructions that stand for a question anywhere, and by board the other marks that tell nothing."""
        common: set[Hashable] = set()
        parts = {(board, b.manifest.snapshot["tests"]): b for board, all in self._boards.items() for b in all}
        for (board, _), build in parts.items():
            holders: dict[Mark, list[Version]] = defaultdict(list)
            for version in self.of(build).values():
                for mark in version.marks:
                    holders[mark].append(version)
            for mark, together in (each for each in holders.items() if len(each[1]) > 1):
                if mark[0] in ("question", "both"):
                    if sum(not version.test.private for version in together) >= MANY:
                        common.add(mark)
                elif len(together) > 2 or len({(each.question, each.reference) for each in together}) > 1:
                    common.add((board, mark))
        return common

    def _own_marks(self, version: Version) -> set[Mark]:
        common = self.common
        return {mark for mark in version.marks if mark not in common and (version.board, mark) not in common}

    def _mark_declared(self) -> None:
        """All that a private id has stood for is private, unless it was released or moved to another id."""
        last_seen = {(v.board, v.identity): v for v in sorted(self.versions, key=lambda v: v.last)}
        for history in self.histories.values():
            if not (declared := [at for at, version in enumerate(history) if version.test.private]):
                continue
            secret = {history[at].identity for at in declared}
            released = {version.identity for version in history[declared[-1] + 1 :]}
            for version in history:
                newest = last_seen[version.board, version.identity]
                mark = "question" if version.question else "reference", version.question or version.reference
                moved = newest.last > version.last and newest.test.id != version.test.id
                version.released = version.identity in released
                version.private = not version.released and (
                    version.identity in secret or not (moved and mark in self._own_marks(version))
                )

    def _mark_copies(self) -> None:
        """Two versions are one test if they share a key. A copy may have copies in turn."""
        holders: dict[Hashable, list[Version]] = defaultdict(list)
        for version in self.versions:
            for key in () if version.private or version.released else self._keys(version, is_source=False):
                holders[key].append(version)
        sources = [version for version in self.versions if version.private]
        while sources:
            same = [(copy, s) for s in sources for k in self._keys(s, True) for copy in holders.pop(k, ())]
            found, sources = [*same, *self._wrapped(sources)], []
            for copy, source in found:
                if not copy.private:
                    copy.private, copy.follows = True, source.follows or source
                    sources.append(copy)

    def _keys(self, version: Version, is_source: bool) -> Iterator[Hashable]:
        """The less a mark tells, the more else must agree: the id, or the moment of a renaming."""
        board, name, reference = version.board, version.test.id, version.reference
        history = self.histories[board, name]
        # A renamed test arrives in the build in which its old id leaves.
        renamed = board, history[0].first if is_source else history[-1].last + 1
        for mark in self._own_marks(version) if is_source else version.marks:
            size = len(reference) if mark[0] == "reference" else 0
            if mark[0] in ("question", "both") or size >= _UNIQUE_BYTES:
                yield mark
            elif size >= _DISTINCT_BYTES:
                yield from ((renamed, mark), (None, name, mark))  # on any board
            elif mark[0] in ("start", "end") or not version.question:
                yield from ((renamed, mark), (board, name, mark))
            elif len(history) > 1:
                yield board, name, mark
        for other in self._renamed_boards[board] if is_source else [board]:
            yield other, name, version.question, reference

    @cached_property
    def _renamed_boards(self) -> dict[str, list[str]]:
        """For each board: itself, and those that have the same runs of some model."""
        runs = {
            board: {board, *(files.runs for build in builds for files in build.manifest.models.values())}
            for board, builds in self._boards.items()
        }
        return {a: [b for b in runs if runs[a] & runs[b]] for a in runs}

    def _wrapped(self, sources: Sequence[Version]) -> Iterator[tuple[Version, Version]]:
        """Those that ask a private question amid other words, and do not just give it as an example."""
        asked = {
            key: source
            for source in sources
            if is_long(source.last_turn, key := key_of(source.last_turn))
            and ("question", key) not in self.common
        }
        finder, quoting = Finder(asked), []
        for version in self.versions:
            for found in () if version.private or version.released else finder.find(version.last_turn):
                source = asked[found.key]
                quoting.append((version, source, _is_example(version, found, source)))
        users = Counter(source for source, _ in {(source, each.question) for each, source, _ in quoting})
        return ((copy, source) for copy, source, example in quoting if not example and users[source] < MANY)


def _is_example(version: Version, quoted: Found, source: Version) -> bool:
    """Its reference follows it, or its label, such as Q:, comes again."""
    label = version.last_turn[: quoted.start].rpartition("\n")[2].strip()
    after = version.last_turn[quoted.end :]
    solved = any(key_of(text) in key_of(after) for text in source.test.expected)
    return (solved and version.reference != source.reference) or bool(label and f"\n{label}" in after)
