import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from scripts.simulate_audit import keyword, simulate
from tests.corpora import as_texts, topical_counts


def test_the_keyword_finds_only_a_part_of_its_topic():
    rows = np.arange(400)
    everywhere, whole_topic, part, vague = rows >= 0, rows < 200, rows < 50, rows % 4 == 0
    counts = csr_array(np.column_stack([everywhere, whole_topic, vague, part]).astype(int))
    assert keyword(counts, whole_topic).tolist() == part.tolist()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_audits_hold_the_truth_on_a_corpus_of_faint_topics():
    counts, truth = topical_counts(documents=1200, length=10)
    table = pd.DataFrame({"text": as_texts(counts), "labels": [[f"k{t}"] for t in truth]})
    results = pd.DataFrame(simulate(table, seed=1, every=2))
    assert results.query("drawn == 'after'").stated.all()
    assert results.filter(like="held").mean().min() >= 0.75
