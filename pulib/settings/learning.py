"""How a classifier is learned."""

from collections.abc import Collection
from typing import Literal, Self

from pydantic import Field, model_validator

from pulib.settings.base import Settings, flag

Method = Literal["auto", "pebl", "hard", "soft", "hard-soft", "mixture"]

_SVMS = ("pebl", "hard", "soft", "hard-soft", "mixture")
_USED_BY = {
    "strong_terms": ("pebl",),
    "soft_negatives": ("soft", "hard-soft", "mixture"),
    **dict.fromkeys(("alpha", "cost", "weighting", "working_set_mb"), _SVMS),
}


def unused_by(methods: Collection[str]) -> set[str]:
    """The settings that have no effect on any of these methods."""
    return {name for name, users in _USED_BY.items() if not any(m in users for m in methods)}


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

    def given_for(self, method: str) -> dict[str, object]:
        """Those of these settings that were given, and that the method uses."""
        used = {name for name, methods in _USED_BY.items() if method in methods} | {"seed"}
        return {name: getattr(self, name) for name in used & self.model_fields_set}

    def refuse_unused(self, methods: Collection[str]) -> None:
        if name := min(unused_by(methods) & self.model_fields_set, default=None):
            raise ValueError(
                f"{flag(name)} does not apply to the method {' or '.join(methods)}, only to "
                f"{', '.join(_USED_BY[name])}. Leave it out, or change --method."
            )


class MethodSettings(PaperSettings):
    method: Method = "auto"
    """The learning method."""

    @model_validator(mode="after")
    def _all_apply(self) -> Self:
        self.refuse_unused([self.method])
        return self
