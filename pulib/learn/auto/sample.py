"""The documents that `auto` holds in memory: bounded, however large the corpus."""

from dataclasses import dataclass, replace

import numpy as np

from pulib.learn.auto.copies import near_copies
from pulib.learn.auto.space import sharpened_idf
from pulib.learn.block import Block, Label
from pulib.learn.corpus import Corpus, TermStatistics
from pulib.learn.hashing import uniform
from pulib.learn.shortlist import Shortlist
from pulib.learn.weighting import weigh

_UNLABELED_DOCUMENTS = 40_000
_UNLABELED_NONZEROS = 3_000_000
_LABELS_OF_A_KIND = 2_500  # For one topic.
_LABELS_OF_A_KIND_IN_ALL = 10_000
_STAMPED = 0.8
# Where copies disagree, the last wins.
_KINDS = (Label.YES, Label.EXAMPLE, Label.NO, Label.NEGATIVE)


@dataclass(frozen=True)
class Sample:
    block: Block  # Distinct documents, in the order of their keys.
    stands_for: np.ndarray  # How many unlabeled documents each row represents; 0 if labelled.
    complete: bool  # Is every unlabeled document here?
    terms: TermStatistics  # Of the corpus.

    @staticmethod
    def of(corpus: Corpus, seed: int) -> "Sample":
        drawn, labelled = _draw(corpus, seed), _bounded(corpus.labelled, seed)
        scale = corpus.unlabeled_count / drawn.copies.sum()
        block = Block.stack([labelled, drawn.block])
        stands_for = np.append(np.zeros(len(labelled)), scale * drawn.copies)
        order = np.argsort(block.keys)
        return Sample(block.take(order), stands_for[order], scale <= 1, _without_stamps(corpus))

    def without_near_copies(self) -> "Sample":
        block, terms = self.block, self.terms
        copies = near_copies(weigh(block.counts, sharpened_idf(terms)), block.labels)
        excess = np.bincount(block.counts[copies].indices, minlength=block.counts.shape[1])
        terms = replace(terms, document_frequency=np.maximum(terms.document_frequency - excess, 0))
        return Sample(block.take(~copies), self.stands_for[~copies], self.complete, terms)


def _without_stamps(corpus: Corpus) -> TermStatistics:
    """Forget the terms that are in nearly all of a topic's examples and in no unlabeled document.

    A footer, say, tells the examples apart perfectly, and would leave nothing else to be learned.
    """
    labelled, frequency = corpus.labelled, corpus.terms.document_frequency
    held = (labelled.counts > 0).T.astype(np.int32)
    usual = (held @ labelled.positive > _STAMPED * labelled.positive.sum(axis=0)).any(axis=1)
    stamps = usual & (held.sum(axis=1) == frequency)
    return replace(corpus.terms, document_frequency=frequency * ~stamps)


def _draw(corpus: Corpus, seed: int) -> Shortlist:
    terms_each = corpus.terms.document_frequency.sum() / corpus.terms.documents
    wanted = asked = max(1, min(_UNLABELED_DOCUMENTS, int(_UNLABELED_NONZEROS / terms_each)))
    while True:
        drawn = corpus.sample(asked, seed)
        if asked >= corpus.unlabeled_count or len(drawn.block) >= wanted / 2:
            return drawn
        # The corpus is mostly copies, and a draw holds only one of each.
        asked = asked * wanted // (len(drawn.block) + 1) + 1


def _bounded(labelled: Block, seed: int) -> Block:
    """The distinct labelled documents, or a draw of each kind where there are very many."""
    keys, first, group = np.unique(labelled.keys, return_index=True, return_inverse=True)
    labels = np.zeros((len(keys), labelled.labels.shape[1]), np.int8)
    limit = min(_LABELS_OF_A_KIND, _LABELS_OF_A_KIND_IN_ALL // labels.shape[1])
    for kind in _KINDS:
        for topic, given in enumerate(labelled.labels.T):
            labels[group[given == kind], topic] = kind
    shuffled = np.argsort(uniform(keys, seed))
    kept = np.zeros(len(keys), bool)
    for kind in _KINDS:
        given = labels[shuffled] == kind
        kept[shuffled] |= (given & (given.cumsum(axis=0) <= limit)).any(axis=1)
    return Block(labelled.counts[first[kept]], keys[kept], labels[kept])
