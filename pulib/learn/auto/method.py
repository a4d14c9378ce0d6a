"""`auto`, step by step."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from pulib.learn.auto.count import histogram
from pulib.learn.auto.sample import Sample
from pulib.learn.auto.scorer import AutoScorer
from pulib.learn.auto.space import Space
from pulib.learn.auto.topic import TopicLearner, TopicModel
from pulib.learn.auto.verdict import accepted, refused
from pulib.learn.block import Block
from pulib.learn.corpus import Corpus
from pulib.learn.fit import Fit, TopicFit
from pulib.settings.learning import PaperSettings

_MOST_THREADS = 8


def auto(corpus: Corpus, settings: PaperSettings) -> Fit:
    """Learn from a sample of the corpus, then count in all of it. That takes two passes."""
    sample = Sample.of(corpus, settings.seed).without_near_copies()
    space = Space.of(sample.block.counts, sample.terms, settings.seed)
    models = _learn_topics(sample, space, corpus.topics, settings.seed)
    scorer = _scorer(space, sample, models)
    if sample.complete:
        histograms = [model.tally.unlabeled for model in models]
    else:
        histograms = corpus.scan(partial(_histograms, scorer))
    return Fit(scorer, list(map(_conclude, models, histograms)))


def _learn_topics(sample: Sample, space: Space, topics: int, seed: int) -> list[TopicModel]:
    """A thread for each topic: the time goes on sparse products, which release the GIL."""
    features = space.features(sample.block.counts)
    learners = [TopicLearner(sample, features, topic, seed) for topic in range(topics)]
    with threadpool_limits(1), ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(lambda learner: learner.learn(space), learners))


def _scorer(space: Space, sample: Sample, models: list[TopicModel]) -> AutoScorer:
    return AutoScorer(
        **vars(space),
        weights=np.column_stack([model.weights for model in models]),
        intercepts=np.array([model.intercept for model in models]),
        seen_keys=sample.block.keys,
        seen_scores=np.column_stack([model.scores for model in models]),
    )


def _histograms(scorer: AutoScorer, block: Block) -> list[np.ndarray]:
    return [histogram(scores) for scores in scorer.score(block.counts).T]


def _conclude(model: TopicModel, unlabeled: np.ndarray) -> TopicFit:
    if model.refusal:
        return refused(model.refusal)
    return accepted(replace(model.tally, unlabeled=unlabeled), model.warnings)
