import numpy as np
import pyarrow as pa
import pytest

from pulib.errors import InputError
from pulib.text.embeddings import (
    no_embeddings,
    read_embeddings,
    shared_by_copies,
    stack_embeddings,
)

NAN = float("nan")
DENSE = {"type": 1, "size": None, "indices": None, "values": [3.0, -4.0]}


def read(cells, kind=None):
    ids = pa.chunked_array([[f"d{n}" for n in range(len(cells))]])
    return read_embeddings(pa.chunked_array([pa.array(cells, kind)]), ids)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([[3, -4], None], None),
        ([[3e30, -4e30], []], pa.large_list(pa.float32())),
        ([[0.003, -0.004], [NAN, NAN]], None),
        ([[3.0, -4.0], None], pa.list_(pa.float32(), 2)),
        ([[3, -4], [0, 0]], pa.list_(pa.int8())),
        (["[3.0, -4.0]", "[]"], None),  # JSON.
        (["[ 3.e+00\n -4.e+00]", "NaN"], None),  # An array, as pandas saves it in a CSV file.
        (["{3,-4}", " "], pa.large_string()),  # PostgreSQL.
        ([DENSE, None], None),
    ],
)
def test_every_way_to_write_a_vector_and_to_have_none(cells, kind):
    np.testing.assert_allclose(read(cells, kind), [[0.6, -0.8], [0, 0]], atol=1e-3)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([[1, 2, 3], [1, 2], [3, 4]], "d0 has 3 numbers, and others have 2"),
        ([[1, 2], [1, NAN]], "d1 holds a number that is missing or infinite"),
        ([[1, None], [1, 2]], "d0 holds a number that is missing"),
        ([[1, float("inf")]], "infinite"),
        (["[0.1 0.2 ... 0.9]"], "must hold lists of numbers"),
        ([7], "holds int64, not lists of numbers"),
        ([[1] * 4097], "the limit is 4,096"),
        ([DENSE | {"type": 0, "size": 9, "indices": [0, 5]}], "sparse"),
    ],
)
def test_a_vector_that_cannot_be_used_is_refused_with_the_cause(cells, cause):
    with pytest.raises(InputError, match=cause):
        read(cells)


def test_blocks_with_no_vector_join_the_others_but_two_lengths_do_not():
    assert stack_embeddings([read([None]), read([[1, 0]])]).tolist() == [[0, 0], [1, 0]]
    with pytest.raises(InputError, match="Some embeddings have 2 numbers, and others 3"):
        stack_embeddings([read([[1, 0]]), no_embeddings(1), read([[1, 0, 0]])])


@pytest.mark.parametrize("seed", range(5))
def test_copies_share_one_of_their_vectors_in_any_order_of_the_rows(seed):
    rng = np.random.default_rng(seed)
    keys, order = rng.integers(20, size=50), rng.permutation(50)
    own = np.where(rng.random((50, 1)) < 0.5, rng.standard_normal((50, 3)), 0).astype(np.float16)
    shared = shared_by_copies(own, keys)
    assert (shared_by_copies(own[order], keys[order]) == shared[order]).all()
    for key in set(keys):
        (vector,) = np.unique(shared[keys == key], axis=0).tolist()
        assert vector in ([row for row in own[keys == key].tolist() if any(row)] or [[0, 0, 0]])
