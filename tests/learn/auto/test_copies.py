import numpy as np
from scipy.sparse import csr_array

from pulib.learn.auto.copies import near_copies


def copies_among(changes, labels):
    """Documents of 40 terms, each with so many of a template's terms replaced by its own."""
    rows = np.zeros((len(changes), 200))
    for number, changed in enumerate(changes):
        rows[number, changed:40] = rows[number, 40 + 20 * number :][:changed] = 40**-0.5
    return near_copies(csr_array(rows), np.array(labels).reshape(len(rows), -1)).tolist()


def test_the_later_of_two_alike_examples_is_a_copy():
    # Their cosines with the first are 0.9 and 0.5.
    assert copies_among([0, 4, 20], [1, 1, 1]) == [False, True, False]


def test_examples_may_be_as_alike_as_the_corpus_is():
    assert not any(copies_among([0, 8, 4, 4], [1, 1, 0, 0]))


def test_a_copy_is_found_even_among_documents_of_one_template():
    assert copies_among([0, 1, 8, 8], [1, 1, 0, 0]) == [False, True, False, False]


def test_a_copy_stays_if_another_topic_needs_it():
    assert not any(copies_among([0, 4], [[1, 0], [1, 1]]))
