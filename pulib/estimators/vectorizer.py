"""Japanese and English text to sparse term counts."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from pulib.errors import InputError
from pulib.settings.text import TokenizerSettings, VocabularySettings
from pulib.text.tokenizer import tokenizer_for
from pulib.text.vocabulary import TermCounts, choose_vocabulary

_TOKENIZER, _VOCABULARY = TokenizerSettings(), VocabularySettings()


class TextVectorizer(TransformerMixin, BaseEstimator):
    """Count the terms of Japanese, English or mixed texts, as `pulib classify` does.

    The parameters are that command's settings of the same names.

    >>> vectorizer = TextVectorizer()
    >>> vectorizer.fit_transform(["東京の東京タワー", "Tokyo"]).toarray().tolist()
    [[0, 1, 1, 2], [1, 0, 0, 0]]
    >>> vectorizer.get_feature_names_out().tolist()
    ['tokyo', 'の', 'タワー', '東京']
    """

    def __init__(
        self,
        *,
        form: str = _TOKENIZER.form,
        pos: Sequence[str] = _TOKENIZER.pos,
        ignore: Sequence[str] = _TOKENIZER.ignore,
        dictionary: str = _TOKENIZER.dictionary,
        user_words: Sequence[str] = _TOKENIZER.user_words,
        max_terms: int = _VOCABULARY.max_terms,
    ) -> None:
        self.form = form
        self.pos = pos
        self.ignore = ignore
        self.dictionary = dictionary
        self.user_words = user_words
        self.max_terms = max_terms

    def fit(self, X: Iterable[str | None], y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str | None], y: Any = None) -> csr_matrix:
        parameters = self.get_params()
        size = VocabularySettings.parse({"max_terms": parameters.pop("max_terms")}).max_terms
        self.settings_ = TokenizerSettings.parse(parameters)
        counted = self._count(X)
        if not len(counted.terms):
            raise InputError("The texts hold no terms, so the vocabulary would be empty.")
        self.terms_: pa.StringArray = choose_vocabulary(counted.sums(), size)["term"].chunk(0)
        return csr_matrix(counted.encode(self.terms_))

    def transform(self, X: Iterable[str | None]) -> csr_matrix:
        check_is_fitted(self)
        return csr_matrix(self._count(X).encode(self.terms_))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return self.terms_.to_numpy(zero_copy_only=False)

    def _count(self, texts: Iterable[str | None]) -> TermCounts:
        return tokenizer_for(self.settings_).count(text_list(texts))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def text_list(texts: Iterable[Any]) -> list[str | None]:
    """The texts as a list, with None for each missing value."""
    if isinstance(texts, str | bytes | pd.DataFrame):
        raise InputError(f"Expected a sequence of texts, not one {type(texts).__name__}.")
    return [text if isinstance(text, str) else _missing(text) for text in texts]


def _missing(value: Any) -> Any:
    if pd.isna(value) is not True:
        raise InputError(f"Expected a text, not the {type(value).__name__} {value!r:.40}.")
    return None
