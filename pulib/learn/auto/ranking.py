"""One topic's model, fitted in folds so that each document is scored by one that never saw it."""

import numpy as np

from pulib.learn.auto.hints import Hints
from pulib.learn.auto.ridge import Ridges, fit_ridges
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.space import Features

FEWEST_EXAMPLES = 5
_FOLDS = 12
_FIRST_STEPS, _LATER_STEPS = 7, 10
_LABEL_WEIGHT = 16  # Divided by the square root of the number of examples.
_SCARCE_WEIGHT = 1  # A close fit to a few examples would learn their quirks.
_USUAL_EXAMPLES = 30
_ANSWER_GAIN = 0.3  # The power by which labels outweigh the ridge penalty as answers come in.
_EXAMPLE_FADE = 0.7  # Yes answers take over from the examples, which may be biased.

# The weight of all unlabeled documents, as a multiple of all examples'.
FIRST_OPPOSITION, _LATER_OPPOSITION = 4, 64
_COMMON = 0.05  # A topic with this share of the corpus meets half of that opposition.

_RECRUITS_WEIGHT = 2  # The most that all recruits weigh, as a multiple of all examples'.
_PLENTY = 8  # With this many hidden positives for each example, they weigh half of that.

_LEAST_GAP = 0.45  # Between the typical scores of the examples and of the corpus.
_MOST_STRETCH = 10


class Ranker:
    def __init__(self, roles: Roles, hints: Hints | None, shuffle: np.ndarray) -> None:
        """`shuffle` is a random number for each document."""
        self._roles, self._hints = roles, hints
        self._pulls = hints.pulls if hints else np.zeros(len(shuffle))
        size = max(roles.examples.sum(), min(roles.positives.sum(), _USUAL_EXAMPLES))
        self._size = max(size, self._pulls.sum(), 1)
        self._held_out = _folds(roles, shuffle)[:, None] == np.arange(_FOLDS)
        # A fold could not do without one of so few. Nothing is estimated from them either.
        is_scarce = roles.positives.sum() < FEWEST_EXAMPLES
        self._trains = ~self._held_out | (is_scarce & (roles.positives > 0))[:, None]
        self._weight = _SCARCE_WEIGHT if is_scarce else label_weight(self._size)

    def first_round(self, features: Features, share: float = 0) -> Ridges:
        """All unlabeled documents are negatives, though `share` of them are thought positive."""
        return self._fit(features, 0, _eased(FIRST_OPPOSITION, share), _FIRST_STEPS)

    def next_round(self, features: Features, scores: np.ndarray, chances: np.ndarray) -> Ridges:
        """Likely positives stop being negatives, and the surest are recruited as positives.

        `chances` are the documents' of being positive, and `scores` are each fold's.
        """
        unlabeled = self._roles.unlabeled
        likely, hidden = self._by_rank(scores, chances), chances @ unlabeled
        recruits = likely**2 * unlabeled[:, None]
        recruits *= self._recruits_weight(hidden) / np.maximum(recruits.sum(axis=0), 1)
        opposition = _eased(_LATER_OPPOSITION, hidden / max(unlabeled.sum(), 1))
        return self._fit(features, recruits, opposition * (1 - likely) ** 2, _LATER_STEPS)

    def held_out(self, ridges: Ridges) -> np.ndarray:
        """Each document's score from the fold that it did not train. Near-copies score alike.

        A near-copy of a labelled document is meant to follow that label, so all folds score it.
        """
        roles, unseen = self._roles, self._roles.group_best(ridges.scores[self._held_out])
        seen = roles.group_best(ridges.scores.mean(axis=1))
        return np.where(roles.copies_of_labelled, seen, unseen)

    def _by_rank(self, scores: np.ndarray, chances: np.ndarray) -> np.ndarray:
        """Hand the highest chances to the documents that each fold scores highest.

        A fold goes by its own scores: another's would tell it of the examples that it holds out.
        """
        weights = self._roles.unlabeled
        best_first = np.argsort(-chances)
        scale = _places(weights[best_first]), chances[best_first]
        likely = np.zeros_like(scores)
        for fold, trains in enumerate(~self._held_out.T & (weights > 0)):
            rows = np.flatnonzero(trains)
            rows = rows[np.argsort(-scores[rows, fold])]
            likely[rows, fold] = np.interp(_places(weights[rows]), *scale)
        return likely

    def _recruits_weight(self, hidden: float) -> float:
        """Recruits widen a common topic, but a rare one would drift to its look-alikes."""
        plenty = (hidden / self._size / _PLENTY) ** 2
        return _RECRUITS_WEIGHT * self._size * plenty / (1 + plenty)

    def _fit(
        self,
        features: Features,
        recruits: np.ndarray | float,
        opposition: np.ndarray | float,
        steps: int,
    ) -> Ridges:
        roles, size = self._roles, self._size
        examples = roles.examples / (1 + _EXAMPLE_FADE * roles.yes.sum() / size)
        unlabeled = roles.unlabeled * size / max(roles.unlabeled.sum(), 1)
        pros = (examples + roles.yes + self._pulls)[:, None] + recruits
        cons = (roles.negatives + roles.no)[:, None] + unlabeled[:, None] * opposition
        gain = (1 + (roles.yes.sum() + roles.no.sum()) / 100) ** _ANSWER_GAIN
        weight = gain * self._weight * self._trains
        ridges = fit_ridges(features, weight * pros, weight * cons, steps)
        return self._stretched(self._hints.boost(ridges) if self._hints else ridges)

    def _stretched(self, ridges: Ridges) -> Ridges:
        """A faint topic's scores huddle together. Spread them to the scale of the priors."""
        roles, scores = self._roles, self.held_out(ridges)
        bulk = np.average(scores, weights=roles.unlabeled + 1e-9)
        gap = np.average(scores, weights=roles.positives + self._pulls + 1e-9) - bulk
        factor = np.float32(np.clip(_LEAST_GAP / max(gap, 1e-6), 1, _MOST_STRETCH))
        shift = np.float32(bulk * (1 - factor))
        weights, intercepts = factor * ridges.weights, factor * ridges.intercepts + shift
        return Ridges(weights, intercepts, factor * ridges.scores + shift)


def label_weight(examples: np.ndarray | float) -> np.ndarray:
    return _LABEL_WEIGHT / np.sqrt(np.maximum(examples, 1))


def _eased(opposition: float, share: float) -> float:
    """The commoner a topic, the more of it is among the negatives, pulling against its examples."""
    return opposition / (1 + share / _COMMON)


def _folds(roles: Roles, shuffle: np.ndarray) -> np.ndarray:
    """Dealt like cards, so that the folds hold equal shares of each kind. Near-copies go as one."""
    kinds = (roles.no + roles.negatives, roles.yes, roles.examples)
    _, first, group = np.unique(roles.groups, return_index=True, return_inverse=True)
    dealt = np.lexsort((shuffle[first], *(np.bincount(group, kind) == 0 for kind in kinds)))
    return (np.argsort(dealt) % _FOLDS)[group]


def _places(weights: np.ndarray) -> np.ndarray:
    """The share of the whole weight that lies before the middle of each."""
    return (weights.cumsum() - weights / 2) / max(weights.sum(), 1e-9)
