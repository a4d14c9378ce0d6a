"""Tokenized documents, with the columns that travel beside them to the output."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pulib.text.embeddings import EMBEDDING, read_embeddings
from pulib.text.kept import is_kept
from pulib.text.tokenizer import Tokenizer
from pulib.text.vocabulary import TermCounts

LEAD_CHARACTERS = 160
_BLOCK_BYTES = 12_000_000
_ROW_BYTES = 600  # So that a block of tiny texts ends too.


@dataclass(frozen=True)
class Documents:
    rows: pa.Table  # The input's columns, with `lead`, the start of the text, in place of `text`.
    counted: TermCounts

    @staticmethod
    def of(table: pa.Table, tokenizer: Tokenizer, leads: bool) -> "Documents":
        length = LEAD_CHARACTERS if leads else 0
        counted, starts = tokenizer.count_with_leads(table["text"].to_pylist(), length)
        if EMBEDDING in table.column_names:
            counted = replace(counted, embeddings=read_embeddings(table[EMBEDDING], table["id"]))
            table = table.drop_columns(EMBEDDING)
        rows = table.drop_columns("text").append_column("lead", pa.array(starts, pa.string()))
        return Documents(rows, counted)

    @staticmethod
    def stack(parts: list["Documents"]) -> "Documents":
        rows = pa.concat_tables([part.rows for part in parts], promote_options="default")
        return Documents(rows, TermCounts.stack([part.counted for part in parts]))

    def __add__(self, other: "Documents") -> "Documents":
        return Documents.stack([self, other])

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def kept(self) -> dict[str, pa.ChunkedArray]:
        return {name: self.rows[name] for name in self.rows.column_names if is_kept(name)}

    def without_leads(self) -> "Documents":
        rows = self.rows.drop_columns("lead").append_column("lead", pa.repeat("", len(self)))
        return Documents(rows, self.counted)

    def take(self, rows: np.ndarray) -> "Documents":
        return Documents(self.rows.take(rows), self.counted.take(rows).without_unused_terms())


def regroup(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Batches of any size as tables of about the size that the tokenizer takes at once."""

    def size_of(batch: pa.RecordBatch) -> int:
        bulky = [batch[name] for name in ("text", EMBEDDING) if name in batch.column_names]
        return sum(column.nbytes for column in bulky) + _ROW_BYTES * len(batch)

    return gather(batches, size_of, _BLOCK_BYTES)


def gather(
    batches: Iterable[pa.RecordBatch], size_of: Callable[[pa.RecordBatch], int], size: int
) -> Iterator[pa.Table]:
    """Runs of batches, each just reaching `size`, as tables that are never empty."""
    pending: list[pa.RecordBatch] = []
    reached = 0
    for batch in filter(len, batches):
        pending.append(batch)
        reached += size_of(batch)
        if reached >= size:
            yield pa.Table.from_batches(pending)
            pending, reached = [], 0
    if pending:
        yield pa.Table.from_batches(pending)
