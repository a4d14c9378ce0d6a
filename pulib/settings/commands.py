"""The settings of each command that finds documents."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from pulib.errors import InputError
from pulib.settings.base import Settings, Strings, flag
from pulib.settings.learning import MethodSettings
from pulib.settings.review import ReviewedSettings
from pulib.settings.run import (
    ColumnSettings,
    Encoding,
    InputSettings,
    KeepSettings,
    Plain,
    RunSettings,
    Tabular,
)
from pulib.settings.text import TokenizerSettings, VocabularySettings

_GIVE_EXAMPLES = "Give the examples with --positives, --positive-ids or --positive-column"


class TextSettings(TokenizerSettings):
    user_dictionary: Annotated[str | None, Plain()] = None
    """A UTF-8 list of words, one to a line, that MeCab must keep whole."""


class EmbeddingSettings(Settings):
    embedding_column: str | None = None
    """A column with a list of numbers for each document, from a model of its meaning, to use beside
    the words. Default: the one that a model or a token store was made with."""


class ExampleSettings(ColumnSettings):
    positives: Annotated[Strings, Tabular()] = ()
    """The examples: documents, or a table of nothing but their ids in the corpus."""

    unlabeled: Annotated[Strings, Tabular(where="where")] = Field(min_length=1)
    """The corpus: a file, a folder, a pattern, a token store, or table:NAME."""

    positive_ids: Annotated[str | None, Plain()] = None
    """The examples as a text file of ids in the corpus, one to a line."""

    positive_column: str | None = None
    """A yes/no column that marks the examples, in --positives or else in the corpus."""

    topic_column: str | None = None
    """The column that names each example's topic, to find several topics in one run."""

    positives_text_column: Strings = ()
    """The examples' own --text-column."""

    positives_id_column: str | None = None
    """The examples' own --id-column."""

    positives_encoding: Encoding | None = None
    """The examples' own --encoding."""

    positives_delimiter: str | None = None
    """The examples' own --delimiter."""

    positives_sheet: str | None = None
    """The examples' own --sheet."""

    @model_validator(mode="after")
    def _has_examples(self) -> Self:
        if not (self.positives or self.positive_ids or self.positive_column):
            self._without_examples()
        if self.positive_ids and self.topic_column:
            raise ValueError(
                "--positive-ids has no topics. Give --positives a table of ids and topics."
            )
        return self

    def _without_examples(self) -> None:
        raise ValueError(f"{_GIVE_EXAMPLES}.")


class ThresholdSettings(Settings):
    min_recall: float | None = Field(None, gt=0, lt=1)
    """Take the highest threshold whose estimated recall is at least this."""

    min_precision: float | None = Field(None, gt=0, lt=1)
    """Take the lowest threshold whose estimated precision is at least this."""

    top: int | None = Field(None, ge=1, le=10_000_000)
    """Flag this many documents for each topic."""

    only_positive: bool = False
    """Write only the positive rows."""

    @model_validator(mode="after")
    def _one_threshold(self) -> Self:
        if sum(map(bool, (self.min_recall, self.min_precision, self.top))) > 1:
            raise ValueError("Give only one of --min-recall, --min-precision and --top.")
        return self

    def check_method(self, method: str) -> None:
        if method != "auto" and (self.min_recall or self.min_precision):
            raise InputError(
                f"{method} estimates neither recall nor precision. Use --top, or the method auto."
            )


class DriftSettings(Settings):
    max_empty: float = Field(0.5, ge=0, le=1)
    """Publish nothing if a larger share of the rows has no text."""

    max_unknown: float = Field(0.5, ge=0, le=1)
    """Publish nothing if the model lacks a larger share of the words that it would usually know."""

    max_score_shift: float | None = Field(None, ge=0, le=1)
    """Publish nothing if the scores have moved further (0 to 1) from the training corpus's."""

    max_flagged_change: float | None = Field(None, ge=1)
    """Publish nothing if the share flagged has risen or fallen by more than this factor."""


class ClassifySettings(
    ReviewedSettings,
    EmbeddingSettings,
    TextSettings,
    VocabularySettings,
    DriftSettings,
    ThresholdSettings,
    MethodSettings,
    KeepSettings,
    RunSettings,
    ExampleSettings,
):
    """Learn from a few examples, and score a corpus."""

    word: Strings = ()
    """A word that the topic's documents are likely to hold. It guides the ranking, with or without
    examples."""

    target: Annotated[Strings, Tabular(where="target_where")] = ()
    """The documents to score. Default: the corpus itself."""

    target_where: str | None = None
    """The target's own --where."""

    negatives: Annotated[Strings, Tabular()] = ()
    """Known negatives, laid out like the examples. With no topic, they count for every topic."""

    @model_validator(mode="after")
    def _options_fit(self) -> Self:
        self.check_method(self.method)
        if self.word and self.method != "auto":
            raise ValueError(f"--word needs the method auto. {self.method} takes only examples.")
        if self.embedding_column and self.method != "auto":
            raise ValueError(
                f"--embedding-column needs the method auto. {self.method} takes only words."
            )
        if self.top and "alpha" in self.model_fields_set:
            raise ValueError("--alpha and --top both set the threshold. Give only one.")
        if self.target_where and not self.target:
            raise ValueError("--target-where needs --target. To filter the corpus, use --where.")
        if not self.target and (given := self.model_fields_set & set(DriftSettings.model_fields)):
            raise ValueError(f"{flag(min(given))} needs --target, whose drift it limits.")
        return self

    def _without_examples(self) -> None:
        if not self.word:
            raise ValueError(f"{_GIVE_EXAMPLES}, or start from a --word.")


class ScoreSettings(
    EmbeddingSettings, DriftSettings, ThresholdSettings, KeepSettings, RunSettings, InputSettings
):
    """Score new documents with a trained model."""

    model: Annotated[str, Plain()]
    """The model folder of an earlier run: OUT/model."""


class TermsSettings(TextSettings, RunSettings, ExampleSettings):
    """Write every term's χ² between the examples and the corpus."""


class DemoSettings(Settings):
    """Run `classify` on a small sample of Japanese and English articles."""

    output: str = "demo-output"
    """The folder to write."""

    overwrite: bool = False
    """Replace an earlier result in the output."""

    verbose: bool = False
    """Show Spark's own log, and the whole trace of a failure."""
