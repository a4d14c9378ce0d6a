"""What to ask about one topic: the same for a sheet, the review page and `Search.next`."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.fit import Scorer
from pulib.learn.questions import Order, candidates_for, choose, priorities
from pulib.model.model import Topic


@dataclass(frozen=True)
class Questioner:
    method: str
    topic: Topic
    order: Order
    seed: int

    def ranks(self, scores: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """Of documents with these `content_keys`. The lowest are the candidates."""
        topic = self.topic
        chances = topic.estimate.probability_of(scores) if topic.estimate else None
        if self.order == "teach" and self.method != "auto" and np.isfinite(topic.threshold):
            scores = -np.abs(scores - topic.threshold)  # An SVM learns most at its boundary.
        # Each round needs new random numbers: the last one used up the lowest of the old.
        return priorities(scores, chances, keys, self.order, self.seed + topic.known.answers)

    def choose(
        self, scorer: Scorer, counts: csr_array, rows: np.ndarray, ranks: np.ndarray, size: int
    ) -> np.ndarray:
        """At most `size` of these `rows` of the counts, which have these `ranks`."""
        if not len(first := np.argsort(ranks, kind="stable")[: candidates_for(size)]):
            return first
        # With no estimate the candidates are ranked, not drawn, so the first are the ones to ask.
        order = self.order if self.topic.estimate else "best"
        return rows[first[choose(counts[rows[first]], ranks[first], scorer, size, order)]]
