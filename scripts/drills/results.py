"""The drills' corpus, and the comparison of two results."""

import json
import random
import re
from collections import defaultdict
from pathlib import Path

import pandas as pd

from scripts.drills.processes import ROOT

_DOCUMENTS, _EXAMPLES, _FILES = 24_000, 60, 4
_TOPICS = ("天気", "astronomy")
_ON_SUBJECT, _OFF_SUBJECT = 3, 3


def write_corpus(folder: Path) -> None:
    """`news/` and `examples.parquet`, whose documents are random sentences of the sample."""
    sentences, chance = defaultdict(list), random.Random(0)
    sample = pd.read_json(ROOT / "pulib/sample/articles.jsonl", lines=True)
    for subject, text in zip(sample["label"], sample["text"], strict=True):
        sentences[subject] += re.findall(r"[^.。]+[.。]", text)
    every = [sentence for some in sentences.values() for sentence in some]

    def documents(subjects: list[str]) -> pd.DataFrame:
        texts = [
            " ".join(chance.sample(sentences[s], _ON_SUBJECT) + chance.sample(every, _OFF_SUBJECT))
            for s in subjects
        ]
        return pd.DataFrame({"id": range(len(texts)), "text": texts, "topic": subjects})

    documents([*_TOPICS] * _EXAMPLES).to_parquet(folder / "examples.parquet")
    news = documents(chance.choices(sorted(sentences), k=_DOCUMENTS)).drop(columns="topic")
    (folder / "news").mkdir()
    for part in range(_FILES):
        news[part::_FILES].to_parquet(folder / f"news/{part}.parquet", index=False)


def assert_same_result(found: Path, expected: Path) -> None:
    pd.testing.assert_frame_equal(_scores(found), _scores(expected), rtol=0, atol=1e-6)
    assert _counts(found) == _counts(expected)
    assert _counts(found)["documents"] == _DOCUMENTS


def _scores(output: Path) -> pd.DataFrame:
    scores = pd.read_parquet(output / "scores").sort_values(["topic", "id"], ignore_index=True)
    assert 0 < scores["positive"].mean() < 0.5
    return scores.assign(terms=scores["terms"].str.join(" "))


def _counts(output: Path) -> dict[str, object]:
    record = json.loads((output / "run.json").read_text(encoding="utf-8"))
    return record["counts"] | {
        name: (topic["flagged"], topic["histogram"]["corpus"])
        for name, topic in record["topics"].items()
    }


def contents(folder: Path) -> dict[Path, bytes]:
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder): path.read_bytes() for path in files}
