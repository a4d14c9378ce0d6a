"""Rebuild the built-in models: build_sentence_models.py SAMD.parquet ABSTRACTS.parquet

docs/sentences.md says where the data comes from and what its columns are. problem_ja_labels.csv
holds model-labelled roles: a language model read each abstract, and marked the sentences that
state a difficulty, a shortcoming of earlier work or a gap in knowledge that motivates the paper.
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from pulib.learn.sentences.methods import cross_validate, fit_role
from pulib.model.sentences import BUILT_IN, SentenceModel, TokenizedSentences
from pulib.settings.sentences import RoleSettings
from pulib.settings.text import TokenizerSettings
from pulib.text.spec import TokenizerSpec

PHRASES = 20_000  # The most widespread are kept, so that the models stay small.


def english(path: str) -> pd.DataFrame:
    rows = pd.read_parquet(path).sort_values(["doc_id", "position"])
    return rows.assign(problem=["GAP" in labels for labels in rows.labels])


def japanese(path: str) -> pd.DataFrame:
    abstracts = pd.read_parquet(path).set_index("id").text
    rows = pd.read_csv(Path(__file__).with_name("problem_ja_labels.csv"))
    texts = [abstracts[row.id][row.start : row.end] for row in rows.itertuples()]
    return rows.assign(doc_id=rows.id, text=texts, problem=rows.roles == "problem")


def build(name: str, rows: pd.DataFrame) -> None:
    settings, tokenizer_spec = RoleSettings(), TokenizerSpec.of(TokenizerSettings())
    tokenized = TokenizedSentences.of(rows.text, pd.factorize(rows.doc_id)[0], tokenizer_spec)
    phrases = tokenized.vocabulary(settings.method)
    widespread = np.argsort(-tokenized.encode(settings.method, phrases).holders, kind="stable")
    vocabulary = phrases.take(np.sort(widespread[:PHRASES]))
    sentences, role = tokenized.encode(settings.method, vocabulary), rows.problem.to_numpy()
    roles = {"problem": fit_role(sentences, role, settings)}
    model = SentenceModel(
        settings.method, tokenizer_spec, vocabulary, tokenized.main_languages(), roles
    )
    shutil.rmtree(BUILT_IN[name], ignore_errors=True)
    model.save(BUILT_IN[name])
    print(name, cross_validate(sentences, role, settings))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    build("problem-en", english(sys.argv[1]))
    build("problem-ja", japanese(sys.argv[2]))
