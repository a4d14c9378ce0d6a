"""Pick the id, the text and the kept columns out of a source's rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from pulib import formats
from pulib.errors import InputError
from pulib.formats.values import BETWEEN_COLUMNS
from pulib.inputs.parquet import quoted
from pulib.inputs.sources import ROW, Request, Rows
from pulib.storage.location import Location
from pulib.text.embeddings import EMBEDDING
from pulib.text.kept import kept_name

_PANDAS_INDEX = re.compile(r"__index_level_\d+__|Unnamed: \d+")
_VECTOR = "array<float>"
_NUMBERS = re.compile(r"void|array<(void|float|double|decimal.*|\w*int)>")
_SPARK_ML_VECTOR = re.compile("vector$|struct<type:tinyint,size:int,indices:")


class MoreThanIds(InputError):
    """A table has ids and no text. Read it again with these `titles` in its layout."""

    def __init__(self, name: str, lacking: str, others: Sequence[str]) -> None:
        super().__init__(str(formats.MissingColumn(lacking, others, name)))
        self.titles = [lacking, *others]  # The first is there to be named in messages.


@dataclass(frozen=True)
class Layout:
    """Which columns hold what."""

    text: Sequence[str]
    id: str | None  # None: the column `usual_id`, or generated ids if there is none.
    options: formats.FileOptions
    kept: Sequence[str] = ()
    optional: Sequence[str] = ()  # These follow the kept columns, and are null where absent.
    usual_id: str = "id"
    ids_suffice: bool = False  # May a table that holds ids, and no text, be read?
    beside_ids: Sequence[str] = ()  # The other columns that such a table is meant to have.
    titles: Sequence[str] = ()  # The rest of them. They come last, as text, in its rows only.
    embedding: str | None = None  # Examples, for which ids suffice, may lack it.

    def request(self, scratch: Location) -> Request:
        essential = [*self.text, self.id or self.usual_id]
        required = [*([] if self.ids_suffice else self.text), *filter(None, [self.id]), *self.kept]
        embedding = [self.embedding] if self.embedding else []
        required += [] if self.ids_suffice else embedding
        others = dict.fromkeys([*essential, *self.optional, *self.titles, *embedding])
        optional = [name for name in others if name not in required]
        options = replace(self.options, text_columns=tuple(self.text), id_column=essential[-1])
        return Request(required, optional, essential, options, scratch)


def select(rows: Rows, layout: Layout, name: str) -> DataFrame:
    """The columns `id`, `text`, the kept ones and any `embedding`."""
    types = dict(rows.frame.dtypes)

    def find(wanted: str) -> Column | None:
        match = formats.match_column(wanted, list(types), name)
        return None if match is None else F.col(quoted(match))

    def need(wanted: str) -> Column:
        if (column := find(wanted)) is None:
            raise formats.MissingColumn(wanted, rows.columns, name)
        return column

    def typed(wanted: str) -> tuple[Column, str]:
        return need(wanted), types[formats.match_column(wanted, list(types), name) or ""]

    def vector(wanted: str) -> Column:
        column, kind = typed(wanted)
        if _NUMBERS.fullmatch(kind):
            return column.cast(_VECTOR)
        if kind != "string" and not _SPARK_ML_VECTOR.match(kind):
            raise InputError(f"The column {wanted!r} of {name} holds {kind}, not lists of numbers.")
        return F.unwrap_udt(column) if kind == "vector" else column

    def text(wanted: str) -> Column:
        column, kind = typed(wanted)
        if kind == "array<string>":
            return F.concat_ws(" ", column)
        if kind not in ("string", "binary", "void"):
            raise InputError(f"The column {wanted!r} of {name} holds {kind}, not text.")
        return F.coalesce(column.cast("string"), F.lit(""))

    ids = need(layout.id) if layout.id else find(layout.usual_id)
    only_ids = layout.ids_suffice and ids is not None and _holds_only_ids(rows, layout, name)
    absent = F.lit(None).cast("string")
    texts = absent if only_ids else F.concat_ws(BETWEEN_COLUMNS, *map(text, layout.text))
    titles = [find(title) if only_ids else None for title in layout.titles]
    kept = [
        *map(need, layout.kept),
        *(absent if c is None else c for c in map(find, layout.optional)),
        *(absent if c is None else c.cast("string") for c in titles),
    ]
    embedding = []
    if layout.embedding and layout.ids_suffice and find(layout.embedding) is None:
        embedding = [F.lit(None).cast(_VECTOR).alias(EMBEDDING)]
    elif layout.embedding:
        embedding = [vector(layout.embedding).alias(EMBEDDING)]
    return rows.frame.select(
        (F.col(ROW) if ids is None else ids).alias("id"),
        texts.alias("text"),
        *(column.alias(kept_name(index)) for index, column in enumerate(kept)),
        *embedding,
    )


def _holds_only_ids(rows: Rows, layout: Layout, name: str) -> bool:
    """With any other column, the text may just be under another name, and the ids unrelated.

    A title alone is too little of a text that is meant to be a title and a body.
    """
    lacking = [each for each in layout.text if not formats.match_column(each, rows.columns, name)]
    if not lacking:
        return False
    expected = [layout.id or layout.usual_id, *layout.beside_ids, *layout.titles]
    expected += filter(None, [layout.embedding])
    matches = {formats.match_column(wanted, rows.columns, name) for wanted in expected}
    others = [each for each in rows.columns if each and each not in matches]
    if others := [each for each in others if not _PANDAS_INDEX.fullmatch(each)]:
        raise MoreThanIds(name, lacking[0], others)
    return True
