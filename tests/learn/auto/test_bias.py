import numpy as np
import pytest
from scipy.sparse import csr_array

from pulib.learn.auto.bias import keywords
from pulib.learn.corpus import TermStatistics


@pytest.mark.parametrize(
    ("holding", "times", "elsewhere", "is_keyword"),
    [
        (30, 1, 50, True),
        (30, 5, 50, True),
        (28, 1, 50, True),
        (28, 5, 50, False),
        (25, 1, 50, False),
        (30, 1, 500, False),
        (30, 1, 0, False),
    ],
)
def test_a_keyword_is_in_nearly_all_of_30_examples_and_a_part_of_the_corpus(
    holding, times, elsewhere, is_keyword
):
    examples = csr_array(times * (np.arange(30) < holding)[:, None])
    frequency = np.array([holding + elsewhere])
    assert len(keywords(examples, TermStatistics(frequency, frequency, 1e5, 1030))) == is_keyword
