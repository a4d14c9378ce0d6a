"""Gather what the user knows, however it is given, into one labelled set of documents."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as F

from pulib.commands.reading import layout_of, read_lines
from pulib.commands.run import Run
from pulib.commands.sheets import read_answers, split_off_sheets
from pulib.errors import InputError
from pulib.formats import FileOptions, parse_answer
from pulib.formats.sheet import SheetRow
from pulib.learn.block import Label
from pulib.model.tally import group_of
from pulib.settings.commands import ExampleSettings
from pulib.spark.cells import checked_table, id_text
from pulib.spark.inputs import Input, collect
from pulib.spark.layout import Layout
from pulib.spark.passes import Partitions
from pulib.text.documents import Documents

ONLY_TOPIC = "positive"
MAX_EXAMPLES = 200_000
MAX_TOPICS = 200
_MAX_FLAG_SPELLINGS = 100


class Mark(NamedTuple):
    """One thing that is known of one document."""

    id: str
    text: str | None  # None: it is the corpus's document of this id.
    topic: str | None  # None: every topic.
    label: Label
    groups: tuple[str, ...] = ()  # For each kept column.
    digest: int | None = None  # Of the whole text, if `text` is a review sheet's copy of it.


def mark_of(row: SheetRow, yes: Label) -> Mark:
    label = yes if row.answer else Label.NEGATIVE
    return Mark(row.id, row.text, row.topic, label, digest=row.digest)


@dataclass(frozen=True)
class Examples:
    topics: list[str]
    documents: Documents  # Each text once. The rows hold `id`, `lead` and the kept columns' groups.
    labels: np.ndarray  # Documents by topics.

    def positives(self, topic: int) -> Documents:
        return self.documents.take(np.flatnonzero(self.labels[:, topic] > Label.UNLABELED))

    def negatives(self, topic: int) -> Documents:
        return self.documents.take(np.flatnonzero(self.labels[:, topic] == Label.NEGATIVE))


def read_marks(run: Run, settings: ExampleSettings, kept: Sequence[str] = ()) -> list[Mark]:
    marks = []
    if settings.positive_ids:
        ids = read_lines(run.files["positive_ids"])
        marks += [Mark(each, None, ONLY_TOPIC, Label.EXAMPLE) for each in ids]
    if settings.positives:
        sheets, tables = split_off_sheets(run.inputs["positives"])
        marks += _read_searched(sheets, settings)
        marks += _read_positives(run, tables, settings, kept) if tables.sources else []
    elif settings.positive_column:
        marks += _read_positives(run, run.inputs["unlabeled"], settings, kept)
    if not any(mark.label == Label.EXAMPLE for mark in marks):
        raise InputError("There are no examples: the input that should hold them has no such rows.")
    if "negatives" in run.inputs:
        layout = replace(_own_layout(settings), optional=[settings.topic_column or "topic"])
        rows = run.inputs["negatives"].read(layout, run.scratch)
        marks += _marks(
            rows, Label.NEGATIVE, bool(settings.topic_column), run.inputs["negatives"].name
        )
    return marks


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


def _read_searched(sheets: Input, settings: ExampleSettings) -> list[Mark]:
    """A sheet is UTF-8 as it was written, whatever the corpus is."""
    options = replace(
        _own_layout(settings).options, encoding=settings.positives_encoding or "utf-8"
    )
    rows = read_answers(sheets, options)
    if any(row.purpose != "search" for row in rows):
        raise InputError(
            f"{sheets.name} holds the review of a run, whose rows are no fair draw of examples. "
            "Give that sheet as --reviewed."
        )
    return [mark_of(row, Label.EXAMPLE) for row in rows]


def _read_positives(
    run: Run, source: Input, settings: ExampleSettings, kept: Sequence[str]
) -> list[Mark]:
    layout = _own_layout(settings) if settings.positives else layout_of(settings)
    needed = list(filter(None, [settings.positive_column, settings.topic_column]))
    rows = source.read(replace(layout, kept=needed, optional=kept), run.scratch)
    if settings.positive_column:
        rows = _flagged(rows, f"The column {settings.positive_column!r} of {source.name}")
    marks = _marks(rows, Label.EXAMPLE, bool(settings.topic_column), source.name)
    if not settings.topic_column:
        return [mark._replace(topic=ONLY_TOPIC) for mark in marks]
    if nameless := [mark.id for mark in marks if mark.topic is None]:
        raise InputError(
            f"{len(nameless)} examples in {source.name} have no {settings.topic_column!r}, "
            f"such as {nameless[0]}. Give each a topic, or remove them."
        )
    return marks


def _flagged(rows: Partitions, column: str) -> Partitions:
    """The rows whose first kept column says yes, without that column."""
    flag = F.col("kept_0").cast("string")
    distinct = rows.session.collect(rows.frame.select(flag).distinct().limit(_MAX_FLAG_SPELLINGS))
    spellings = [value for batch in distinct for value in batch.column(0).to_pylist()]
    try:
        yes = [value for value in spellings if value != "NaN" and parse_answer(value)]
    except ValueError as error:
        raise InputError(f"{column} must hold yes, no or nothing: {error}") from None
    return replace(rows, frame=rows.frame.where(flag.isin(yes)).drop("kept_0"))


def _marks(rows: Partitions, label: Label, has_topics: bool, name: str) -> list[Mark]:
    table = collect(rows, MAX_EXAMPLES, name)
    if table is None:
        return []
    ids, texts, *rest = checked_table(table).columns
    topics = rest.pop(0).to_pylist() if has_topics else [None] * len(table)
    groups = [(group_of(column) or pa.repeat("", len(table))).to_pylist() for column in rest]
    return [
        Mark(id_ or "", text, topic or None, label, tuple(kept))
        for id_, text, cell, *kept in zip(
            id_text(ids).to_pylist(), texts.to_pylist(), topics, *groups, strict=True
        )
        for topic in names_in(cell) or [""]
    ]


def names_in(cell: Any) -> list[str]:
    """The names in a cell that holds one, a list, or a list as JSON.

    >>> names_in(" sport "), names_in('["a", "b"]'), names_in([7.0]), names_in(float("nan"))
    (['sport'], ['a', 'b'], ['7'], [])
    """
    if isinstance(cell, str) and cell.startswith("["):
        try:
            cell = json.loads(cell)
        except ValueError:
            return [cell.strip()]
    values = [each for each in (cell if isinstance(cell, list) else [cell]) if each is not None]
    # pandas turns a column of numbers into floats once one is missing.
    names = [f"{v:.15g}".replace("nan", "") if isinstance(v, float) else str(v) for v in values]
    return list(filter(None, map(str.strip, names)))
