"""How the roles of sentences are learned."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pulib.settings.base import flag
from pulib.settings.learning import SeedSettings

BUILT_IN_MODELS = ("problem-en", "problem-ja")
BY_LANGUAGE = "problem"  # For each document, the built-in model of its language.

Learner = Literal["naive-bayes", "svm"]
ClueSet = Literal["all", "association", "positive", "negative", "both"]
ClueScope = Literal["list", "sentence"]


class ClueLearnerSettings(SeedSettings):
    """What the paper's learners take, whichever words they see."""

    alpha: float = 0.0
    """The threshold α of Naive Bayes and the SVM. Higher favours precision."""

    cost: float = Field(1.0, gt=0)
    """The C of the paper's SVMs."""

    clue_scope: ClueScope = "list"
    """Keep one list of 2N clue words, or the best 2N within each sentence."""


class RoleSettings(ClueLearnerSettings):
    method: Literal["auto", Learner] = "auto"
    """The learning method. The other two are the paper's, and see only the clue words."""

    clues: ClueSet = "both"
    """Which words are the clues of Naive Bayes and the SVM."""

    clue_count: int | None = Field(None, ge=1)
    """The paper's N: 2N clue words are kept. Default: chosen by cross-validation."""

    @model_validator(mode="after")
    def _auto_has_nothing_to_tune(self) -> Self:
        for name in ("clues", "clue_count", "clue_scope", "alpha", "cost"):
            if self.method == "auto" and getattr(self, name) != _default(name):
                raise ValueError(f"{flag(name)} needs --method naive-bayes or --method svm.")
        return self


def _default(name: str) -> object:
    return RoleSettings.model_fields[name].default


class ExperimentSettings(ClueLearnerSettings):
    train_share: tuple[Annotated[float, Field(gt=0, lt=1)], ...] = Field((0.1, 0.9), min_length=1)
    """A share of the documents to train on; the rest are the test."""

    draws: int = Field(8, ge=1, le=1000)
    """How many random divisions of the documents are averaged."""
