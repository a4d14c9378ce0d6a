"""Ids and names, as people type them in cells."""

import json
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

_MISSING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n"}

BETWEEN_COLUMNS = "\n\n"  # A blank line, so that a title is a sentence of its own.


def is_missing(flag: str | None) -> bool:
    """Whether a yes/no cell holds what R, pandas, Excel or a database writes for no value.

    >>> [is_missing(each) for each in ("NA", "NaN", "NULL", None, "N")]
    [True, True, True, True, False]
    """
    return flag is None or flag.strip().lower() in _MISSING


def id_text(ids: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Ids as people type them in a list. pandas turns 7 into 7.0 once an id is missing.

    >>> [id_text(pa.array([each]))[0].as_py() for each in (20270102000001.0, 2.5, " 7.0")]
    ['20270102000001', '2.5', '7']
    """
    if pa.types.is_floating(ids.type) or pa.types.is_nested(ids.type):
        ids = pa.array([each if each is None else repr(each) for each in ids.to_pylist()])
    if pa.types.is_binary(ids.type) or pa.types.is_large_binary(ids.type):
        ids = pa.array(map(_binary_text, ids.to_pylist()), pa.string(), size=len(ids))
    trimmed = pc.utf8_trim_whitespace(ids.cast(pa.string()))
    return pc.replace_substring_regex(trimmed, r"^(\d+)\.0$", r"\1")


def _binary_text(value: bytes | None) -> str | None:
    r"""
    >>> _binary_text(b"doc-7"), _binary_text(b"\x00\xff")
    ('doc-7', '0x00ff')
    """
    if value is None:
        return None
    text = value.decode(errors="surrogateescape")
    return text if text.isprintable() else f"0x{value.hex()}"


def names_in(cell: Any) -> list[str]:
    """The names in a cell that holds one, a list, or a list as JSON.

    >>> names_in(" sport "), names_in('["a", "b"]'), names_in([7.0]), names_in(float("nan"))
    (['sport'], ['a', 'b'], ['7'], [])
    """
    if isinstance(cell, str) and cell.startswith("["):
        try:
            cell = json.loads(cell)
        except ValueError:
            return [cell.strip()]
    values = [each for each in (cell if isinstance(cell, list) else [cell]) if each is not None]
    # pandas turns a column of numbers into floats once one is missing.
    names = [f"{v:.15g}".replace("nan", "") if isinstance(v, float) else str(v) for v in values]
    return list(filter(None, map(str.strip, names)))
