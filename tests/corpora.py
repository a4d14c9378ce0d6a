"""Small generated corpora whose truth is known."""

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.block import Block
from pulib.learn.corpus import MemoryCorpus


def topical_counts(documents=600, topics=4, terms=400, length=40, seed=0):
    """Counts of documents that each draw a third of their words from one topic, and the topics."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(topics, size=documents)
    common = 1 / np.arange(1, terms + 1)
    mixes = 2 / 3 * common / common.sum() + rng.dirichlet(np.full(terms, 0.05), topics) / 3
    return csr_array(rng.multinomial(length, mixes[truth]).astype(np.int32)), truth


def label_first(truth, topics, examples):
    """Documents by topics: the first `examples` of each topic are labelled."""
    members = truth[:, None] == np.array(topics)
    return (members & (members.cumsum(axis=0) <= examples)).astype(np.int8)


def in_blocks(counts, labels, blocks, seed=0):
    """A corpus whose unlabeled documents are shuffled and cut into several blocks."""
    whole, known = Block.labelled(counts, labels), labels.any(axis=1)
    rest = np.random.default_rng(seed).permutation(np.flatnonzero(~known))
    return MemoryCorpus(whole.take(known), [whole.take(r) for r in np.array_split(rest, blocks)])


def as_texts(counts):
    """English-like texts with these counts. Term i sorts before term i + 1."""
    words = np.array([f"w{term:04d}" for term in range(counts.shape[1])])
    return [" ".join(np.repeat(words, row)) for row in counts.toarray()]


def in_words(text, seed):
    """One of `as_texts`, shuffled and with no digits, so that it reads as prose of its own."""
    words = text.translate(str.maketrans("0123456789", "aeioubcdfg")).split()
    return " ".join(np.random.default_rng(seed).permutation(words))


def telling_vectors(kinds, length=24, noise=0.9, seed=0):
    """For each document a vector near one of its kind's own, whatever its words are."""
    rng = np.random.default_rng(seed)
    centres = rng.standard_normal((kinds.max() + 1, length))
    return 3 + centres[kinds] + noise * rng.standard_normal((len(kinds), length))
