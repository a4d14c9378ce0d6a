"""The same SVM fitted to a whole corpus, for all topics at once, in bounded memory.

Only the documents inside the margin matter. So fit on a working set, scan the corpus for the
worst violators, add them, and repeat until the rest of the corpus adds next to nothing to the
objective. If the working set outgrows its budget, finish with L-BFGS on summed gradients.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.block import Block
from pulib.learn.corpus import Corpus
from pulib.learn.hashing import is_among, uniform
from pulib.learn.linear import Hyperplanes
from pulib.learn.shortlist import Shortlist
from pulib.learn.svm import fit_svm, objective, shortfalls
from pulib.learn.weighting import inverse_document_frequency, weigh
from pulib.settings.learning import PaperSettings

# For a block and its vectors, documents by topics: +1, −1, or 0 for one that does not train.
Signs = Callable[[Block, csr_array], np.ndarray]

_GAP = 1e-3  # The objective ends within this share of its minimum.
_LAST_STEP = 0.05  # From this near, one fit with all the violators comes well within the gap.
_NEAR_MARGIN = 1.02  # Documents just outside the margin are kept too: they often move in.
_FIRST_STEP = 10_000
_CHOICE = 100  # A pass picks its violators from a draw of at most this many times their number.
_BYTES_PER_COUNT = 8


@dataclass(frozen=True)
class Svms:
    planes: Hyperplanes
    negatives: np.ndarray  # How many trained each topic.


@dataclass
class _WorkingSet:
    """One topic's best plane so far, and the unlabeled negatives that hold it in place."""

    block: Block
    copies: np.ndarray
    plane: np.ndarray
    minimum: float = 0.0  # Of the objective on these documents, so a floor for the corpus's.


class SvmTrainer:
    """Each fit starts where the last one ended, so a later fit may only add negatives.

    `in_rounds` promises another fit after each that has more negatives than the one before. Such
    a fit saves the pass that would only confirm its last step.
    """

    def __init__(self, corpus: Corpus, settings: PaperSettings, in_rounds: bool = False) -> None:
        self.corpus = corpus
        self._in_rounds, self._negatives = in_rounds, 0
        self.cost = settings.cost
        terms = corpus.terms
        self.idf = inverse_document_frequency(terms) if settings.weighting == "tfidf" else None
        document_bytes = _BYTES_PER_COUNT * terms.document_frequency.sum() / terms.documents
        self._capacity = int(settings.working_set_mb * 1e6 / document_bytes / corpus.topics)
        nothing, flat = np.arange(0), np.zeros(len(terms.occurrences) + 1)
        empty = corpus.labelled.take(nothing)
        self._sets = [_WorkingSet(empty, nothing, flat) for _ in range(corpus.topics)]

    def fit(self, signs: Signs) -> Svms:
        """A topic that has no negatives is left as it was."""
        labelled = self.corpus.labelled
        known_signs = signs(labelled, weigh(labelled.counts, self.idf))
        expected = np.full(self.corpus.topics, self.corpus.unlabeled_count)
        while True:
            held, step = [np.sort(each.block.keys) for each in self._sets], self._step()
            draw = partial(_draw, _CHOICE * step / np.maximum(expected, 1), self.corpus.passes)
            survey = partial(_survey, self.idf, signs, self._planes(), held, step, draw)
            negatives, losses, expected, violators = self.corpus.scan_all(survey)
            unsettled = np.flatnonzero((negatives > 0) & self._off_by(_GAP, losses))
            if any(len(self._sets[topic].block) >= self._capacity for topic in unsettled):
                self._descend(signs)
                break
            grew = self._in_rounds and negatives.sum() > self._negatives
            far = self._off_by(_LAST_STEP, losses) | (
                expected > [v.copies.sum() for v in violators]
            )
            for topic in unsettled:
                # If the draw missed them all, the next one knows how few to expect.
                if len(violators[topic].block) or not expected[topic]:
                    self._refit(self._sets[topic], violators[topic], known_signs[:, topic])
            if not len(unsettled) or (grew and not far[unsettled].any()):
                break
        self._negatives = negatives.sum()
        return Svms(self._planes(), negatives)

    def fit_in_memory(self, signs: np.ndarray, negatives: Block, copies: np.ndarray) -> np.ndarray:
        """The plane for the labelled documents with these `signs`, and some more negatives."""
        block = Block.stack([self.corpus.labelled.take(signs != 0), negatives])
        signs = np.append(signs[signs != 0], np.full(len(negatives), -1))
        copies = np.append(np.ones(len(block) - len(negatives)), copies)
        return fit_svm(weigh(block.counts, self.idf), signs, self.cost, copies)

    def _planes(self) -> Hyperplanes:
        return Hyperplanes.of([each.plane for each in self._sets])

    def _step(self) -> int:
        """How many violators one pass may bring back for a topic."""
        largest = max(len(each.block) for each in self._sets)
        return max(1, min(max(largest, _FIRST_STEP), self._capacity // 4))

    def _off_by(self, share: float, losses: np.ndarray) -> np.ndarray:
        """For each topic: may its objective be more than this share above the minimum?"""
        return np.array(
            [
                objective(working.plane, loss, self.cost) > working.minimum * (1 + share)
                for working, loss in zip(self._sets, losses, strict=True)
            ]
        )

    def _refit(self, working: _WorkingSet, violators: Shortlist, signs: np.ndarray) -> None:
        block = Block.stack([working.block, violators.block])
        copies = np.append(working.copies, violators.copies)
        working.plane = self.fit_in_memory(signs, block, copies)
        decisions = self._decide(working.plane, block)
        known = shortfalls(self._decide(working.plane, self.corpus.labelled), signs)
        loss = known @ known + copies @ shortfalls(decisions, np.array(-1)) ** 2
        working.minimum = objective(working.plane, loss, self.cost)
        near = -decisions < _NEAR_MARGIN
        working.block, working.copies = block.take(near), copies[near]

    def _decide(self, plane: np.ndarray, block: Block) -> np.ndarray:
        return Hyperplanes.of([plane]).decide(weigh(block.counts, self.idf))[:, 0]

    def _descend(self, signs: Signs) -> None:
        """The topics' objectives are independent, so minimising their sum minimises each."""
        from scipy.optimize import minimize  # Slow to import, and seldom needed.

        def evaluate(flat: np.ndarray) -> tuple[float, np.ndarray]:
            planes = np.split(flat, len(self._sets))
            gradient = partial(_gradient, self.idf, signs, Hyperplanes.of(planes, float))
            losses, slope = self.corpus.scan_all(gradient)
            for working, plane, loss in zip(self._sets, planes, losses, strict=True):
                working.plane, working.minimum = plane.copy(), objective(plane, loss, self.cost)
            return objective(flat, losses.sum(), self.cost), flat + self.cost * slope

        start = np.concatenate([each.plane for each in self._sets])
        options = {"ftol": _GAP**2 / len(self._sets), "maxcor": max(3, 10 // len(self._sets))}
        minimize(evaluate, start, jac=True, method="L-BFGS-B", options=options)


def _survey(
    idf: np.ndarray | None,
    signs: Signs,
    planes: Hyperplanes,
    held: list[np.ndarray],
    limit: int,
    draw: Callable[[Block], np.ndarray],
    block: Block,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[Shortlist]]:
    """For each topic: its negatives, its loss, its violators not yet held, and the worst of those.

    The worst are taken from a `draw`, or every task would send as many as the driver keeps.
    """
    vectors = weigh(block.counts, idf)
    y, decisions = signs(block, vectors), planes.decide(vectors)
    new = (y < 0) & (-decisions < _NEAR_MARGIN) & ~block.labels.any(axis=1, keepdims=True)
    for column, keys in zip(new.T, held, strict=True):
        column[column] = ~is_among(block.keys[column], keys)
    drawn = new & draw(block)
    worst = [
        Shortlist.of(block, *topic, limit) for topic in zip(-decisions.T, drawn.T, strict=True)
    ]
    losses = np.square(shortfalls(decisions, y)).sum(axis=0)
    return (y < 0).sum(axis=0), losses, new.sum(axis=0), worst


def _draw(shares: np.ndarray, seed: int, block: Block) -> np.ndarray:
    return uniform(block.keys, seed)[:, None] < shares


def _gradient(
    idf: np.ndarray | None, signs: Signs, planes: Hyperplanes, block: Block
) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's loss, and their gradient with one topic's plane after another."""
    vectors = weigh(block.counts, idf)
    y = signs(block, vectors)
    short = shortfalls(planes.decide(vectors), y)
    pull = -2 * y * short
    slope = np.vstack([vectors.T @ pull, pull.sum(axis=0)])
    return np.square(short).sum(axis=0), slope.T.ravel()
