"""`auto`, step by step."""

from functools import partial

import numpy as np

from pulib.errors import InputError
from pulib.learn.auto.count import estimate
from pulib.learn.auto.lsa import latent_axes, unit_rows
from pulib.learn.auto.scorer import AutoScorer
from pulib.learn.block import Block
from pulib.learn.corpus import Corpus
from pulib.learn.fit import Fit, TopicFit
from pulib.learn.weighting import inverse_document_frequency, weigh
from pulib.settings.learning import PaperSettings

_EDGES = np.linspace(-1, 2, 400)


def auto(corpus: Corpus, settings: PaperSettings) -> Fit:
    if (fewest := corpus.labelled.positive.sum(axis=0).min()) < 5:
        raise InputError(f"There are {fewest} distinct examples. Give at least 5, ideally 30.")
    block = Block.stack([corpus.labelled, corpus.sample(20_000, settings.seed).block])
    block = block.take(np.argsort(block.keys, kind="stable"))
    idf = inverse_document_frequency(corpus.terms)
    terms = np.sort(np.argsort(-corpus.terms.document_frequency, kind="stable")[:32_768])
    vectors = weigh(block.counts, idf)[:, terms]
    axes = latent_axes(vectors, settings.seed)
    latent = np.column_stack([unit_rows(vectors @ axes), np.ones(len(block))])
    planes, scores = map(np.column_stack, zip(*(_ridge(latent, y) for y in block.positive.T), strict=False))
    scorer = AutoScorer(idf, terms, axes, planes[:-1], planes[-1], block.keys, scores)
    histograms = corpus.scan(partial(_histograms, scorer))
    return Fit(scorer, list(map(_decide, histograms, scores.T, block.positive.T)))


def _ridge(latent: np.ndarray, positive: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    weights = np.where(positive, 1 / positive.sum(), 3 / len(positive))
    inverse = np.linalg.inv(latent.T * weights @ latent + 0.02 * np.eye(latent.shape[1]))
    plane = inverse @ (latent.T @ (weights * positive))
    leverage = weights * (latent @ inverse * latent).sum(axis=1)
    return plane, (latent @ plane - leverage * positive) / (1 - leverage)


def _histograms(scorer: AutoScorer, block: Block) -> np.ndarray:
    bins = np.searchsorted(_EDGES[1:], scorer.score(block.counts).T)
    return np.array([np.bincount(topic, minlength=len(_EDGES)) for topic in bins])


def _decide(histogram: np.ndarray, scores: np.ndarray, positive: np.ndarray) -> TopicFit:
    believed = estimate(_EDGES, histogram, scores[positive])
    if (scores[positive] > np.median(scores)).mean() < 0.8:
        return TopicFit(np.inf, believed, "The examples cannot be told from the corpus.")
    return TopicFit(float(_EDGES[believed.f1.argmax()]), believed)
