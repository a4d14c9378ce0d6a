"""A corpus on the cluster, seen as a stream of tokenized blocks, whether it is text or tokens."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DataType, StructField, StructType

from pulib.formats.values import id_text
from pulib.learn.hashing import uniform
from pulib.learn.top_k import TopK
from pulib.model.census import IDS_COUNTED, Census
from pulib.model.embedded import Embedded
from pulib.model.identity import Identities
from pulib.spark.cells import checked_texts
from pulib.spark.packing import DOCUMENTS_SCHEMA, pack_documents, unpack_documents
from pulib.spark.passes import Batches, Partitions
from pulib.text.documents import Documents, regroup
from pulib.text.embeddings import EMBEDDING
from pulib.text.kept import kept_name
from pulib.text.spec import TokenizerSpec

Blocks = Iterator[Documents]


@dataclass(frozen=True)
class Dataset:
    """Each block's rows are `id`, the kept ones, `id_hash` and `lead`."""

    partitions: Partitions
    read: Callable[[Batches], Blocks]
    columns: StructType  # The id and the kept columns, under their own names.
    tokenizer_spec: TokenizerSpec
    embedding_column: str | None = None  # The name under which the embeddings were read.

    @staticmethod
    def of_text(
        rows: Partitions,
        kept: Iterable[str],
        tokenizer_spec: TokenizerSpec,
        leads: bool,
        usual_types: Mapping[str, str] | None = None,
        embedding_column: str | None = None,
    ) -> "Dataset":
        """From the columns `id`, `text`, the kept ones and any `embedding`.

        A column with no type takes its usual one, so that an empty day fits in with the others.
        """
        frame, names = rows.frame, ["id", *kept]
        for (column, kind), name in zip(frame.drop("text", EMBEDDING).dtypes, names, strict=True):
            if kind == "void":
                usual = (usual_types or {}).get(name, "string")
                frame = frame.withColumn(column, F.col(column).cast(usual))
        columns = frame.drop("text", EMBEDDING).toDF(*names).schema
        hashed = replace(rows, frame=frame.withColumn("id_hash", F.xxhash64("id")))
        read = partial(_tokenize, tokenizer_spec, leads)
        return Dataset(hashed, read, columns, tokenizer_spec, embedding_column)

    @property
    def kept(self) -> list[str]:
        return self.columns.names[1:]

    @property
    def types(self) -> dict[str, str]:
        return {field.name: field.dataType.simpleString() for field in self.columns}

    def map(self, transform: Callable[[Blocks], Batches], schema: StructType | str) -> Partitions:
        read = self.read
        return self.partitions.map(lambda batches: transform(read(batches)), schema)

    def output(
        self, transform: Callable[[Batches], Batches], columns: Mapping[str, DataType]
    ) -> DataFrame:
        """From a transform of the partitions that yields the id, `columns`, and the kept ones."""
        id_type, *kept_types = (field.dataType for field in self.columns)
        types = {"id": id_type, **columns, **{kept_name(i): t for i, t in enumerate(kept_types)}}
        schema = StructType([StructField(name, kind) for name, kind in types.items()])
        return self.partitions.map(transform, schema).frame.toDF("id", *columns, *self.kept)

    def sum(self, summarize: Callable[[Documents], Any]) -> Any:
        """One pass: the sum of `summarize` over the blocks. None if there are none."""
        read = self.read
        return self.partitions.reduce(lambda batches: map(summarize, read(batches)))

    @contextmanager
    def tokenized_once(self, needed: bool = True) -> Iterator["Dataset"]:
        """The same corpus, ready for several passes."""
        if self.holds_tokens or not needed:
            yield self
            return
        with self.map(partial(map, pack_documents), DOCUMENTS_SCHEMA).persisted() as blocks:
            yield replace(self, partitions=blocks, read=unpack_documents)

    @property
    def id_limit(self) -> int:
        """How many ids each partition may send to the driver, for the count of repeated ones."""
        return max(100, IDS_COUNTED // self.partitions.count)

    def counts_only(self) -> "Dataset":
        """The same corpus, for a pass that looks at no column."""
        frame = self.partitions.frame.drop("rows")
        read = unpack_documents if self.holds_tokens else self.read
        return replace(self, partitions=replace(self.partitions, frame=frame), read=read)

    @property
    def holds_tokens(self) -> bool:
        return "text" not in self.partitions.frame.columns

    def census(self) -> Census:
        return self.sum(partial(Census.of, id_limit=self.id_limit)) or Census.nothing()

    def sample(self, size: int, among: int, seed: int) -> Documents | None:
        """At most `size` documents that have words, drawn uniformly and in random order.

        `among` is about how many there are, so that each task sends little more than its share.
        """
        share = (2 * size + 1000) / max(among, 1)

        def first(documents: Documents) -> TopK[Documents]:
            counted, ids = documents.counted, documents.rows["id_hash"].to_numpy()
            ranks = uniform(counted.digests.view(np.uint64), seed)
            eligible = (np.diff(counted.counts.indptr) > 0) & (ranks < share)
            return TopK.select(documents, ranks, size, ids, eligible=eligible)

        drawn = self.sum(first)
        return drawn.items if drawn and len(drawn.items) else None

    def embedded(self, keys: np.ndarray) -> Embedded | None:
        """One pass: the embeddings of the documents that have these `Identities.keys`."""
        return self.counts_only().sum(lambda block: Embedded.among(keys, Identities(block.counted)))

    def pick(self, ids: Iterable[str]) -> Documents | None:
        """The documents whose id, as text, is among `ids`."""
        wanted = pa.array(sorted(set(ids)), pa.string())

        def chosen(rows: pa.Table | pa.RecordBatch) -> pa.Array:
            return pc.is_in(id_text(rows["id"]), wanted)

        read, holds_tokens = self.read, self.holds_tokens

        def find(batches: Batches) -> Blocks:
            if not holds_tokens:  # Tokenize no more than is picked.
                batches = (batch.filter(chosen(batch)) for batch in batches)
            for block in read(batches):
                if len(rows := np.flatnonzero(chosen(block.rows))):
                    yield block.take(rows)

        return self.partitions.reduce(find)


def _tokenize(tokenizer_spec: TokenizerSpec, leads: bool, batches: Batches) -> Blocks:
    tokenizer = tokenizer_spec.tokenizer()
    return (Documents.of(table, tokenizer, leads) for table in regroup(checked_texts(batches)))
