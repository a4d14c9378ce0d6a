"""The work of `pulib classify`, through the Python classes: interfaces.py NAME FOLDER OUTPUT."""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

ROUNDS, ANSWERS_IN_A_ROUND = 10, 10


def collection(folder: Path, output: Path) -> None:
    from pulib import Collection

    examples, corpus = (pd.read_parquet(folder / name) for name in ("positives", "unlabeled"))
    search = Collection(corpus).search(texts=examples["text"])
    search.results().drop(columns="text").to_parquet(output)


def answers(folder: Path, output: Path) -> None:
    """Print how long a round takes. Each answer is the search's own verdict."""
    from pulib import Collection

    examples, corpus = (pd.read_parquet(folder / name) for name in ("positives", "unlabeled"))
    search = Collection(corpus).search(texts=examples["text"])
    asked, laps = search.next(ANSWERS_IN_A_ROUND), []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        search.answer(dict(zip(asked["id"], asked["positive"], strict=True)))
        asked = search.next(ANSWERS_IN_A_ROUND)
        laps.append(time.perf_counter() - start)
    search.save(output)
    print(f"answer and next: median {np.median(laps):.2f} s, longest {max(laps):.2f} s")


def scikit_learn(folder: Path, output: Path) -> None:
    from pulib import PUClassifier, TextVectorizer

    examples, corpus = (pd.read_parquet(folder / name) for name in ("positives", "unlabeled"))
    counts = TextVectorizer().fit_transform([*examples["text"], *corpus["text"]])
    model = PUClassifier().fit(counts, [1] * len(examples) + [0] * len(corpus))
    corpus[["id"]].assign(score=model.score_samples(counts[len(examples) :])).to_parquet(output)


def pyspark_ml(folder: Path, output: Path) -> None:
    from pyspark.sql import functions as F

    from pulib.ml import PUEstimator
    from pulib.spark.session import open_session

    with open_session() as session:
        examples, corpus = (
            session.spark.read.parquet(str(folder / name)).select("id", "text")
            for name in ("positives", "unlabeled")
        )
        rows = examples.withColumn("label", F.lit(1)).union(corpus.withColumn("label", F.lit(0)))
        PUEstimator().fit(rows).transform(corpus).drop("text").write.parquet(str(output))


if __name__ == "__main__":
    interfaces = {
        "collection": collection,
        "answers": answers,
        "scikit-learn": scikit_learn,
        "pyspark.ml": pyspark_ml,
    }
    interfaces[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
