import numpy as np
import pytest

from pulib.learn.auto.posterior import Evidence, plausible_curves
from pulib.learn.auto.threshold import best_threshold


class World:
    """Normal scores of a known number of positives and negatives."""

    def __init__(self, positives, negatives, seed=0):
        self.rng = np.random.default_rng(seed)
        self.positives = positives
        self.scores = np.append(self.topical(positives), self.rng.normal(-1, 0.2, negatives))
        self.truth = np.arange(len(self.scores)) < positives

    def topical(self, size):
        return self.rng.normal(0.3, 0.35, size)

    def evidence(self, examples, answered=()):
        read = np.isin(np.arange(len(self.scores)), answered)
        kinds = (~read, 0 * read, read & self.truth, read & ~self.truth)
        counts = [np.append(kind, [index == 1] * len(examples)) for index, kind in enumerate(kinds)]
        return Evidence.of(np.append(self.scores, examples), *(1.0 * each for each in counts))

    def between(self, low, high, size):
        eligible = np.flatnonzero((low < self.scores) & (self.scores < high))
        return self.rng.choice(eligible, size, replace=False)


def count(evidence, fair=0.8):
    counts = plausible_curves(evidence, fair) @ evidence.unread + evidence.yes.sum()
    return np.quantile(counts, [0.5, 0.05, 0.95])


@pytest.mark.parametrize(("positives", "negatives"), [(100, 10_000), (4000, 6000), (30, 3_000_000)])
def test_from_fair_examples_the_count_is_near_the_truth(positives, negatives):
    world = World(positives, negatives)
    middle, low, high = count(world.evidence(world.topical(30)))
    assert middle == pytest.approx(positives, rel=0.5)
    assert low < positives < high


def test_the_interval_allows_for_examples_from_the_top_of_the_topic_only():
    worlds = [World(1000, 20_000, seed) for seed in range(10)]
    counts = [count(world.evidence(np.sort(world.topical(120))[-30:])) for world in worlds]
    assert sum(low < 1000 < high for _, low, high in counts) >= 8


@pytest.mark.parametrize("seed", range(3))
def test_answers_show_that_the_top_is_impure_and_narrow_the_interval(seed):
    world = World(2000, 20_000, seed)
    world.truth &= world.rng.random(len(world.truth)) < 0.3
    examples = world.topical(30)
    before, after = (
        count(world.evidence(examples, answered)) for answered in ((), world.between(-0.5, 9, 150))
    )
    assert before[0] > 2 * world.truth.sum()
    assert after[1] < world.truth.sum() < after[2]
    assert after[2] - after[1] < before[2] - before[1]


@pytest.mark.parametrize("seed", range(5))
def test_the_threshold_is_nearly_the_best(seed):
    world = World(500, 10_000, seed)

    def f1(threshold):
        found = world.scores > threshold
        return 2 * (found & world.truth).sum() / (found.sum() + 500)

    evidence = world.evidence(world.topical(30))
    threshold = best_threshold(evidence, plausible_curves(evidence, 0.8))
    assert f1(threshold) > max(map(f1, np.linspace(-1, 1, 101))) - 0.08


@pytest.mark.parametrize("seed", range(5))
def test_every_curve_is_a_falling_chance_whatever_the_scores(seed):
    rng = np.random.default_rng(seed)
    scores = (rng.normal(size=500) * 10.0 ** rng.integers(-3, 3)).round(rng.integers(4))
    evidence = Evidence.of(scores, *np.eye(4)[rng.choice(4, 500, p=[0.85, 0.05, 0.05, 0.05])].T)
    curves = plausible_curves(evidence, 0.8)
    assert (np.diff(evidence.scores) < 0).all()
    assert (np.diff(curves) <= 0).all()
    assert 0 <= curves.min() <= curves.max() <= 1
    assert evidence.population.sum() + evidence.examples.sum() == 500
