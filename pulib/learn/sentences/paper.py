"""The paper's classifiers: Naive Bayes or a linear SVM, on the clue words alone."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.sentences.clues import Clues, WordScores, unit_length
from pulib.learn.sentences.data import Sentences, decide, f_measure, folds
from pulib.learn.svm import fit_svm
from pulib.settings.sentences import ClueLearnerSettings, Learner, RoleSettings

CLUE_COUNTS = (1, 2, 5, 10, 20, 30, 40, 50, 60)
_FOLDS = 5


@dataclass(frozen=True)
class ClueScorer(Clues):
    """Naive Bayes's log odds, or the SVM's decision value."""

    learner: Learner
    plane: np.ndarray
    threshold: float

    def vectors(self, counts: csr_array) -> csr_array:
        return _vectors(self.learner, self, counts)

    def score(self, sentences: Sentences) -> np.ndarray:
        return decide(self.vectors(sentences.counts), self.plane)


def fit_paper(sentences: Sentences, role: np.ndarray, settings: RoleSettings) -> ClueScorer:
    n = settings.clue_count or _best_clue_count(sentences, role, settings)
    return _fit_with(WordScores(sentences, role, settings.cost), n, settings)


def fit_on_clues(
    sentences: Sentences,
    role: np.ndarray,
    clues: Clues,
    learner: Learner,
    settings: ClueLearnerSettings,
) -> ClueScorer:
    words = clues.words
    vectors = _vectors(learner, clues, sentences.counts)[:, words]
    plane, used = np.zeros(len(words) + 1), np.append(words, True)
    if learner == "svm":
        plane[used] = fit_svm(vectors, np.where(role, 1, -1), settings.cost)
    else:
        plane[used] = naive_bayes(vectors, role)
    return ClueScorer(**vars(clues), learner=learner, plane=plane, threshold=settings.alpha)


def naive_bayes(counts: csr_array, role: np.ndarray) -> np.ndarray:
    """Multinomial, with add-one smoothing. Its log odds are a plane: weights, then intercept."""
    inside, outside = (counts[side].sum(axis=0) + 1.0 for side in (role, ~role))
    weights = np.log(inside / inside.sum()) - np.log(outside / outside.sum())
    return np.append(weights, np.log(role.sum() / (~role).sum()))


def _vectors(learner: Learner, clues: Clues, counts: csr_array) -> csr_array:
    kept = clues.keep(counts)
    return unit_length(kept) if learner == "svm" else kept


def _fit_with(scores: WordScores, n: int, settings: RoleSettings) -> ClueScorer:
    assert settings.method != "auto"
    clues = scores.clues(settings.clues, n, settings.clue_scope)
    return fit_on_clues(scores.sentences, scores.role, clues, settings.method, settings)


def _best_clue_count(sentences: Sentences, role: np.ndarray, settings: RoleSettings) -> int:
    """The N with the best F on held-out documents. Each fold ranks its own words."""
    if settings.clues == "all":
        return CLUE_COUNTS[0]
    flagged = {n: np.zeros(len(role), bool) for n in CLUE_COUNTS}
    for held in folds(sentences, role, _FOLDS, settings.seed):
        scores = WordScores(sentences.take(~held), role[~held], settings.cost)
        test = sentences.take(held)
        for n in CLUE_COUNTS:
            flagged[n][held] = _fit_with(scores, n, settings).score(test) > settings.alpha
    return max(CLUE_COUNTS, key=lambda n: f_measure(role, flagged[n]))
