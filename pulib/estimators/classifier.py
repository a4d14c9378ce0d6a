"""Positive-unlabeled classification of term counts."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    check_non_negative,
    validate_data,
)

from pulib.errors import InputError
from pulib.estimators.labels import read_labels
from pulib.estimators.parameters import naming_parameters
from pulib.learn.block import Label
from pulib.learn.corpus import MemoryCorpus
from pulib.learn.estimate import Interval
from pulib.learn.fit import Fit
from pulib.learn.methods import learn
from pulib.learn.terms import usable_terms
from pulib.model.drift import histogram
from pulib.model.figures import figures_of
from pulib.settings.learning import MethodSettings

_DEFAULT = MethodSettings()
# Above every score, yet finite: a refused topic can still be ranked by `decision_function`.
_REFUSED = 1e6


class PUClassifier(ClassifierMixin, BaseEstimator):
    """Find the positives among unlabeled documents, as `pulib classify` does.

    X holds term counts. In y, 1 marks an example, 0 or None an unlabeled document, and -1 a known
    negative; with only 1 and -1, the -1 are unlabeled. Words such as "positive" and "unlabeled" do
    as well. `classes_[1]` is always the topic. The parameters are the command's settings of the
    same names, and `random_state` is its seed.

    With `auto`, `prior_` is the estimated share of positives among the unlabeled documents, and
    `prior_interval_` its 90% interval.
    """

    def __init__(
        self,
        method: str = _DEFAULT.method,
        *,
        strong_terms: int = _DEFAULT.strong_terms,
        soft_negatives: int = _DEFAULT.soft_negatives,
        alpha: float = _DEFAULT.alpha,
        cost: float = _DEFAULT.cost,
        weighting: str = _DEFAULT.weighting,
        random_state: int = _DEFAULT.seed,
    ) -> None:
        self.method = method
        self.strong_terms = strong_terms
        self.soft_negatives = soft_negatives
        self.alpha = alpha
        self.cost = cost
        self.weighting = weighting
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        with naming_parameters(seed="random_state"):
            settings = MethodSettings.parse(self._chosen())
        if y is None:
            raise InputError("PUClassifier requires y to be passed, but the target y is None.")
        X = validate_data(self, X, accept_sparse="csr")
        labels, self.classes_ = read_labels(y)
        check_consistent_length(X, labels)
        corpus = MemoryCorpus.of(self._counts(X), labels[:, None])
        self.terms_ = usable_terms(corpus.labelled, corpus.terms, settings.method)
        corpus = corpus.narrowed(self.terms_)
        self.fit_ = learn(corpus, settings)
        (topic,) = self.fit_.topics
        for message in topic.cautions():
            warnings.warn(message, stacklevel=2)
        self._prior = None
        if settings.method == "auto":
            unlabeled = np.count_nonzero(labels == Label.UNLABELED)
            self._prior = Interval(*(each / unlabeled for each in _count(corpus, self.fit_)))
        return self

    @property
    def prior_(self) -> float:
        return self._estimated_prior().estimate

    @property
    def prior_interval_(self) -> tuple[float, float]:
        return self._estimated_prior()[1:]

    def fit_predict(self, X: Any, y: Any) -> np.ndarray:
        return self.fit(X, y).predict(X)

    def score_samples(self, X: Any) -> np.ndarray:
        """The `score` column of `pulib classify`."""
        check_is_fitted(self)
        counts = self._counts(validate_data(self, X, accept_sparse="csr", reset=False))
        return self.fit_.scorer.score(counts[:, self.terms_])[:, 0].astype(float)

    def decision_function(self, X: Any) -> np.ndarray:
        """The score less the threshold: above 0 for a positive document."""
        scores = self.score_samples(X)
        return scores - np.nan_to_num(self.fit_.topics[0].threshold, posinf=_REFUSED)

    def predict(self, X: Any) -> np.ndarray:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    @available_if(lambda self: self.method == "auto")
    def predict_proba(self, X: Any) -> np.ndarray:
        """Calibrated probabilities. `predict` aims at the best F1, so it does not cut at 0.5."""
        scores, estimate = self.score_samples(X), self.fit_.topics[0].estimate
        probability = estimate.probability_of(scores) if estimate else np.zeros_like(scores)
        return np.column_stack([1 - probability, probability])

    def _chosen(self) -> dict[str, Any]:
        """The parameters that were changed: `clone` passes all, whether they apply or not."""
        parameters = self.get_params()
        parameters["seed"] = parameters.pop("random_state")
        return {k: v for k, v in parameters.items() if not np.array_equal(v, getattr(_DEFAULT, k))}

    def _estimated_prior(self) -> Interval:
        check_is_fitted(self)
        if self._prior is None:
            raise AttributeError("Only a model fitted with method='auto' estimates the positives.")
        return self._prior

    def _counts(self, X: Any) -> csr_array:
        check_non_negative(X, type(self).__name__)
        counts = csr_array(X, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True  # y = 0 is not "negative", so accuracy misleads.
        return tags


def _count(corpus: MemoryCorpus, fit: Fit) -> Interval:
    unread = corpus.scan(lambda block: histogram(fit.scorer.score(block.counts)[:, 0]))
    return figures_of(fit.topics[0].estimate, unread, 0, 0).total
