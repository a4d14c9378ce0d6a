"""One topic's model, fitted in folds so that each document is scored by one that never saw it."""

import numpy as np
from scipy.special import expit

from pulib.learn.auto.ridge import Ridges, fit_ridges
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.space import Features

_FOLDS = 10
_EXAMPLE_WEIGHT = 16  # Divided by the square root of their number.
_NEGATIVE_WEIGHT = 1
_TAUGHT_WEIGHT = 1
# The weight of all unlabeled documents, as a multiple of all examples'.
_FIRST_OPPOSITION, _LATER_OPPOSITION = 4, 32
_FIRST_STEPS, _LATER_STEPS = 8, 12

# As multiples of the estimated count: how many documents stop being negatives, or turn positive.
_DOUBTED, _TRUSTED = 1.15, 0.6
_FADE = 0.15  # Of the logarithm of a document's rank.
_RECRUITS_WEIGHT = 2  # The most that all recruits weigh, as a multiple of all examples.
_PLENTY = 10  # With this many hidden positives for each example, they weigh half of that.


class Ranker:
    def __init__(self, roles: Roles, shuffle: np.ndarray) -> None:
        """`shuffle` is a random number for each document."""
        self._roles = roles
        self._examples = roles.examples.sum()
        # Dealt like cards, so that the folds hold equal shares of the examples.
        dealt = np.lexsort((shuffle, roles.positive, roles.examples))
        self._held_out = (np.argsort(dealt) % _FOLDS)[:, None] == np.arange(_FOLDS)

    def first_round(self, features: Features) -> Ridges:
        """All unlabeled documents are negatives."""
        return self._fit(features, 0, _FIRST_OPPOSITION, _FIRST_STEPS)

    def next_round(self, features: Features, scores: np.ndarray, share: float) -> Ridges:
        """The top `share` by earlier `scores` stop being negatives; the surest turn positive."""
        # Each fold goes by its own scores: another's would tell it of the examples it holds out.
        candidates = self._roles.unlabeled[:, None] & ~self._held_out
        order = np.argsort(np.where(candidates, -scores, np.inf), axis=0)
        places = (np.argsort(order, axis=0) + 1) / np.maximum(candidates.sum(axis=0), 1)
        recruits = _within(places, _TRUSTED * share) * candidates
        recruits *= self._recruits_weight(share) / np.maximum(recruits.sum(axis=0), 1)
        opposition = _LATER_OPPOSITION * (1 - _within(places, _DOUBTED * share))
        return self._fit(features, recruits, opposition, _LATER_STEPS)

    def held_out(self, ridges: Ridges) -> np.ndarray:
        """Each document's score from the fold that it did not train."""
        return ridges.scores[self._held_out]

    def _recruits_weight(self, share: float) -> float:
        """Recruits widen a common topic, but a rare one would drift to its look-alikes."""
        plenty = (share * self._roles.unlabeled.sum() / self._examples / _PLENTY) ** 2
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
        pros = (roles.examples + _TAUGHT_WEIGHT * (roles.positive & ~roles.examples))[
            :, None
        ] + recruits
        cons = _NEGATIVE_WEIGHT * roles.negative[:, None] + unlabeled[:, None] * opposition
        weight = _EXAMPLE_WEIGHT / np.sqrt(self._examples) * ~self._held_out
        return fit_ridges(features, weight * pros, weight * cons, steps)


def _within(places: np.ndarray, limit: float) -> np.ndarray:
    """1 well within the limit, fading to 0 beyond it."""
    return expit(np.log(max(limit, 1e-12) / places) / _FADE)
