"""A pass sees every row, or the job fails."""

from dataclasses import replace

import numpy as np
import pytest

from pulib.errors import PulibError
from pulib.settings.text import TokenizerSettings
from pulib.spark.corpus import SparkCorpus
from pulib.spark.dataset import Dataset
from pulib.spark.passes import Partitions
from pulib.spark.terms import TermTable
from pulib.text.spec import TokenizerSpec


@pytest.mark.parametrize("tasks", [2, 11], ids=["on the heap", "on disk and up a tree"])
def test_kept_rows_are_summed_whole_in_every_pass(session, tasks):
    rows = Partitions(session, session.spark.range(1000, numPartitions=tasks), tasks)
    with rows.persisted() as kept:
        for _ in range(2):
            assert (
                kept.reduce(lambda batches: (sum(b["id"].to_pylist()) for b in batches)) == 499_500
            )


@pytest.mark.parametrize("left", [0, 9])
def test_a_pass_that_loses_documents_stops_the_job(session, left):
    tokenizer_spec = TokenizerSpec.of(TokenizerSettings())
    frame = session.spark.range(10, numPartitions=1).selectExpr("id", "concat('a ', id) as text")
    whole = Dataset.of_text(Partitions(session, frame, 1), [], tokenizer_spec, leads=False)
    labelled, no_keys = tokenizer_spec.tokenizer().count(["a b"]), np.zeros(0, np.int64)
    vocabulary, terms = TermTable.of(whole, labelled, no_keys).vocabulary(100)

    def count(dataset):
        labels = np.ones((1, 1))
        return SparkCorpus.of(dataset, labelled, labels, vocabulary, terms, no_keys).scan(len)

    assert count(whole) == 10
    fewer = replace(whole.partitions, frame=whole.partitions.frame.where(f"id < {left}"))
    with pytest.raises(PulibError, match=f"saw {left} of the 10 unlabeled documents"):
        count(replace(whole, partitions=fewer))
