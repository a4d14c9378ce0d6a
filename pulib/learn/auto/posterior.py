"""From where the labelled documents rank, to curves of the chance of being positive.

A document's *depth* grows down the ranking, with the logarithm of its rank and the fall of its
score. The chance is a logistic curve of depth, from a purity at the top through a midpoint to zero.

- Each answer is a coin toss with the chance at its depth.
- The examples are a draw of the positives: a fair one, or one that favours those nearest the top,
  as a search by keyword does.

Examples alone show neither the purity nor their own fairness, so without answers the curves differ
widely. The priors were set on labelled corpora.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit, logit, ndtri

_PER_LOG_RANK, _PER_SCORE = 0.5, 2.5  # Depth.
_STEP = 0.1  # Of depth, between bins.
_MARGIN = 15  # Bins above the best document, where the midpoint lies if the topic is absent.
_MOST_BINS = 400
_SHAPES, _DRAWS = 512, 256

# Priors, each as a mean and a deviation.
_LOG_SLOPE = (0.62, 0.3)
_LOG_BEND = (0, 0.15)  # The slope below the midpoint, against that above it.
_PURITY_LOGIT = (2.6, 1.9)
_PURITY_BY_SLOPE = 3  # A topic that gives out slowly also shades into others at its top.
_REACH = (-1.8, 1.6)  # The depth past the midpoint at which biased examples give out.
_LOG_REACH_SLOPE = (0.55, 0.4)  # How sharply they do.
_MIDPOINT_SCORE = {"fair": (-0.1, 0.32), "biased": (-0.35, 0.4)}

_STRAYS = 0.05  # The share of the examples that are off the topic, and so rank anywhere.
_MOST_EXAMPLES = 100  # More would only show that the curve is not exact.
# An answer may be a slip, or was asked about when an earlier model ranked it quite differently.
_FALSE_YES, _FALSE_NO = 0.05, 0.01
_ANSWER_WEIGHT = 0.8
_MISFIT_ABOVE, _MISFIT_BELOW = 0.3, 0.5  # Of the log odds: what more answers would not remove.


@dataclass(frozen=True)
class Evidence:
    """Documents counted by bins of depth, the best first."""

    scores: np.ndarray  # Of each bin.
    unread: np.ndarray
    examples: np.ndarray
    yes: np.ndarray
    no: np.ndarray

    @staticmethod
    def of(
        scores: np.ndarray,
        unread: np.ndarray,
        examples: np.ndarray,
        yes: np.ndarray,
        no: np.ndarray,
    ) -> "Evidence":
        """From held-out scores, and how many documents of each kind have each."""
        falls, place = np.unique(-scores.astype(float), return_inverse=True)
        sizes = np.bincount(place, unread + yes + no)
        shares = (sizes.cumsum() - sizes / 2 + 0.5) / (sizes.sum() + 1)
        depths = _PER_LOG_RANK * logit(np.minimum(shares, 0.92)) + _PER_SCORE * falls
        depths = (depths - depths[0]) / _STEP + _MARGIN
        bins = np.minimum(depths.round(), _MOST_BINS - 1).astype(int)[place]
        # Beyond the best and the worst document, depth follows the score alone.
        beyond = _MOST_BINS * np.array([-1, 1])
        known = np.insert(depths, [0, len(depths)], depths[[0, -1]] + beyond)
        falls = np.insert(falls, [0, len(falls)], falls[[0, -1]] + beyond * _STEP / _PER_SCORE)
        size = min(bins.max() + 2, _MOST_BINS)
        counted = (np.bincount(bins, each, size) for each in (unread, examples, yes, no))
        return Evidence(-np.interp(np.arange(size), known, falls), *counted)

    @property
    def population(self) -> np.ndarray:
        """The corpus, less the examples."""
        return self.unread + self.yes + self.no


def plausible_curves(evidence: Evidence, fair: float) -> np.ndarray:
    """Draws from the posterior, by bins. `fair` is the prior chance that the examples are fair."""
    logs = _log_posterior(evidence, fair)
    belief = np.cumsum(np.exp(logs - logs.max()))
    drawn = np.searchsorted(belief, (np.arange(_DRAWS) + 0.5) / _DRAWS * belief[-1])
    midpoints, shapes = np.divmod(drawn, _SHAPES)
    offsets = np.arange(len(evidence.scores)) - midpoints[:, None]
    chances = _shapes().chance[shapes[:, None], offsets + _MOST_BINS]
    above, below = _normals(_DRAWS, 2)
    lower = expit(1.5 * (_STEP * offsets - 1))
    misfit = _MISFIT_ABOVE * above * (1 - lower) + _MISFIT_BELOW * below * lower
    return np.minimum.accumulate(expit(logit(chances) + misfit), axis=1).astype(np.float32)


def _log_posterior(evidence: Evidence, fair: float) -> np.ndarray:
    """Midpoints by shapes."""
    shapes, examples = _shapes(), evidence.examples.sum()
    answered = _slide(evidence.yes, shapes.log_yes) + _slide(evidence.no, shapes.log_no)
    prior = np.where(
        shapes.is_fair,
        np.log(fair) + _log_student(evidence.scores, *_MIDPOINT_SCORE["fair"]),
        np.log(1 - fair) + _log_student(evidence.scores, *_MIDPOINT_SCORE["biased"]),
    )
    weight = _MOST_EXAMPLES / max(examples, _MOST_EXAMPLES)
    return prior + weight * _log_drawn(evidence, shapes.example_rate) + _ANSWER_WEIGHT * answered


def _log_drawn(evidence: Evidence, rates: np.ndarray) -> np.ndarray:
    """The likelihood that the examples stand where they do, if documents are drawn at `rates`."""
    size = len(evidence.scores)
    # The top holds one more document than was seen, or an absent topic could have no examples.
    population = evidence.population + (np.arange(size) == _MARGIN)
    ranks = np.maximum(population.cumsum(), 1)
    stray = _STRAYS / ranks / (1 + np.log(ranks[-1]))  # As likely at any order of rank.
    scale = (1 / np.maximum(_slide(population, rates), 1e-30)).astype(np.float32)
    logs = np.zeros_like(scale)
    for place in np.flatnonzero(evidence.examples):
        at_place = rates[:, _MOST_BINS + place : _MOST_BINS + place - size : -1].T
        logs += np.float32(evidence.examples[place]) * np.log(
            at_place * scale + np.float32(stray[place])
        )
    return logs


def _slide(counts: np.ndarray, table: np.ndarray) -> np.ndarray:
    """For each midpoint and shape, the sum of `table` over the counted documents."""
    size = len(counts)
    windows = sliding_window_view(np.pad(counts, size - 1), 2 * size - 1)
    return np.ascontiguousarray(windows) @ table[:, _MOST_BINS - size + 1 : _MOST_BINS + size].T


def _log_student(scores: np.ndarray, mean: float, deviation: float) -> np.ndarray:
    """Six degrees of freedom: its heavy tails let the labels overrule it."""
    return (-3.5 * np.log1p(((scores - mean) / deviation) ** 2 / 6) - np.log(deviation))[:, None]


class _Shapes(NamedTuple):
    """Draws from the prior. Each table is shapes by the distance in bins from the midpoint."""

    is_fair: np.ndarray
    chance: np.ndarray
    example_rate: np.ndarray  # How readily a document becomes an example, up to a factor.
    log_yes: np.ndarray
    log_no: np.ndarray


@cache
def _shapes() -> _Shapes:
    priors = (_LOG_SLOPE, _LOG_BEND, _PURITY_LOGIT, _REACH, _LOG_REACH_SLOPE)
    log_slope, log_bend, purity_logit, reach, log_sharpness = (
        mean + deviation * normal
        for (mean, deviation), normal in zip(priors, _normals(_SHAPES, len(priors)), strict=True)
    )
    purity_logit += _PURITY_BY_SLOPE * (log_slope - _LOG_SLOPE[0])
    is_fair = np.arange(_SHAPES) < _SHAPES // 2
    reach[is_fair] = np.inf
    depth = _STEP * np.arange(-_MOST_BINS, _MOST_BINS + 1)
    falling = expit(-depth * np.exp(log_slope + log_bend * (depth > 0)))
    rate = (falling * expit(np.exp(log_sharpness) * (reach - depth))).astype(np.float32)
    chance = expit(purity_logit) * falling
    yes = _FALSE_YES + (1 - _FALSE_YES - _FALSE_NO) * chance
    return _Shapes(is_fair, chance, rate, np.log(yes), np.log1p(-yes))


def _normals(size: int, dimensions: int) -> np.ndarray:
    """Columns of normal variates that are more evenly spread than random ones (Kronecker's)."""
    steps = np.sqrt([2, 3, 7, 11, 13][:dimensions])
    return ndtri((steps[:, None] * np.arange(1, size + 1)) % 1)[:, :, None]
