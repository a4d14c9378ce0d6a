"""Hide labels in a fully labelled corpus, and measure how well each method finds them again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.corpus import MemoryCorpus
from pulib.learn.fit import Fit, TopicFit
from pulib.learn.methods import learn
from pulib.learn.terms import usable_terms
from pulib.settings.learning import MethodSettings


@dataclass(frozen=True)
class Task:
    """One topic's problem, as row numbers of the corpus."""

    train: np.ndarray
    examples: np.ndarray
    test: np.ndarray
    truth: np.ndarray  # For each test row.

    def split(self, counts: csr_array, method: str) -> tuple[MemoryCorpus, csr_array]:
        """The corpus to learn from, and the test documents, which add no term to it."""
        corpus = MemoryCorpus.of(counts[self.train], np.isin(self.train, self.examples)[:, None])
        terms = usable_terms(corpus.labelled, corpus.terms, method)
        return corpus.narrowed(terms), counts[self.test][:, terms]


class Measures(NamedTuple):
    precision: float
    recall: float
    f: float

    @staticmethod
    def of(found: np.ndarray, truth: np.ndarray) -> "Measures":
        """The paper's equations (4) to (6). Finding nothing counts as a precision of 0."""
        hits = np.count_nonzero(found & truth)
        return Measures.from_rates(hits / max(found.sum(), 1), hits / max(truth.sum(), 1))

    @staticmethod
    def from_rates(precision: float, recall: float) -> "Measures":
        f = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return Measures(float(precision), float(recall), float(f))

    @staticmethod
    def over(topics: Sequence["Measures"]) -> "Measures":
        """As in the paper's Table 1, F is that of the mean precision and the mean recall."""
        precision, recall, _ = np.mean(topics, axis=0)
        return Measures.from_rates(precision, recall)


@dataclass(frozen=True)
class Trial:
    """One method on one task."""

    fit: TopicFit
    scores: np.ndarray
    truth: np.ndarray

    @staticmethod
    def of(fit: Fit, test: csr_array, task: Task) -> "Trial":
        return Trial(fit.topics[0], fit.scorer.score(test)[:, 0], task.truth)

    @staticmethod
    def run(counts: csr_array, task: Task, settings: MethodSettings) -> "Trial":
        corpus, test = task.split(counts, settings.method)
        return Trial.of(learn(corpus, settings), test, task)

    def measures(self, threshold: float | None = None) -> Measures:
        found = self.scores > (self.fit.threshold if threshold is None else threshold)
        return Measures.of(found, self.truth)


def paper_tasks(truth: np.ndarray, train: int, test: int, labelled: int) -> Iterator[Task]:
    """The paper's section 4.1. `truth` is documents by topics, with the documents shuffled."""
    members = [np.flatnonzero(column) for column in truth.T]
    training = np.unique(np.concatenate([rows[:train] for rows in members]))
    testing = np.setdiff1d(
        np.concatenate([rows[train : train + test] for rows in members]), training
    )
    for rows, column in zip(members, truth.T, strict=True):
        yield Task(training, rows[:labelled], testing, column[testing])


def few_example_tasks(truth: np.ndarray, examples: int) -> Iterator[Task]:
    """Label a few documents of the topic, and look for the rest in the whole corpus."""
    everything = np.arange(len(truth))
    for column in truth.T:
        shown = np.flatnonzero(column)[:examples]
        hidden = np.setdiff1d(everything, shown)
        yield Task(everything, shown, hidden, column[hidden])
