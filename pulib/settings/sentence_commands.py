"""The settings of each command that finds sentences."""

from typing import Annotated

from pydantic import Field

from pulib.settings.base import Strings
from pulib.settings.commands import TextSettings
from pulib.settings.run import InputSettings, KeepSettings, Plain, RunSettings, Tabular
from pulib.settings.sentences import BUILT_IN_MODELS, BY_LANGUAGE, ExperimentSettings, RoleSettings


class LabelledSettings(TextSettings, RunSettings, InputSettings):
    input: Annotated[Strings, Tabular(where="where")] = Field(min_length=1)
    """The labelled sentences, one to a row: a file, a folder, a pattern, or table:NAME."""

    label_column: str = "labels"
    """The column with each sentence's roles: a list, or names between commas or semicolons."""

    document_column: str | None = None
    """The column that names each sentence's document. Default: doc_id, if there is one."""

    position_column: str | None = None
    """The column that orders a document's sentences. Default: position, or the rows' order."""

    voter_column: str | None = None
    """The column that names who gave a row's roles. A role then needs a majority."""

    id_column: str | None = None
    """The column that the rows of one sentence share. Default: their position and text."""


class TrainSettings(RoleSettings, LabelledSettings):
    """Learn the roles of sentences, and rank each role's clue words."""

    role: Strings = ()
    """A role to learn. Default: every role in the labels."""


class SentenceEvaluateSettings(ExperimentSettings, LabelledSettings):
    """Run the paper's experiment: F against the number of clue words."""

    role: str = "problem"
    """The role to find."""


class ExtractSettings(KeepSettings, RunSettings, InputSettings):
    """Split documents into sentences, and find those that have each role."""

    model: Annotated[str, Plain(built_in=(BY_LANGUAGE, *BUILT_IN_MODELS))] = BY_LANGUAGE
    """problem-en, problem-ja, or OUT/model of `sentences train`. problem picks by language."""

    only_positive: bool = False
    """Write only the positive rows."""
