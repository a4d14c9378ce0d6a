import numpy as np
import pytest
from scipy.sparse import csr_array

from pulib.errors import InputError
from pulib.learn.sentences.context import context_of
from pulib.learn.sentences.data import Sentences, can_fold, f_measure, folds
from pulib.learn.sentences.experiment import Condition, draws, run_experiment
from pulib.learn.sentences.methods import cross_validate, fit_role
from pulib.settings.sentences import ExperimentSettings, RoleSettings
from tests.abstracts import abstracts, columns, encoded

METHODS = [
    RoleSettings(),
    RoleSettings(method="naive-bayes"),
    RoleSettings(method="naive-bayes", clues="association", clue_count=3),
    RoleSettings(method="svm", clues="negative", clue_count=2, clue_scope="sentence"),
]


@pytest.mark.parametrize("settings", METHODS)
def test_a_test_sentence_cannot_influence_the_clue_words(settings):
    texts, role, documents = columns(abstracts(30))
    train = documents < 20

    def weights(test_texts):
        sentences, names = encoded(texts[: train.sum()] + test_texts, documents, settings.method)
        plane = fit_role(sentences.take(train), role[train], settings).plane
        return {name: weight for name, weight in zip([*names, ""], plane, strict=True) if weight}

    assert weights(texts[train.sum() :]) == pytest.approx(weights(["aaa we"] * (~train).sum()))


def test_only_the_named_leak_learns_from_test_sentences():
    # Labels are noise, and so are the words: only a peek at the test can tell which to keep.
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.choice(600, 12)) for _ in range(300)]
    role = random.random(300) < 0.4
    words, phrases = (encoded(texts, range(300), method)[0] for method in ("svm", "auto"))
    settings = ExperimentSettings(draws=2)
    outcomes = run_experiment(words, phrases, role, draws(words, role, 0.5, settings), settings)
    honest, leaked = (
        outcomes[Condition("naive-bayes", "both", 60, leak)] for leak in (False, True)
    )
    assert honest.f1 < 0.5 < 0.65 < leaked.f1
    assert honest.ratio == pytest.approx(honest.f1 / outcomes[Condition("naive-bayes")].f1)
    assert cross_validate(words, role, RoleSettings(method="svm", clue_count=60)).auc < 0.6


def test_draws_keep_documents_whole_and_differ():
    texts, role, documents = columns(abstracts(50))
    drawn = draws(encoded(texts, documents, "svm")[0], role, 0.2, ExperimentSettings(draws=3))
    chosen = {frozenset(documents[train]) for train in drawn}
    assert [len(ids) for ids in chosen] == [10, 10, 10]
    assert not any(set(documents[train]) & set(documents[~train]) for train in drawn)


@pytest.mark.parametrize("seed", range(20))
def test_folds_keep_documents_and_copies_together_and_leave_both_kinds(seed):
    random = np.random.default_rng(seed)
    originals = np.sort(random.integers(0, 7, 14))
    role = np.tile(np.isin(range(14), [0, 13]) ^ bool(seed % 2), 2)
    texts = [f"w{n}" for n in range(14)] * 2
    sentences, _ = encoded(texts, np.append(originals, originals + 7), "svm")
    assert can_fold(sentences, role)
    held = np.array(list(folds(sentences, role, 3, seed)))
    assert (held.sum(axis=0) == 1).all()
    assert len(set(zip(np.tile(originals, 2), held.argmax(axis=0), strict=True))) == len(
        set(originals)
    )
    assert all(0 < role[~fold].mean() < 1 for fold in held)


def test_context_by_hand():
    sentences = Sentences(csr_array((5, 1)), np.full(5, 24), np.array([0, 0, 0, 4, 4]))
    context = context_of(np.array([-3.0, 2, 1, 5, 4]), np.array([6.0, 7, 8, 9, 10]), sentences)
    previous, following, sequel, lowest_before, first, second, last = context.T[1:8].tolist()
    assert (previous, following) == ([0, -3, 2, 0, 5], [2, 1, 0, 4, 0])
    assert (sequel, lowest_before) == ([7, 8, 0, 10, 0], [0, -3, -3, 0, 5])
    assert (first, second, last) == ([2, 0, 0, 2, 0], [0, 2, 0, 0, 2], [0, 0, 2, 0, 2])


def test_auto_finds_a_role_that_only_the_next_sentence_gives_away():
    random = np.random.default_rng(0)
    role = np.concatenate([np.arange(6) == random.integers(5) for _ in range(60)])
    texts = [
        "to address this" if after else f"w{random.integers(30)}" for after in np.roll(role, 1)
    ]
    sentences, _ = encoded(texts, np.arange(360) // 6, "auto")
    train = sentences.documents < 40
    scorer = fit_role(sentences.take(train), role[train], RoleSettings())
    assert f_measure(role[~train], scorer.score(sentences.take(~train)) > scorer.threshold) > 0.9


def test_one_document_is_too_few():
    sentences, _ = encoded(["a", "b", "c", "d"], [0, 0, 1, 1], "auto")
    with pytest.raises(InputError, match="Label more documents"):
        fit_role(sentences, np.array([True, False, False, False]), RoleSettings())


def test_the_papers_settings_are_not_silently_ignored_by_auto():
    with pytest.raises(InputError, match="--clue-count needs --method"):
        RoleSettings.parse({"clue_count": 5})
