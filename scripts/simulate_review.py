"""Simulate the review loop on a Parquet corpus with the columns `text` and `labels` (a list).

For each topic: train on 30 examples, then twice answer 50 teaching rows from the true labels and
train again. The first sheet also has an audit of 100 rows, which measures the last model. The
control answers 100 random rows instead. The examples are a random draw of their topic or, with
--keyword, of its documents that hold one word.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy.sparse import csr_array
from sklearn.metrics import f1_score

from pulib import TextVectorizer
from pulib.learn.audit import AuditSample, Measurement, measure
from pulib.learn.block import Label
from pulib.learn.corpus import MemoryCorpus
from pulib.learn.hashing import content_keys
from pulib.learn.methods import learn
from pulib.learn.review import Draw, Pick, Plan
from pulib.model.drift import EDGES, histogram
from pulib.settings.learning import MethodSettings

EXAMPLES, TEACH, AUDIT, ROUNDS = 30, 50, 100, 2
LEAST_TOPIC = 150
KEYWORD_SHARE = 0.3  # A keyword is in at most this share of its topic.


@dataclass(frozen=True)
class State:
    """One topic's labels, and the model that was trained on them."""

    labels: np.ndarray
    scores: np.ndarray
    threshold: float

    @property
    def flagged(self) -> np.ndarray:
        return (self.scores > self.threshold) & (self.labels == Label.UNLABELED)

    @property
    def positive(self) -> np.ndarray:
        return self.flagged | (self.labels > Label.UNLABELED)


class Simulation:
    def __init__(self, counts: csr_array, truth: np.ndarray, seed: int) -> None:
        self.counts, self.truth, self.seed = counts, truth, seed
        self.keys = content_keys(counts).view(np.int64)

    def train(self, labels: np.ndarray) -> State:
        fit = learn(MemoryCorpus.of(self.counts, labels[:, None]), MethodSettings())
        return State(labels, fit.scorer.score(self.counts)[:, 0], fit.topics[0].threshold)

    def answer(self, state: State, rows: np.ndarray) -> State:
        answers = np.where(self.truth, Label.YES, Label.NO)
        return self.train(np.where(rows & (state.labels == Label.UNLABELED), answers, state.labels))

    def draw(self, state: State, audited: list[Pick], teach: int, audit: int, seed: int) -> Draw:
        read = np.isin(self.keys, [pick.key for pick in audited])
        rows = np.flatnonzero((state.labels == Label.UNLABELED) & ~read)
        scores = state.scores[rows].astype(float)
        plan = Plan.of(EDGES, histogram(scores), state.threshold, teach, audit, seed)
        return plan.draw(scores, self.keys[rows], rows)

    def review(self, state: State) -> tuple[State, list[Pick]]:
        audited: list[Pick] = []
        for done in range(ROUNDS):
            draw = self.draw(state, audited, TEACH, 0 if done else AUDIT, 2 * (self.seed + done))
            audited += draw.audit()
            state = self.answer(state, np.isin(self.keys, draw.teaching()))
        return state, audited

    def control(self, state: State) -> State:
        unlabeled = np.flatnonzero(state.labels == Label.UNLABELED)
        rows = np.random.default_rng([self.seed, 1]).choice(unlabeled, ROUNDS * TEACH, False)
        return self.answer(state, np.isin(np.arange(len(self.truth)), rows))

    def measure(self, state: State, audited: list[Pick]) -> Measurement:
        keys, strata, sizes, copies = map(np.array, zip(*audited, strict=True))
        rows = [np.argmax(self.keys == key) for key in keys]
        sample = AuditSample.of(strata, sizes, copies, self.truth[rows], state.flagged[rows])
        unread = (state.labels == Label.UNLABELED).sum() - len(rows)
        flagged = state.flagged.sum() - sample.flagged.sum()
        return measure(sample, flagged, unread, sample.positive.sum())

    def f1(self, state: State, rows: np.ndarray) -> float:
        return f1_score(self.truth[rows], state.positive[rows], zero_division=0)

    def run(self, examples: np.ndarray) -> dict[str, float]:
        before = self.train(np.isin(np.arange(len(self.truth)), examples).astype(np.int8))
        (taught, audited), control = self.review(before), self.control(before)
        states = {"before": before, "random": control, "taught": taught}
        rest = before.labels == Label.UNLABELED
        unread = (taught.labels == Label.UNLABELED) & (control.labels == Label.UNLABELED)
        return {
            **{name: self.f1(state, rest) for name, state in states.items()},
            **{f"{name}, unread": self.f1(state, unread) for name, state in states.items()},
            **self.check(taught, audited),
        }

    def check(self, state: State, audited: list[Pick]) -> dict[str, float]:
        """Does each interval hold the truth, and how wide is it?"""
        total = self.truth[state.labels == Label.UNLABELED].sum()
        read = np.isin(self.keys, [pick.key for pick in audited])
        positive = np.where(read, self.truth, state.flagged)
        found = self.truth[positive].sum()
        truths = (found / max(positive.sum(), 1), found / total, total)
        figures = {}
        for name, interval, truth in zip(
            Measurement._fields, self.measure(state, audited), truths, strict=True
        ):
            if interval:
                scale = total if name == "total" else 1
                figures[f"{name} held"] = float(interval.low <= truth <= interval.high)
                figures[f"{name} width"] = (interval.high - interval.low) / scale
        return figures


def keyword(counts: csr_array, truth: np.ndarray) -> np.ndarray:
    """Which documents hold the word that best finds the topic, of those that find only a part."""
    present = counts > 0
    inside, anywhere = present[truth].sum(axis=0), present.sum(axis=0)
    fitting = (inside >= EXAMPLES) & (inside <= KEYWORD_SHARE * truth.sum())
    word = np.argmax(fitting * inside**2 / np.maximum(anywhere, 1))
    return present[:, [word]].toarray().ravel()


def topics(labels: list[list[str]]) -> Iterator[tuple[str, np.ndarray]]:
    sizes = Counter(topic for row in labels for topic in row)
    for topic in sorted(topic for topic, size in sizes.items() if size >= LEAST_TOPIC):
        yield topic, np.array([topic in row for row in labels])


def simulate(path: str, by_keyword: bool, seed: int, every: int) -> pd.DataFrame:
    table = pq.read_table(path, columns=["text", "labels"])
    counts = csr_array(TextVectorizer().fit_transform(table["text"].to_pylist()))
    order = np.random.default_rng(seed).permutation(len(table))
    results = {}
    for topic, truth in list(topics(table["labels"].to_pylist()))[::every]:
        eligible = truth & keyword(counts, truth) if by_keyword else truth
        results[topic] = Simulation(counts, truth, seed).run(order[eligible[order]][:EXAMPLES])
    return pd.DataFrame(results).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", metavar="CORPUS.parquet")
    parser.add_argument("--keyword", action="store_true", help="find the examples by one word")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth topic")
    options = parser.parse_args()
    results = simulate(options.corpus, options.keyword, options.seed, options.every)
    results.loc["mean"] = results.mean()
    print(results.round(3).to_string())


if __name__ == "__main__":
    main()
