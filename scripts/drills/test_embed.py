"""`scripts/embed.py` under spark-submit. A small stand-in takes the language model's place."""

import pandas as pd

from scripts.drills.processes import ROOT, submission

MODEL = """
import numpy as np

class SentenceTransformer:
    def __init__(self, name):
        assert name == "a-model"

    def encode(self, texts):
        return np.array([[len(text), 1] for text in texts], np.float32)
"""


def test_each_row_with_text_gets_the_vector_of_its_start(start, tmp_path):
    (tmp_path / "sentence_transformers.py").write_text(MODEL)
    (tmp_path / "torch.py").write_text("def set_num_threads(count): pass")
    texts = ["abc", None, " ", "あ" * 5000]
    pd.DataFrame({"id": range(4), "text": texts}).to_parquet(tmp_path / "in.parquet")
    job = [ROOT / "scripts/embed.py", "a-model", tmp_path / "in.parquet", tmp_path / "out"]
    launcher = submission(tmp_path / "run", "local", {})
    program = start(tmp_path / "run", [*launcher, *job], variables={"PYTHONPATH": str(tmp_path)})
    assert program.finish() == 0, program.log[-3000:]
    vectors = pd.read_parquet(tmp_path / "out").sort_values("id")["embedding"]
    assert [v if v is None else list(v) for v in vectors] == [[3, 1], None, None, [3000, 1]]
