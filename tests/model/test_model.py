import json
from dataclasses import replace

import numpy as np
import pytest

from pulib.errors import InputError
from pulib.learn.corpus import MemoryCorpus
from pulib.learn.methods import learn
from pulib.model.archive import Archive
from pulib.model.known import Known
from pulib.model.model import Model, Topic
from pulib.model.predictions import Predictor
from pulib.settings.learning import MethodSettings
from pulib.settings.text import TokenizerSettings
from pulib.text.spec import TokenizerSpec
from tests.corpora import as_texts, label_first, topical_counts

COUNTS, TRUTH = topical_counts()
RECIPE = TokenizerSpec.of(TokenizerSettings(ignore=["の"]))
COUNTED = RECIPE.tokenizer().count(as_texts(COUNTS))


def trained(**settings):
    labels = label_first(TRUTH, [0], 100)
    fit = learn(MemoryCorpus.of(COUNTED.counts, labels), MethodSettings(**settings))
    given, (each,) = COUNTED.digests[labels[:, 0] == 1], fit.topics
    topic = Topic("天気", each.threshold, None, each.estimate, Known(given), np.zeros(0))
    return Model(settings["method"], RECIPE, COUNTED.terms, fit.scorer, [topic], {"id": "int"})


@pytest.fixture
def folder(tmp_path):
    trained(method="hard").save(tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize(
    "settings", [{"method": "auto"}, {"method": "hard-soft", "weighting": "tf"}]
)
def test_a_saved_model_gives_the_same_verdicts(tmp_path, settings):
    model = trained(**settings)
    model.save(tmp_path / "model")
    before, after = Predictor(model), Predictor(Model.load(tmp_path / "model", "it"))
    assert after.model.tokenizer_spec == RECIPE
    assert after.columns(after(COUNTED)) == before.columns(before(COUNTED))


def test_a_refused_topic_stays_refused(tmp_path):
    model = trained(method="hard")
    replace(model, topics=[replace(model.topics[0], threshold=np.inf, refusal="No.")]).save(
        tmp_path / "m"
    )
    lowered = Model.load(tmp_path / "m", "it").with_thresholds(np.array([-9.0]))
    assert not Predictor(lowered)(COUNTED).flagged.any()


def test_terms_are_the_largest_contributions_to_the_score():
    predictor = Predictor(trained(method="hard"))
    vectors = predictor.model.scorer.vectors(COUNTED.counts[:50])
    contributions = vectors.toarray() * predictor.model.scorer.weights[0, :, 0]
    for terms, row in zip(
        predictor.heaviest_terms(vectors, 0).to_pylist(), contributions, strict=True
    ):
        expected = [i for i in np.argsort(-row)[:5] if row[i] > 0.1 * row.max()]
        assert terms == COUNTED.terms.take(np.array(expected, int)).to_pylist()


@pytest.mark.parametrize("name", ["model.json", "arrays.npz", "vocabulary.parquet"])
def test_damage_to_any_file_is_noticed(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(InputError, match="The model it is damaged"):
        Model.load(folder, "it")


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 3}, "has format 3"), ({"method": "soft"}, "is damaged")]
)
def test_a_changed_manifest_is_refused(folder, change, message):
    manifest = json.loads((folder / "model.json").read_bytes())
    (folder / "model.json").write_text(json.dumps(manifest | change))
    with pytest.raises(InputError, match=message):
        Model.load(folder, "it")


def test_the_wrong_folder_or_kind_is_named(folder):
    with pytest.raises(InputError, match=r"out has no model\.json"):
        Model.load(folder.parent, "out")
    with pytest.raises(InputError, match="classifies documents, not sentences"):
        Archive.load(folder, "sentences", "it")


def test_answers_are_saved_and_overrule_the_score(tmp_path):
    model = trained(method="auto")
    (topic,), before = model.topics, Predictor(model)(COUNTED)
    scores = np.where(before.open, before.scores, np.nan)
    worst, best = np.nanargmin(scores), np.nanargmax(scores)
    known = topic.known.answered(COUNTED.digests[[worst]], COUNTED.digests[[best]])
    replace(model, topics=[replace(topic, known=known)]).save(tmp_path / "model")
    predictor = Predictor(Model.load(tmp_path / "model", "it"))
    after = predictor(COUNTED)
    (columns,) = predictor.columns(after)
    names = ("positive", "probability", "example", "answer")
    assert [columns[name][worst].as_py() for name in names] == [True, 1, False, True]
    assert [columns[name][best].as_py() for name in names] == [False, 0, False, False]
    assert columns["answer"].null_count == len(scores) - 2
    assert after.open.sum() == before.open.sum() - 2
