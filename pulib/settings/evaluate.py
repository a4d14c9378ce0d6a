"""The settings of `pulib evaluate`."""

from typing import Annotated, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from pulib.settings.base import as_tuple
from pulib.settings.commands import TextSettings
from pulib.settings.learning import Method, PaperSettings
from pulib.settings.run import InputSettings, RunSettings


class EvaluateSettings(TextSettings, PaperSettings, RunSettings, InputSettings):
    """Hide the labels of a labelled corpus, and compare the methods."""

    label_column: str
    """The column that holds each document's topic, or a list of its topics."""

    method: Annotated[tuple[Method, ...], BeforeValidator(as_tuple)] = Field(
        get_args(Method), min_length=1
    )
    """A method to compare."""

    examples: int | None = Field(None, ge=5)
    """Hide all but this many labels of each topic. Default: the paper's protocol."""

    train_size: int = Field(100, ge=5)
    """The paper's protocol: training documents for each topic."""

    test_size: int = Field(50, ge=1)
    """The paper's protocol: test documents for each topic."""

    labelled: int = Field(70, ge=5)
    """The paper's protocol: how many of a topic's training documents keep their label."""

    max_documents: int = Field(50_000, ge=10, le=1_000_000)
    """The comparison runs on the driver, on a random sample of at most this many documents."""

    @model_validator(mode="after")
    def _options_fit(self) -> Self:
        self.refuse_unused(self.method)
        if self.labelled > self.train_size:
            raise ValueError("--labelled cannot be more than --train-size.")
        return self
