"""Find the sentences that play one role, such as stating the problem."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from pulib.errors import InputError
from pulib.estimators.parameters import naming_parameters
from pulib.estimators.vectorizer import text_list
from pulib.learn.sentences.methods import fit_role
from pulib.model.sentences import SentenceModel, TokenizedSentences, score_role
from pulib.settings.sentences import RoleSettings
from pulib.settings.text import TokenizerSettings
from pulib.text.spec import TokenizerSpec

_DEFAULT = RoleSettings()
_ROLE = "positive"
_NO_WORDS = -1e6  # Below every score, yet finite, so that scores can still be ranked.


class SentenceClassifier(ClassifierMixin, BaseEstimator):
    """Learn one role from labelled sentences, as `pulib sentences train` does.

    X holds sentences in reading order, and in y, 1 marks those with the role. `groups` names each
    sentence's document; without it, every sentence stands alone. The parameters are the command's
    settings of the same names, and `random_state` is its seed.

    >>> sentences = ["However, it is slow.", "We propose a model.", "However, it fails.", "We try."]
    >>> roles = SentenceClassifier().fit(sentences, [1, 0, 1, 0], groups=["a", "a", "b", "b"])
    >>> roles.predict(["We propose a fix.", "However, this is hard."]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        method: str = _DEFAULT.method,
        *,
        clues: str = _DEFAULT.clues,
        clue_count: int | None = _DEFAULT.clue_count,
        clue_scope: str = _DEFAULT.clue_scope,
        alpha: float = _DEFAULT.alpha,
        cost: float = _DEFAULT.cost,
        random_state: int = _DEFAULT.seed,
    ) -> None:
        self.method = method
        self.clues = clues
        self.clue_count = clue_count
        self.clue_scope = clue_scope
        self.alpha = alpha
        self.cost = cost
        self.random_state = random_state

    def fit(self, X: Iterable[str | None], y: Any, groups: Iterable[Any] | None = None) -> Self:
        parameters = self.get_params()
        parameters["seed"] = parameters.pop("random_state")
        with naming_parameters(seed="random_state"):
            settings = RoleSettings.parse(parameters)
        tokenizer_spec = TokenizerSpec.of(TokenizerSettings())
        tokenized, order = _by_document(X, groups, tokenizer_spec)
        classes, role = _classes(y, len(order))
        vocabulary = tokenized.vocabulary(settings.method)
        scorer = fit_role(tokenized.encode(settings.method, vocabulary), role[order], settings)
        languages, roles = tokenized.main_languages(), {_ROLE: scorer}
        self.model_ = SentenceModel(settings.method, tokenizer_spec, vocabulary, languages, roles)
        self.classes_ = classes
        return self

    def decision_function(
        self, X: Iterable[str | None], groups: Iterable[Any] | None = None
    ) -> np.ndarray:
        """The score less the threshold: above 0 for a sentence with the role."""
        check_is_fitted(self)
        tokenized, order = _by_document(X, groups, self.model_.tokenizer_spec)
        scorer = self.model_.roles[_ROLE]
        margins = score_role(scorer, self.model_.encode(tokenized)) - scorer.threshold
        return np.nan_to_num(margins, nan=_NO_WORDS)[order.argsort()]

    def predict(self, X: Iterable[str | None], groups: Iterable[Any] | None = None) -> np.ndarray:
        positive = self.decision_function(X, groups) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.classifier_tags.multi_class = False
        return tags


def _by_document(
    X: Iterable[str | None], groups: Iterable[Any] | None, tokenizer_spec: TokenizerSpec
) -> tuple[TokenizedSentences, np.ndarray]:
    """Each document's sentences brought together, and where in X each of them was."""
    texts = text_list(X)
    names = pd.Series(range(len(texts)) if groups is None else list(groups), dtype=object)
    if len(names) != len(texts) or names.isna().any():
        raise InputError(f"groups must name the document of each of the {len(texts)} sentences.")
    documents = pd.factorize(names)[0]
    order = np.argsort(documents, kind="stable")
    in_order = [texts[row] for row in order]
    return TokenizedSentences.of(in_order, documents[order], tokenizer_spec), order


def _classes(y: Any, sentences: int) -> tuple[np.ndarray, np.ndarray]:
    y = column_or_1d(y)
    check_classification_targets(y)
    classes, labels = np.unique(y, return_inverse=True)
    if len(classes) != 2 or len(y) != sentences:
        raise InputError(
            f"y must mark each of the {sentences} sentences with 1 or 0, and use both, "
            f"but it holds {len(y)} labels of {len(classes)} class(es)."
        )
    return classes, labels == 1
