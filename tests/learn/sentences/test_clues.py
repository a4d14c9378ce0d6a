from math import log

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from pulib.learn.sentences.clues import UNSEEN, Clues, WordScores
from pulib.learn.sentences.data import Sentences, f_measure
from pulib.learn.sentences.paper import fit_paper
from pulib.settings.sentences import RoleSettings
from tests.abstracts import abstracts, columns, encoded


@pytest.fixture(scope="module")
def labelled():
    texts, role, documents = columns(abstracts(40))
    return *encoded(texts, documents, "svm"), role


def test_association_by_hand():
    counts = csr_array([[2, 1, 0, 0], [1, 0, 0, 0], [0, 1, 1, 0], [0, 1, 0, 0]])
    sentences = Sentences(counts, counts.sum(axis=1), np.arange(4))
    scores = WordScores(sentences, np.array([True, True, False, False]), 1.0).association
    # Three words occur, in 2, 3 and 1 sentences, so the pivot is 2.
    first = (log(3 / 2) * (1 + log(2)) + log(3 / 1)) / (2 * (1 + log(3 / 2)))
    assert scores == pytest.approx([first, log(3 / 2) / 2.2, 0, 0])


@pytest.mark.parametrize(
    ("top", "bottom", "scope", "kept"),
    [
        (2, 0, "list", [[0, 2, 0, 4, 0, 0], [0, 0, 0, 0, 0, 0]]),
        (0, 2, "list", [[1, 0, 0, 0, 0, 0], [1, 0, 0, 0, 1, 0]]),
        (1, 1, "list", [[0, 2, 0, 0, 0, 0], [0, 0, 0, 0, 1, 0]]),
        (2, 0, "sentence", [[0, 2, 0, 4, 0, 0], [1, 0, 1, 0, 0, 0]]),
        (0, 2, "sentence", [[1, 0, 3, 0, 0, 0], [1, 0, 0, 0, 1, 0]]),
        (1, 1, "sentence", [[1, 2, 0, 0, 0, 0], [0, 0, 1, 0, 1, 0]]),
        (9, 9, "sentence", [[1, 2, 3, 4, 0, 0], [1, 0, 1, 0, 1, 0]]),
    ],
)
def test_keeping_clues_by_hand(top, bottom, scope, kept):
    clues = Clues(np.array([3, 0, 2, 1, 4, UNSEEN]), top, bottom, scope)
    counts = csr_array([[1, 2, 3, 4, 0, 5], [1, 0, 1, 0, 1, 1]])
    assert clues.keep(counts).toarray().tolist() == kept


def test_each_set_takes_its_end_of_the_ranking(labelled):
    sentences, names, role = labelled
    scores = WordScores(sentences, role, 1.0)
    sets = ("all", "association", "positive", "negative", "both")
    words = {name: set(names[scores.clues(name, 4, "list").words]) for name in sets}
    planted = {"however", "suffers", "from", "unfortunately", "hard", "with"}
    assert [len(words[name]) for name in sets] == [len(names), 8, 8, 8, 8]
    assert planted <= words["association"] & words["positive"]
    assert not planted & words["negative"]
    assert len(words["both"] & planted) == len(words["both"] & words["negative"]) == 4


@pytest.mark.parametrize("clues", ["all", "association", "positive", "negative", "both"])
@pytest.mark.parametrize("scope", ["list", "sentence"])
def test_naive_bayes_agrees_with_scikit_learn(labelled, clues, scope):
    sentences, _, role = labelled
    settings = RoleSettings(method="naive-bayes", clues=clues, clue_count=2, clue_scope=scope)
    scorer = fit_paper(sentences, role, settings)
    counts = scorer.keep(sentences.counts)[:, scorer.words]
    theirs = MultinomialNB().fit(counts, role).predict_log_proba(counts)
    assert scorer.score(sentences) == pytest.approx(theirs[:, 1] - theirs[:, 0])


def test_the_svm_agrees_with_scikit_learn(labelled):
    sentences, _, role = labelled
    scorer = fit_paper(sentences, role, RoleSettings(method="svm", clues="all"))
    counts = sentences.counts.toarray()
    vectors = normalize((counts > 0) + np.log(np.maximum(counts, 1)))
    theirs = LinearSVC().fit(vectors, role).decision_function(vectors)
    assert scorer.score(sentences) == pytest.approx(theirs, abs=0.01)


def test_cross_validation_finds_how_many_clues_are_needed():
    # Each problem sentence holds one of eight clues, so N = 5 is the first that covers them.
    texts = [f"clue{i % 8} x{i}" if i % 3 == 0 else f"plain x{i}" for i in range(240)]
    sentences, _ = encoded(texts, range(240), "svm")
    role = np.arange(240) % 3 == 0
    scorer = fit_paper(sentences, role, RoleSettings(method="svm", clues="positive"))
    assert scorer.top == 10
    assert f_measure(role, scorer.score(sentences) > 0) == 1
