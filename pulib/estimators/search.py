"""One topic's search of a `Collection`: its results, its figures, and what to read next."""

import warnings
from collections.abc import Mapping
from math import nan
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from pulib.errors import InputError
from pulib.estimators.frame import Frame
from pulib.formats import parse_answer
from pulib.learn.block import Label
from pulib.learn.estimate import Interval
from pulib.learn.questions import Order
from pulib.model.in_memory import MemoryFit, MemoryTrainer
from pulib.model.predictions import Predictor
from pulib.text.tokenizer import NO_TEXT

_UNKNOWN = Interval(nan, 0.0, 1.0)
_COLUMNS = ["score", "positive", "probability", "example", "answer", "terms"]


class Search:
    """Made by `Collection.search`. Each figure is an estimate and the ends of its 90% interval."""

    def __init__(self, frame: Frame, trainer: MemoryTrainer, seed: int) -> None:
        self._frame, self._trainer, self._seed = frame, trainer, seed
        self._answers: dict[int, bool] = {}  # By the first row that has the text.
        self._fitted = self._fit(self._answers)
        (topic,) = self._fitted.training.fit.topics
        for message in filter(None, (topic.refusal, *topic.warnings)):
            warnings.warn(message, stacklevel=4)

    @property
    def count(self) -> Interval:
        """The topic's documents other than the examples, those answered yes included."""
        return self._fitted.figures.total

    @property
    def unread(self) -> Interval:
        """The part of the count that nobody has read."""
        return self._fitted.figures.unread

    @property
    def precision(self) -> Interval:
        """The share of the positive rows that is on the topic, leaving out the examples."""
        return self._fitted.figures.precision or _UNKNOWN

    @property
    def recall(self) -> Interval:
        """The share of the count that is positive."""
        return self._fitted.figures.recall or _UNKNOWN

    @property
    def settled(self) -> bool:
        """Are more answers unlikely to change the result?"""
        return self._fitted.figures.settled

    def results(self) -> pd.DataFrame:
        """A row for each document, the best score first."""
        return self._rows(np.argsort(-self._fitted.predictions.scores[:, 0], kind="stable"))

    def next(self, size: int = 25, order: Order = "teach") -> pd.DataFrame:
        """The unanswered documents whose answers would teach most, or with "best" the top ones."""
        if order not in get_args(Order) or not isinstance(size, int | np.integer) or size < 0:
            raise InputError('Give a number of documents, and the order "teach" or "best".')
        return self._rows(self._fitted.questions(size, order, self._seed))

    def answer(self, answers: Mapping[Any, Any]) -> None:
        """Say by id whether documents are on the topic, and learn from it. None takes one back."""
        given = dict(self._answers)
        rows = self._trainer.first_copies(
            self._frame.rows_of(answers.keys(), self._trainer.digests)
        )
        for row, (id_, value) in zip(rows, answers.items(), strict=True):
            given.pop(row, None)
            if (answer := self._checked(row, id_, value)) is not None:
                given[row] = answer
        self._fitted, self._answers = self._fit(given), given

    def save(self, folder: str | PathLike[str]) -> None:
        """Write a model that `pulib score` takes, in a folder that is new or empty."""
        path = Path(folder)
        if path.exists() and not (path.is_dir() and not any(path.iterdir())):
            raise InputError(f"{path} exists, and is never replaced. Give a new folder.")
        model = self._fitted.profiled_model()
        if refusal := model.topics[0].refusal:
            raise InputError(f"There is no model to save. {refusal}")
        if path.exists():
            path.rmdir()
        model.save(path)

    def _fit(self, answers: dict[int, bool]) -> MemoryFit:
        labels = np.where(list(answers.values()), Label.YES, Label.NO)
        return self._trainer.fit(np.array(list(answers), int), labels)

    def _checked(self, row: int, id_: Any, value: Any) -> bool | None:
        """None also for a row with no text, and for one that was given as it is now answered."""
        try:
            answer = None if pd.isna(value) is True else parse_answer(str(value))
        except ValueError as error:
            raise InputError(f"The answer for the id {id_!r}: {error}") from None
        label = self._trainer.given_label(row)
        if label and answer == (label < 0):
            kind = "an example" if label > 0 else "a negative"
            raise InputError(f"The id {id_!r} is {kind} of this search. Start one without it.")
        return None if label or self._trainer.digests[row] == NO_TEXT else answer

    def _rows(self, rows: np.ndarray) -> pd.DataFrame:
        fitted = self._fitted
        (columns,) = Predictor(fitted.training.model).columns(fitted.predictions_at(rows))
        table = pa.table(columns).select(_COLUMNS)
        frame = table.drop_columns(["answer", "terms"]).to_pandas()
        frame["answer"] = pd.array(table["answer"].to_pylist(), "boolean")
        frame["terms"] = pd.Series(table["terms"].to_pylist(), dtype=object)
        return self._frame.beside(rows, frame)
