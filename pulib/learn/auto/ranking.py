"""One topic's model, fitted in folds so that every document is scored by a model that never saw it.

The first round takes all unlabeled documents as negatives. The second leaves out those that are
likely positive, and adds the surest to the examples.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from pulib.learn.auto.ridge import Ridges, fit_ridges
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.space import Features

_FOLDS = 10
_EXAMPLE_WEIGHT = 16  # Divided by the square root of their number.
# The weight of all unlabeled documents, as a multiple of all positives'.
_FIRST_OPPOSITION = 4
_SECOND_OPPOSITION = 32
_FIRST_STEPS, _SECOND_STEPS = 8, 12
# As multiples of the estimated count: how many documents stop being negatives, or turn positive.
_DOUBTED = 1.15
_TRUSTED = 0.6
_RECRUIT_WEIGHT = 0.5  # Of one, as a multiple of one example's.
_RECRUITS_WEIGHT = 2  # Of all, as a multiple of all examples'.
_NEGATIVE_WEIGHT = 1
_TAUGHT_WEIGHT = 1


@dataclass(frozen=True)
class Ranking:
    """The folds' mean model, and each document's score from the fold that held it out."""

    weights: np.ndarray
    intercept: float
    scores: np.ndarray


class Ranker:
    def __init__(self, features: Features, roles: Roles, shuffle: np.ndarray) -> None:
        """`shuffle` is a random number for each document."""
        self.features, self.roles = features, roles
        # Dealt like cards, so that the folds hold equal shares of the examples.
        dealt = np.lexsort((shuffle, roles.positive, roles.examples))
        self._held_out = (np.argsort(dealt) % _FOLDS)[:, None] == np.arange(_FOLDS)
        self._unit = _EXAMPLE_WEIGHT / np.sqrt(roles.examples.sum())
        self._first = self._fit(0, _FIRST_OPPOSITION, _FIRST_STEPS)

    def first_round(self) -> Ranking:
        return self._ranking(self._first)

    def second_round(self, share: float) -> Ranking:
        """`share` of the unlabeled documents are thought to be positive."""
        # Each fold goes by its own scores: another's would tell it of the examples it holds out.
        candidates = self.roles.unlabeled[:, None] & ~self._held_out
        order = np.argsort(np.where(candidates, -self._first.scores, np.inf), axis=0)
        places = (np.argsort(order, axis=0) + 1) / np.maximum(candidates.sum(axis=0), 1)
        recruits = _within(places, _TRUSTED * share) * candidates
        budget = _RECRUITS_WEIGHT * self.roles.positive.sum()
        recruits *= budget / np.maximum(recruits.sum(axis=0), budget / _RECRUIT_WEIGHT)
        opposition = _SECOND_OPPOSITION * (1 - _within(places, _DOUBTED * share))
        return self._ranking(self._fit(recruits, opposition, _SECOND_STEPS))

    def _fit(
        self, recruits: np.ndarray | float, opposition: np.ndarray | float, steps: int
    ) -> Ridges:
        roles, training = self.roles, self._unit * ~self._held_out
        unlabeled = roles.unlabeled * roles.examples.sum() / max(roles.unlabeled.sum(), 1)
        pros = (roles.examples + _TAUGHT_WEIGHT * (roles.positive & ~roles.examples))[
            :, None
        ] + recruits
        cons = _NEGATIVE_WEIGHT * roles.negative[:, None] + unlabeled[:, None] * opposition
        return fit_ridges(self.features, training * pros, training * cons, steps)

    def _ranking(self, ridges: Ridges) -> Ranking:
        weights, intercept = ridges.weights.mean(axis=1), ridges.intercepts.mean()
        return Ranking(weights, intercept, ridges.scores[self._held_out])


def _within(places: np.ndarray, limit: float) -> np.ndarray:
    """1 well within the limit, fading to 0 beyond it."""
    return expit(np.log(max(limit, 1e-12) / places) / 0.15)
