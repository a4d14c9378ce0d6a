"""The `Corpus` whose unlabeled documents are blocks in a DataFrame."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import pyarrow as pa

from pulib.errors import PulibError
from pulib.learn.block import Block
from pulib.learn.corpus import Corpus, Summary, TermStatistics
from pulib.model.identity import only_unlabeled
from pulib.spark.dataset import Blocks, Dataset
from pulib.spark.packing import BLOCK_SCHEMA, pack_block, unpack_blocks
from pulib.spark.passes import Batches, Partitions
from pulib.text.vocabulary import TermCounts

Read = Callable[[Batches], Iterator[Block]]


class SparkCorpus(Corpus):
    def __init__(
        self, labelled: Block, terms: TermStatistics, partitions: Partitions, read: Read
    ) -> None:
        super().__init__(labelled, terms)
        self._partitions, self._read = partitions, read

    def _scan(self, summarize: Callable[[Block], Summary]) -> Summary:
        read = self._read
        counted = self._partitions.reduce(
            lambda batches: ((len(block), summarize(block)) for block in read(batches))
        )
        if (seen := counted[0] if counted else 0) != self.unlabeled_count:
            raise PulibError(
                f"A pass saw {seen:,} of the {self.unlabeled_count:,} unlabeled documents. "
                "If the input changed meanwhile, run the job again."
            )
        return counted[1]

    @staticmethod
    def of(
        dataset: Dataset,
        labelled: TermCounts,
        labels: np.ndarray,
        vocabulary: pa.StringArray,
        terms: TermStatistics,
        keys: np.ndarray,
    ) -> "SparkCorpus":
        """The corpus over `vocabulary`. Each pass encodes the dataset again."""
        counts = dataset.counts_only()
        read = partial(_encode, counts.read, vocabulary, keys, labels.shape[1])
        known = Block.labelled(labelled.encode(vocabulary), labels, labelled.embeddings)
        return SparkCorpus(known, terms, counts.partitions, read)

    @contextmanager
    def encoded_once(self, needed: bool) -> Iterator["SparkCorpus"]:
        """The same corpus, ready for many passes."""
        if not needed:
            yield self
            return
        read = self._read
        packed = self._partitions.map(lambda batches: map(pack_block, read(batches)), BLOCK_SCHEMA)
        unpack = partial(unpack_blocks, terms=len(self.terms.occurrences), topics=self.topics)
        with packed.persisted():
            yield SparkCorpus(self.labelled, self.terms, packed, unpack)


def _encode(
    read: Callable[[Batches], Blocks],
    vocabulary: pa.StringArray,
    labelled: np.ndarray,
    topics: int,
    batches: Batches,
) -> Iterator[Block]:
    for documents in read(batches):
        counted = only_unlabeled(documents.counted, labelled)
        if len(counted.digests):
            yield Block.unlabeled(counted.encode(vocabulary), topics, counted.embeddings)
