import numpy as np
import pyarrow as pa
import pytest

from pulib.sentences.extraction import _role_statistics


@pytest.mark.parametrize(
    ("id_", "shown"), [(b"doc-7", "doc-7"), (7.0, "7"), (None, ""), ([7, 1], "[7, 1]")]
)
def test_a_quoted_sentence_has_the_id_that_the_export_gives(id_, shown):
    found = pa.table({"positive": [True], "score": [1.0], "text": ["It fails."], "clues": [["it"]]})
    (quoted,) = _role_statistics(pa.chunked_array([[id_]]), np.array([0]), found).surest.items
    assert quoted.id == shown
