"""`auto`, step by step."""

from dataclasses import replace
from functools import partial

import numpy as np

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


def auto(corpus: Corpus, settings: PaperSettings) -> Fit:
    """Learn from a sample of the corpus, then count in all of it. That takes two passes."""
    sample = Sample.of(corpus, settings.seed).without_near_copies()
    space = Space.of(sample.block.counts, sample.terms, settings.seed)
    features = space.features(sample.block.counts)
    models = [
        TopicLearner(sample, features, topic, settings.seed).learn(space)
        for topic in range(corpus.topics)
    ]
    scorer = _scorer(space, sample, models)
    if sample.complete:
        histograms = [model.tally.unlabeled for model in models]
    else:
        histograms = corpus.scan(partial(_histograms, scorer))
    return Fit(scorer, list(map(_conclude, models, histograms)))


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
