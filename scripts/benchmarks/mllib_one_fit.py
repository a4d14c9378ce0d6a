"""What a Spark user in a hurry writes with MLlib: mllib_one_fit.py FOLDER OUTPUT.

One logistic regression sets the examples against a sample of the corpus, on hashed TF-IDF, and one
pass scores the corpus. That gives a ranking, with no threshold, count or explanation. English text
stays in the JVM.
"""

import re
import sys

import mllib_baseline
from mllib_baseline import start_spark, tokenize, write_scores
from pyspark import cloudpickle
from pyspark.ml import Pipeline
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.feature import IDF, HashingTF, Normalizer, RegexTokenizer
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

NEGATIVES = 30_000


def with_tokens(documents: DataFrame, is_japanese: bool) -> DataFrame:
    if is_japanese:
        return documents.withColumn("tokens", F.pandas_udf(tokenize, "array<string>")("text"))
    return RegexTokenizer(inputCol="text", outputCol="tokens", pattern=r"\W+").transform(documents)


def labelled(documents: DataFrame, label: float, weight: float) -> DataFrame:
    return documents.select("text", F.lit(label).alias("label"), F.lit(weight).alias("weight"))


def main(folder: str, output: str) -> None:
    cloudpickle.register_pickle_by_value(mllib_baseline)  # The workers cannot import it.
    spark = start_spark()
    examples, corpus = (
        spark.read.parquet(f"{folder}/{name}").select("id", "text")
        for name in ("positives", "unlabeled")
    )
    is_japanese = bool(re.search("[ぁ-ん]", examples.first().text))
    negatives = corpus.sample(min(NEGATIVES / corpus.count(), 1.0), seed=0)
    both = labelled(examples, 1.0, NEGATIVES / examples.count()).union(
        labelled(negatives, 0.0, 1.0)
    )
    stages = [
        HashingTF(inputCol="tokens", outputCol="counts"),
        IDF(inputCol="counts", outputCol="tfidf", minDocFreq=2),
        Normalizer(inputCol="tfidf", outputCol="features"),
        LogisticRegression(weightCol="weight", regParam=0.002, standardization=False, maxIter=15),
    ]
    model = Pipeline(stages=stages).fit(with_tokens(both, is_japanese).drop("text").cache())
    write_scores(model.transform(with_tokens(corpus, is_japanese)), output)


if __name__ == "__main__":
    main(*sys.argv[1:])
