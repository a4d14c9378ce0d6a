"""`pulib classify` and `pulib score` as a pyspark.ml Estimator and Model, for notebooks."""

import warnings
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark import Broadcast
from pyspark.ml import Estimator, Model
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasInputCol, HasLabelCol, HasPredictionCol, HasSeed
from pyspark.ml.util import (
    DefaultParamsReadable,
    DefaultParamsReader,
    DefaultParamsWritable,
    DefaultParamsWriter,
)
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from pulib.documents.labelling import label_documents
from pulib.documents.scoring import score_statistics
from pulib.documents.training import train
from pulib.errors import InputError
from pulib.formats import MissingColumn
from pulib.inputs.parquet import quoted
from pulib.learn.block import Label
from pulib.model import model as saved
from pulib.model.drift import score_counts
from pulib.model.examples import MAX_EXAMPLES, ONLY_TOPIC, LabelledRow
from pulib.model.predictions import Predictor
from pulib.settings.learning import MethodSettings
from pulib.settings.text import TokenizerSettings, VocabularySettings
from pulib.spark.cells import checked_table
from pulib.spark.dataset import Dataset
from pulib.spark.failures import plain_failures
from pulib.spark.session import Session
from pulib.spark.spreading import collect, spread
from pulib.storage.location import Location
from pulib.storage.paths import locate
from pulib.storage.results import read_scores
from pulib.text.spec import TokenizerSpec

__all__ = ["PUEstimator", "PUModel", "read_scores"]

_PREDICTION = "score double, positive boolean, probability double, terms array<string>"


class _Settings(MethodSettings, TokenizerSettings, VocabularySettings):
    pass


class _Columns(HasInputCol, HasPredictionCol, DefaultParamsReadable, DefaultParamsWritable):
    def __init__(self) -> None:
        super().__init__()
        self._setDefault(inputCol="text")

    def _text(self, frame: DataFrame) -> Column:
        name, types = self.getInputCol(), dict(frame.dtypes)
        if name not in types:
            raise MissingColumn(name, frame.columns, "The DataFrame").given_to("inputCol")
        if types[name] != "string":
            raise InputError(f"The column {name!r} holds {types[name]}, not text.")
        return F.col(quoted(name))


class PUEstimator(Estimator, _Columns, HasLabelCol, HasSeed):
    """In `labelCol`, 1 marks an example, 0 or null an unlabeled row, and -1 a known negative."""

    method = Param(Params._dummy(), "method", "The learning method.", TypeConverters.toString)
    settings: Param = Param(Params._dummy(), "settings", "Further settings of `classify`, by name.")

    def __init__(self, **params: Any) -> None:
        super().__init__()
        self._setDefault(method=MethodSettings().method, settings={}, seed=0)
        self._set(**params)

    def _fit(self, dataset: DataFrame) -> "PUModel":
        session = Session(dataset.sparkSession)
        params: list[Param] = [self.method, self.seed]
        chosen = {each.name: self.getOrDefault(each) for each in params if self.isSet(each)}
        settings = _Settings.parse(self.getOrDefault(self.settings) | chosen)
        rows = self._rows(dataset)
        tokenizer_spec = TokenizerSpec.of(TokenizerSettings.of(settings))
        text = Dataset.of_text(spread(session, rows), [], tokenizer_spec, leads=False)
        with plain_failures(), session.configured(), text.tokenized_once() as corpus:
            examples = label_documents(
                self._labelled_rows(session, dataset), corpus, False, warnings.warn
            )
            training = train(
                corpus,
                examples,
                settings,
                settings.max_terms,
                lambda _: nullcontext(),
                warnings.warn,
            )
            model = training.profiled(training.model, score_statistics(corpus, training.model))
        for message in training.fit.topics[0].cautions():
            warnings.warn(message, stacklevel=3)
        return self._copyValues(PUModel(model))

    def _rows(self, frame: DataFrame, *more: Column) -> DataFrame:
        return frame.select(F.lit("").alias("id"), self._text(frame).alias("text"), *more)

    def _labelled_rows(self, session: Session, frame: DataFrame) -> list[LabelledRow]:
        name = self.getLabelCol()
        if name not in frame.columns:
            raise MissingColumn(name, frame.columns, "The DataFrame").given_to("labelCol")
        label = F.col(quoted(name)).cast("double").alias("label")
        known = self._rows(frame, label).where("label != 0")
        table = collect(spread(session, known), MAX_EXAMPLES, f"The labelled part of {name!r}")
        rows = checked_table(table).to_pylist() if table else []
        if not {1} <= {row["label"] for row in rows} <= {1, -1}:
            raise InputError(
                f"The column {name!r} must mark examples with 1, and hold only 1, 0 and -1."
            )
        texts = [row["text"] or "" for row in rows]
        return [
            LabelledRow(repr(text[:30]), text, ONLY_TOPIC, Label(row["label"]))
            for text, row in zip(texts, rows, strict=True)
        ]


class PUModel(Model, _Columns):
    """Adds the columns `score`, `probability`, `terms`, and `predictionCol` as 1.0 or 0.0."""

    def __init__(self, model: saved.Model | None = None) -> None:
        super().__init__()
        self._model = model

    @property
    def estimated_positives(self) -> tuple[float, float, float] | None:
        """Among the unlabeled training rows, with the ends of a 90% interval. Only for `auto`."""
        model = self._model
        if not (model and model.training and (estimate := model.topics[0].estimate)):
            return None
        return estimate.figures(score_counts(model.training.histograms[0]), 0, 0).total

    def _transform(self, dataset: DataFrame) -> DataFrame:
        assert self._model is not None
        prediction = "pulib_prediction"
        added = {name: F.col(f"{prediction}.{name}") for name in ("score", "probability", "terms")}
        added[self.getPredictionCol()] = F.col(f"{prediction}.positive").cast("double")
        if taken := [name for name in dataset.columns if name.lower() in map(str.lower, added)]:
            raise InputError(f"The DataFrame already has a column {taken[0]!r}. Rename it.")
        predictor = Session(dataset.sparkSession).broadcast(Predictor(self._model))

        def decide(batches: Iterator[pd.Series]) -> Iterator[pd.DataFrame]:
            return map(partial(_decide, predictor), batches)

        udf = F.pandas_udf(decide, _PREDICTION)  # type: ignore[call-overload]
        # Spark would run a plain column's function a second time for a filter on its result. It
        # never copies a generator, yet it moves the other filters past one, down to the files.
        once = F.explode_outer(F.array(udf(self._text(dataset))))
        return dataset.withColumn(prediction, once).withColumns(added).drop(prediction)

    def write(self) -> DefaultParamsWriter:
        return _Writer(self)

    @classmethod
    def read(cls) -> DefaultParamsReader:
        return _Reader(cls)


def _decide(predictor: Broadcast, texts: pd.Series) -> pd.DataFrame:
    counted = predictor.value.model.tokenizer_spec.tokenizer().count(texts)
    (columns,) = predictor.value.columns(predictor.value(counted))
    return pa.table(columns).select(["score", "positive", "probability", "terms"]).to_pandas()


class _Writer(DefaultParamsWriter):
    def saveImpl(self, path: str) -> None:
        super().saveImpl(path)
        with _model_folder(self.sparkSession, path).writing() as folder:
            self.instance._model.save(folder)  # type: ignore[attr-defined]


class _Reader(DefaultParamsReader):
    def load(self, path: str) -> PUModel:
        instance = super().load(path)
        with _model_folder(self.sparkSession, path).reading() as folder:
            instance._model = saved.Model.load(folder, path)
        return instance


def _model_folder(spark: SparkSession, path: str) -> Location:
    """In the format of OUT/model, so that `pulib score` takes it too."""
    return locate(Session(spark), path) / "model"
