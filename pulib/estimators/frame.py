"""A user's table of documents, in pandas or Arrow."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pulib.errors import InputError
from pulib.estimators.vectorizer import text_list
from pulib.formats import MissingColumn, match_column, too_large
from pulib.formats.limits import is_too_large
from pulib.formats.values import BETWEEN_COLUMNS, id_text
from pulib.text.embeddings import no_embeddings, read_embeddings, stack_embeddings

_NAME = "The frame"
_CLASHING = "_input"  # The suffix of a column whose name the results need.
_ROWS_AT_ONCE = 10_000


class Frame:
    def __init__(self, table: Any, text_column: str | Sequence[str], id_column: str | None) -> None:
        if isinstance(table, pa.Table | pa.RecordBatch):
            table = table.to_pandas()
        if not isinstance(table, pd.DataFrame):
            raise InputError(f"Expected a pandas or Arrow table, not {type(table).__name__}.")
        self._table = table.rename(columns=str)
        names = [text_column] if isinstance(text_column, str) else text_column
        self._text_columns = [self._column(name, "text_column") for name in names]
        found = self._column(id_column, "id_column") if id_column else self._find("id")
        self.ids = (self._table[found] if found else table.index.to_series()).reset_index(drop=True)
        self._others = self._table.drop(columns=found or []).reset_index(drop=True)
        self._index = pd.Index(_as_text(self.ids))

    def texts(self) -> list[str]:
        columns = (text_list(self._table[name]) for name in self._text_columns)
        texts = [
            BETWEEN_COLUMNS.join(cell or "" for cell in cells)
            for cells in zip(*columns, strict=True)
        ]
        for row in np.flatnonzero(list(map(is_too_large, texts))):
            raise too_large(f"The document {self.ids[row]}")
        return texts

    def embeddings(self, column: str | None) -> np.ndarray:
        if column is None:
            return no_embeddings(len(self.ids))
        ids = pa.chunked_array([self._index], pa.string())
        try:
            cells = pa.chunked_array(
                [pa.array(self._table[self._column(column, "embedding_column")], from_pandas=True)]
            )
        except (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError) as error:
            raise InputError(f"The column {column!r} must hold lists of numbers: {error}") from None
        starts = range(0, len(ids) or 1, _ROWS_AT_ONCE)
        parts = (slice(start, start + _ROWS_AT_ONCE) for start in starts)
        return stack_embeddings([read_embeddings(cells[part], ids[part]) for part in parts])

    def rows_of(self, ids: Iterable[Any], digests: np.ndarray) -> np.ndarray:
        """A row for each id. Rows may share an id only if they share their text's digest."""
        if isinstance(ids, str | bytes | pd.DataFrame):
            raise InputError(f"Expected a list of ids, not one {type(ids).__name__}.")
        rows = []
        for name in _as_text(ids):
            if name not in self._index:
                raise InputError(f"The frame has no id {name!r}. Check id_column.")
            found = np.atleast_1d(np.r_[self._index.get_loc(name)])
            found = np.flatnonzero(found) if found.dtype == bool else found
            if (digests[found] != digests[found[0]]).any():
                raise InputError(f"The id {name!r} names several different documents.")
            rows.append(found[0])
        return np.array(rows, int)

    def beside(self, rows: np.ndarray, columns: pd.DataFrame) -> pd.DataFrame:
        """For these rows: their ids, then `columns`, then the table's other columns."""
        columns.insert(0, "id", self.ids.iloc[rows].reset_index(drop=True))
        others = self._others.iloc[rows].reset_index(drop=True)
        return columns.join(others.rename(columns={name: name + _CLASHING for name in columns}))

    def _find(self, name: str) -> str | None:
        return match_column(name, list(self._table.columns), _NAME)

    def _column(self, name: str, parameter: str) -> str:
        if (found := self._find(name)) is None:
            raise MissingColumn(name, list(self._table.columns), _NAME).given_to(parameter)
        return found


def _as_text(ids: Iterable[Any]) -> list[str]:
    return id_text(pa.array(map(str, ids), pa.string())).to_pylist()
