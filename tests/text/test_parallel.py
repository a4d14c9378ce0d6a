import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from pulib.settings.text import TokenizerSettings
from pulib.text import parallel
from pulib.text.spec import TokenizerSpec

WORDS = ["東京", "大阪", "red", "green", "blue", "7"]
SCRIPT = """
from pulib import Collection
from pulib.text import parallel
import pandas

print("started")
parallel._WORTH_SECONDS, parallel.effective_n_jobs = 0, lambda _: 2
print(len(Collection(pandas.DataFrame({"text": ["東京の本", "a book"] * 100}))))
"""


@pytest.mark.parametrize("size", [0, 1, 300])
def test_workers_count_each_text_in_its_own_row(monkeypatch, size):
    monkeypatch.setattr(parallel, "_WORTH_SECONDS", 0)
    monkeypatch.setattr(parallel, "effective_n_jobs", lambda _: 2)
    random, spec = np.random.default_rng(0), TokenizerSpec.of(TokenizerSettings(ignore=["red"]))
    drawn = [[*random.choice(WORDS, random.integers(5)), str(row)] for row in range(size)]
    texts = [" ".join(words) for words in drawn]
    counted = parallel.count_on_every_core(texts, spec)
    terms = counted.terms.to_pylist()
    found = [+Counter(dict(zip(terms, row, strict=True))) for row in counted.counts.toarray()]
    assert found == [Counter(word for word in words if word != "red") for words in drawn]
    assert counted.digests.tolist() == list(map(spec.tokenizer().digest, texts))


def test_a_few_texts_start_no_worker(monkeypatch):
    monkeypatch.delattr(parallel, "Parallel")
    counted = parallel.count_on_every_core(["a b", None], TokenizerSpec.of(TokenizerSettings()))
    assert counted.counts.toarray().tolist() == [[1, 1], [0, 0]]


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT, encoding="utf-8")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("started\n200\n", "")
