"""The settings of `pulib tokenize`."""

from pulib.settings.commands import TextSettings
from pulib.settings.run import InputSettings, KeepSettings, RunSettings


class TokenizeSettings(TextSettings, KeepSettings, RunSettings, InputSettings):
    """Store a corpus as tokens, which the other commands take in place of its text."""
