"""Extract sentences: one streaming pass that writes the rows and adds up their statistics."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql.pandas.types import to_arrow_type
from pyspark.sql.types import (
    ArrayType,
    BooleanType,
    DataType,
    DoubleType,
    IntegerType,
    StringType,
)

from pulib.formats.spreadsheet import kept_headers
from pulib.formats.values import id_text
from pulib.model.census import Additive, Census, IdSample
from pulib.model.extraction import Extraction, Extractor, by_paper
from pulib.model.highlights import Highlight, Highlights, rows_to_show
from pulib.spark.cells import checked_texts
from pulib.spark.dataset import Dataset
from pulib.spark.passes import Batches
from pulib.storage.location import Location, literal
from pulib.storage.output import write_parquet, write_parts
from pulib.text.documents import gather
from pulib.text.kept import kept_names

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
_PAPER_COLUMNS = ("id", "role", "sentences", "score", "positive")
_BOTH = COLUMNS | {"sentences": ArrayType(StringType())}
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
    dataset: Dataset, extractor: Extractor, folder: Location, scratch: Location, only_positive: bool
) -> SentenceStatistics:
    """Write `sentences` and `papers`. One pass makes the rows of both, which are then parted."""
    statistics = dataset.partitions.session.accumulator(SentenceStatistics.__add__)
    extract = partial(_extract, extractor, only_positive, statistics.add, dataset.id_limit)
    kept, staged = kept_names(len(dataset.kept)), scratch / "extracted"
    frame = dataset.output(extract, _BOTH).toDF("id", *_BOTH, *kept)
    write_parts(frame.write, staged)
    both = frame.sparkSession.read.schema(frame.schema).parquet(literal(staged.uri))
    sentences = both.where("position is not null").select("id", *COLUMNS, *kept)
    write_parquet(sentences.toDF("id", *COLUMNS, *dataset.kept), folder / "sentences")
    papers = both.where("position is null").select(*_PAPER_COLUMNS, *kept)
    names = kept_headers(dataset.kept, _PAPER_COLUMNS)
    write_parquet(papers.toDF(*_PAPER_COLUMNS, *names), folder / "papers")
    none_flagged = [RoleStatistics(0, 0, Highlights.of([]))] * len(extractor.roles)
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
        carried = rows.drop_columns(["text", "id_hash"])
        for role, predictions in found.roles.items():
            sentences = {name: predictions[name] for name in COLUMNS}
            papers = by_paper(predictions, found.documents, len(rows))
            for table in (
                _table(carried.take(found.documents), sentences),
                _table(carried, papers | {"role": pa.repeat(role, len(rows))}),
            ):
                wanted = table.filter(table["positive"]) if only_positive else table
                yield from wanted.to_batches()


def _table(carried: pa.Table, columns: dict[str, pa.Array]) -> pa.Table:
    """The id, all columns of either kind of row, and the kept ones."""
    ids, *kept = carried.columns
    absent = {name: pa.nulls(len(ids), to_arrow_type(kind)) for name, kind in _BOTH.items()}
    names = ["id", *_BOTH, *carried.column_names[1:]]
    return pa.table([ids, *(absent | columns).values(), *kept], names)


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
    names = id_text(ids.take(documents[best])).fill_null("")
    shown = predictions.take(best).append_column("id", names).to_pylist()
    surest = [
        Highlight(-r["score"], r["id"], r["score"], r["text"][:_QUOTED_CHARACTERS], r["clues"])
        for r in shown
    ]
    return RoleStatistics(len(flagged), len(np.unique(documents[flagged])), Highlights.of(surest))
