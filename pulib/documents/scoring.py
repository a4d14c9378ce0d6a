"""Score a dataset: one streaming pass that writes the rows and adds up their statistics."""

from collections.abc import Callable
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
from pulib.learn.top_k import TopK
from pulib.model.model import Model
from pulib.model.predictions import Predictor
from pulib.model.statistics import ScoreStatistics
from pulib.spark.dataset import Blocks, Dataset
from pulib.spark.passes import Batches
from pulib.storage.location import Location
from pulib.storage.output import refuse_reserved, write_parquet
from pulib.text.documents import Documents

_PREDICTIONS: dict[str, DataType] = {
    "topic": StringType(),
    "score": DoubleType(),
    "positive": BooleanType(),
    "probability": DoubleType(),
    "example": BooleanType(),
    "answer": BooleanType(),
    "terms": ArrayType(StringType()),
}
OUTPUT_COLUMNS = ("id", *_PREDICTIONS, *PARTS)


def write_scores(
    dataset: Dataset, model: Model, folder: Location, only_positive: bool
) -> ScoreStatistics:
    """One row for each document and topic."""
    refuse_reserved(dataset.kept, OUTPUT_COLUMNS)
    predictor, read = Predictor(model), dataset.read
    # Spark applies an accumulator's updates once for each task of a job's last stage, even if the
    # task is run again.
    statistics = dataset.partitions.session.accumulator(ScoreStatistics.__add__)
    score = partial(_score, predictor, only_positive, statistics.add, dataset.id_limit)
    columns = _PREDICTIONS | dict.fromkeys(predictor.part_names(), DoubleType())
    write_parquet(dataset.output(lambda batches: score(read(batches)), columns), folder)
    return statistics.value or ScoreStatistics.nothing(model, len(dataset.kept))


def score_statistics(dataset: Dataset, model: Model) -> ScoreStatistics:
    predictor, limit = Predictor(model), dataset.id_limit
    statistics = dataset.sum(
        lambda block: ScoreStatistics.of(predictor, block, predictor(block.counted), limit)
    )
    return statistics or ScoreStatistics.nothing(model, len(dataset.kept))


def top_thresholds(dataset: Dataset, model: Model, top: int) -> np.ndarray:
    """For each topic, the threshold that flags `top` documents, or fewer if the last ones tie."""
    predictor = Predictor(model)

    def highest(documents: Documents) -> list[TopK[np.ndarray]]:
        predictions = predictor(documents.counted)
        topics = zip(-predictions.scores.T, predictions.open.T, strict=True)
        return [TopK.select(ranks, ranks, top + 1, eligible=open_) for ranks, open_ in topics]

    found = dataset.counts_only().sum(highest)
    if found is None:
        return np.array([topic.threshold for topic in model.topics])
    return np.array([_cut(-each.ranks, top) for each in found])


def _cut(descending: np.ndarray, top: int) -> float:
    """The highest score that is left out, or a number below all scores if none is."""
    return float(descending[top]) if len(descending) > top else float(descending.min(initial=0)) - 1


def _score(
    predictor: Predictor,
    only_positive: bool,
    statistics: Callable[[ScoreStatistics], Any],
    id_limit: int,
    blocks: Blocks,
) -> Batches:
    for documents in blocks:
        predictions = predictor(documents.counted)
        statistics(ScoreStatistics.of(predictor, documents, predictions, id_limit))
        for columns in predictor.columns(predictions):
            table = pa.table({"id": documents.rows["id"], **columns, **documents.kept})
            yield from (table.filter(table["positive"]) if only_positive else table).to_batches()
