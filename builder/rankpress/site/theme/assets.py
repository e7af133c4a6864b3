"""The scripts in static/ and the styles in styles/, with the catalogue and the libraries beside them."""

import json
from importlib.util import find_spec
from pathlib import Path

from rankpress.model.digests import digest, digest_bytes
from rankpress.model.reasons import REASONS
from rankpress.site.i18n.terms import terms
from rankpress.site.i18n.wording import Wording

STATIC = Path(__file__).parent.parent / "static"
STYLES = STATIC.with_name("styles")
VENDOR = STATIC.with_name("vendor")  # written by scripts/update_vendor.py


def assets_folder(words: Wording) -> str:
    """Named by a hash, so that no browser runs yesterday's script on today's data."""
    hashes = {name: digest_bytes(data) for name, data in _files(words).items()}
    return f"assets/rankpress-{digest(hashes)[:8]}"


def write_assets(words: Wording, target: Path) -> None:
    folder = target / assets_folder(words)
    folder.mkdir(parents=True)
    for name, data in _files(words).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    # Found without importing Plotly: the figures are plain data, and only the browser draws them.
    plotly = find_spec("plotly")
    if plotly and plotly.origin:
        script = Path(plotly.origin).parent / "package_data" / "plotly.min.js"
        # Not shutil.copyfile, whose error for a full disk names the file that it reads.
        (folder / script.name).write_bytes(script.read_bytes())


def _files(words: Wording) -> dict[str, bytes]:
    language = {
        "locale": str(words.locale).replace("_", "-"),
        "percent": words.percent_signs,
        "terms": terms(words),
        "catalogue": words.for_scripts | {key: words.translate(text) for key, text in REASONS.items()},
    }
    styles = b"".join(path.read_bytes() for path in sorted(STYLES.glob("*.css")))
    scripts = sorted(STATIC.rglob("*.js"))
    libraries = sorted(path for path in VENDOR.rglob("*") if path.is_file())
    return {
        **{path.relative_to(STATIC).as_posix(): path.read_bytes() for path in scripts},
        **{path.relative_to(VENDOR.parent).as_posix(): path.read_bytes() for path in libraries},
        "rankpress.css": styles,
        "language.js": f"export default {json.dumps(language, ensure_ascii=False)};\n".encode(),
    }
