"""Each method against a plain scikit-learn rendering of the paper."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from pulib.errors import InputError
from pulib.learn import corpus_svm
from pulib.learn.block import Label
from pulib.learn.corpus import MemoryCorpus
from pulib.learn.methods import learn
from pulib.learn.weighting import weigh
from pulib.settings.learning import MethodSettings
from tests.corpora import in_blocks, label_first, topical_counts

COUNTS, TRUTH = topical_counts(documents=900)
LABELS = label_first(TRUTH, [0], 170)
P = LABELS[:, 0] == 1
TFIDF = TfidfTransformer(sublinear_tf=True).fit_transform(COUNTS)
METHODS = ["pebl", "hard", "soft", "hard-soft", "mixture"]


def tight_svm(rows, vectors=TFIDF, cost=1.0):
    return LinearSVC(C=cost, dual=False, tol=1e-10, max_iter=10_000).fit(vectors[rows], P[rows])


def reference_hard():
    return tight_svm(np.arange(len(P))).decision_function(TFIDF)


def reference_soft(n):
    lowest = np.flatnonzero(~P)[np.argsort(reference_hard()[~P])[:n]]
    return tight_svm(np.append(np.flatnonzero(P), lowest)).decision_function(TFIDF)


def fit(method, labels=LABELS, blocks=3, **settings):
    return learn(in_blocks(COUNTS, labels, blocks), MethodSettings(method=method, **settings))


def scores(method, **options):
    return fit(method, **options).scorer.score(COUNTS)[:, 0]


def test_weighting_is_sublinear_tfidf():
    idf = TfidfTransformer().fit(COUNTS).idf_
    np.testing.assert_allclose(weigh(COUNTS, idf).toarray(), TFIDF.toarray(), atol=1e-6)


@pytest.mark.parametrize("weighting", ["tfidf", "tf"])
@pytest.mark.parametrize("cost", [0.3, 5])
@pytest.mark.parametrize("budget", [256, 0.15, 0.002], ids=["ample", "several steps", "exceeded"])
def test_svm_reaches_the_optimum_on_any_budget(budget, cost, weighting):
    vectors = TFIDF if weighting == "tfidf" else COUNTS.astype(float)
    tight = tight_svm(np.arange(len(P)), vectors, cost)
    scorer = fit("hard", working_set_mb=budget, cost=cost, weighting=weighting).scorer
    ours, theirs = scorer.score(COUNTS)[:, 0], tight.decision_function(vectors)

    def objective(weights, intercept, decisions):
        loss = np.maximum(1 - np.where(P, 1, -1) * decisions, 0) ** 2
        return (np.sum(weights**2) + np.sum(intercept**2)) / 2 + cost * loss.sum()

    assert 0.1 < np.mean(ours > 0) < 0.9
    assert np.corrcoef(ours, theirs)[0, 1] > 0.999
    best = objective(tight.coef_, tight.intercept_, theirs)
    assert objective(scorer.weights, scorer.intercepts, ours) == pytest.approx(best, rel=0.01)


@pytest.mark.parametrize("choice", [0.001, 0.01])
def test_svm_reaches_the_optimum_from_draws_of_the_violators(monkeypatch, choice):
    monkeypatch.setattr(corpus_svm, "_CHOICE", choice)
    assert np.abs(scores("hard") - reference_hard()).mean() < 0.01


def test_pebl_survives_a_draw_that_misses_every_negative(monkeypatch):
    usual = fit("pebl", strong_terms=20).topics[0]
    monkeypatch.setattr(corpus_svm, "_CHOICE", 0.0005)
    drawn = fit("pebl", strong_terms=20).topics[0]
    assert drawn.rounds[0].negatives == usual.rounds[0].negatives
    assert drawn.negatives == pytest.approx(usual.negatives, rel=0.02)


def test_every_copy_of_a_document_counts():
    rows = np.append(np.arange(len(P)), np.repeat(np.flatnonzero(~P & (TRUTH == 0))[:5], 40))
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(COUNTS[rows])
    expected = LinearSVC(tol=1e-8).fit(vectors, P[rows]).decision_function(vectors)
    scorer = learn(in_blocks(COUNTS[rows], LABELS[rows], 4), MethodSettings(method="hard")).scorer
    np.testing.assert_allclose(scorer.score(COUNTS[rows])[:, 0], expected, atol=0.01)


@pytest.mark.parametrize("budget", [256, 0.002])
def test_pebl_grows_the_same_negatives_as_a_plain_loop(budget):
    a, b = COUNTS[P].sum(axis=0).astype(float), COUNTS[~P].sum(axis=0).astype(float)
    c, d = a.sum() - a, b.sum() - b
    with np.errstate(invalid="ignore"):
        chi2 = np.where(a * d > c * b, (a * d - c * b) ** 2 / ((a + b) * (c + d)), 0)
    chi2[(COUNTS > 0).sum(axis=0) < 2] = 0
    negative = ~P & (COUNTS[:, np.argsort(-chi2)[:20]].sum(axis=1) == 0)
    sizes = []
    while negative.sum() not in sizes:
        sizes.append(negative.sum())
        decisions = tight_svm(np.flatnonzero(P | negative)).decision_function(TFIDF)
        negative |= ~P & (decisions < 0)

    result = fit("pebl", strong_terms=20, working_set_mb=budget)
    rounds = result.topics[0].rounds
    assert len(sizes) > 1
    assert [each.negatives for each in rounds] == sizes
    assert [each.added for each in rounds] == np.diff(sizes, prepend=0).tolist()
    np.testing.assert_allclose(result.scorer.score(COUNTS)[:, 0], decisions, atol=0.02)


@pytest.mark.parametrize("method", [*METHODS, "auto"])
def test_a_corpus_of_nothing_but_copies_of_the_examples_is_refused(method):
    corpus = MemoryCorpus.of(csr_array([[1, 0], [0, 1], [1, 0], [0, 0]]), np.c_[[1, 1, 0, 0]])
    with pytest.raises(InputError, match="no unlabeled documents"):
        learn(corpus, MethodSettings(method=method))


def test_pebl_uses_fewer_terms_when_every_document_holds_one():
    counts = csr_array([[9, 3, 0], [8, 2, 0], [0, 1, 30], [1, 1, 30]])
    corpus = MemoryCorpus.of(counts, np.array([[1], [1], [0], [0]]))
    (topic,) = learn(corpus, MethodSettings(method="pebl", strong_terms=2)).topics
    assert topic.rounds[0].negatives == 1
    assert "used the top 1" in topic.warnings[0]


def test_soft_trains_on_the_documents_that_hard_scores_lowest():
    np.testing.assert_allclose(scores("soft", soft_negatives=20), reference_soft(20), atol=0.02)


def test_hard_soft_adds_its_two_parts():
    scorer = fit("hard-soft").scorer
    parts = scorer.parts(COUNTS)
    np.testing.assert_allclose(parts["d_hard"][:, 0], reference_hard(), atol=0.01)
    np.testing.assert_allclose(parts["d_soft"][:, 0], reference_soft(50), atol=0.02)
    np.testing.assert_allclose(scorer.score(COUNTS), sum(parts.values()), atol=1e-6)


def test_mixture_averages_four_soft_svms():
    expected = reference_hard() + np.mean([reference_soft(n) for n in (25, 50, 100, 200)], axis=0)
    np.testing.assert_allclose(scores("mixture"), expected, atol=0.03)


@pytest.mark.parametrize("method", METHODS)
def test_blocks_do_not_matter(method):
    np.testing.assert_array_equal(scores(method, blocks=1), scores(method, blocks=7))


@pytest.mark.parametrize("method", METHODS)
def test_topics_together_score_as_they_do_alone(method):
    labels = label_first(TRUTH, [0, 1], 170)
    together = fit(method, labels).scorer.score(COUNTS)
    for topic in (0, 1):
        alone = scores(method, labels=labels[:, [topic]])
        np.testing.assert_allclose(together[:, topic], alone, atol=0.06)


@pytest.mark.parametrize("method", ["pebl", "soft"])
def test_known_negatives_train_as_negatives(method):
    hidden = np.flatnonzero(~P & (TRUTH == 0))
    labels = LABELS.copy()
    labels[hidden] = Label.NEGATIVE
    assert scores(method, labels=labels)[hidden].mean() < scores(method)[hidden].mean() - 0.1
