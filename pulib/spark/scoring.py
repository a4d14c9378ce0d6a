"""Score a dataset: one streaming pass that writes the rows and adds up their tally."""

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
    StringType,
)

from pulib.learn.linear import PARTS
from pulib.model.model import Model
from pulib.model.tally import Tally
from pulib.model.verdicts import Judge
from pulib.spark.dataset import Blocks, Dataset
from pulib.spark.locations import Location
from pulib.spark.output import refuse_reserved, write_parquet
from pulib.spark.passes import Batches
from pulib.text.documents import Documents

_VERDICTS: dict[str, DataType] = {
    "topic": StringType(),
    "score": DoubleType(),
    "positive": BooleanType(),
    "probability": DoubleType(),
    "example": BooleanType(),
    "terms": ArrayType(StringType()),
}
OUTPUT_COLUMNS = ("id", *_VERDICTS, *PARTS)


def write_scores(dataset: Dataset, model: Model, folder: Location, only_positive: bool) -> Tally:
    """One row for each document and topic."""
    refuse_reserved(dataset.kept, OUTPUT_COLUMNS)
    judge, read = Judge(model), dataset.read
    # Spark applies an accumulator's updates once for each task of a job's last stage, even if the
    # task is run again.
    tally = dataset.partitions.session.accumulator(Tally.__add__)
    score = partial(_score, judge, only_positive, tally.add, dataset.id_limit)
    columns = _VERDICTS | dict.fromkeys(judge.part_names(), DoubleType())
    write_parquet(dataset.output(lambda batches: score(read(batches)), columns), folder)
    return tally.value or Tally.nothing(model, len(dataset.kept))


def tally_only(dataset: Dataset, model: Model) -> Tally:
    judge, limit = Judge(model), dataset.id_limit
    tally = dataset.sum(lambda block: Tally.of(judge, block, judge(block.counted), limit))
    return tally or Tally.nothing(model, len(dataset.kept))


def top_thresholds(dataset: Dataset, model: Model, top: int) -> np.ndarray:
    """For each topic, the threshold that flags `top` documents, or fewer if the last ones tie."""
    judge = Judge(model)

    def highest(documents: Documents) -> list[_Highest]:
        verdicts = judge(documents.counted)
        topics = zip(verdicts.scores.T, verdicts.open.T, strict=True)
        return [_Highest(scores[open_], top + 1) for scores, open_ in topics]

    found = dataset.counts_only().sum(highest)
    if found is None:
        return np.array([topic.threshold for topic in model.topics])
    return np.array([each.cut() for each in found])


@dataclass(frozen=True)
class _Highest:
    scores: np.ndarray
    limit: int

    def __add__(self, other: "_Highest") -> "_Highest":
        return _Highest(np.sort(np.append(self.scores, other.scores))[-self.limit :], self.limit)

    def cut(self) -> float:
        """The highest score that is left out, or a number below all scores if none is."""
        if len(self.scores) < self.limit:
            return float(self.scores.min(initial=0)) - 1
        return float(np.sort(self.scores)[-self.limit])


def _score(
    judge: Judge,
    only_positive: bool,
    tally: Callable[[Tally], Any],
    id_limit: int,
    blocks: Blocks,
) -> Batches:
    for documents in blocks:
        verdicts = judge(documents.counted)
        tally(Tally.of(judge, documents, verdicts, id_limit))
        for columns in judge.columns(verdicts):
            table = pa.table({"id": documents.rows["id"], **columns, **documents.kept})
            yield from (table.filter(table["positive"]) if only_positive else table).to_batches()
