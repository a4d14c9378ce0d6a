"""`auto`, step by step."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from pulib.learn.auto.copies import copy_groups
from pulib.learn.auto.pool import Pool
from pulib.learn.auto.ranking import FIRST_OPPOSITION, label_weight
from pulib.learn.auto.ridge import fit_ridges
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.scorer import AutoScorer
from pulib.learn.auto.space import Features, Space, sharpened_idf
from pulib.learn.auto.tiles import THREADS
from pulib.learn.auto.topic import TopicLearner, TopicModel
from pulib.learn.block import Block, Label
from pulib.learn.corpus import FEWEST_DOCUMENTS, Corpus, TermStatistics
from pulib.learn.fit import Fit
from pulib.learn.linear import Hyperplanes, LinearScorer
from pulib.learn.weighting import weigh

_ROUGH_STEPS = 6


class AutoLearner:
    """What no answer changes is worked out once, so that each new batch of answers is quick.

    A fit depends on the answers alone, and not on their order or on any earlier fit.
    """

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self._corpus, self._seed = corpus, seed
        self._sample = Pool.sample(corpus, seed)
        stories, terms = _without_repeats(self._sample, corpus.terms)
        space = Space.of(stories.counts, terms, seed)
        self.space = space.with_embeddings(stories.counts, stories.embeddings)
        self._last: _Prepared | None = None

    def fit(self, answers: Block | None = None) -> Fit:
        """`answers` are labelled YES and NO. They may also be among the unlabeled documents."""
        return self.fit_on(self.pool(answers))

    def pool(self, answers: Block | None = None) -> Pool:
        """One pass, unless the corpus is its own pool."""
        pool = self._sample.with_labels(answers, self._seed) if answers else self._sample
        if pool.is_whole_corpus:
            return pool
        return pool.with_top(self._corpus, self._rough_scorer(pool).score, self._seed)

    def fit_on(self, pool: Pool, topics: Sequence[int] | None = None) -> Fit:
        """In memory, with no pass. By default it fits every topic."""
        if not (self._last and np.array_equal(self._last.keys, pool.block.keys)):
            self._last = _Prepared.of(pool.block, self.space)
        models = self._learn_topics(pool, self._last, topics or range(self._corpus.topics))
        return Fit(_scorer(pool.block, self._last, models), [model.fit for model in models])

    def _rough_scorer(self, pool: Pool) -> LinearScorer:
        """One quick fit of all topics, on words alone: enough to pick out the corpus's top."""
        block, idf = pool.block, self.space.idf
        positives, unlabeled = block.positive.sum(axis=0), block.labels == Label.UNLABELED
        opposition = FIRST_OPPOSITION * positives / np.maximum(unlabeled.sum(axis=0), 1)
        pros, cons = block.positive, block.negative + unlabeled * opposition
        words = Features.of_terms(weigh(block.counts, idf))
        weight = label_weight(positives)
        ridges = fit_ridges(words, weight * pros, weight * cons, _ROUGH_STEPS)
        return LinearScorer.of(idf, Hyperplanes(ridges.weights, ridges.intercepts))

    def _learn_topics(
        self, pool: Pool, prepared: "_Prepared", topics: Sequence[int]
    ) -> list[TopicModel]:
        """A thread for each topic: the time goes on sparse products, which release the GIL."""

        def learn(topic: int) -> TopicModel:
            roles = Roles.of(pool, prepared.groups, topic)
            learner = TopicLearner(pool.block, space, features, roles, terms, self._seed)
            return learner.learn()

        space, features = prepared.space, prepared.features
        terms = self._corpus.terms
        with threadpool_limits(1), ThreadPoolExecutor(THREADS) as executor:
            return list(executor.map(learn, topics))


@dataclass(frozen=True)
class _Prepared:
    """A pool's documents as all topics see them."""

    keys: np.ndarray
    space: Space
    features: Features
    groups: np.ndarray

    @staticmethod
    def of(block: Block, space: Space) -> "_Prepared":
        space = space.widened(block.counts)
        features = space.features(block.counts, block.embeddings).tiled()
        groups = copy_groups(features.terms, space.idf[space.columns])
        return _Prepared(block.keys, space, features, groups)


def _without_repeats(sample: Pool, terms: TermStatistics) -> tuple[Block, TermStatistics]:
    """Each story once, or one that ran many times would be a theme, and its names common words."""
    block, idf = sample.block, sharpened_idf(terms)
    first = np.unique(copy_groups(weigh(block.counts, idf), idf), return_index=True)[1]
    repeats = np.maximum(sample.copies, 1)
    repeats[first] -= 1
    frequency = terms.document_frequency - repeats @ (block.counts > 0)
    frequency *= (frequency >= FEWEST_DOCUMENTS) | (frequency == terms.document_frequency)
    hinted = block.counts[(block.labels == Label.HINT).any(axis=1)].indices
    frequency[hinted] = terms.document_frequency[hinted]
    return block.take(first), replace(terms, document_frequency=frequency)


def _scorer(block: Block, prepared: _Prepared, models: list[TopicModel]) -> AutoScorer:
    repeats = np.isin(prepared.groups, prepared.groups[block.labels.any(axis=1)])
    keys = prepared.space.keys(block.counts)
    seen_keys, first = np.unique(keys, return_index=True)
    scores = np.column_stack([model.scores for model in models]).astype(np.float32)
    return AutoScorer(
        **vars(prepared.space),
        weights=np.column_stack([model.weights for model in models]),
        intercepts=np.array([model.intercept for model in models]),
        seen_keys=seen_keys,
        seen_scores=scores[first],
        repeat_keys=keys[repeats],
    )
