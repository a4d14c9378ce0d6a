"""The default: an SVM on phrases that Naive Bayes has weighted, and then each sentence's context.

Every phrase counts in proportion to its worth as a clue, so there is no N to choose.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from pulib.learn.sentences.context import context_of, is_alone, of_previous
from pulib.learn.sentences.data import Sentences, decide, folds
from pulib.learn.svm import fit_svm

_FOLDS = 10
_COST = 0.015
_SMOOTHING = 4.0  # Imagined sentences that hold each phrase.
_OWN_WEIGHT = 1.5  # What a sentence's own score is expected to weigh, before any evidence.
_OWN_SPREAD, _CONTEXT_SPREAD, _INTERCEPT_SPREAD = 1.0, 0.5, 10.0
_LEAST_DEVIATION = 0.01


@dataclass(frozen=True)
class ContextScorer:
    """The log odds that a sentence has the role. A plane is weights, then an intercept."""

    plane: np.ndarray  # From phrases to a standardised score for having the role,
    sequel_plane: np.ndarray  # and to one for following a sentence that has it.
    in_context: np.ndarray  # From `context_of` to log odds.
    alone: np.ndarray  # From the first score to log odds, for a sentence with no neighbour.
    threshold: float

    def vectors(self, counts: csr_array) -> csr_array:
        return counts

    def score(self, sentences: Sentences) -> np.ndarray:
        own, sequel = (decide(sentences.counts, plane) for plane in (self.plane, self.sequel_plane))
        context = context_of(own, sequel, sentences)
        return _log_odds(context, is_alone(sentences), self.in_context, self.alone)


def fit_auto(sentences: Sentences, role: np.ndarray, seed: int) -> ContextScorer:
    held = list(folds(sentences, role, _FOLDS, seed))
    plane, own = _cross_fit(sentences.counts, role, held)
    sequel_plane, sequel = _cross_fit(sentences.counts, of_previous(role, sentences.first), held)
    context, lone = context_of(own, sequel, sentences), is_alone(sentences)
    alone = _logistic_regression(context[:, :1], role, prior=np.array([_OWN_WEIGHT, 0.0]))
    as_if_alone = np.insert(alone, 1, np.zeros(context.shape[1] - 1))
    in_context = _logistic_regression(context[~lone], role[~lone], prior=as_if_alone)
    threshold = _best_threshold(_log_odds(context, lone, in_context, alone))
    return ContextScorer(plane, sequel_plane, in_context, alone, threshold)


def _cross_fit(
    counts: csr_array, role: np.ndarray, held_out: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The folds' mean plane, and each sentence's score by the fold that did not see it."""
    planes, scores = [], np.zeros(len(role))
    for held in held_out:
        planes.append(_weighted_svm(counts[~held], role[~held]))
        scores[held] = decide(counts[held], planes[-1])
    plane = np.mean(planes, axis=0)
    plane[-1] -= scores.mean()
    deviation = max(scores.std(), _LEAST_DEVIATION)
    return (plane / deviation).astype(np.float32), (scores - scores.mean()) / deviation


def _weighted_svm(counts: csr_array, role: np.ndarray) -> np.ndarray:
    """Wang and Manning's NBSVM, with the two classes weighing the same."""
    if not role.any():
        return np.zeros(counts.shape[1] + 1)
    worth = np.abs(_log_ratios(counts, role))
    vectors = csr_array((worth[counts.indices], counts.indices, counts.indptr), shape=counts.shape)
    copies = 0.5 / np.where(role, role.mean(), 1 - role.mean())
    return fit_svm(vectors, np.where(role, 1, -1), _COST, copies) * np.append(worth, 1)


def _log_ratios(counts: csr_array, role: np.ndarray) -> np.ndarray:
    """How much likelier each phrase is with the role than without.

    Adding one to both sides would make every rare phrase a clue to the rarer side. Here the
    imagined sentences divide as the real ones do, so a phrase with no evidence is worth nothing.
    """
    inside, outside = (counts[side].sum(axis=0, dtype=float) for side in (role, ~role))
    share = (inside.sum() + 1) / (inside.sum() + outside.sum() + 2)
    return np.log((inside / share + _SMOOTHING) / (outside / (1 - share) + _SMOOTHING))


def _logistic_regression(evidence: np.ndarray, role: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The likeliest plane under a normal prior, which keeps it sane on a handful of sentences."""
    from scipy.optimize import minimize  # Slow to import, and executors never need it.

    design = np.column_stack([evidence, np.ones(len(role))])
    spread = np.array([_OWN_SPREAD, *[_CONTEXT_SPREAD] * (len(prior) - 2), _INTERCEPT_SPREAD])

    def loss(plane: np.ndarray) -> tuple[float, np.ndarray]:
        odds, surprise = design @ plane, (plane - prior) / spread
        value = np.sum(np.logaddexp(0, odds) - role * odds) + surprise @ surprise / 2
        return value, (expit(odds) - role) @ design + surprise / spread

    return np.asarray(minimize(loss, prior, jac=True).x)


def _log_odds(
    context: np.ndarray, lone: np.ndarray, in_context: np.ndarray, alone: np.ndarray
) -> np.ndarray:
    return np.where(lone, decide(context[:, :1], alone), decide(context, in_context))


def _best_threshold(held_out: np.ndarray) -> float:
    """Where the expected F peaks: at a probability of half that F (Lipton et al., 2014).

    The F that the labels themselves give is too jagged a curve to find the peak of.
    """
    probabilities = np.sort(expit(held_out))[::-1]
    flagged = np.arange(1, len(held_out) + 1)
    half = np.max(np.cumsum(probabilities) / (flagged + probabilities.sum()))
    return float(np.log(half / (1 - half)))
