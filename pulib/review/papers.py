"""The papers of a `sentences extract` run, each with its sentences."""

from collections.abc import Iterator

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from pulib.errors import InputError
from pulib.formats.finds import Paper
from pulib.record.base import Record
from pulib.record.sentences import ExtractResult
from pulib.review.sorted_rows import SortedRows, read_table
from pulib.runs.run import Run
from pulib.storage.location import Location
from pulib.text.kept import is_kept


def list_papers(run: Run, record: Record[ExtractResult]) -> SortedRows:
    """One role at a time, and the paper with the surest sentence first."""
    folder = run.inputs.files["run"]
    has_papers = any(name.startswith("papers/") for name in record.run.files)
    papers = read_table(folder / "papers", record.run) if has_papers else _gather(folder, record)
    order = [F.col("role"), F.size("sentences") == 0, F.desc("score"), F.col("id")]
    return SortedRows.of(papers, order, run.inputs.scratch)


def read_papers(rows: SortedRows) -> Iterator[Paper]:
    return (Paper(row["id"], row["role"], row["sentences"], kept) for row, kept in rows.rows())


def _gather(folder: Location, record: Record[ExtractResult]) -> DataFrame:
    """Format 1 stored only the sentences, and only their ids say which belong together."""
    if record.result.counts.repeated_ids:
        raise InputError(
            f"Some papers of {folder} share an id, and the pulib that wrote it did not keep them "
            "apart. Run `pulib sentences extract` again, and export that."
        )
    sentences = read_table(folder / "sentences", record.run)
    flagged = F.when(F.col("positive"), F.struct("position", "text"))
    return sentences.groupBy("id", "role").agg(
        F.sort_array(F.collect_list(flagged))["text"].alias("sentences"),
        F.max("score").alias("score"),
        *(F.first(name).alias(name) for name in filter(is_kept, sentences.columns)),
    )
