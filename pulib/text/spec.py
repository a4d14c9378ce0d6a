"""How a model's or a token store's terms were made, so that they are always made alike."""

from dataclasses import dataclass
from typing import Any

from pulib.errors import InputError
from pulib.settings.base import flag
from pulib.settings.text import TokenizerSettings
from pulib.text.dictionary import identity
from pulib.text.tokenizer import Tokenizer, tokenizer_for


@dataclass(frozen=True)
class TokenizerSpec:
    settings: TokenizerSettings
    dictionary_identity: str

    @staticmethod
    def of(settings: TokenizerSettings) -> "TokenizerSpec":
        """With this machine's dictionary."""
        return TokenizerSpec(settings, identity(settings.dictionary))

    def tokenizer(self) -> Tokenizer:
        """This process's tokenizer, provided that it has the very same dictionary."""
        name = self.settings.dictionary
        if identity(name) != self.dictionary_identity:
            raise InputError(
                f"The dictionary {name} is {identity(name)} on this machine, but the terms were "
                f"made with {self.dictionary_identity}. Install that everywhere, or train again."
            )
        return tokenizer_for(self.settings)

    def differences(self, other: "TokenizerSpec") -> list[str]:
        """The options in which the two differ."""
        ours, theirs = (
            {**dict(tokenizer_spec.settings), "dictionary": tokenizer_spec.dictionary_identity}
            for tokenizer_spec in (self, other)
        )
        return [flag(name) for name in ours if ours[name] != theirs[name]]

    def to_json(self) -> dict[str, Any]:
        settings = self.settings.model_dump(mode="json")
        return {**settings, "dictionary_identity": self.dictionary_identity}

    @staticmethod
    def from_json(facts: dict[str, Any]) -> "TokenizerSpec":
        settings = {name: value for name, value in facts.items() if name != "dictionary_identity"}
        return TokenizerSpec(TokenizerSettings.parse(settings), facts["dictionary_identity"])
