from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_array

from pulib.model.known import Known
from pulib.model.model import Topic
from pulib.model.questions import Questioner
from pulib.review.asking import Asking


@pytest.mark.parametrize(("method", "expected"), [("auto", [3, 2, 1, 0]), ("hard", [1, 2, 0, 3])])
def test_with_top_and_no_estimate_only_an_svm_is_asked_about_at_its_threshold(method, expected):
    topic = Topic("quake", 1.2, None, None, Known(), np.zeros(0))
    predictions = SimpleNamespace(
        counts=csr_array(np.eye(4, dtype=np.int32)),
        scores=np.arange(4.0)[:, None],
        open=np.ones((4, 1), bool),
    )
    asking = Asking(0, Questioner(method, topic, "teach", 0), 4, 0)
    assert asking.candidates(predictions, np.arange(4)).texts.tolist() == expected
