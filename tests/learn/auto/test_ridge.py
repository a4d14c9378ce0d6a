import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.linear_model import Ridge

from pulib.learn.auto.ridge import fit_ridges
from pulib.learn.auto.space import Features


@pytest.fixture
def features():
    rng = np.random.default_rng(0)
    terms = random_array((60, 25), density=0.2, format="csr", dtype=np.float32, random_state=rng)
    themes, embeddings = rng.normal(size=(2, 60, 3)).astype(np.float32)
    return Features(terms, themes, embeddings, embedding_length=0.5)


def test_each_column_agrees_with_scikit_learn(features):
    pros, cons = np.random.default_rng(1).exponential(size=(2, 60, 3))
    ridges = fit_ridges(features, pros, cons, steps=60)
    dense = np.hstack([features.terms.toarray(), features.themes, 0.5 * features.embeddings])
    for problem in range(3):
        weights = np.append(pros[:, problem], cons[:, problem])
        ridge = Ridge(alpha=1).fit(np.vstack([dense, dense]), np.repeat([1, -1], 60), weights)
        np.testing.assert_allclose(ridges.weights[:, problem], ridge.coef_, atol=1e-4)
        np.testing.assert_allclose(ridges.scores[:, problem], ridge.predict(dense), atol=1e-4)
        assert ridges.intercepts[problem] == pytest.approx(ridge.intercept_, abs=1e-4)


def test_a_problem_with_one_class_or_no_documents_is_flat(features):
    pros = np.tile([1.0, 0.0], (60, 1))
    ridges = fit_ridges(features, pros, np.zeros((60, 2)), steps=5)
    np.testing.assert_allclose(ridges.scores, pros, atol=1e-6)
