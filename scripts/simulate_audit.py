"""Check an audit's intervals on a Parquet corpus with the columns `text` and `labels` (a list).

For each topic: start from 30 examples, and answer two sheets of 50 rows from the true labels. One
audit of 100 rows is drawn before those sheets and one after, and each measures the last model. The
examples are a random draw of their topic, and then a draw of its documents that hold one word.
"""

import argparse
import warnings
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from pulib import Collection, TextVectorizer
from pulib.estimators.search import Search
from pulib.learn.audit import AuditSample, Output, measure, samples_the_flagged, weights_of
from pulib.learn.audit_plan import Pick, Plan
from pulib.model.drift import EDGES, histogram

EXAMPLES, TEACH, ROUNDS, AUDIT = 30, 50, 2, 100
LEAST_TOPIC = 150
KEYWORD_SHARE = 0.3  # A keyword is in at most this share of its topic.


def unread_of(results: pd.DataFrame) -> pd.DataFrame:
    return results[~results.example & results.answer.isna() & results.score.notna()]


def draw(search: Search, seed: int) -> list[Pick]:
    unread = unread_of(search.results())
    scores, ids = unread.score.to_numpy(), unread.id.to_numpy()
    threshold = scores[unread.positive].min(initial=np.inf)
    plan = Plan.of(EDGES, histogram(scores), threshold, AUDIT, seed)
    return plan.draw(scores, ids, np.zeros_like(ids)).picks()


def teach(search: Search, truth: np.ndarray, audited: list[Pick]) -> None:
    for _ in range(ROUNDS):
        asked = search.next(2 * TEACH).id
        asked = asked[~asked.isin([pick.key for pick in audited])][:TEACH]
        search.answer(dict(zip(asked, truth[asked], strict=True)))


def check(search: Search, truth: np.ndarray, picks: list[Pick]) -> dict[str, float]:
    """Is anything stated, does each interval hold the truth, and how wide is it?"""
    ids, *places = map(np.array, zip(*picks, strict=True))
    results = search.results().query("not example").set_index("id")
    drawn = results.loc[ids]
    results.loc[ids, "answer"] = results.loc[ids, "positive"] = truth[ids]
    unread = unread_of(results)
    ranks = np.searchsorted(np.sort(-unread.score), -drawn.score)
    sample = AuditSample(weights_of(*places), truth[ids], drawn.positive.to_numpy(), ranks)
    output = Output(int(results.answer.sum()), int(unread.positive.sum()), len(unread))
    if not samples_the_flagged(sample, output):
        return {"stated": 0}
    total, found = truth[results.index].sum(), truth[results.index[results.positive]].sum()
    truths = {"precision": found / max(results.positive.sum(), 1), "recall": found / total}
    figures = {"stated": 1.0}
    for name, interval in measure(sample, output)._asdict().items():
        if interval:
            figures[f"{name} held"] = float(
                interval.low <= truths.get(name, total) <= interval.high
            )
            figures[f"{name} width"] = (interval.high - interval.low) / (
                1 if name in truths else total
            )
    return figures


def keyword(counts: csr_array, truth: np.ndarray) -> np.ndarray:
    """Which documents hold the word that best finds the topic, of those that find only a part."""
    present = counts > 0
    inside, anywhere = present[truth].sum(axis=0), present.sum(axis=0)
    fitting = (inside >= EXAMPLES) & (inside <= KEYWORD_SHARE * truth.sum())
    word = np.argmax(fitting * inside**2 / np.maximum(anywhere, 1))
    return present[:, [word]].toarray().ravel()


def simulate(table: pd.DataFrame, seed: int, every: int) -> Iterator[dict[str, object]]:
    table = table.drop_duplicates("text").sample(frac=1, random_state=seed, ignore_index=True)
    documents = Collection(table[["text"]].assign(id=table.index))
    counts = csr_array(TextVectorizer().fit_transform(table.text))
    sizes = Counter(topic for row in table.labels for topic in row)
    for topic in sorted(topic for topic, size in sizes.items() if size >= LEAST_TOPIC)[::every]:
        truth = np.array([topic in row for row in table.labels])
        for kind, eligible in (("random", truth), ("keyword", truth & keyword(counts, truth))):
            search = documents.search(np.flatnonzero(eligible)[:EXAMPLES], seed=seed)
            before = draw(search, 2 * seed)
            teach(search, truth, before)
            for when, picks in (("before", before), ("after", draw(search, 2 * seed + 1))):
                yield {"examples": kind, "drawn": when, **check(search, truth, picks)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", metavar="CORPUS.parquet")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth topic")
    options = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    tables = (pd.read_parquet(path, columns=["text", "labels"]) for path in options.corpora)
    rows = [row for table in tables for row in simulate(table, options.seed, options.every)]
    groups = pd.DataFrame(rows).groupby(["examples", "drawn"], sort=False)
    print(groups.mean().round(2).assign(topics=groups.size()).to_string())


if __name__ == "__main__":
    main()
