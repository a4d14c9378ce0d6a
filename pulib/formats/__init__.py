"""Strict, streaming readers of local CSV, TSV, JSON, Excel and text files. No Spark.

Spark's own readers of these formats drop and garble rows without a word. Here a file gives the
right rows, or an InputError that names the place, the cause and the remedy.
"""

from pulib.formats.answers import parse_answer
from pulib.formats.columns import MissingColumn, match_column, naming_options
from pulib.formats.file import FileOptions
from pulib.formats.folder import is_readable
from pulib.formats.limits import MAX_DOCUMENT_BYTES, too_large
from pulib.formats.reader import TableReader

__all__ = [
    "MAX_DOCUMENT_BYTES",
    "FileOptions",
    "MissingColumn",
    "TableReader",
    "is_readable",
    "match_column",
    "naming_options",
    "parse_answer",
    "too_large",
]
