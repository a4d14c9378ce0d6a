"""The default method: find the rest of a topic from a few examples, and say how many there are."""

from pulib.learn.auto.method import AutoLearner
from pulib.learn.auto.scorer import AutoScorer

__all__ = ["AutoLearner", "AutoScorer"]
