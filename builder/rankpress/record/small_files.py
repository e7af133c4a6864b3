"""The rows of small Parquet files that this process has read or written, by the checksum of their bytes.

Opening such a file costs more than its rows do. Long histories and large suites read thousands, most twice.
"""

import pickle
from collections.abc import Hashable
from pathlib import Path
from typing import Any

from rankpress.model.digests import file_checksum

_SMALL_BYTES = 20_000
_MOST_BYTES = 80_000_000  # for all that is kept


class SmallFiles:
    def __init__(self) -> None:
        self._kept: dict[Hashable, bytes] = {}  # pickled, which takes a tenth of the memory
        self._bytes = 0

    def key(self, table: Hashable, path: Path) -> Hashable | None:
        """None for a file that is not small."""
        return (table, file_checksum(path)) if path.stat().st_size <= _SMALL_BYTES else None

    def get(self, key: Hashable) -> Any:
        return pickle.loads(self._kept[key]) if key in self._kept else None

    def put(self, key: Hashable, values: Any) -> None:
        if self._bytes > _MOST_BYTES:
            self._kept, self._bytes = {}, 0
        self._kept[key] = data = pickle.dumps(values)
        self._bytes += len(data)


SMALL_FILES = SmallFiles()
