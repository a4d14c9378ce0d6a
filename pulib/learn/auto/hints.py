"""Words that the user gave. They guide the ranking, and are never labels."""

from dataclasses import dataclass, replace

import numpy as np

from pulib.learn.auto.ridge import Ridges
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.space import Features

_WEIGHT = 10  # Examples, for all the documents that hold the words together.
_HALVED_BY = 15  # Positives. Only these take over from the words: a no says nothing of the topic.
_BOOST = 1.0  # Of the score, for a document that holds the words as strongly as is usual.


@dataclass(frozen=True)
class Hints:
    pulls: np.ndarray  # How much each document trains as a positive, for holding the words.
    weights: np.ndarray  # Added to the model's own, for each feature.
    scores: np.ndarray  # What those add to each document.

    @staticmethod
    def of(features: Features, roles: Roles) -> "Hints | None":
        if not roles.hints.any():
            return None
        words = features.terms[roles.hints]
        # A word that was cut into several terms counts only where all of them are.
        pieces = (features.terms != 0).astype(np.int32) @ (words != 0).T.astype(np.int32)
        is_held = pieces.toarray() == np.diff(words.indptr)
        matches = ((features.terms @ words.T).toarray() * is_held).sum(axis=1)
        pulls = matches**2 * roles.unlabeled
        if not pulls.any():
            return None
        strength = 1 / (1 + (roles.positives.sum() / _HALVED_BY) ** 2)
        weights = np.append(words.sum(axis=0), np.zeros(features.width - words.shape[1]))
        weights *= strength * _BOOST / np.average(matches, weights=pulls)
        column = weights.astype(np.float32)[:, None]
        return Hints(strength * _WEIGHT * pulls / pulls.sum(), column, features @ column)

    def boost(self, ridges: Ridges) -> Ridges:
        weights, scores = ridges.weights + self.weights, ridges.scores + self.scores
        return replace(ridges, weights=weights, scores=scores)
