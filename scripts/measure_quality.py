"""Measure `auto` on a labelled Parquet corpus, with the columns `text` and `labels` (a list).

Each topic of 150 documents or more takes its turn as the positive class. docs/quality.md
describes the scenarios.
"""

import argparse
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix, vstack
from sklearn.metrics import precision_recall_fscore_support

from pulib import PUClassifier, TextVectorizer

EXAMPLES, LEAST_TOPIC = 30, 150
LEAD_CHARACTERS, NEAR_COPIES = 120, 3


@dataclass(frozen=True)
class Task:
    """Row numbers of the corpus."""

    examples: np.ndarray
    training: np.ndarray  # Includes the examples.
    test: np.ndarray | None = None  # Without it, the unlabeled training rows are judged.
    rewrite: Callable[[str], list[str]] | None = None  # What is given in place of an example.


class Scenarios:
    """Each scenario makes a task from a topic's rows, which come in random order."""

    def __init__(self, table: pd.DataFrame, seed: int) -> None:
        self.table, self.rng = table, np.random.default_rng(seed)
        self.everything, self.order = np.arange(len(table)), self.rng.permutation(len(table))
        labels = table["labels"].iloc[self.order]
        sizes = Counter(labels.explode().dropna())
        self.topics = [
            self.order[[name in row for row in labels]]
            for name in sorted(sizes)
            if sizes[name] >= LEAST_TOPIC
        ]

    def paper(self, rows: np.ndarray) -> Task:
        training = np.unique(np.concatenate([topic[:100] for topic in self.topics]))
        test = np.concatenate([topic[100:150] for topic in self.topics])
        return Task(rows[:70], training, np.setdiff1d(test, training))

    def liu(self, rows: np.ndarray, percent: int) -> Task:
        test, training = np.split(self.order, [len(self.order) * 3 // 10])
        rows = rows[np.isin(rows, training)]
        return Task(rows[: len(rows) * percent // 100], training, test)

    def few(self, rows: np.ndarray) -> Task:
        return Task(rows[:EXAMPLES], self.everything)

    def rare(self, rows: np.ndarray, percent: int = 1) -> Task:
        others = np.setdiff1d(self.everything, rows)
        hidden = len(others) * percent // (100 - percent)
        return Task(rows[:EXAMPLES], np.append(others, rows[: EXAMPLES + hidden]))

    def absent(self, rows: np.ndarray) -> Task:
        return self.rare(rows, percent=0)

    def common(self, rows: np.ndarray) -> Task:
        others = self.order[~np.isin(self.order, rows)][: (len(rows) - EXAMPLES) * 3 // 2]
        return Task(rows[:EXAMPLES], np.append(rows, others))

    def random(self, rows: np.ndarray) -> Task:
        return self.few(self.rng.permutation(self.everything))

    def copies(self, rows: np.ndarray) -> Task:
        return Task(rows[:EXAMPLES], self.everything, rewrite=self._with_near_copies)

    def leads(self, rows: np.ndarray) -> Task:
        return Task(rows[:EXAMPLES], self.everything, rewrite=lambda t: [t[:LEAD_CHARACTERS]])

    def _with_near_copies(self, text: str) -> list[str]:
        """Each copy lacks another tenth of the text."""
        tenth = len(text) // 10
        starts = tenth * self.rng.choice(10, NEAR_COPIES, replace=False)
        return [text, *(text[:start] + text[start + tenth :] for start in starts)]


class Bench:
    def __init__(self, texts: np.ndarray) -> None:
        self.texts, self.fitted_on = texts, np.arange(0)

    def run(self, task: Task, topic: np.ndarray) -> dict[str, float]:
        self._vectorize(np.arange(len(self.texts)) if task.test is None else task.training)
        unlabeled, examples = np.setdiff1d(task.training, task.examples), self._examples(task)
        y = np.repeat([1, 0], [examples.shape[0], len(unlabeled)])
        model = PUClassifier().fit(vstack([examples, self.counts[unlabeled]]), y)
        judged = unlabeled if task.test is None else task.test
        found, share = model.predict(self.counts[judged]), np.isin(unlabeled, topic).mean()
        low, high = model.prior_interval_
        precision, recall, f1, _ = precision_recall_fscore_support(
            np.isin(judged, topic), found, average="binary", zero_division=0
        )
        return {
            "f1": f1,
            "precision": precision,
            "recall": recall,
            "flagged": found.mean(),
            "refused": bool(model.fit_.topics[0].refusal),
            "coverage": low <= share <= high,
            "count_error": abs(model.prior_ / share - 1) if share else np.nan,
            "high_over_low": high / low if low else np.inf,
        }

    def _vectorize(self, rows: np.ndarray) -> None:
        """The vocabulary never sees the test texts."""
        if not np.array_equal(rows, self.fitted_on):
            self.vectorizer, self.fitted_on = TextVectorizer().fit(self.texts[rows]), rows
            self.counts = self.vectorizer.transform(self.texts)

    def _examples(self, task: Task) -> csr_matrix:
        if task.rewrite is None:
            return self.counts[task.examples]
        rewritten = map(task.rewrite, self.texts[task.examples])
        return self.vectorizer.transform([text for texts in rewritten for text in texts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("scenarios", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    table = pd.read_parquet(args.corpus)
    bench = Bench(table["text"].to_numpy())
    for name in args.scenarios:
        scenarios = Scenarios(table, args.seed)
        kind, _, percent = name.partition("liu")
        make = getattr(scenarios, kind) if kind else partial(scenarios.liu, percent=int(percent))
        results = pd.DataFrame(bench.run(make(rows), rows) for rows in scenarios.topics)
        medians = results[["count_error", "high_over_low"]].median()
        figures = pd.concat([results.drop(columns=medians.index).mean(), medians])
        print(name, *(f"{key}={value:.4f}" for key, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
