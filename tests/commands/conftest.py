import pandas as pd
import pytest

from pulib.cli import main
from tests.corpora import as_texts, topical_counts


@pytest.fixture(scope="session")
def articles():
    """900 documents of four kinds."""
    counts, truth = topical_counts(documents=900)
    return pd.DataFrame(
        {"id": range(len(truth)), "text": as_texts(counts), "kind": [f"k{t}" for t in truth]}
    )


@pytest.fixture(scope="session")
def data(articles, tmp_path_factory):
    """The corpus, 30 examples of k0 from it, and 150 each of k0 and k1."""
    folder = tmp_path_factory.mktemp("data")
    articles.to_parquet(folder / "corpus.parquet")
    articles.query("kind == 'k0'").head(30)[["id", "text"]].to_parquet(folder / "few.parquet")
    articles.query("kind <= 'k1'").groupby("kind").head(150).to_parquet(folder / "many.parquet")
    return folder


@pytest.fixture(scope="session")
def few(data):
    return ["--positives", data / "few.parquet", "--unlabeled", data / "corpus.parquet"]


@pytest.fixture(scope="session")
def trained(spark, few, tmp_path_factory):
    """The output of `classify` with its defaults."""
    output = tmp_path_factory.mktemp("trained") / "out"
    assert main(list(map(str, ["classify", *few, "--keep", "kind", "--output", output]))) == 0
    return output
