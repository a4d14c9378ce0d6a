"""One input, a file or a folder of files, as a stream of Arrow batches."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from pulib.formats.file import FileOptions


class Source:
    def __init__(
        self,
        path: Path,
        name: str,
        required: Sequence[str],
        optional: Sequence[str],
        options: FileOptions,
    ) -> None:
        self.found: set[str] = set()
        self.skipped: list[str] = []
        self.integers: set[str] = set()

    def batches(self) -> Iterator[pa.RecordBatch]:
        raise NotImplementedError
