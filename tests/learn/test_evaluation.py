import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

from pulib.learn.evaluation import Measures, few_example_tasks, paper_tasks

TRUTH = np.random.default_rng(0).integers(3, size=600)[:, None] == np.arange(3)


def test_measures_agree_with_scikit_learn():
    found, truth = np.random.default_rng(0).random((2, 200)) < 0.3
    expected = precision_recall_fscore_support(truth, found, average="binary")[:3]
    assert Measures.of(found, truth) == pytest.approx(expected)


def test_the_papers_f_comes_from_its_mean_precision_and_recall():
    topics = [Measures.from_rates(1.0, 0.067), Measures.from_rates(0.844, 0.467)]
    assert Measures.over(topics) == pytest.approx((0.922, 0.267, 0.414), abs=5e-4)


def test_the_papers_protocol():
    for topic, task in enumerate(paper_tasks(TRUTH, 100, 50, 70)):
        assert TRUTH[task.train].sum(axis=0).tolist() == [100] * 3
        assert TRUTH[task.test].sum(axis=0).tolist() == [50] * 3
        assert TRUTH[np.intersect1d(task.examples, task.train), topic].sum() == 70
        assert not set(task.train) & set(task.test)


def test_examples_are_never_tested_on():
    for topic, task in enumerate(few_example_tasks(TRUTH, 30)):
        assert task.truth.sum() == TRUTH[:, topic].sum() - 30
        assert not set(task.examples) & set(task.test)
