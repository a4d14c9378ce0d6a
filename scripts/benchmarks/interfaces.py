"""The work of `pulib classify`, through the Python classes: interfaces.py NAME FOLDER OUTPUT."""

import sys
from pathlib import Path

import pandas as pd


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
    interfaces = {"scikit-learn": scikit_learn, "pyspark.ml": pyspark_ml}
    interfaces[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
