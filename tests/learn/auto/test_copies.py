import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from pulib.learn.auto.copies import copy_groups


def groups_of(rows):
    return copy_groups(csr_array(normalize(rows).astype(np.float32)), np.ones(rows.shape[1]))


@pytest.mark.parametrize("seed", range(3))
def test_copies_that_lack_a_few_words_are_grouped_and_nothing_else_is(seed):
    rng = np.random.default_rng(seed)
    stories = rng.random((200, 3000)) < 0.02
    origins = np.append(np.arange(200), rng.integers(10, size=100))
    groups = groups_of(stories[origins] & (rng.random((300, 3000)) < 0.97))
    np.testing.assert_array_equal(groups[:, None] == groups, origins[:, None] == origins)


def test_half_alike_and_very_short_documents_stay_apart():
    rows = np.zeros((5, 60))
    rows[0, :40] = rows[1, 20:] = rows[2:4, :4] = 1
    assert len(set(groups_of(rows))) == 5
