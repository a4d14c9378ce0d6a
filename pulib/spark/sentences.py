"""Extract sentences: one streaming pass that writes the rows and adds up their tally."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql.types import (
    ArrayType,
    BooleanType,
    DataType,
    DoubleType,
    IntegerType,
    StringType,
)

from pulib.model.census import Additive, Census, IdSample
from pulib.model.extraction import Extraction, Extractor
from pulib.model.sentences import SentenceModel
from pulib.model.tally import SHOWN, Highlight, Highlights
from pulib.spark.cells import checked_texts
from pulib.spark.dataset import Dataset
from pulib.spark.locations import Location
from pulib.spark.output import write_parquet
from pulib.spark.passes import Batches
from pulib.text.documents import gather

COLUMNS: dict[str, DataType] = {
    "position": IntegerType(),
    "start": IntegerType(),
    "end": IntegerType(),
    "text": StringType(),
    "role": StringType(),
    "score": DoubleType(),
    "positive": BooleanType(),
    "clues": ArrayType(StringType()),
}
_BLOCK_BYTES, _ROW_BYTES = 3_000_000, 100
_QUOTED_CHARACTERS = 300


@dataclass(frozen=True)
class RoleTally(Additive):
    flagged: int
    documents: int  # With a flagged sentence.
    surest: Highlights


@dataclass(frozen=True)
class SentenceTally(Additive):
    census: Census
    sentences: int
    foreign: int  # Documents in a language that the model never saw.
    roles: list[RoleTally]


def write_sentences(
    dataset: Dataset, model: SentenceModel, folder: Location, only_positive: bool
) -> SentenceTally:
    tally = dataset.partitions.session.accumulator(SentenceTally.__add__)
    extract = partial(_extract, Extractor(model), only_positive, tally.add, dataset.id_limit)
    write_parquet(dataset.output(extract, COLUMNS), folder)
    none_flagged = [RoleTally(0, 0, Highlights([]))] * len(model.roles)
    return tally.value or SentenceTally(Census.nothing(), 0, 0, none_flagged)


def _extract(
    extractor: Extractor,
    only_positive: bool,
    tally: Callable[[SentenceTally], Any],
    id_limit: int,
    batches: Batches,
) -> Batches:
    for rows in gather(checked_texts(batches), _size, _BLOCK_BYTES):
        found = extractor(rows["text"].to_pylist())
        tally(_tally(rows, found, id_limit))
        carried = rows.drop_columns(["text", "id_hash"]).take(found.documents)
        ids, *kept = carried.columns
        names = ["id", *COLUMNS, *carried.column_names[1:]]
        for verdicts in found.roles.values():
            table = pa.table([ids, *verdicts.columns, *kept], names)
            yield from (table.filter(table["positive"]) if only_positive else table).to_batches()


def _size(batch: pa.RecordBatch) -> int:
    return batch.nbytes + _ROW_BYTES * len(batch)


def _tally(rows: pa.Table, found: Extraction, id_limit: int) -> SentenceTally:
    ids = IdSample.of(rows, id_limit)
    census = Census(len(rows), len(rows) - len(np.unique(found.documents)), ids)
    roles = [_role_tally(rows["id"], found.documents, each) for each in found.roles.values()]
    foreign = len(np.unique(found.documents[found.foreign]))
    return SentenceTally(census, len(found.documents), foreign, roles)


def _role_tally(ids: pa.ChunkedArray, documents: np.ndarray, verdicts: pa.Table) -> RoleTally:
    flagged = np.flatnonzero(verdicts["positive"].to_numpy())
    best = flagged[np.argsort(-verdicts["score"].to_numpy()[flagged])[:SHOWN]]
    shown = verdicts.take(best).append_column("id", ids.take(documents[best])).to_pylist()
    surest = [
        Highlight(-r["score"], str(r["id"]), r["score"], r["text"][:_QUOTED_CHARACTERS], r["clues"])
        for r in shown
    ]
    return RoleTally(len(flagged), len(np.unique(documents[flagged])), Highlights(sorted(surest)))
