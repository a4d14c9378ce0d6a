import numpy as np
import pytest

from pulib import SentenceClassifier
from pulib.model.extraction import Extractor, by_paper
from pulib.model.sentences import BUILT_IN, SentenceModel
from tests.abstracts import abstracts, columns

ENGLISH = (
    "Speech recognition is widely used. However, existing systems suffer from noise. "
    "We propose a robust front end. Experiments show that it halves the error rate."
)
JAPANESE = (
    "音声認識は広く使われている．しかし，従来の手法は雑音に弱いという問題がある．"
    "本稿では頑健な前処理を提案する．実験の結果，誤りが半減した．"
)


def built_in(*names):
    return Extractor([SentenceModel.load(BUILT_IN[name], name) for name in names])


@pytest.mark.parametrize(
    "parameters",
    [{}, {"method": "naive-bayes"}, {"method": "svm", "clue_scope": "sentence", "clue_count": 1}],
)
def test_a_saved_model_extracts_with_the_estimators_scores(tmp_path, parameters):
    estimator = SentenceClassifier(**parameters).fit(*columns(abstracts(20)))
    estimator.model_.save(tmp_path / "model")
    model = SentenceModel.load(tmp_path / "model", "model")
    texts, _, documents = columns(abstracts(5, seed=1))
    joined = [" ".join(np.array(texts)[documents == number]) for number in range(5)]
    rows = Extractor([model])(joined).roles["positive"]
    assert rows["text"].to_pylist() == texts
    margins = rows["score"].to_numpy() - model.roles["positive"].threshold
    assert margins == pytest.approx(estimator.decision_function(texts, documents))


@pytest.mark.parametrize(
    ("name", "text", "clue"),
    [("problem-en", ENGLISH, "however"), ("problem-ja", JAPANESE, "しかし")],
)
def test_the_built_in_models_find_the_problem(name, text, clue):
    rows = built_in(name)([text]).roles["problem"].to_pylist()
    assert [row["positive"] for row in rows] == [False, True, False, False]
    assert [bool(row["clues"]) for row in rows] == [False, True, False, False]
    assert clue in rows[1]["clues"]
    assert all(text[row["start"] : row["end"]] == row["text"] for row in rows)


def test_another_language_and_a_wordless_text_get_no_score():
    found = built_in("problem-en")(["", JAPANESE, "...", "They call it 雑音 in Japanese."])
    assert found.documents.tolist() == [1, 1, 1, 1, 2, 3]
    assert found.foreign.tolist() == [True] * 4 + [False] * 2
    assert found.roles["problem"]["position"].to_pylist() == [0, 1, 2, 3, 0, 0]
    assert found.roles["problem"]["score"].is_valid().to_pylist() == [False] * 5 + [True]


@pytest.mark.parametrize("languages", ["ja", "en", "ja en ja ja en"])
def test_each_document_gets_what_its_own_languages_model_gives(languages):
    texts, expected = {"ja": JAPANESE, "en": ENGLISH}, []
    for each in languages.split():
        expected += built_in(f"problem-{each}")([texts[each]]).roles["problem"].to_pylist()
    found = built_in(*BUILT_IN)([texts[each] for each in languages.split()])
    assert found.roles["problem"].to_pylist() == expected
    assert not found.foreign.any()


def test_a_batch_may_hold_no_sentence():
    found = built_in(*BUILT_IN)(["", " "])
    assert len(found.roles["problem"]) == 0
    assert by_paper(found.roles["problem"], found.documents, 2)["sentences"].to_pylist() == [[], []]
