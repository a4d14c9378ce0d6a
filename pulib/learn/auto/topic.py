"""Learn one topic from the pool, in rounds."""

from dataclasses import dataclass, replace

import numpy as np

from pulib.learn.auto import short
from pulib.learn.auto.bias import fairness, keywords, narrowness, stripped
from pulib.learn.auto.embeddings import FULL_LENGTH, embedding_weight
from pulib.learn.auto.gate import refusal
from pulib.learn.auto.hints import Hints
from pulib.learn.auto.posterior import Evidence, plausible_curves
from pulib.learn.auto.ranking import FEWEST_EXAMPLES, Ranker
from pulib.learn.auto.ridge import Ridges
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.space import Features, Space
from pulib.learn.auto.threshold import best_threshold, seems_absent
from pulib.learn.auto.unseen import with_unseen_part
from pulib.learn.block import Block
from pulib.learn.corpus import TermStatistics
from pulib.learn.estimate import Estimate, ScoreCounts
from pulib.learn.fit import TopicFit
from pulib.learn.hashing import uniform
from pulib.text.embeddings import has_embedding

_LARGE_TOPIC = 0.035  # A share of the corpus.
_THINNED_ROUNDS = 3
# How far to believe a round's chances, by the mean chance that it gives the held-out examples.
_CLARITY, _BELIEF = (0.42, 0.65), (0.25, 0.8)
_ADVISED_EXAMPLES = 20
_FEWEST_ANSWERS = 20
_UNKNOWN = TopicFit(np.inf)  # It ranks, but flags nothing and has no estimate.
_NONE_FOUND = "No documents like the examples were found. The corpus may hold none of this topic."


@dataclass(frozen=True)
class TopicModel:
    weights: np.ndarray  # The mean of the folds'.
    intercept: float
    scores: np.ndarray  # Of the pool, held out.
    fit: TopicFit


class TopicLearner:
    def __init__(
        self,
        block: Block,
        space: Space,
        features: Features,
        roles: Roles,
        terms: TermStatistics,
        seed: int,
    ) -> None:
        self._counts, self._space, self._roles, self._seed = block.counts, space, roles, seed
        shuffle, self._width = uniform(block.keys, seed + 1), features.width
        self._keywords = keywords(self._counts[roles.examples > 0], terms)
        filled, narrow = has_embedding(block.embeddings), narrowness(roles, self._keywords)
        self._weight = embedding_weight(features, filled, space.explained, roles, narrow, shuffle)
        self._features = features.with_embeddings_at(FULL_LENGTH * self._weight)
        self._ranker = Ranker(roles, Hints.of(self._features, roles), shuffle)
        self._fair = fairness(self._keywords)
        self._is_short = short.are_short(self._counts, roles)

    def learn(self) -> TopicModel:
        roles, seen = self._roles, self._training_features()
        if not _supports_an_estimate(roles):
            return self._model(self._ranker.first_round(self._features), _UNKNOWN)
        first = self._first_round(seen)
        # The gate goes by the first round, as later ones sharpen even a chance pattern.
        if reason := refusal(self._ranker.held_out(first), seen.themes, roles, self._seed):
            is_final = roles.examples.sum() >= FEWEST_EXAMPLES
            return self._model(first, TopicFit(np.inf, refusal=reason) if is_final else _UNKNOWN)
        refine = self._refine_from_short_examples if self._is_short else self._refine
        last = refine(seen, first)
        fit = self._conclude(self._ranker.held_out(last))
        if seen is not self._features:
            last = replace(last, scores=self._features @ last.weights + last.intercepts)
        return self._model(last, fit)

    def _training_features(self) -> Features:
        space = self._space
        if self._is_short:
            thin = space.features(short.thinned(self._counts, self._roles, self._seed))
            return replace(self._features, terms=thin.terms, themes=thin.themes)
        rows, counts = stripped(self._counts, self._roles, self._keywords)
        return (
            self._features.with_rows(rows, space.features(counts)) if len(rows) else self._features
        )

    def _first_round(self, features: Features) -> Ridges:
        """Run again, with lighter negatives, if the topic turns out to be large."""
        ridges, unlabeled = self._ranker.first_round(features), self._roles.unlabeled
        share = self._chances(ridges) @ unlabeled / max(unlabeled.sum(), 1)
        return self._ranker.first_round(features, share) if share > _LARGE_TOPIC else ridges

    def _refine(self, features: Features, first: Ridges) -> Ridges:
        chances, roles = self._chances(first), self._roles
        if roles.examples.any() and not roles.asked.any():
            # If the examples themselves are in doubt, the best finds may be mere look-alikes.
            chances /= max(chances.max(), 1e-9)
            chances *= np.interp(np.average(chances, weights=roles.examples), _CLARITY, _BELIEF)
        return self._ranker.next_round(features, first.scores, chances)

    def _refine_from_short_examples(self, thin: Features, first: Ridges) -> Ridges:
        """Gather recruits among documents of the examples' length, then train on them whole."""
        ridges, whole = first, self._features
        for seen in [thin] * _THINNED_ROUNDS + [whole]:
            ridges = self._ranker.next_round(seen, whole @ ridges.weights, self._chances(ridges))
        return ridges

    def _chances(self, ridges: Ridges) -> np.ndarray:
        scores = self._ranker.held_out(ridges)
        evidence = self._evidence(scores)
        curve = np.median(plausible_curves(evidence, self._fair), axis=0)
        return np.interp(-scores, -evidence.scores, curve)

    def _evidence(self, scores: np.ndarray) -> Evidence:
        roles = self._roles
        yes, no = roles.yes * roles.asked, roles.no * roles.asked
        # A story is one toss of the coin, however many rows hold it.
        return Evidence.of(scores, roles.unlabeled * (roles.unread > 0), roles.examples, yes, no)

    def _conclude(self, scores: np.ndarray) -> TopicFit:
        roles, evidence = self._roles, self._evidence(scores)
        warnings = () if roles.asked.any() else _advice(round(roles.positives.sum()))
        if self._is_short:  # Their scores say nothing of whole documents'.
            evidence = replace(evidence, examples=np.zeros_like(evidence.examples))
            warnings = (short.WARNING, *warnings)
        plausible = plausible_curves(evidence, self._fair)
        levels, place = np.unique(scores.round(3), return_inverse=True)
        corpus = ScoreCounts(levels, np.bincount(place, roles.unread + roles.yes + roles.no))
        estimate = Estimate.of(
            evidence.scores[::-1], with_unseen_part(evidence, plausible)[:, ::-1], corpus
        )
        threshold = best_threshold(evidence, plausible)
        unread = scores[roles.unread > 0]
        if seems_absent(evidence, plausible):
            # The model is sound all the same, and may find the topic in other documents.
            threshold = float(unread.max(initial=threshold)) + 1e-6
            estimate = replace(estimate, recall=0 * estimate.recall)  # No option flags any either.
        if not (roles.yes.any() or (unread > threshold).any()):
            warnings = (*warnings, _NONE_FOUND)
        return TopicFit(threshold, estimate, warnings=warnings)

    def _model(self, ridges: Ridges, fit: TopicFit) -> TopicModel:
        weights = np.pad(ridges.weights.mean(axis=1), (0, self._width - len(ridges.weights)))
        of_words = self._features.with_embeddings_at(0).width
        weights[of_words:] *= self._features.embedding_length
        fit = replace(fit, embedding_weight=self._weight)
        return TopicModel(weights, ridges.intercepts.mean(), self._ranker.held_out(ridges), fit)


def _supports_an_estimate(roles: Roles) -> bool:
    """Enough examples do. With fewer it takes answers, and enough of them must be yes."""
    if round(roles.examples.sum()) >= FEWEST_EXAMPLES:
        return True
    return roles.positives.sum() >= FEWEST_EXAMPLES and roles.asked.sum() >= _FEWEST_ANSWERS


def _advice(examples: int) -> tuple[str, ...]:
    if examples >= _ADVISED_EXAMPLES:
        return ()
    return (
        f"There are only {examples} distinct examples. With 30, more of the topic would be "
        "found, with fewer mistakes, and its estimated size would be surer.",
    )
