"""Learn one topic from the sample."""

from dataclasses import dataclass, replace

import numpy as np

from pulib.learn.auto import short
from pulib.learn.auto.count import THRESHOLDS, Tally, histogram
from pulib.learn.auto.ranking import Ranker
from pulib.learn.auto.ridge import Ridges
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.sample import Sample
from pulib.learn.auto.space import Features, Space
from pulib.learn.auto.verdict import advice, refusal
from pulib.learn.hashing import uniform

_THINNED_ROUNDS = 2


@dataclass(frozen=True)
class TopicModel:
    weights: np.ndarray  # The mean of the folds'.
    intercept: float
    scores: np.ndarray  # Of the sample, held out.
    tally: Tally
    refusal: str | None
    warnings: tuple[str, ...]


class TopicLearner:
    def __init__(self, sample: Sample, features: Features, topic: int, seed: int) -> None:
        self._sample, self._features, self._seed = sample, features, seed
        self._roles = Roles.of(sample.block.labels[:, topic], features.terms)
        self._ranker = Ranker(self._roles, uniform(sample.block.keys, seed + 1))

    def learn(self, space: Space) -> TopicModel:
        counts, roles = self._sample.block.counts, self._roles
        are_short = short.are_short(counts, roles)
        features = (
            space.features(short.thinned(counts, roles, self._seed))
            if are_short
            else self._features
        )
        first = self._ranker.first_round(features)
        if reason := refusal(self._tally(first)):
            return self._model(first, self._tally(first), reason)
        if are_short:
            return self._learn_from_short_examples(features, first)
        second = self._next_round(features, first)
        return self._model(second, self._tally(second))

    def _learn_from_short_examples(self, thinned: Features, ridges: Ridges) -> TopicModel:
        """Gather recruits among documents of the examples' length, then train on them whole."""
        for _ in range(_THINNED_ROUNDS):
            ridges = self._next_round(thinned, ridges)
        whole = self._features
        last = self._ranker.next_round(whole, whole @ ridges.weights, self._chances(ridges))
        # The examples' scores say nothing of whole documents', so the count rests on its prior.
        tally = replace(self._tally(last), examples=histogram(np.empty(0)))
        return self._model(last, tally, warnings=(short.WARNING,))

    def _next_round(self, features: Features, earlier: Ridges) -> Ridges:
        return self._ranker.next_round(features, earlier.scores, self._chances(earlier))

    def _chances(self, ridges: Ridges) -> np.ndarray:
        scores = self._ranker.held_out(ridges)[self._roles.unlabeled]
        return np.interp(scores, THRESHOLDS, self._tally(ridges).likeness())

    def _tally(self, ridges: Ridges) -> Tally:
        scores, roles = self._ranker.held_out(ridges), self._roles
        taught = histogram(scores[roles.positive & ~roles.examples])
        negatives = histogram(scores[roles.negative])
        # Labels of one kind only were chosen for what they are, not by their score.
        answers = (taught, negatives) if taught.any() and negatives.any() else None
        unlabeled = histogram(scores, self._sample.stands_for)
        return Tally(unlabeled, histogram(scores[roles.examples]), answers)

    def _model(
        self,
        ridges: Ridges,
        tally: Tally,
        reason: str | None = None,
        warnings: tuple[str, ...] = (),
    ) -> TopicModel:
        weights, intercept = ridges.weights.mean(axis=1), ridges.intercepts.mean()
        warnings += advice(self._roles.examples.sum())
        return TopicModel(
            weights, intercept, self._ranker.held_out(ridges), tally, reason, warnings
        )
