from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from pulib.learn.auto import tiles
from pulib.learn.auto.space import Features


@pytest.fixture(autouse=True)
def small_tiles(monkeypatch):
    monkeypatch.setattr(tiles, "_ROWS", 16)
    monkeypatch.setattr(tiles, "_NONZEROS", 40)


def lumpy(random, rows, columns):
    """With rows that are empty, and rows that fill more than a band."""
    densities = random.choice([0, 0.1, 1], (rows, 1))
    return random.normal(size=(rows, columns)) * (random.random((rows, columns)) < densities)


@pytest.mark.parametrize("shape", [(0, 5), (5, 0), (1, 1), (90, 7), (70, 100)])
def test_both_products_are_the_dense_ones(shape):
    random = np.random.default_rng(0)
    dense = lumpy(random, *shape)
    weights, amounts = random.normal(size=(shape[1], 3)), random.normal(size=(shape[0], 3))
    tiled = tiles.TiledMatrix.of(csr_array(dense))
    assert len(tiled.rows.bands) > 1 or shape[0] < 16
    np.testing.assert_allclose(tiled.rows @ weights, dense @ weights)
    np.testing.assert_allclose(tiled.columns @ amounts, dense.T @ amounts)


def test_features_with_other_terms_do_not_use_the_old_tiles():
    random = np.random.default_rng(0)
    old, new, weights = lumpy(random, 50, 9), lumpy(random, 50, 9), random.normal(size=(9, 2))
    features = replace(Features.of_terms(csr_array(old)).tiled(), terms=csr_array(new))
    np.testing.assert_allclose(features @ weights, new @ weights)
