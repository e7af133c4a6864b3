"""Hashes that name content, whatever file it came from."""

import json
from hashlib import sha256
from typing import Any


def canonical(data: Any) -> bytes:
    return json.dumps(data, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()


def digest_bytes(data: bytes) -> str:
    return sha256(data).hexdigest()


def digest(data: Any) -> str:
    return digest_bytes(canonical(data))
