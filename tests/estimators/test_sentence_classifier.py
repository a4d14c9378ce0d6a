import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from pulib import SentenceClassifier
from pulib.errors import InputError
from tests.abstracts import abstracts, columns

TRAIN, TEST = columns(abstracts(30)), columns(abstracts(20, seed=1))


@pytest.fixture(scope="module")
def fitted():
    return SentenceClassifier().fit(*TRAIN)


@pytest.mark.parametrize("method", ["auto", "naive-bayes", "svm"])
@pytest.mark.parametrize("grouped", [True, False])
def test_it_finds_the_planted_role(method, grouped):
    texts, role, documents = TEST
    model = clone(SentenceClassifier(method)).fit(*TRAIN[: 2 + grouped])
    assert model.predict(texts, documents).tolist() == role.tolist()
    assert model.predict(texts).tolist() == role.tolist()


def test_japanese_with_named_classes():
    problems = ["しかし、精度が低い。", "しかし、学習は困難である。", "しかし、雑音に弱い。"]
    others = ["本稿では手法を提案する。", "実験で有効性を示す。", "本稿では実験を行う。"]
    model = SentenceClassifier().fit(pd.Series(problems + others), ["yes"] * 3 + ["no"] * 3)
    assert model.predict(["しかし，計算が遅い．", "本稿では辞書を提案する．"]).tolist() == [
        "yes",
        "no",
    ]


def test_a_score_depends_on_its_own_document_alone(fitted):
    texts, _, documents = TEST
    scores = fitted.decision_function(texts, documents)
    interleaved = np.argsort(pd.Series(documents).groupby(documents).cumcount(), kind="stable")
    for rows in (np.asarray(interleaved), np.flatnonzero(documents == 5)):
        again = fitted.decision_function([texts[row] for row in rows], documents[rows])
        assert again == pytest.approx(scores[rows])


def test_the_order_of_training_documents_does_not_matter(fitted):
    texts, role, documents = TRAIN
    rows = np.argsort(-documents, kind="stable")
    other = SentenceClassifier().fit([texts[row] for row in rows], role[rows], documents[rows])
    assert other.decision_function(TEST[0]) == pytest.approx(
        fitted.decision_function(TEST[0]), abs=0.02
    )


def test_sentences_without_words_have_no_role(fitted):
    assert fitted.predict([None, "", "..."], groups=[1, 1, 1]).tolist() == [False] * 3
    assert fitted.predict([]).tolist() == []


def test_it_works_with_scikit_learn_and_pickle(fitted):
    assert cross_val_score(SentenceClassifier(), *TRAIN[:2], cv=2, scoring="f1").min() == 1
    assert pickle.loads(pickle.dumps(fitted)).predict(TEST[0]).tolist() == TEST[1].tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "b"], [1, 1]), "use both"),
        ((["a", "b", "c"], [1, 0]), "each of the 3 sentences"),
        ((["a", "b"], [1, 0], ["x"]), "groups must name"),
        ((["a", "b"], [1, 0], ["x", None]), "groups must name"),
        ((["", "?"], [1, 0]), "no words"),
        (("ab", [1, 0]), "sequence of texts"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        SentenceClassifier().fit(*arguments)


def test_alpha_moves_the_threshold_and_cost_shrinks_the_weights():
    texts, role, documents = columns(abstracts(20))

    def margins(**options):
        model = SentenceClassifier("svm", clue_count=10, **options).fit(texts, role, documents)
        return model.decision_function(texts, documents)

    assert margins(alpha=0.25) == pytest.approx(margins() - 0.25)
    assert margins(cost=0.001).std() < margins().std() / 2
