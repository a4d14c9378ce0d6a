"""A block of documents as one DataFrame row of Arrow IPC streams. Token stores hold these rows."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from pulib.learn.block import Block
from pulib.text.documents import Documents
from pulib.text.vocabulary import TermCounts

DOCUMENTS_SCHEMA = "rows binary, terms binary, counts binary"
BLOCK_SCHEMA = "counts binary"


def pack_documents(documents: Documents) -> pa.RecordBatch:
    counted = documents.counted
    counts = _matrix_table(counted.counts, digest=counted.digests)
    return _row(rows=documents.rows, terms=pa.table({"term": counted.terms}), counts=counts)


def unpack_documents(batches: Iterable[pa.RecordBatch]) -> Iterator[Documents]:
    """Where the `rows` column was not selected, the documents have none."""
    for row in _rows(batches):
        terms, counts = row["terms"]["term"].combine_chunks(), row["counts"]
        counted = TermCounts(terms, _matrix(counts, len(terms)), counts["digest"].to_numpy())
        yield Documents(row.get("rows", counts.select([])), counted)


def pack_block(block: Block) -> pa.RecordBatch:
    return _row(counts=_matrix_table(block.counts, key=block.keys))


def unpack_blocks(batches: Iterable[pa.RecordBatch], terms: int, topics: int) -> Iterator[Block]:
    for row in _rows(batches):
        keys = row["counts"]["key"].to_numpy()
        yield Block(_matrix(row["counts"], terms), keys, np.zeros((len(keys), topics), np.int8))


def _matrix_table(counts: csr_array, **columns: np.ndarray) -> pa.Table:
    def lists(values: np.ndarray) -> pa.ListArray:
        narrowest = values.astype(np.min_scalar_type(values.max(initial=0)))
        return pa.ListArray.from_arrays(counts.indptr.astype(np.int32), narrowest)

    return pa.table({**columns, "terms": lists(counts.indices), "counts": lists(counts.data)})


def _matrix(table: pa.Table, width: int) -> csr_array:
    terms, counts = table["terms"].chunk(0), table["counts"].chunk(0)
    parts = (counts.values, terms.values, terms.offsets)
    return csr_array(tuple(p.to_numpy().astype(np.int32) for p in parts), shape=(len(table), width))


def _row(**tables: pa.Table) -> pa.RecordBatch:
    return pa.record_batch({name: [_stream(table)] for name, table in tables.items()})


def _rows(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, pa.Table]]:
    for batch in batches:
        for row in range(len(batch)):
            yield {
                name: pa.ipc.open_stream(batch[name][row].as_buffer()).read_all()
                for name in batch.column_names
            }


def _stream(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table.combine_chunks())
    return sink.getvalue().to_pybytes()
