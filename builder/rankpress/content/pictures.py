"""The pictures of tests and conversations, on a board that has `pictures: true`."""

import re
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any

from rankpress.content.decoding.json_files import AS_TYPED
from rankpress.model.board import is_address
from rankpress.model.digests import digest_bytes
from rankpress.model.problems import ContentError, Place, Problem

MAX_BYTES = 10_000_000
MAX_PIXELS = 50_000_000
SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "MPO": ".jpg", "GIF": ".gif", "WEBP": ".webp"}
_PICTURE_TYPE = re.compile(r"(?:input_)?image(?:_url)?")
# Where OpenAI, Anthropic, Google, Bedrock and chat templates keep a picture inside its block.
_WRAPPERS = ("image_url", "source", "inline_data", "inlineData", "file_data", "fileData", "image")
_ADDRESSES, _DATA = ("url", "path", "file_uri", "fileUri"), ("data", "bytes")

Pictures = dict[str, Path | bytes]  # by name: the hash of the content, and a suffix


def split_pictures(chat: Any) -> tuple[Any, list[str]]:
    """Messages with the text [image] for each picture, and those pictures in order, as they were given."""
    sources: list[str] = []

    def without(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(without, value))
        if not isinstance(value, dict):
            return value
        if _is_picture(value):
            sources.append(_source(value))
            return {"type": "text", "text": "[image]"}
        return {key: without(item) if key in ("content", "parts") else item for key, item in value.items()}

    with suppress(ValueError, RecursionError):
        text_only = without(AS_TYPED.decode(chat) if isinstance(chat, str) else chat)
        if sources:
            return text_only, sources
    return chat, []


def _is_picture(block: dict[str, Any]) -> bool:
    if isinstance(kind := block.get("type"), str):
        return bool(_PICTURE_TYPE.fullmatch(kind))
    inner: dict[str, Any] = next((block[key] for key in _WRAPPERS if isinstance(block.get(key), dict)), {})
    is_bedrock = "format" in inner and "source" in inner
    return is_bedrock or str(inner.get("mime_type") or inner.get("mimeType")).startswith("image/")


def _source(block: Any) -> str:
    """A path, an address or a data URL. Empty for a picture that only the provider has."""
    if not isinstance(block, dict):
        return block if isinstance(block, str) else ""
    if data := next((block[key] for key in _DATA if isinstance(block.get(key), str)), None):
        return f"data:;base64,{data}"
    return _source(next(filter(None, map(block.get, (*_WRAPPERS, *_ADDRESSES))), None))


@dataclass
class Album:
    """Checks pictures, and names them by their content."""

    folder: Path | None  # that paths start from, and may not leave. None: a path is not followed
    pictures: Pictures = field(default_factory=dict)
    _names: dict[str, str] = field(default_factory=dict)

    def name_of(self, source: str, place: Place) -> str:
        """An address stays as it is, since it is never fetched."""
        if not source or is_address(source):
            return source
        if source.startswith("data:"):
            data = _decoded(source, place)
            return self._add(data, data, "a picture in this row", place)
        if self.folder and source not in self._names:
            path = picture_file(source, self.folder, place)
            self._names[source] = self._add(path.read_bytes(), path, source, place)
        return self._names.get(source, "")

    def _add(self, data: bytes, kept: Path | bytes, label: str, place: Place) -> str:
        stem = digest_bytes(data)[:32]
        known = (stem + suffix for suffix in SUFFIXES.values() if stem + suffix in self.pictures)
        name = next(known, None) or stem + _suffix(data, label, place)
        self.pictures[name] = kept
        return name


def picture_file(source: str, folder: Path, place: Place) -> Path:
    """Links are followed first, so that none leads out of the folder."""
    path = folder / source.replace("\\", "/")
    try:
        is_inside, is_file = path.resolve().is_relative_to(folder.resolve()), path.is_file()
    except (OSError, ValueError, RuntimeError):
        is_inside, is_file = True, False
    if not is_inside:
        fix = "Move the picture into that folder, and give its path from there, such as images/1.png."
        raise ContentError(Problem(place, f"{source:.200} is outside {folder}.", fix))
    if not is_file:
        fix = f"Give its path from {folder}, such as images/1.png."
        raise ContentError(Problem(place, f"there is no picture {source:.200}.", fix))
    _refuse_large(path.stat().st_size, source, place)
    return path


def _decoded(url: str, place: Place) -> bytes:
    encoded = url.partition(",")[2]
    _refuse_large(len(encoded) * 3 // 4, "a picture in this row", place)
    try:
        return b64decode(encoded + "==", altchars=b"-_" if "-" in encoded or "_" in encoded else None)
    except ValueError:
        fix = "Write it as data:image/png;base64,... or give a path."
        raise ContentError(Problem(place, "a picture in this row is not valid base64.", fix)) from None


def _refuse_large(size: int, label: str, place: Place) -> None:
    if size > MAX_BYTES:
        what = f"{label:.200} has {size / 1e6:,.1f} MB, and a picture may have {MAX_BYTES // 10**6}."
        raise ContentError(Problem(place, what, "Make it smaller, or give its address instead."))


def _suffix(data: bytes, label: str, place: Place) -> str:
    """By what the file holds, whatever its name says. An SVG can hold scripts, and is refused."""
    import warnings

    from PIL import Image

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP")) as picture,
        ):
            picture.verify()
            if picture.width * picture.height <= MAX_PIXELS:
                return SUFFIXES[str(picture.format)]
    except Image.DecompressionBombError:
        pass
    except (OSError, SyntaxError, ValueError):
        what = f"{label:.200} is not a PNG, JPEG, GIF or WebP picture, or it is damaged."
        raise ContentError(Problem(place, what, "Save it as PNG or JPEG.")) from None
    what = f"{label:.200} has more than {MAX_PIXELS // 10**6} million pixels."
    raise ContentError(Problem(place, what, "Make it smaller, or give its address instead."))
