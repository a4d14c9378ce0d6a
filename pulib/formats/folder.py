"""Choose the files of an input to read."""

from pathlib import PurePath

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".xlsx", ".txt")


def is_readable(file_name: str) -> bool:
    """
    >>> [is_readable(name) for name in ("news.CSV.gz", "notes.md")]
    [True, False]
    """
    return PurePath(file_name.lower().removesuffix(".gz")).suffix in SUFFIXES
