"""Read what the user knows, however it is given, as labelled rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pyarrow as pa
from pyspark.sql import functions as F

from pulib.errors import InputError
from pulib.formats import FileOptions, naming_options, parse_answer
from pulib.formats.values import id_text, is_missing, names_in
from pulib.inputs.corpus import layout_of, read_lines
from pulib.inputs.given import Inputs
from pulib.inputs.input import Input
from pulib.inputs.layout import Layout, MoreThanIds
from pulib.learn.block import Label
from pulib.model.examples import MAX_EXAMPLES, ONLY_TOPIC, LabelledRow
from pulib.model.groups import group_of
from pulib.model.words import word_rows
from pulib.settings.commands import ExampleSettings
from pulib.spark.cells import checked_table
from pulib.spark.passes import Partitions
from pulib.spark.spreading import collect
from pulib.storage.location import Location
from pulib.text.embeddings import EMBEDDING, no_embeddings, read_embeddings
from pulib.text.kept import kept_name

_MAX_FLAG_SPELLINGS = 100


# Takes an input's review sheets out of it, and returns their answered rows and the rest.
SheetReader = Callable[[Input, FileOptions, Label], tuple[list[LabelledRow], Input]]


def read_examples(
    inputs: Inputs,
    settings: ExampleSettings,
    read_sheets: SheetReader,
    kept: Sequence[str] = (),
    words: Sequence[str] = (),
    embedding: str | None = None,
) -> list[LabelledRow]:
    """The examples, the words, and any known negatives. Their tables may have the `embedding`."""
    own = replace(_own_layout(settings), embedding=embedding)
    known, given = [], settings.positive_ids or settings.positives or settings.positive_column
    if settings.positive_ids:
        ids = read_lines(inputs.files["positive_ids"])
        known += [LabelledRow(each, None, ONLY_TOPIC, Label.EXAMPLE) for each in ids]
    if settings.positives:
        searched, tables = read_sheets(
            inputs.tables["positives"], _sheet_options(settings), Label.EXAMPLE
        )
        known += searched
        known += (
            _read_positives(tables, own, settings, kept, inputs.scratch) if tables.sources else []
        )
    elif settings.positive_column:
        known += _read_positives(
            inputs.tables["unlabeled"], layout_of(settings), settings, kept, inputs.scratch
        )
    # A search may well have found none, and then the words go on alone.
    if not (any(row.label == Label.EXAMPLE for row in known) or (words and (known or not given))):
        raise InputError("There are no examples: the input that should hold them has no such rows.")
    if "negatives" in inputs.tables:
        options = _sheet_options(settings)
        answered, tables = read_sheets(inputs.tables["negatives"], options, Label.NEGATIVE)
        known += answered
        known += _read_negatives(tables, own, settings, inputs.scratch) if tables.sources else []
    return known + word_rows(words, known)


def _read_negatives(
    source: Input, layout: Layout, settings: ExampleSettings, scratch: Location
) -> list[LabelledRow]:
    layout = replace(layout, optional=[settings.topic_column or "topic"])
    rows, titles = _read_table(source, layout, scratch)
    return _labelled_rows(rows, Label.NEGATIVE, bool(settings.topic_column), titles, source.name)


def _own_layout(settings: ExampleSettings) -> Layout:
    options = FileOptions(
        settings.positives_encoding or settings.encoding,
        settings.positives_delimiter,
        settings.positives_sheet,
        flag_prefix="--positives-",
    )
    text = settings.positives_text_column or settings.text_column
    ids = settings.positives_id_column
    beside = list(filter(None, [settings.topic_column, settings.positive_column]))
    usual = settings.id_column or "id"
    return Layout(text, ids, options, usual_id=usual, ids_suffice=True, beside_ids=beside)


def _sheet_options(settings: ExampleSettings) -> FileOptions:
    """A sheet is UTF-8 as it was written, whatever the corpus is."""
    return replace(_own_layout(settings).options, encoding=settings.positives_encoding or "utf-8")


def _read_positives(
    source: Input, layout: Layout, settings: ExampleSettings, kept: Sequence[str], scratch: Location
) -> list[LabelledRow]:
    needed = list(filter(None, [settings.positive_column, settings.topic_column]))
    rows, titles = _read_table(source, replace(layout, kept=needed, optional=kept), scratch)
    if settings.positive_column:
        rows = _flagged(rows, f"The column {settings.positive_column!r} of {source.name}")
    known = _labelled_rows(rows, Label.EXAMPLE, bool(settings.topic_column), titles, source.name)
    if not settings.topic_column:
        return [row._replace(topic=ONLY_TOPIC) for row in known]
    if nameless := [row.id for row in known if row.topic is None]:
        raise InputError(
            f"{len(nameless)} examples in {source.name} have no {settings.topic_column!r}, "
            f"such as {nameless[0]}. Give each a topic, or remove them."
        )
    return known


def _read_table(
    source: Input, layout: Layout, scratch: Location
) -> tuple[Partitions, Sequence[str]]:
    """The rows, and the names of their last columns: what a table of ids holds besides."""
    try:
        with naming_options(_own_options(layout)):
            return source.read(layout, scratch), layout.titles
    except MoreThanIds as table:
        return _read_table(source, replace(layout, titles=[*layout.titles, *table.titles]), scratch)


def _own_options(layout: Layout) -> dict[str, str]:
    """The option that names each of these columns, if the table is not the corpus."""
    if not layout.ids_suffice:
        return {}
    text = "--positives-text-column. Without that, the examples follow --text-column"
    return dict.fromkeys(layout.text, text) | {layout.id or "": "--positives-id-column"}


def _flagged(rows: Partitions, column: str) -> Partitions:
    """The rows whose first kept column says yes, without that column."""
    flag = F.col(kept_name(0)).cast("string")
    distinct = rows.session.collect(rows.frame.select(flag).distinct().limit(_MAX_FLAG_SPELLINGS))
    spellings = [value for batch in distinct for value in batch.column(0).to_pylist()]
    try:
        yes = [value for value in spellings if not is_missing(value) and parse_answer(value)]
    except ValueError as error:
        raise InputError(f"{column} must hold yes, no or nothing: {error}") from None
    return replace(rows, frame=rows.frame.where(flag.isin(yes)).drop(kept_name(0)))


def _labelled_rows(
    rows: Partitions, label: Label, has_topics: bool, titles: Sequence[str], name: str
) -> list[LabelledRow]:
    table = collect(rows, MAX_EXAMPLES, name)
    if table is None:
        return []
    ids, texts, *rest = checked_table(table).columns
    has_embeddings = EMBEDDING in table.column_names
    embeddings = read_embeddings(rest.pop(), ids) if has_embeddings else no_embeddings(len(table))
    topics = rest.pop(0).to_pylist() if has_topics else [None] * len(table)
    cells = [rest.pop().fill_null("").to_pylist() for _ in titles][::-1]
    titled = [
        tuple(zip(titles, row, strict=True)) if any(row) else ()
        for _, *row in zip(range(len(table)), *cells, strict=True)
    ]
    groups = [(group_of(column) or pa.repeat("", len(table))).to_pylist() for column in rest]
    return [
        LabelledRow(id_ or "", text, topic or None, label, tuple(kept), None, others, own.tobytes())
        for id_, text, cell, others, own, *kept in zip(
            id_text(ids).to_pylist(),
            texts.to_pylist(),
            topics,
            titled,
            embeddings,
            *groups,
            strict=True,
        )
        for topic in names_in(cell) or [""]
    ]
