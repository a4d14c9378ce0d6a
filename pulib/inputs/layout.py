"""Pick the id, the text and the kept columns out of a source's rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from pulib import formats
from pulib.errors import InputError
from pulib.inputs.parquet import quoted
from pulib.inputs.sources import ROW, Request, Rows
from pulib.storage.location import Location
from pulib.text.kept import kept_name

_BETWEEN_COLUMNS = "\n\n"  # A blank line, so that a title is a sentence of its own.


@dataclass(frozen=True)
class Layout:
    """Which columns hold what."""

    text: Sequence[str]
    id: str | None  # None: the column `usual_id`, or generated ids if there is none.
    options: formats.FileOptions
    kept: Sequence[str] = ()
    optional: Sequence[str] = ()  # These follow the kept columns, and are null where absent.
    usual_id: str = "id"
    ids_suffice: bool = False  # May a table that holds only ids, and no text, be read?
    beside_ids: Sequence[str] = ()  # The other columns that such a table may have.

    def request(self, scratch: Location) -> Request:
        essential = [*self.text, self.id or self.usual_id]
        required = [*([] if self.ids_suffice else self.text), *filter(None, [self.id]), *self.kept]
        optional = [name for name in [*essential, *self.optional] if name not in required]
        options = replace(self.options, text_columns=tuple(self.text), id_column=essential[-1])
        return Request(required, optional, essential, options, scratch)


def select(rows: Rows, layout: Layout, name: str) -> DataFrame:
    """The columns `id`, `text` and the kept ones."""
    types = dict(rows.frame.dtypes)

    def find(wanted: str) -> Column | None:
        match = formats.match_column(wanted, list(types), name)
        return None if match is None else F.col(quoted(match))

    def need(wanted: str) -> Column:
        if (column := find(wanted)) is None:
            raise formats.missing_column(wanted, rows.columns, name)
        return column

    def text(wanted: str) -> Column:
        column, kind = need(wanted), types[formats.match_column(wanted, list(types), name) or ""]
        if kind not in ("string", "binary", "void"):
            raise InputError(f"The column {wanted!r} of {name} holds {kind}, not text.")
        return F.coalesce(column.cast("string"), F.lit(""))

    ids = need(layout.id) if layout.id else find(layout.usual_id)
    only_ids = layout.ids_suffice and ids is not None and _holds_only_ids(rows, layout, name)
    texts = (
        F.lit(None).cast("string")
        if only_ids
        else F.concat_ws(_BETWEEN_COLUMNS, *map(text, layout.text))
    )
    absent = F.lit(None).cast("string")
    kept = [
        *map(need, layout.kept),
        *(absent if c is None else c for c in map(find, layout.optional)),
    ]
    return rows.frame.select(
        (F.col(ROW) if ids is None else ids).alias("id"),
        texts.alias("text"),
        *(column.alias(kept_name(index)) for index, column in enumerate(kept)),
    )


def _holds_only_ids(rows: Rows, layout: Layout, name: str) -> bool:
    """With any other column, the text may just be under another name, and the ids unrelated."""
    expected = [layout.id or layout.usual_id, *layout.beside_ids]
    matches = {formats.match_column(wanted, rows.columns, name) for wanted in expected}
    return matches >= set(filter(None, rows.columns))
