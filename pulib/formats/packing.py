"""Compressed files, known by their last suffix."""

import bz2
import io
import lzma
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import pyarrow as pa
from isal import igzip, isal_zlib

DAMAGE = (EOFError, isal_zlib.error, lzma.LZMAError)
"""What the libraries raise for bad data, besides an OSError that has no number."""


def _through_arrow(codec: str, path: Path) -> Any:
    return io.BufferedReader(pa.CompressedInputStream(path.open("rb"), codec))


_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": igzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": partial(_through_arrow, "zstd"),
    ".zstd": partial(_through_arrow, "zstd"),
    ".lz4": partial(_through_arrow, "lz4"),
}


def open_unpacked(path: Path) -> io.BufferedReader:
    opener = _OPENERS.get(path.suffix.lower())
    if opener and not path.stat().st_size:
        raise EOFError("it has no bytes")
    return opener(path) if opener else path.open("rb")


def format_of(file_name: str) -> str:
    """
    >>> format_of("2026/News.CSV.gz"), format_of("wiki_00.bz2")
    ('.csv', '')
    """
    path = PurePath(file_name.lower())
    return PurePath(path.stem).suffix if path.suffix in _OPENERS else path.suffix
