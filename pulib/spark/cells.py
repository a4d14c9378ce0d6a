"""The ids and texts that Spark hands over, made fit for use."""

import pyarrow as pa
import pyarrow.compute as pc

from pulib.errors import InputError
from pulib.formats import MAX_DOCUMENT_BYTES, too_large
from pulib.spark.passes import Batches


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
