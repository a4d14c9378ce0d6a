"""The ids and texts that Spark hands over, made fit for use."""

import pyarrow as pa
import pyarrow.compute as pc

from pulib.errors import InputError
from pulib.formats import MAX_DOCUMENT_BYTES, too_large
from pulib.spark.passes import Batches


def id_text(ids: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Ids as people type them in a list. pandas turns 7 into 7.0 once an id is missing.

    >>> [id_text(pa.array([each]))[0].as_py() for each in (20270102000001.0, 2.5, " 7.0")]
    ['20270102000001', '2.5', '7']
    """
    if pa.types.is_floating(ids.type):
        ids = pa.array([each if each is None else repr(each) for each in ids.to_pylist()])
    trimmed = pc.utf8_trim_whitespace(ids.cast(pa.string()))
    return pc.replace_substring_regex(trimmed, r"^(\d+)\.0$", r"\1")


def checked_texts(batches: Batches) -> Batches:
    """Refuse, by its id, a row that is too large or that is not UTF-8, as Parquet allows."""
    for batch in batches:
        if not _is_valid(batch):
            row = next(
                batch[i : i + 1] for i in range(len(batch)) if not _is_valid(batch[i : i + 1])
            )
            name = row["id"][0] if _is_valid(row["id"]) else row["id"].view(pa.binary())[0]
            raise InputError(
                f"The row of the document {name} is not valid UTF-8. "
                "Decode it properly before writing the Parquet file."
            )
        oversize = pc.greater(pc.binary_length(batch["text"]), MAX_DOCUMENT_BYTES)
        if pc.any(oversize).as_py():
            raise too_large(f"The document {batch['id'].filter(oversize)[0]}")
        yield batch


def checked_table(table: pa.Table) -> pa.Table:
    return pa.Table.from_batches(checked_texts(iter(table.to_batches())))


def _is_valid(data: pa.RecordBatch | pa.Array) -> bool:
    try:
        data.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
