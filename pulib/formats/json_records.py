"""Read JSON records as rows."""

import json
import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from pulib.errors import InputError
from pulib.formats.columns import Columns, Rows, fold, match_column, unless_blank
from pulib.formats.file import File
from pulib.formats.json_stream import json_values

Records = Iterator[tuple[int, Any]]
"""Each with the line on which it starts."""

_INT64 = range(-(2**63), 2**63)
_KEYS_REMEMBERED = 100
_BY_COLUMNS = (
    "as a table that was saved by columns has. Write one record for each document, with its "
    "own id: pandas.read_json(FILE).to_json(NEW_FILE, orient='records') does so."
)


def read_json(file: File, columns: Columns) -> Rows:
    return read_records(file, columns, _unless_by_columns(file, json_values(file)))


def _unless_by_columns(file: File, values: Records) -> Records:
    """A lone object of lists may be one document in sentences, or a whole table."""
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(record := first[0][1], dict):
        lists = [key for key, value in record.items() if isinstance(value, list) and value[1:]]
        texts = set(map(fold, file.options.text_columns))
        if len(lists) == len(record) and texts.intersection(map(fold, lists)):
            raise InputError(f"{file.name} has only lists, {_BY_COLUMNS}")
    yield from chain(first, values)


def read_records(file: File, columns: Columns, values: Records) -> Rows:
    """Writers leave out null values, so a column is missing only if no record has it."""
    records = _Records(file, columns)
    line = None
    for line, record in values:
        yield line, records.row(line, record)
    if line is not None:
        columns.require(records.present, list(records.keys), file.name)


class _Records:
    """Turns records into rows, and remembers which keys they had."""

    def __init__(self, file: File, columns: Columns) -> None:
        self.present: set[str] = set()
        self.keys: dict[str, None] = {}
        self._file = file
        self._columns = columns
        self._line = 0
        self._match_once = lru_cache(self._match)

    def row(self, line: int, record: Any) -> list[str | None]:
        self._line = line
        if not isinstance(record, dict):
            raise self._error('is not a JSON object. Write each document as {"text": "…"}.')
        keys = self._match_once(tuple(record))
        return [self._cell(name, record.get(key)) for name, key in keys.items()]

    def _match(self, keys: tuple[str, ...]) -> dict[str, str | None]:
        where = self._file.at(self._line)
        matches = {name: match_column(name, keys, where) for name in self._columns.names}
        self.present.update(name for name, key in matches.items() if key is not None)
        if len(self.keys) < _KEYS_REMEMBERED:
            self.keys |= dict.fromkeys(keys)
        return matches

    def _cell(self, name: str, value: Any) -> str | None:
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return None
        if type(value) is int and value in _INT64:
            self._columns.with_integers.add(name)
            return str(value)
        self._columns.with_other_values.add(name)
        if isinstance(value, dict):
            raise self._error(
                f"has an object as its {name!r}. Write one record for each document, "
                "with a string, a number or a list there."
            )
        if isinstance(value, list) and name in self._file.options.text_columns:
            value = " ".join(self._pieces(name, value))
        elif isinstance(value, list) and name == self._file.options.id_column and value[1:]:
            raise self._error(f"has a list as its {name!r}, {_BY_COLUMNS}")
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return unless_blank(self._whole_characters(name, text))

    def _pieces(self, name: str, items: list[Any]) -> Iterator[str]:
        """Of a text that is a list of sentences, or of paragraphs of them."""
        for item in items:
            if isinstance(item, list):
                yield from self._pieces(name, item)
            elif isinstance(item, str):
                yield item
            elif item is not None:
                raise self._error(
                    f"has a list of something other than strings as its {name!r}. "
                    "Write the text as a string, or as a list of strings."
                )

    def _whole_characters(self, name: str, text: str) -> str:
        try:
            text.encode()
        except UnicodeEncodeError as error:
            half = ascii(text[error.start]).strip("'")
            raise self._error(
                f"has {half} in its {name!r}, which is half of a character. Remove that escape."
            ) from None
        return text

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self._file.at(self._line)} {problem}")
