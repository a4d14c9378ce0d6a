"""A few thousand documents as one matrix: the unit in which every method sees a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.sparse import csr_array, vstack

from pulib.learn.hashing import content_keys
from pulib.text.embeddings import no_embeddings, shared_by_copies, stack_embeddings


class Label(IntEnum):
    """What is known of a document, for one topic."""

    PICKED_NO = -3
    NO = -2  # An answer. It was asked for because of its score, as a YES was.
    NEGATIVE = -1
    UNLABELED = 0
    EXAMPLE = 1
    YES = 2  # An answer: it trains, but is no random draw of its topic.
    PICKED = 3  # A yes for a document that the reader sought out: it trains, and measures nothing.
    HINT = 4  # No document, but a word that the topic's documents are likely to hold.


@dataclass(frozen=True)
class Block:
    counts: csr_array  # Documents by vocabulary.
    keys: np.ndarray  # `content_keys` of the counts.
    labels: np.ndarray  # Documents by topics.
    embeddings: np.ndarray  # Documents with the same key have the same one.

    @staticmethod
    def labelled(
        counts: csr_array, labels: np.ndarray, embeddings: np.ndarray | None = None
    ) -> "Block":
        keys = content_keys(counts)
        embeddings = no_embeddings(len(keys)) if embeddings is None else embeddings
        return Block(counts, keys, labels.astype(np.int8), shared_by_copies(embeddings, keys))

    @staticmethod
    def unlabeled(counts: csr_array, topics: int, embeddings: np.ndarray | None = None) -> "Block":
        return Block.labelled(counts, np.zeros((counts.shape[0], topics)), embeddings)

    @staticmethod
    def stack(blocks: Sequence["Block"]) -> "Block":
        keys = np.concatenate([block.keys for block in blocks])
        return Block(
            vstack([block.counts for block in blocks], format="csr"),
            keys,
            np.concatenate([block.labels for block in blocks]),
            shared_by_copies(stack_embeddings([block.embeddings for block in blocks]), keys),
        )

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, rows: np.ndarray) -> "Block":
        return Block(self.counts[rows], self.keys[rows], self.labels[rows], self.embeddings[rows])

    @property
    def positive(self) -> np.ndarray:
        return self.labels > Label.UNLABELED

    @property
    def negative(self) -> np.ndarray:
        return self.labels < Label.UNLABELED
