"""The last check: no long text of a private test or a withheld answer is anywhere in the finished site.

It is there for what the redaction has missed, so it works out the secrets anew and imports nothing of that.
In doubt it lets a text pass, since it must never stop an ordinary site: it asks less of a public text.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from rankpress.content.pictures import SUFFIXES
from rankpress.model.digests import file_digest
from rankpress.model.layout import SITE
from rankpress.model.problems import Place, Problem, stop_at
from rankpress.pipeline.leaks.record import Boards, Record, Secret, TestName
from rankpress.pipeline.leaks.searching import (
    SEARCHED,
    SHORTEST,
    Needles,
    folded,
    folded_each,
    lines_of,
    texts_of,
)

_LONG, _MANY = 20, 3
_STOCK = 60  # a private answer up to this many bytes, with a number in it, may be given to another test too
_MOST_PROBLEMS = 10
_PACKAGE = Path(__file__).parent.parent.parent
_WORDING = "site/**/*.html", "site/**/*.p[oy]", "model/reasons.py", "changelog/*.py", "content/ready/*/*"
_FIX = (
    "If it stands in a page, note, id or name of yours, take it out there: those are published as they are.\n"
    "  If not, rankpress has missed it: please report that. The site was not changed."
)


def refuse_leaks(boards: Boards, folder: Path) -> None:
    """Raises if the site in `folder` holds a secret."""
    record = Record(boards)
    if record.has_secrets:
        stop_at([*_leaks(record, folder), *_pictures(record, folder)][:_MOST_PROBLEMS])


def _leaks(record: Record, folder: Path) -> Iterator[Problem]:
    secrets = _by_needle(record.secrets())
    needles, hits = Needles(secrets), dict[Path, set[bytes]]()
    for path in sorted(path for path in folder.rglob("*") if path.suffix in SEARCHED and path.is_file()):
        searched = folded(lines := lines_of(path))
        found = {
            needle
            for at, needle in needles.found_in(searched)
            if secrets[needle].kind != "part" or searched.startswith(b'"%b"' % needle, at - 1)
        }
        for text, part, needle in needles.clipped_in(lines):
            secrets.setdefault(part, Secret(text, "part", secrets[needle].test))
            found.add(part)
        if found:
            hits[path] = found
    suspects = {needle: secrets[needle] for found in hits.values() for needle in found}
    unexplained = _unexplained(suspects, record, folder) if suspects else set()
    told: set[TestName] = set()
    for path, found in hits.items():
        shown = b"\0".join(map(_plain, texts_of(path))).decode() if found & unexplained else ""
        for secret in sorted(suspects[needle] for needle in found & unexplained):
            if secret.test not in told and _stands_in(secret, shown):
                told.add(secret.test)
                yield _problem(secret, SITE / path.relative_to(folder))


def _pictures(record: Record, folder: Path) -> Iterator[Problem]:
    """The record names a picture by its hash."""
    shared = Counter(
        picture for picture, _ in {(p, name) for name, t in record.public_tests for p in t.images}
    )
    owners = {Path(p).stem: name for name, t in record.private_tests for p in t.images if shared[p] < _MANY}
    for path in sorted(folder.rglob("*")) if owners else ():
        if path.suffix in SUFFIXES.values() and (test := owners.get(file_digest(path)[:32])):
            yield _problem(Secret("", "picture", test), SITE / path.relative_to(folder))


def _problem(secret: Secret, path: Path) -> Problem:
    """It does not quote the text, since logs may be public."""
    what = {
        "prompt": "the prompt of the private test",
        "text": "a text of the private test",
        "answer": "an answer to the private test",
        "withheld": "a withheld answer to test",
        "picture": "a picture of the private test",
        "part": "a part of a secret text of test",
    }[secret.kind]
    board, test = secret.test
    return Problem(Place(path.as_posix()), f"this file would publish {what} {test} of board {board}.", _FIX)


def _by_needle(secrets: Iterable[Secret]) -> dict[bytes, Secret]:
    """Where a part is another secret too, it counts as that."""
    listed = sorted(
        (each for each in secrets if len(each.text) >= _LONG), key=lambda each: each.kind != "part"
    )
    needles = folded_each(secret.text for secret in listed)
    return {needle: secret for needle, secret in zip(needles, listed, strict=True) if len(needle) >= SHORTEST}


def _unexplained(suspects: Mapping[bytes, Secret], record: Record, folder: Path) -> set[bytes]:
    """Those that are neither shared by public tests, nor the site's own words, nor a published name."""
    needles, holders, askers = Needles(suspects), defaultdict(set), defaultdict(set)

    def held_by(values: Iterable[object]) -> set[bytes]:
        return {needle for _, needle in needles.among(values)}

    for group in record.public_texts():
        for at, needle in needles.among(texts for _, texts in group):
            holders[needle].add(group[at][0])
    for name, questions in record.questions():
        for question in folded_each(questions):
            askers[question].add(name)
    references = held_by(test.expected for _, test in record.public_tests)

    def is_shared(needle: bytes, secret: Secret) -> bool:
        count = len((askers if secret.kind == "prompt" else holders)[needle])
        stock = secret.kind == "answer" and len(needle) <= _STOCK and re.search("[0-9]", secret.text)
        enough = 1 if stock or secret.kind == "part" else _MANY
        return count >= enough or (secret.kind == "answer" and needle in references)

    if not (left := {needle for needle, secret in suspects.items() if not is_shared(needle, secret)}):
        return left
    files = [folder / "404.html", *(path for pattern in _WORDING for path in _PACKAGE.glob(pattern))]
    words = held_by(path.read_text("utf-8", "replace") for path in files if path.is_file())
    return left - words - {needle for needle in held_by(record.names()) if suspects[needle].kind != "prompt"}


def _plain(text: str) -> bytes:
    return b" ".join(text.casefold().encode(errors="replace").split())


def _stands_in(secret: Secret, shown: str) -> bool:
    """In a text, and not amid a word or a number: test 1 does not stand in test 12.

    A part counts only as a whole cell or paragraph.
    """
    text, start = _plain(secret.text).decode(), -1
    if secret.kind == "part":
        return f"\0{text}\0" in f"\0{shown}\0"
    while (start := shown.find(text, start + 1)) >= 0:
        pairs = (shown[max(at - 1, 0) : at + 1] for at in (start, start + len(text)))
        if not any(len(pair) == 2 and pair.isalnum() and max(pair) < "\u0e00" for pair in pairs):
            return True
    return False
