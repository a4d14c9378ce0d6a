"""Find again the text that a finished run scored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from pulib.errors import InputError
from pulib.inputs.corpus import layout_of
from pulib.inputs.input import Input, absolute
from pulib.inputs.sources import StoreSource
from pulib.record.base import InputFacts, Record, RunFacts
from pulib.record.scores import ScoresResult
from pulib.runs.run import Run
from pulib.settings.run import ColumnSettings
from pulib.spark.passes import Partitions
from pulib.storage.publishing import refuse_overlap
from pulib.text.kept import is_kept

_NUMBERS = ("tinyint", "smallint", "int", "bigint", "double")


@dataclass(frozen=True)
class RunCorpus:
    rows: Partitions  # `id`, `text`, the kept columns (null where absent) and any `embedding`.
    name: str
    unchanged: bool | None  # Are these the very files that the run read? None if unknown.


@dataclass(frozen=True)
class _Text:
    source: Input
    reading: dict[str, Any]  # The settings of the run that read it.
    unchanged: bool | None


def read_corpus(
    run: Run,
    settings: ColumnSettings,
    record: Record[ScoresResult],
    kept: Sequence[str] = (),
    moved: bool = False,
) -> RunCorpus:
    """The command's --input or else the earlier run's own corpus, read as that run read it.

    With `moved`, an --input is that same corpus, wherever it is.
    """
    earlier, embedding = record.run, record.result.embedding_column
    if given := run.inputs.tables.get("input"):
        parts = [_Text(_with_filter(given, _scored(earlier), moved), earlier.settings, None)]
    else:
        parts = list(_recorded(run, earlier, settings.where))
    read = []
    for part in parts:
        refuse_overlap(run.output, part.source.roots)
        values = part.reading | settings.model_dump(exclude_unset=True)
        fields = ColumnSettings.model_fields.keys() & values  # An older run may lack some.
        layout = layout_of(ColumnSettings.parse({field: values[field] for field in fields}))
        layout = replace(layout, optional=kept, embedding=embedding)
        read.append(part.source.read(layout, run.inputs.scratch))
    frame = reduce(lambda left, right: left.union(right), (each.frame for each in read))
    count = sum(each.count for each in read)
    name = ", ".join(path.removeprefix("file:") for part in parts for path in part.source.paths)
    unchanged = _all([part.unchanged for part in parts])
    return RunCorpus(Partitions(run.session, frame, count), name, unchanged)


def kept_cells(frame: DataFrame) -> list[Column]:
    """The kept columns as text, but for the plain numbers, which a sheet can sort."""

    def cell(name: str, kind: str) -> Column:
        if kind == "binary":
            return F.concat(F.lit("0x"), F.lower(F.hex(name)))
        return F.col(name) if kind in _NUMBERS else F.col(name).cast("string")

    return [cell(name, kind).alias(name) for name, kind in frame.dtypes if is_kept(name)]


def _scored(run: RunFacts) -> InputFacts:
    return next(run.inputs[name] for name in ("input", "target", "unlabeled") if name in run.inputs)


def _with_filter(source: Input, theirs: InputFacts, moved: bool) -> Input:
    """The run's filter holds for its own input only."""
    same = absolute(source.session, source.paths) == absolute(source.session, theirs.paths)
    if (same or moved) and theirs.where and not source.where:
        return Input(source.session, source.paths, theirs.where)
    return source


def _recorded(run: Run, earlier: RunFacts, where: str | None) -> Iterator[_Text]:
    """A token store has no text, but its own record says where that came from."""
    facts = _scored(earlier)
    try:
        source = Input(run.session, facts.paths, where or facts.where)
    except InputError as error:
        raise InputError(
            f"The run's documents cannot be read: {error} If they have moved, give them as --input."
        ) from None
    now = source.describe().fingerprint
    unchanged = now == facts.fingerprint if now and facts.fingerprint and not where else None
    stores = [each.record.run for each in source.sources if isinstance(each, StoreSource)]
    if not stores:
        yield _Text(source, earlier.settings, unchanged)
    for store in stores:
        for part in _recorded(run, store, where):
            yield replace(part, unchanged=_all([unchanged, part.unchanged]))


def _all(verdicts: list[bool | None]) -> bool | None:
    return False if False in verdicts else None if None in verdicts else True
