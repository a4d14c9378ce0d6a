"""A block of documents as one DataFrame row of Arrow IPC streams. Token stores hold these rows."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from pulib.learn.block import Block
from pulib.text.documents import Documents
from pulib.text.embeddings import no_embeddings
from pulib.text.vocabulary import TermCounts

DOCUMENTS_SCHEMA = "rows binary, terms binary, counts binary, embeddings binary"
BLOCK_SCHEMA = "counts binary"


def pack_documents(documents: Documents) -> pa.RecordBatch:
    counted = documents.counted
    counts = _matrix_table(counted.counts, digest=counted.digests)
    terms, embeddings = pa.table({"term": counted.terms}), _embedding_table(counted.embeddings)
    return _row(rows=documents.rows, terms=terms, counts=counts, embeddings=embeddings)


def unpack_documents(batches: Iterable[pa.RecordBatch]) -> Iterator[Documents]:
    """Where the `rows` or the `embeddings` were not selected, the documents have none."""
    for row in _rows(batches):
        terms, counts = row["terms"]["term"].combine_chunks(), row["counts"]
        matrix, digests = _matrix(counts, len(terms)), counts["digest"].to_numpy()
        counted = TermCounts(terms, matrix, digests, _embeddings(row))
        yield Documents(row.get("rows", counts.select([])), counted)


def pack_block(block: Block) -> pa.RecordBatch:
    return _row(counts=_matrix_table(block.counts, key=block.keys))


def unpack_blocks(batches: Iterable[pa.RecordBatch], terms: int, topics: int) -> Iterator[Block]:
    for row in _rows(batches):
        keys = row["counts"]["key"].to_numpy()
        labels = np.zeros((len(keys), topics), np.int8)
        yield Block(_matrix(row["counts"], terms), keys, labels, no_embeddings(len(keys)))


def _matrix_table(counts: csr_array, **columns: np.ndarray) -> pa.Table:
    def lists(values: np.ndarray) -> pa.ListArray:
        narrowest = values.astype(np.min_scalar_type(values.max(initial=0)))
        return pa.ListArray.from_arrays(counts.indptr.astype(np.int32), narrowest)

    return pa.table({**columns, "terms": lists(counts.indices), "counts": lists(counts.data)})


def _matrix(table: pa.Table, width: int) -> csr_array:
    terms, counts = table["terms"].chunk(0), table["counts"].chunk(0)
    parts = (counts.values, terms.values, terms.offsets)
    return csr_array(tuple(p.to_numpy().astype(np.int32) for p in parts), shape=(len(table), width))


def _embedding_table(embeddings: np.ndarray) -> pa.Table | None:
    return pa.table({"numbers": embeddings.ravel()}) if embeddings.size else None


def _embeddings(row: dict[str, pa.Table]) -> np.ndarray:
    documents = len(row["counts"])
    if "embeddings" not in row:
        return no_embeddings(documents)
    return row["embeddings"]["numbers"].to_numpy().reshape(documents, -1)


def _row(**tables: pa.Table | None) -> pa.RecordBatch:
    cells = [None if table is None else _stream(table) for table in tables.values()]
    return pa.record_batch([pa.array([cell], pa.binary()) for cell in cells], names=list(tables))


def _rows(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, pa.Table]]:
    for batch in batches:
        for row in range(len(batch)):
            yield {
                name: pa.ipc.open_stream(batch[name][row].as_buffer()).read_all()
                for name in batch.column_names
                if batch[name][row].is_valid
            }


def _stream(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table.combine_chunks())
    return sink.getvalue().to_pybytes()
