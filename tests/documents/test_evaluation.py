import numpy as np

from pulib.documents.evaluation import make_tasks
from pulib.settings.evaluate import EvaluateSettings


def test_the_protocol_has_the_given_sizes():
    settings = EvaluateSettings(
        input="i", output="o", label_column="c", train_size=11, test_size=3, labelled=7
    )
    _, tasks = make_tasks(np.tile(np.eye(2, dtype=bool), (200, 1)), settings)
    assert [(len(t.train), len(t.test), len(t.examples)) for t in tasks] == [(22, 6, 7)] * 2
