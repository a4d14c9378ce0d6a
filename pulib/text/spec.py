"""How a model's or a token store's terms were made, so that they are always made alike."""

from dataclasses import dataclass
from typing import Any

from pulib.errors import InputError
from pulib.settings.base import flag
from pulib.settings.text import TokenizerSettings
from pulib.text.cleaning import ALL_STEPS, Cleaning, Step
from pulib.text.dictionary import identity
from pulib.text.tokenizer import Tokenizer, tokenizer_for


@dataclass(frozen=True)
class TokenizerSpec:
    settings: TokenizerSettings
    dictionary_identity: str
    cleaning: Cleaning = ALL_STEPS

    @staticmethod
    def of(settings: TokenizerSettings, cleaning: Cleaning = ALL_STEPS) -> "TokenizerSpec":
        """With this machine's dictionary."""
        return TokenizerSpec(settings, identity(settings.dictionary), cleaning)

    def tokenizer(self) -> Tokenizer:
        """This process's tokenizer, provided that it has the very same dictionary."""
        name = self.settings.dictionary
        if identity(name) != self.dictionary_identity:
            raise InputError(
                f"The dictionary {name} is {identity(name)} on this machine, but the terms were "
                f"made with {self.dictionary_identity}. Install that everywhere, or train again."
            )
        return tokenizer_for(self.settings, self.cleaning)

    def differences(self, other: "TokenizerSpec") -> list[str]:
        """The options in which the two differ."""
        ours, theirs = (
            {**dict(tokenizer_spec.settings), "dictionary": tokenizer_spec.dictionary_identity}
            for tokenizer_spec in (self, other)
        )
        return [flag(name) for name in ours if ours[name] != theirs[name]]

    def to_json(self) -> dict[str, Any]:
        settings, steps = self.settings.model_dump(mode="json"), sorted(map(str, self.cleaning))
        return {**settings, "dictionary_identity": self.dictionary_identity, "cleaning": steps}

    @staticmethod
    def from_json(facts: dict[str, Any]) -> "TokenizerSpec":
        settings = dict(facts)
        dictionary, steps = settings.pop("dictionary_identity"), settings.pop("cleaning", ())
        return TokenizerSpec(
            TokenizerSettings.parse(settings), dictionary, frozenset(map(Step, steps))
        )
