"""Read scikit-learn's `y` as examples, unlabeled documents and known negatives."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from pulib.errors import InputError
from pulib.learn.block import Label

_WORDS = {
    Label.EXAMPLE: ("positive", "pos", "p", "example", "yes", "y", "true", "1", "正例"),
    Label.UNLABELED: ("unlabeled", "unlabelled", "unknown", "other", "u", "?", "0", "不明"),
    Label.NEGATIVE: ("negative", "neg", "n", "no", "false", "-1", "負例"),
}
_MEANINGS = {word: label for label, words in _WORDS.items() for word in words}


def read_labels(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each document's `Label`, and the two values to predict: for the rest, and for the topic.

    >>> [part.tolist() for part in read_labels(["positive", "unlabeled", None])]
    [[1, 0, 0], ['unlabeled', 'positive']]
    """
    if isinstance(y, list | tuple) and any(map(pd.isna, np.ravel(np.array(y, object)))):
        y = np.array(y, object)  # Among strings, NumPy would make NaN the word "nan".
    y = column_or_1d(y, warn=True)
    blank = pd.isna(y)
    blank[~blank] = y[~blank] == ""
    given = np.array(y[~blank].tolist()) if y.dtype == object else y[~blank]
    check_classification_targets(given)
    values, codes = np.unique(given, return_inverse=True)
    meanings = _meanings(values, blank.any())
    labels = np.zeros(len(y), np.int8)
    labels[~blank] = meanings[codes]
    rest = [*values[meanings == 0], *values[meanings < 0], values.dtype.type()]
    return labels, np.array([rest[0], values[meanings > 0][0]], values.dtype)


def _meanings(values: np.ndarray, has_blanks: bool) -> np.ndarray:
    """Of the sorted values. The rest are known negatives only if others are unlabeled."""
    named = [_meaning(value) for value in values.tolist()]
    if len(named) == 2 and named.count(None) == 1 and values.dtype.kind == "U":
        other = Label.UNLABELED if Label.EXAMPLE in named else Label.EXAMPLE
        named = [other if each is None else each for each in named]
    elif len(named) == 2 and None in named:
        named = [Label.UNLABELED, Label.EXAMPLE]
        if values.dtype.kind == "U":
            warnings.warn(
                f"y's {str(values[1])!r} is taken to mark the examples, as it sorts last. "
                "To be sure, mark them with 1 and the other documents with 0.",
                stacklevel=4,
            )
    elif named == [None] and has_blanks:
        named = [Label.EXAMPLE]
    if None in named or named.count(Label.EXAMPLE) != 1 or len(named) + has_blanks < 2:
        raise InputError(
            "Only binary classification is supported. y must mark examples with 1, unlabeled "
            "documents with 0 or None, and any known negatives with -1, but it holds "
            f"{len(values)} class(es): {', '.join(map(repr, values[:5].tolist()))}."
        )
    meanings = np.array(named, np.int8)
    return meanings if has_blanks or Label.UNLABELED in named else np.maximum(meanings, 0)


def _meaning(value: Any) -> Label | None:
    if isinstance(value, str):
        return _MEANINGS.get(value.strip().casefold())
    return Label(int(value)) if value in (-1, 0, 1) else None
