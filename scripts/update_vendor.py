"""Fetch the libraries that sites run in the browser, into site/vendor/. Needs npm.

python scripts/update_vendor.py
"""

import shutil
import subprocess
import tarfile
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from rankpress.site.theme.assets import VENDOR

# Each package's files that are kept, with the name or the folder that they get.
PACKAGES = {
    "katex@0.19.6": {
        "LICENSE": "LICENSE",
        "dist/katex.min.js": "katex.min.js",
        "dist/katex.min.css": "katex.min.css",
        "dist/fonts/*.woff2": "fonts/",
    },
    "markdown-it@15.2.2": {"LICENSE": "LICENSE", "dist/browser/*.esm.min.mjs": "markdown-it.min.js"},
}


def fetch(package: str, kept: dict[str, str]) -> None:
    folder = VENDOR / package.partition("@")[0]
    shutil.rmtree(folder, ignore_errors=True)
    with TemporaryDirectory() as scratch:
        subprocess.run(["npm", "pack", "--silent", package], cwd=scratch, check=True)
        with tarfile.open(next(Path(scratch).iterdir())) as archive:
            for member in archive:
                for pattern, name in kept.items():
                    if fnmatch(member.name, f"package/{pattern}") and (file := archive.extractfile(member)):
                        target = (
                            folder / name / Path(member.name).name if name.endswith("/") else folder / name
                        )
                        target.parent.mkdir(parents=True, exist_ok=True)
                        target.write_bytes(file.read())


if __name__ == "__main__":
    for each in PACKAGES.items():
        fetch(*each)
