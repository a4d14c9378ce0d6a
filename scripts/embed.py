"""Add the column `embedding` to a Parquet corpus, for `pulib classify --embedding-column`.

    spark-submit scripts/embed.py MODEL INPUT OUTPUT

MODEL is a name at huggingface.co, or a folder. Each executor needs the package
sentence-transformers. docs/embeddings.md has the gain and the cost.
"""

import sys
from collections.abc import Iterator

import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

MODEL, INPUT, OUTPUT = sys.argv[1:]
CHARACTERS = 3000  # These models read only a text's first 128 or 256 tokens.
spark = SparkSession.builder.appName("embed").getOrCreate()


@F.pandas_udf("array<float>")
def embed(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)  # Spark runs a task on each core already.
    model = SentenceTransformer(MODEL)
    for texts in batches:
        yield pd.Series(list(model.encode(texts.tolist())))


corpus = spark.read.parquet(INPUT).repartition(4 * spark.sparkContext.defaultParallelism)
start = F.substring(F.coalesce("text", F.lit("")), 1, CHARACTERS)
corpus.withColumn("embedding", F.when(F.trim(start) != "", embed(start))).write.parquet(OUTPUT)
