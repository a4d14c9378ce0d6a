"""How a classifier is learned."""

from typing import Literal

from pydantic import Field

from pulib.settings.base import Settings

Method = Literal["auto", "pebl", "hard", "soft", "hard-soft", "mixture"]


class SeedSettings(Settings):
    seed: int = Field(0, ge=0, lt=2**32)
    """Seeds every sample and fold."""


class PaperSettings(SeedSettings):
    """The constants of the paper's methods. `auto` uses only the seed."""

    strong_terms: int = Field(30, ge=1)
    """PEBL's X: its first negatives are the documents with none of the top X terms by χ²."""

    soft_negatives: int = Field(50, ge=1)
    """Soft's N: how many of the lowest-scored documents are its negatives."""

    alpha: float = 0.0
    """The threshold α of the paper's methods. Higher favours precision."""

    cost: float = Field(1.0, gt=0)
    """The C of the paper's SVMs."""

    weighting: Literal["tfidf", "tf"] = "tfidf"
    """The paper's methods see sublinear TF-IDF at unit length, or plain term counts."""

    working_set_mb: float = Field(256, gt=0)
    """The driver's budget for support vectors. Past it, the SVM is fitted by distributed passes."""


class MethodSettings(PaperSettings):
    method: Method = "auto"
    """The learning method."""
