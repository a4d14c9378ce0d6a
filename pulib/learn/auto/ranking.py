"""One topic's model, fitted in folds so that each document is scored by one that never saw it."""

import numpy as np

from pulib.learn.auto.ridge import Ridges, fit_ridges
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.space import Features

_FOLDS = 10
_FIRST_STEPS, _LATER_STEPS = 8, 12
_EXAMPLE_WEIGHT = 16  # Divided by the square root of their number.

# The weight of all unlabeled documents, as a multiple of all examples'.
_FIRST_OPPOSITION, _LATER_OPPOSITION = 4, 64
_COMMON = 0.03  # A topic with this share of the corpus meets half of that opposition.

_RECRUITS_WEIGHT = 2  # The most that all recruits weigh, as a multiple of all examples'.
_PLENTY = 8  # With this many hidden positives for each example, they weigh half of that.

_LEAST_GAP = 0.45  # Between the typical scores of the examples and of the corpus.
_MOST_STRETCH = 10


class Ranker:
    def __init__(self, roles: Roles, shuffle: np.ndarray) -> None:
        """`shuffle` is a random number for each document."""
        self._roles = roles
        self._examples = roles.examples.sum()
        # Dealt like cards, so that the folds hold equal shares of the examples.
        dealt = np.lexsort((shuffle, roles.positive, roles.examples))
        self._held_out = (np.argsort(dealt) % _FOLDS)[:, None] == np.arange(_FOLDS)

    def first_round(self, features: Features, share: float = 0) -> Ridges:
        """All unlabeled documents are negatives, though `share` of them are thought positive."""
        return self._fit(features, 0, _eased(_FIRST_OPPOSITION, share), _FIRST_STEPS)

    def next_round(self, features: Features, scores: np.ndarray, chances: np.ndarray) -> Ridges:
        """Likely positives stop being negatives, and the surest are recruited as positives.

        `chances` are the unlabeled documents' of being positive, and `scores` are each fold's.
        """
        likely = self._by_rank(scores, chances)
        recruits = likely**2
        recruits *= self._recruits_weight(chances.sum()) / np.maximum(recruits.sum(axis=0), 1)
        opposition = _eased(_LATER_OPPOSITION, chances.mean()) * (1 - likely) ** 2
        return self._fit(features, recruits, opposition, _LATER_STEPS)

    def held_out(self, ridges: Ridges) -> np.ndarray:
        """Each document's score from the fold that it did not train."""
        return ridges.scores[self._held_out]

    def _by_rank(self, scores: np.ndarray, chances: np.ndarray) -> np.ndarray:
        """Hand the highest chances to the documents that each fold scores highest.

        A fold goes by its own scores: another's would tell it of the examples that it holds out.
        """
        candidates = self._roles.unlabeled[:, None] & ~self._held_out
        order = np.argsort(np.where(candidates, -scores, np.inf), axis=0)
        places = (np.argsort(order, axis=0) + 0.5) / np.maximum(candidates.sum(axis=0), 1)
        ranks = np.minimum(places * len(chances), len(chances) - 1).astype(int)
        return np.sort(chances)[::-1][ranks] * candidates

    def _recruits_weight(self, hidden: float) -> float:
        """Recruits widen a common topic, but a rare one would drift to its look-alikes."""
        plenty = (hidden / self._examples / _PLENTY) ** 2
        return _RECRUITS_WEIGHT * self._examples * plenty / (1 + plenty)

    def _fit(
        self,
        features: Features,
        recruits: np.ndarray | float,
        opposition: np.ndarray | float,
        steps: int,
    ) -> Ridges:
        roles = self._roles
        unlabeled = roles.unlabeled * self._examples / max(roles.unlabeled.sum(), 1)
        pros = roles.positive[:, None] + recruits
        cons = roles.negative[:, None] + unlabeled[:, None] * opposition
        weight = _EXAMPLE_WEIGHT / np.sqrt(self._examples) * ~self._held_out
        return self._stretched(fit_ridges(features, weight * pros, weight * cons, steps))

    def _stretched(self, ridges: Ridges) -> Ridges:
        """A faint topic's scores huddle together. Spread them to the scale the count expects."""
        scores = self.held_out(ridges)
        bulk = np.median(scores[self._roles.unlabeled])
        gap = scores[self._roles.examples].mean() - bulk
        factor = np.float32(np.clip(_LEAST_GAP / max(gap, 1e-6), 1, _MOST_STRETCH))
        shift = bulk * (1 - factor)
        weights, intercepts = factor * ridges.weights, factor * ridges.intercepts + shift
        return Ridges(weights, intercepts, factor * ridges.scores + shift)


def _eased(opposition: float, share: float) -> float:
    """The commoner a topic, the more of it is among the negatives, pulling against its examples."""
    return opposition / (1 + share / _COMMON)
