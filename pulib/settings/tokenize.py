"""The settings of `pulib tokenize`."""

from typing import Annotated

from pulib.settings.commands import EmbeddingSettings, TextSettings
from pulib.settings.run import InputSettings, KeepSettings, Plain, RunSettings


class TokenizeSettings(EmbeddingSettings, TextSettings, KeepSettings, RunSettings, InputSettings):
    """Store a corpus as tokens, which the other commands take in place of its text."""

    model: Annotated[str | None, Plain()] = None
    """Tokenize as this model does, so that it can score the store: OUT/model."""
