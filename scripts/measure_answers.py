"""Measure a search, and the truth of its figures, as the true labels answer its questions.

The corpus is Parquet with the columns `text` and `labels` (a list), and for `earliest` also `date`.
docs/quality.md describes the kinds of examples.
"""

import argparse
import re
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from pulib import Collection, Search, TextVectorizer

EXAMPLES, LEAST_TOPIC, TOPICS = 30, 150, 12
ROUND, STOPS = 25, (0, 50, 100, 200)
KEYWORD_SHARE, KEYWORD_SAMPLE = 0.3, 3000


def topics(table: pd.DataFrame) -> Iterator[np.ndarray]:
    """From the rarest to the commonest, in even steps. Catch-all categories are no topics."""
    labels = table["labels"].explode().dropna()
    sizes = labels[~labels.str.contains("Other|General")].value_counts()
    names = sorted(sizes.index[sizes >= LEAST_TOPIC], key=lambda name: (sizes[name], name))
    for place in sorted({round(step * (len(names) - 1) / (TOPICS - 1)) for step in range(TOPICS)}):
        yield table.index.isin(labels.index[labels == names[place]])


def found_by_keyword(texts: pd.Series, truth: np.ndarray) -> np.ndarray:
    """The topic's rows that hold its most telling word, of those that few enough of them hold."""
    inside, outside = (np.flatnonzero(side) for side in (truth, ~truth))
    inside, outside = (rows[:: len(rows) // KEYWORD_SAMPLE + 1] for rows in (inside, outside))
    vectorizer = TextVectorizer() if re.search("[ぁ-ん]", texts[0]) else CountVectorizer()
    holds = vectorizer.fit_transform(texts[np.append(inside, outside)]) > 0
    hits, misses = (part.sum(axis=0).A1 for part in (holds[: len(inside)], holds[len(inside) :]))
    found = hits * truth.sum() / len(inside) + (misses + 0.5) * (~truth).sum() / len(outside)
    is_fit = (hits >= EXAMPLES) & (hits <= KEYWORD_SHARE * len(inside))
    return inside[holds[: len(inside), np.argmax(is_fit * hits**2 / found)].toarray().ravel()]


def examples(table: pd.DataFrame, truth: np.ndarray, kind: str, seed: int) -> np.ndarray:
    if kind == "earliest":
        return table["date"][truth].sort_values(kind="stable").index[:EXAMPLES].to_numpy()
    rows = found_by_keyword(table["text"], truth) if kind == "keyword" else np.flatnonzero(truth)
    return np.random.default_rng(seed).permutation(rows)[:EXAMPLES]


def judge(search: Search, hidden: pd.Series) -> dict[str, float]:
    flagged = search.results().set_index("id")["positive"][hidden.index]
    hits, size = (flagged & hidden).sum(), hidden.sum()
    truths = {"count": size, "precision": hits / max(flagged.sum(), 1), "recall": hits / size}
    intervals = {name: getattr(search, name) for name in truths}
    return {
        "f1": 2 * hits / (flagged.sum() + size),
        "error": abs(search.count.estimate / size - 1),
        "high/low": search.count.high / max(search.count.low, 1),
        **{f"{n} held": intervals[n].low <= truths[n] <= intervals[n].high for n in truths},
    }


def review(search: Search, hidden: pd.Series) -> Iterator[dict[str, float]]:
    for answers in range(0, STOPS[-1] + 1, ROUND):
        if answers:
            search.answer(hidden[search.next(ROUND)["id"]])
        if answers in STOPS:
            yield {"answers": answers, **judge(search, hidden)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("kinds", nargs="+", choices=["random", "keyword", "earliest"])
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    table = pd.read_parquet(args.corpus)
    documents, results = Collection(table[["text"]]), []
    for kind in args.kinds:
        for truth in topics(table):
            given = examples(table, truth, kind, args.seed)
            search, hidden = documents.search(given, seed=args.seed), pd.Series(truth).drop(given)
            results += [{"examples": kind, **each} for each in review(search, hidden)]
    grouped = pd.DataFrame(results).groupby(["examples", "answers"])
    print(grouped.mean().assign(**grouped[["error", "high/low"]].median()).round(2).to_string())


if __name__ == "__main__":
    main()
