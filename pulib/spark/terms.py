"""The term table: each term's sums over the training documents, as a distributed aggregation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from pulib.learn.chi2 import signed_chi2
from pulib.learn.corpus import TermStatistics
from pulib.model.identity import only_unlabeled
from pulib.spark.dataset import Blocks, Dataset
from pulib.spark.passes import Batches, Partitions
from pulib.text.documents import gather
from pulib.text.vocabulary import TermCounts, choose_vocabulary

_TOTALS = ""  # No term is empty, so this row can carry the totals through the aggregation.
_SUMS = "term string, occurrences long, documents long"
_CHI2 = (
    "topic string, term string, count_positive long, count_unlabeled long, "
    "document_frequency long, chi2 double, direction string"
)
_ROWS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class TermTable:
    sums: Partitions
    labelled: TermCounts

    @staticmethod
    def of(dataset: Dataset, labelled: TermCounts, keys: np.ndarray) -> "TermTable":
        """Over the labelled documents, and those of `dataset` that are unlabeled."""
        parts = dataset.counts_only().map(partial(_partition_sums, labelled, keys), _SUMS)
        count = min(parts.count, max(parts.session.cores, parts.count // 8))
        by_term = parts.frame.repartition(count, "term").groupBy("term")
        frame = by_term.agg(*(F.sum(name).alias(name) for name in ("occurrences", "documents")))
        return TermTable(Partitions(parts.session, frame, count), labelled)

    def vocabulary(self, size: int) -> tuple[pa.StringArray, TermStatistics]:
        """The labelled documents' terms, then the most widespread others."""
        first = _sums(self.labelled)["term"].combine_chunks()

        def choose(*tables: pa.Table) -> pa.Table:
            return choose_vocabulary(pa.concat_tables(tables), size + 1, first)

        table = self.sums.reduce(lambda batches: map(choose, _tables(batches)), choose)
        table = table or choose(_sums(self.labelled))
        occurrences, documents = (table[name].to_numpy() for name in ("occurrences", "documents"))
        statistics = TermStatistics(
            occurrences[1:].astype(float), documents[1:], float(occurrences[0]), int(documents[0])
        )
        return pa.concat_arrays([table["term"].chunk(0)[1:]]), statistics

    def chi2(self, examples: dict[str, TermCounts], totals: TermStatistics) -> DataFrame:
        """One row for each topic and term, given each topic's examples."""
        in_examples = {topic: counted.sums() for topic, counted in examples.items()}
        terms = replace(self.sums, frame=self.sums.frame.where(F.col("term") != _TOTALS))
        return terms.map(partial(_chi2, in_examples, totals), _CHI2).frame


def _partition_sums(labelled: TermCounts, keys: np.ndarray, blocks: Blocks) -> Batches:
    sums = (_sums(only_unlabeled(block.counted, keys)).to_batches() for block in blocks)
    for table in _tables(batch for batches in sums for batch in batches):
        # Adding up here leaves the shuffle a fraction of the rows.
        grouped = table.group_by("term").aggregate([("occurrences", "sum"), ("documents", "sum")])
        yield from (
            grouped.select(["term", "occurrences_sum", "documents_sum"])
            .rename_columns(table.column_names)
            .to_batches()
        )
    if (task := TaskContext.get()) and task.partitionId() == 0:
        yield from _sums(labelled).to_batches()


def _sums(counted: TermCounts) -> pa.Table:
    sums = counted.sums()
    totals = [[_TOTALS], [int(counted.counts.sum())], [len(counted.digests)]]
    return pa.concat_tables([pa.table(totals, schema=sums.schema), sums])


def _tables(batches: Batches) -> Iterator[pa.Table]:
    return gather(batches, len, _ROWS_AT_ONCE)


def _chi2(in_examples: dict[str, pa.Table], totals: TermStatistics, batches: Batches) -> Batches:
    for table in _tables(batches):
        for topic, sums in in_examples.items():
            a = sums["occurrences"].take(pc.index_in(table["term"], sums["term"]))
            a = a.fill_null(0).to_numpy()
            b = table["occurrences"].to_numpy() - a
            total_a = pc.sum(sums["occurrences"]).as_py()
            chi2 = signed_chi2(a, b, total_a, totals.total_occurrences - total_a, totals.documents)
            columns = {
                "topic": pa.repeat(topic, len(table)),
                "term": table["term"],
                "count_positive": a,
                "count_unlabeled": b,
                "document_frequency": table["documents"],
                "chi2": np.abs(chi2),
                "direction": pc.if_else(chi2 > 0, "positive", "unlabeled"),
            }
            yield from pa.table(columns).to_batches()
