import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from pulib import PUClassifier, TextVectorizer
from pulib.errors import InputError
from tests.corpora import as_texts, label_first, topical_counts


def test_agrees_with_count_vectorizer_on_english():
    train, new = ["The cat sat; the dog ran.", "A café, 2 cats"], ["the unseen cat, the end"]
    ours, theirs = TextVectorizer().fit(train), CountVectorizer(token_pattern=r"\w+").fit(train)
    assert ours.get_feature_names_out().tolist() == theirs.get_feature_names_out().tolist()
    assert (ours.transform(train + new) != theirs.transform(train + new)).nnz == 0


def test_keeps_the_most_widespread_terms():
    vectorizer = TextVectorizer(max_terms=2).fit(["a a a b c", "c b", "c d"])
    assert vectorizer.get_feature_names_out().tolist() == ["b", "c"]


def test_missing_values_are_empty_rows():
    counts = TextVectorizer().fit_transform(pd.Series(["a b", None, np.nan, pd.NA]))
    assert counts.sum(axis=1).A1.tolist() == [2, 0, 0, 0]


@pytest.mark.parametrize("texts", ["one text", [b"bytes"], [7], pd.DataFrame({"a": ["b"]}), [""]])
def test_what_is_not_a_list_of_texts_is_refused(texts):
    with pytest.raises(InputError):
        TextVectorizer().fit(texts)


def test_a_pipeline_survives_clone_and_pickle():
    counts, truth = topical_counts()
    texts, y = as_texts(counts), label_first(truth, [0], 30)[:, 0]
    pipeline = clone(make_pipeline(TextVectorizer(ignore=["w0000"]), PUClassifier())).fit(texts, y)
    assert np.mean(pickle.loads(pickle.dumps(pipeline)).predict(texts) == (truth == 0)) > 0.9
