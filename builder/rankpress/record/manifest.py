"""build.json: what a build is made of, and the hash of every file that it uses."""

from rankpress.model.digests import digest_bytes
from rankpress.model.schema import Frozen

FORMAT = 2
MANIFEST = "build.json"
SEAL = "build.sha256"
OBJECTS = "objects"


class ModelFiles(Frozen):
    runs: str  # the hash of its runs, however they are packed
    count: int
    chars: int
    packs: tuple[str, ...]
    results: str  # one row for each run, in the same order
    scores: str  # the hash of the results without their reasons
    verdicts: str | None = None  # the hash of those that its results rest on, however they are packed
    verdict_packs: tuple[str, ...] = ()
    slices: int = 1  # a large model is scored in this many ranges of tests
    superseded: int = 0  # runs in the content that newer ones have replaced


class Manifest(Frozen):
    format: int
    number: int
    date: str
    revision: int = 1  # of the scoring: see scoring/revision.py
    versions: dict[str, str]
    previous: str | None  # the byte hash of the manifest before this one
    input: str
    snapshot: dict[str, str]  # part to object
    models: dict[str, ModelFiles]
    votes: tuple[str, ...] = ()  # their packs
    files: dict[str, str]  # every object and file that the build uses, with its byte hash


def seal_of(manifest: bytes) -> bytes:
    """In the format of sha256sum."""
    return f"{digest_bytes(manifest)}  {MANIFEST}\n".encode()
