import numpy as np
import pytest

from pulib.learn.audit_plan import Plan
from pulib.learn.corpus import total

EDGES = np.linspace(-1, 0, 2001)


def ranked(documents):
    """Scores whose order is the rows' own, and hashes of their texts and ids."""
    rows = np.arange(documents)
    return -(rows + 0.5) / documents, rows, np.zeros_like(rows)


def plan(scores, threshold, audit=100, seed=0):
    return Plan.of(EDGES, np.histogram(scores, EDGES)[0], threshold, audit, seed)


def test_the_draw_is_the_same_however_the_corpus_is_cut():
    corpus = ranked(3000)
    chosen = plan(corpus[0], -0.1)
    parts = np.array_split(np.random.default_rng(0).permutation(3000), 7)
    merged = total(chosen.draw(*(each[part] for each in corpus)) for part in parts)
    whole = chosen.draw(*corpus)
    assert merged.picks() == whole.picks()
    assert len({pick.key for pick in whole.picks()}) == 100


@pytest.mark.parametrize("threshold", [-np.inf, -0.5, np.inf])
@pytest.mark.parametrize("documents", [1, 30, 120, 5000])
def test_the_strata_cover_any_corpus(documents, threshold):
    corpus = ranked(documents)
    drawn = plan(corpus[0], threshold).draw(*corpus)
    assert sum({pick.stratum: pick.stratum_size for pick in drawn.picks()}.values()) == documents
    assert len(drawn.picks()) == min(documents, 100)


def test_a_text_with_many_copies_weighs_as_all_of_them():
    scores, texts, _ = ranked(4000)
    scores[3000:], texts[3000:] = scores[3000], -1
    weights = []
    for seed in range(40):
        picks = plan(scores, -0.05, seed=seed).draw(scores, texts, np.arange(4000) << 20).picks()
        bottom = [pick for pick in picks if pick.stratum == 0]
        share = sum(p.copies for p in bottom if p.key == -1) / sum(p.copies for p in bottom)
        weights.append(share * bottom[0].stratum_size)
    assert np.mean(weights) == pytest.approx(1000, rel=0.1)
