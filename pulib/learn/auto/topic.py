"""Learn one topic from the sample, in rounds."""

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

_LARGE_TOPIC = 0.035  # A share of the corpus.
_THINNED_ROUNDS = 3
# How far to believe a round's chances, by the mean chance that it gives the held-out examples.
_CLARITY, _BELIEF = (0.42, 0.65), (0.25, 1)


@dataclass(frozen=True)
class TopicModel:
    weights: np.ndarray  # The mean of the folds'.
    intercept: float
    scores: np.ndarray  # Of the sample, held out.
    tally: Tally
    refusal: str | None = None
    warnings: tuple[str, ...] = ()


class TopicLearner:
    def __init__(self, sample: Sample, features: Features, topic: int, seed: int) -> None:
        self._sample, self._features, self._seed = sample, features, seed
        self._roles = Roles.of(sample.block, topic)
        self._ranker = Ranker(self._roles, uniform(sample.block.keys, seed + 1))

    def learn(self, space: Space) -> TopicModel:
        counts, roles = self._sample.block.counts, self._roles
        features, refine = self._features, self._refine
        if short.are_short(counts, roles):
            features = space.features(short.thinned(counts, roles, self._seed))
            refine = self._refine_from_short_examples
        first = self._first_round(features)
        # The gate goes by the first round, as later ones sharpen even a chance pattern.
        if reason := refusal(self._tally(first)):
            return replace(self._model(first), refusal=reason)
        model = refine(features, first)
        return replace(model, warnings=model.warnings + advice(roles.examples.sum()))

    def _first_round(self, features: Features) -> Ridges:
        """Run again, with lighter negatives, if the topic turns out to be large."""
        ridges = self._ranker.first_round(features)
        share = self._chances(ridges)[self._roles.unlabeled].mean()
        return self._ranker.first_round(features, share) if share > _LARGE_TOPIC else ridges

    def _refine(self, features: Features, first: Ridges) -> TopicModel:
        chances = self._chances(first)
        # If the examples themselves are in doubt, the best finds may be mere look-alikes.
        belief = np.interp(chances[self._roles.examples].mean(), _CLARITY, _BELIEF)
        believed = belief * chances[self._roles.unlabeled]
        return self._model(self._ranker.next_round(features, first.scores, believed))

    def _refine_from_short_examples(self, features: Features, first: Ridges) -> TopicModel:
        """Gather recruits among documents of the examples' length, then train on them whole."""
        ridges, whole, unlabeled = first, self._features, self._roles.unlabeled
        for seen in [features] * _THINNED_ROUNDS + [whole]:
            chances = self._chances(ridges)[unlabeled]
            ridges = self._ranker.next_round(seen, whole @ ridges.weights, chances)
        # The examples' scores say nothing of whole documents', so the count rests on its prior.
        tally = replace(self._tally(ridges), examples=histogram(np.empty(0)))
        return replace(self._model(ridges), tally=tally, warnings=(short.WARNING,))

    def _chances(self, ridges: Ridges) -> np.ndarray:
        return np.interp(self._ranker.held_out(ridges), THRESHOLDS, self._tally(ridges).likeness())

    def _tally(self, ridges: Ridges) -> Tally:
        scores, roles = self._ranker.held_out(ridges), self._roles
        taught = histogram(scores[roles.positive & ~roles.examples])
        negatives = histogram(scores[roles.negative])
        # Labels of one kind only were chosen for what they are, not by their score.
        answers = (taught, negatives) if taught.any() and negatives.any() else None
        unlabeled = histogram(scores, self._sample.stands_for)
        return Tally(unlabeled, histogram(scores[roles.examples]), answers)

    def _model(self, ridges: Ridges) -> TopicModel:
        weights, intercept = ridges.weights.mean(axis=1), ridges.intercepts.mean()
        return TopicModel(weights, intercept, self._ranker.held_out(ridges), self._tally(ridges))
