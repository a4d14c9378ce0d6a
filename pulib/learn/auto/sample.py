"""The documents that `auto` holds in memory: bounded, however large the corpus."""

from dataclasses import dataclass

import numpy as np

from pulib.errors import InputError
from pulib.learn.block import Block, Label
from pulib.learn.corpus import Corpus
from pulib.learn.hashing import uniform

_UNLABELED_DOCUMENTS = 40_000
_UNLABELED_NONZEROS = 3_000_000
_LABELS_OF_A_KIND = 2_500  # For one topic. More would add time and next to no quality.
_LABELS_OF_A_KIND_IN_ALL = 10_000


@dataclass(frozen=True)
class Sample:
    block: Block  # Distinct documents, in the order of their keys.
    stands_for: np.ndarray  # How many unlabeled documents each row represents; 0 if labelled.
    complete: bool  # Is every unlabeled document here?

    @staticmethod
    def of(corpus: Corpus, seed: int) -> "Sample":
        if not corpus.unlabeled_count:
            raise InputError("There are no unlabeled documents, other than copies of the examples.")
        terms_each = corpus.terms.document_frequency.sum() / corpus.terms.documents
        size = min(_UNLABELED_DOCUMENTS, int(_UNLABELED_NONZEROS / terms_each))
        drawn, labelled = corpus.sample(size, seed), _bounded(corpus.labelled, seed)
        scale = corpus.unlabeled_count / drawn.copies.sum()
        block = Block.stack([labelled, drawn.block])
        stands_for = np.append(np.zeros(len(labelled)), scale * drawn.copies)
        order = np.argsort(block.keys)
        return Sample(block.take(order), stands_for[order], scale <= 1)


def _bounded(labelled: Block, seed: int) -> Block:
    """The distinct labelled documents, or a draw of each kind where there are very many."""
    keys, first, group = np.unique(labelled.keys, return_index=True, return_inverse=True)
    labels = np.zeros((len(keys), labelled.labels.shape[1]), np.int8)
    limit = min(_LABELS_OF_A_KIND, _LABELS_OF_A_KIND_IN_ALL // labels.shape[1])
    # Where copies of a document disagree, the later kind wins.
    for kind in (Label.TAUGHT, Label.EXAMPLE, Label.NEGATIVE):
        for topic, given in enumerate(labelled.labels.T):
            labels[group[given == kind], topic] = kind
    shuffled = np.argsort(uniform(keys, seed))
    kept = np.zeros(len(keys), bool)
    for kind in (Label.TAUGHT, Label.EXAMPLE, Label.NEGATIVE):
        given = labels[shuffled] == kind
        kept[shuffled] |= (given & (given.cumsum(axis=0) <= limit)).any(axis=1)
    return Block(labelled.counts[first[kept]], keys[kept], labels[kept])
