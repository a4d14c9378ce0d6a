"""Extract sentences: one streaming pass that writes the rows and adds up their statistics."""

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
from pulib.model.highlights import Highlight, Highlights, rows_to_show
from pulib.model.sentences import SentenceModel
from pulib.spark.cells import checked_texts
from pulib.spark.dataset import Dataset
from pulib.spark.passes import Batches
from pulib.storage.location import Location
from pulib.storage.output import write_parquet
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
class RoleStatistics(Additive):
    flagged: int
    documents: int  # With a flagged sentence.
    surest: Highlights


@dataclass(frozen=True)
class SentenceStatistics(Additive):
    census: Census
    sentences: int
    foreign: int  # Documents in a language that the model never saw.
    roles: list[RoleStatistics]


def write_sentences(
    dataset: Dataset, model: SentenceModel, folder: Location, only_positive: bool
) -> SentenceStatistics:
    statistics = dataset.partitions.session.accumulator(SentenceStatistics.__add__)
    extract = partial(_extract, Extractor(model), only_positive, statistics.add, dataset.id_limit)
    write_parquet(dataset.output(extract, COLUMNS), folder)
    none_flagged = [RoleStatistics(0, 0, Highlights.of([]))] * len(model.roles)
    return statistics.value or SentenceStatistics(Census.nothing(), 0, 0, none_flagged)


def _extract(
    extractor: Extractor,
    only_positive: bool,
    statistics: Callable[[SentenceStatistics], Any],
    id_limit: int,
    batches: Batches,
) -> Batches:
    for rows in gather(checked_texts(batches), _size, _BLOCK_BYTES):
        found = extractor(rows["text"].to_pylist())
        statistics(_statistics(rows, found, id_limit))
        carried = rows.drop_columns(["text", "id_hash"]).take(found.documents)
        ids, *kept = carried.columns
        names = ["id", *COLUMNS, *carried.column_names[1:]]
        for predictions in found.roles.values():
            table = pa.table([ids, *predictions.columns, *kept], names)
            yield from (table.filter(table["positive"]) if only_positive else table).to_batches()


def _size(batch: pa.RecordBatch) -> int:
    return batch.nbytes + _ROW_BYTES * len(batch)


def _statistics(rows: pa.Table, found: Extraction, id_limit: int) -> SentenceStatistics:
    ids = IdSample.of(rows, id_limit)
    census = Census(len(rows), len(rows) - len(np.unique(found.documents)), ids)
    roles = [_role_statistics(rows["id"], found.documents, each) for each in found.roles.values()]
    foreign = len(np.unique(found.documents[found.foreign]))
    return SentenceStatistics(census, len(found.documents), foreign, roles)


def _role_statistics(
    ids: pa.ChunkedArray, documents: np.ndarray, predictions: pa.Table
) -> RoleStatistics:
    flagged = np.flatnonzero(predictions["positive"].to_numpy())
    best = flagged[rows_to_show(-predictions["score"].to_numpy()[flagged])]
    shown = predictions.take(best).append_column("id", ids.take(documents[best])).to_pylist()
    surest = [
        Highlight(-r["score"], str(r["id"]), r["score"], r["text"][:_QUOTED_CHARACTERS], r["clues"])
        for r in shown
    ]
    return RoleStatistics(len(flagged), len(np.unique(documents[flagged])), Highlights.of(surest))
