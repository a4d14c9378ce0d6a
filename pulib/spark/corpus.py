"""The `Corpus` whose unlabeled documents are blocks in a DataFrame."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import pyarrow as pa

from pulib.learn.block import Block
from pulib.learn.corpus import Corpus, Summary, TermStatistics
from pulib.spark.dataset import Blocks, Dataset
from pulib.spark.packing import BLOCK_SCHEMA, pack_block, unpack_blocks
from pulib.spark.passes import Batches, Partitions
from pulib.text.vocabulary import TermCounts


class SparkCorpus(Corpus):
    def __init__(self, labelled: Block, terms: TermStatistics, encoded: Partitions) -> None:
        super().__init__(labelled, terms)
        self._encoded = encoded

    def _scan(self, summarize: Callable[[Block], Summary]) -> Summary:
        shape = (len(self.terms.occurrences), self.topics)
        return self._encoded.reduce(lambda batches: map(summarize, unpack_blocks(batches, *shape)))


@contextmanager
def training_corpus(
    dataset: Dataset,
    labelled: TermCounts,
    labels: np.ndarray,
    vocabulary: pa.StringArray,
    terms: TermStatistics,
) -> Iterator[SparkCorpus]:
    """The corpus over `vocabulary`, persisted for as long as the context lasts."""
    encode = partial(_encode, vocabulary, labelled.digests)
    with dataset.counts_only().map(encode, BLOCK_SCHEMA).persisted() as encoded:
        yield SparkCorpus(Block.labelled(labelled.encode(vocabulary), labels), terms, encoded)


def _encode(vocabulary: pa.StringArray, labelled: np.ndarray, blocks: Blocks) -> Batches:
    for documents in blocks:
        counts = documents.counted.unlabeled(labelled).encode(vocabulary)
        if counts.shape[0]:
            yield pack_block(Block.unlabeled(counts, topics=0))
