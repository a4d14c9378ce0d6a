import numpy as np
import pytest
from scipy.sparse import csr_array, hstack, vstack
from sklearn.metrics import f1_score, roc_auc_score

from pulib.learn.auto import AutoLearner, pool
from pulib.learn.block import Block, Label
from pulib.learn.corpus import MemoryCorpus
from pulib.learn.estimate import ScoreCounts
from pulib.learn.fit import TopicFit
from tests.corpora import in_blocks, label_first, topical_counts

COUNTS, TRUTH = topical_counts(documents=1500, topics=8, terms=1000, length=60)
LABELS = label_first(TRUTH, [0], 30)
HIDDEN = (TRUTH == 0).sum() - 30


def auto(corpus, answers=None):
    return AutoLearner(corpus, seed=0).fit(answers)


def count(fit, counts=COUNTS[LABELS[:, 0] == 0]):
    unread = ScoreCounts(*np.unique(fit.scorer.score(counts), return_counts=True))
    return fit.topics[0].estimate.figures(unread, flagged=0, yes=0).total


def learn(counts=COUNTS, labels=LABELS):
    return auto(MemoryCorpus.of(counts, labels))


def flags(fit, counts=COUNTS):
    return fit.scorer.score(counts) > [topic.threshold for topic in fit.topics]


def f1(fit):
    rest = LABELS[:, 0] == 0
    return f1_score(TRUTH[rest] == 0, flags(fit)[rest, 0])


def with_examples(examples):
    """Learn from these examples in place of the usual ones."""
    counts = vstack([examples, COUNTS[LABELS[:, 0] == 0]], format="csr")
    return learn(counts, (np.arange(counts.shape[0]) < examples.shape[0])[:, None])


def thin(counts, share, seed=0):
    return csr_array(np.random.default_rng(seed).binomial(counts.toarray(), share))


@pytest.fixture(scope="module")
def fit():
    return learn()


def test_it_finds_and_counts_the_rest_of_a_topic(fit):
    (topic,) = fit.topics
    assert f1(fit) > 0.95
    assert count(fit).estimate == pytest.approx(HIDDEN, rel=0.2)
    assert count(fit).low < HIDDEN < count(fit).high
    assert (topic.refusal, topic.warnings) == (None, ())


def test_it_finds_the_topic_in_new_documents():
    fit = learn(COUNTS[:1000], LABELS[:1000])
    assert f1_score(TRUTH[1000:] == 0, flags(fit, COUNTS[1000:])) > 0.95


@pytest.mark.parametrize("others", [0.2, 0.14, 0.1], ids=["40%", "50%", "60%"])
@pytest.mark.parametrize("seed", range(3))
def test_a_topic_may_be_much_of_the_corpus(others, seed):
    rows = (TRUTH == 0) | (np.random.default_rng(seed).random(len(TRUTH)) < others)
    fit = learn(COUNTS[rows], LABELS[rows])
    assert f1_score(TRUTH[rows] == 0, flags(fit, COUNTS[rows])) > 0.8


def test_a_score_depends_on_the_document_alone(fit):
    mixed = vstack([COUNTS[:3], thin(COUNTS[:3], 0.5), csr_array((1, 1000))], format="csr")
    singly = [fit.scorer.score(mixed[[row]])[0] for row in range(7)]
    np.testing.assert_allclose(fit.scorer.score(mixed), singly, atol=1e-6)
    assert fit.scorer.score(COUNTS[:0]).shape == (0, 1)


def test_the_heaviest_terms_are_typical_of_the_topic(fit):
    heaviest = np.argsort(-fit.scorer.term_weights(0))[:5]
    inside, outside = (COUNTS[rows].mean(axis=0)[heaviest] for rows in (TRUTH == 0, TRUTH != 0))
    assert (inside > 3 * outside).all()


def test_topics_share_the_passes_and_each_is_found():
    corpus = MemoryCorpus.of(COUNTS, label_first(TRUTH, [0, 1, 2], 30))
    found = flags(auto(corpus))
    assert min(f1_score(topic == TRUTH, found[:, topic]) for topic in range(3)) > 0.95
    assert corpus.passes == 1


class TestACorpusLargerThanThePool:
    @pytest.fixture(autouse=True)
    def small_pool(self, monkeypatch):
        monkeypatch.setattr(pool, "_DOCUMENTS", 400)

    def test_the_count_covers_all_of_it(self):
        corpus = MemoryCorpus.of(COUNTS, LABELS)
        fit = auto(corpus)
        assert len(fit.scorer.seen_keys) <= 432
        assert count(fit).estimate == pytest.approx(HIDDEN, rel=0.2)
        assert corpus.passes == 2

    def test_the_pool_holds_the_best_documents_and_its_weights_add_up_to_the_corpus(self):
        corpus, heights = MemoryCorpus.of(COUNTS, LABELS), np.random.default_rng(0).random(1000)

        def score(counts):
            return (counts @ heights)[:, None] / 10

        totals = []
        for seed in range(10):
            held = pool.Pool.sample(corpus, seed).with_top(corpus, score, seed)
            best = Block.unlabeled(COUNTS[np.argsort(-score(COUNTS)[:, 0])[:50]], 1)
            assert np.isin(best.keys, held.block.keys).all()
            totals.append(held.stands_for.sum())
        assert np.mean(totals) == pytest.approx(1470, rel=0.04)

    def test_order_and_partitioning_change_nothing(self):
        one, other = (auto(in_blocks(COUNTS, LABELS, n, seed=n)) for n in (1, 7))
        np.testing.assert_array_equal(one.scorer.score(COUNTS), other.scorer.score(COUNTS))
        assert one.topics[0].threshold == other.topics[0].threshold

    def test_copies_count_but_do_not_crowd_the_sample(self):
        fit = learn(vstack([COUNTS] * 10, format="csr"), np.tile(LABELS, (10, 1)))
        assert len(fit.scorer.seen_keys) > 200
        assert count(fit).estimate == pytest.approx(HIDDEN, rel=0.25)

    def test_very_many_examples_are_sampled_too(self, monkeypatch):
        monkeypatch.setattr(pool, "_LABELS_OF_A_KIND", 25)
        held = pool.Pool.sample(MemoryCorpus.of(COUNTS, label_first(TRUTH, [0, 1], 99)), seed=0)
        assert held.block.positive.sum(axis=0).tolist() == [25, 25]


@pytest.mark.parametrize("seed", range(3))
def test_random_examples_are_refused_and_were_scored_unseen(seed):
    labels = np.random.default_rng(seed).permutation(LABELS)
    fit = learn(labels=labels)
    assert "cannot be told" in fit.topics[0].refusal
    assert fit.topics[0].estimate is None
    assert not flags(fit).any()
    assert roc_auc_score(labels, fit.scorer.score(COUNTS)) < 0.7


def test_an_absent_topic_is_said_to_be_absent_yet_found_elsewhere():
    rows = (TRUTH != 0) | (LABELS[:, 0] == 1)
    fit = learn(COUNTS[rows], LABELS[rows])
    (topic,) = fit.topics
    assert topic.warnings[0].startswith("No documents like the examples were found")
    assert count(fit, COUNTS[TRUTH != 0]).low == 0
    assert not flags(fit)[TRUTH != 0].any()
    assert flags(fit)[~rows].mean() > 0.8


def test_near_copies_of_the_examples_do_not_hide_the_topic():
    examples = COUNTS[LABELS[:, 0] == 1][:15]
    copies = [examples, *(thin(examples, 0.95, seed) for seed in range(3))]
    fit = with_examples(vstack(copies, format="csr"))
    assert f1(fit) > 0.9
    assert "only 15 distinct examples" in fit.topics[0].warnings[0]


def test_short_examples_find_whole_documents():
    fit = with_examples(thin(COUNTS[LABELS[:, 0] == 1], 0.25))
    assert f1(fit) > 0.9
    assert "much shorter" in fit.topics[0].warnings[0]


def test_known_negatives_part_a_topic_from_its_neighbour():
    labels = LABELS + label_first(TRUTH, [1], 15)
    neighbours = np.flatnonzero((TRUTH == 1) & (labels[:, 0] == 0))
    before = flags(learn(labels=labels))[neighbours[60:]].mean()
    labels[neighbours[:60]] = Label.NEGATIVE
    after = flags(learn(labels=labels))
    assert after[neighbours[60:]].mean() < before - 0.15
    assert after[TRUTH == 0].mean() > 0.8


def test_yes_answers_widen_a_topic(fit):
    assert not flags(fit)[TRUTH == 1].any()
    answers = Block.labelled(COUNTS[TRUTH == 1][:30], np.full((30, 1), Label.YES))
    assert flags(auto(MemoryCorpus.of(COUNTS, LABELS), answers))[TRUTH == 1].mean() > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_examples_found_by_a_keyword_find_the_documents_that_lack_it(seed):
    has_word = (TRUTH == 0) & (np.random.default_rng(seed).random(len(TRUTH)) < 0.3)
    counts = hstack([thin(COUNTS, 0.5), csr_array(3 * has_word[:, None])], format="csr")
    labels = label_first(has_word, [True], 30)
    fit = learn(counts, labels)
    assert flags(fit, counts)[(TRUTH == 0) & ~has_word].mean() > 0.5
    _, low, high = count(fit, counts[labels[:, 0] == 0])
    assert low < HIDDEN < high


@pytest.mark.parametrize("rows", [[0], [0, 1, 2, 3, 3, 3]])
def test_under_five_distinct_examples_rank_but_estimate_nothing(rows):
    fit = with_examples(COUNTS[np.flatnonzero(LABELS)[rows]])
    assert fit.topics == [TopicFit(np.inf)]
    assert roc_auc_score(TRUTH == 0, fit.scorer.score(COUNTS)) > 0.9


def test_documents_that_were_sought_out_train_but_do_not_measure():
    corpus, low = MemoryCorpus.of(COUNTS, LABELS), COUNTS[TRUTH > 0][:20]
    asked, picked = (
        auto(corpus, Block.labelled(low, np.full((20, 1), yes)))
        for yes in (Label.YES, Label.PICKED)
    )
    assert count(picked).estimate < 0.8 * count(asked).estimate


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "counts",
    [
        np.eye(12),
        np.arange(1, 13)[:, None],
        np.eye(6) + np.eye(6, k=1),
        1e6 * np.tri(12),
        np.tri(12) / 7,
    ],
    ids=["no shared term", "one term", "one unlabeled", "huge", "fractions"],
)
def test_degenerate_counts_give_finite_answers(counts):
    fit = learn(csr_array(counts), (np.arange(len(counts)) < 5)[:, None])
    assert np.isfinite(fit.scorer.score(csr_array(counts))).all()
    if fit.topics[0].estimate:
        estimate, low, high = count(fit, csr_array(counts[5:]))
        assert 0 <= low <= estimate <= high <= len(counts) - 5
