import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from scripts.simulate_review import keyword, simulate
from tests.corpora import as_texts, topical_counts


def test_the_keyword_finds_only_a_part_of_its_topic():
    rows = np.arange(400)
    everywhere, whole_topic, part, vague = rows >= 0, rows < 200, rows < 50, rows % 4 == 0
    counts = csr_array(np.column_stack([everywhere, whole_topic, vague, part]).astype(int))
    assert keyword(counts, whole_topic).tolist() == part.tolist()


def test_review_helps_on_a_corpus_of_faint_topics(tmp_path):
    counts, truth = topical_counts(documents=1200, length=10)
    table = pd.DataFrame({"text": as_texts(counts), "labels": [[f"k{t}"] for t in truth]})
    table.to_parquet(path := tmp_path / "corpus.parquet")
    means = simulate(str(path), by_keyword=False, seed=1, every=1).mean()
    assert means["taught"] > max(means["before"], means["random"])
    assert means["total held"] >= 0.75
