"""A topic's one estimate: the chance of being on the topic at each score, and how sure that is.

The count, precision, recall, `probability` and the thresholds are all read from it.
"""

from dataclasses import dataclass, replace
from functools import cache
from math import nan
from typing import NamedTuple

import numpy as np

from pulib.learn.audit import Interval

_TAILS = (0.05, 0.95)
_SIMULATIONS = 4  # For each plausible curve.

# A new batch of documents may hold none of the topic, about the usual share, or any other.
_SHARE_FACTORS = np.append(0, np.geomspace(1e-3, 1e4, 161))  # On the odds that it had in training.
_ABSENT, _USUAL, _USUAL_SPREAD = 0.15, 0.55, 0.6  # Two prior chances, and a log-normal deviation.
_MOST_EVIDENCE = 30  # Positives. The curves are not exact, so more would prove nothing more.

_SETTLED_SPREAD, _SETTLED_DOCUMENTS, _SETTLED_PRECISION = 0.25, 2, 0.15


class ScoreCounts(NamedTuple):
    """How many documents have each score."""

    scores: np.ndarray  # Ascending.
    counts: np.ndarray


class Figures(NamedTuple):
    """Of the documents other than the examples, with the answers counted as given."""

    total: Interval
    unread: Interval  # The part of the total that nobody has read.
    precision: Interval | None  # None if nothing is flagged.
    recall: Interval | None  # None if there seems to be nothing to find.

    @property
    def settled(self) -> bool:
        """Are more answers unlikely to change the result?"""
        count, precision = self.total, self.precision
        spread = max(_SETTLED_SPREAD * count.estimate, _SETTLED_DOCUMENTS)
        sure = precision is None or precision.high - precision.low <= _SETTLED_PRECISION
        return bool(count.high - count.low <= spread and sure)


def unknown_figures(unread: int, yes: int) -> Figures:
    """With no estimate, only what was answered yes is positive, and only that is sure."""
    if not unread:
        sure = Interval(1.0, 1.0, 1.0) if yes else None
        return Figures(Interval(yes, yes, yes), Interval(0, 0, 0), sure, sure)
    precision = Interval(1.0, 1.0, 1.0) if yes else None
    recall = Interval(nan, yes / (yes + unread), 1.0)
    return Figures(Interval(nan, yes, yes + unread), Interval(nan, 0, unread), precision, recall)


@dataclass(frozen=True)
class Estimate:
    thresholds: np.ndarray  # Scores, ascending. The curves follow them.
    probability: np.ndarray  # That a document with just this score is positive; never falls.
    plausible: np.ndarray  # Curves that `probability` may as well be: draws from its posterior.
    precision: np.ndarray  # Of flagging what scores above it, in a corpus like the training one.
    recall: np.ndarray
    shares: np.ndarray  # For each plausible curve, the share of that corpus that is positive.

    @staticmethod
    def of(thresholds: np.ndarray, plausible: np.ndarray, corpus: ScoreCounts) -> "Estimate":
        probability, nothing = np.median(plausible, axis=0).astype(float), np.empty(0)
        bare = Estimate(thresholds, probability, plausible, nothing, nothing, nothing)
        precision, recall = bare.curves(thresholds, corpus, yes=0)
        # One more of each kind keeps a share above 0, so that it can still grow.
        positives = bare._plausible_at(corpus.scores) @ corpus.counts + 1
        shares = positives / (corpus.counts.sum() + 2)
        return replace(bare, precision=precision, recall=recall, shares=shares)

    def probability_of(self, scores: np.ndarray) -> np.ndarray:
        return np.interp(scores, self.thresholds, self.probability)

    def curves(
        self, thresholds: np.ndarray, unread: ScoreCounts, yes: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The precision and the recall of each threshold, if `yes` documents are known hits."""
        chances = self.probability_of(unread.scores)
        first = np.searchsorted(unread.scores, thresholds, "right")
        hits, flagged = yes + _from_top(chances * unread.counts), yes + _from_top(unread.counts)
        # Past the highest score there is nothing to flag, and precision stays level.
        precision = np.maximum.accumulate(hits / np.maximum(flagged, 1e-12))
        return precision[first], hits[first] / max(hits[0], 1e-12)

    def figures(self, unread: ScoreCounts, flagged: int, yes: int) -> Figures:
        """For a result that flags the best `flagged` of the unread, and `yes` known hits."""
        above = np.clip(flagged - _from_top(unread.counts)[1:], 0, unread.counts)
        sides = np.column_stack([above, unread.counts - above])
        found, missed = self.probability_of(unread.scores) @ sides
        hits, misses = _simulate(self._plausible_at(unread.scores) @ sides, sides.sum(axis=0))
        count, counts = yes + found + missed, yes + hits + misses
        precision = recall = None
        if size := yes + flagged:
            precision = _around((yes + found) / size, (yes + hits) / size)
        if count >= 0.5:
            recalls = np.where(counts > 0, (yes + hits) / np.maximum(counts, 1), 1)
            recall = _around((yes + found) / count, recalls)
        unseen = _around(found + missed, hits + misses)
        return Figures(_around(count, counts), unseen, precision, recall)

    def among(self, batch: ScoreCounts) -> "Estimate":
        """The estimate for new documents, in which the topic may be rarer or commoner.

        Each plausible curve says how positives and negatives score. The batch's scores then say
        in what proportion it mixes the two.
        """
        shares, chances = self.shares, self._plausible_at(batch.scores)
        tosses = np.random.default_rng(0).permutation(len(shares)) + 0.5
        drawn = [
            _draw_factor(curve, share, batch.counts, toss / len(shares))
            for curve, share, toss in zip(chances, shares, tosses, strict=True)
        ]
        raised = np.array(drawn)[:, None] * self.plausible
        plausible = raised / np.maximum(raised + 1 - self.plausible, 1e-12)
        return Estimate.of(self.thresholds, plausible, batch)

    def _plausible_at(self, scores: np.ndarray) -> np.ndarray:
        return np.array([np.interp(scores, self.thresholds, curve) for curve in self.plausible])


def _around(estimate: float, simulated: np.ndarray) -> Interval:
    low, high = np.quantile(simulated, _TAILS)
    return Interval(float(estimate), float(min(low, estimate)), float(max(high, estimate)))


def _from_top(amounts: np.ndarray) -> np.ndarray:
    """The sum from each place to the end, and last a 0."""
    return np.append(np.cumsum(amounts[::-1])[::-1], 0)


def _simulate(expected: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The positives on each side of the threshold, for curves that expect these."""
    shares = np.clip(expected / np.maximum(sizes, 1e-12), 0, 1).repeat(_SIMULATIONS, axis=0)
    return np.random.default_rng(0).binomial(sizes.round().astype(np.int64), shares).T


def _draw_factor(chances: np.ndarray, share: float, counts: np.ndarray, toss: float) -> float:
    """A factor on the odds of being positive, from its posterior given a batch's `counts`."""
    factors = _SHARE_FACTORS[:, None]
    densities = (factors * chances + 1 - chances) / (factors * share + 1 - share)
    logs = np.log(np.maximum(densities, 1e-12)) @ counts
    logs *= _MOST_EVIDENCE / max(chances @ counts, share * counts.sum(), _MOST_EVIDENCE)
    belief = np.cumsum(_factor_prior() * np.exp(logs - logs.max()))
    return _SHARE_FACTORS[np.searchsorted(belief, toss * belief[-1])]


@cache
def _factor_prior() -> np.ndarray:
    usual = np.exp(-((np.log(_SHARE_FACTORS[1:]) / _USUAL_SPREAD) ** 2) / 2)
    return np.append(_ABSENT, _USUAL * usual / usual.sum() + (1 - _ABSENT - _USUAL) / len(usual))
