"""The base of all groups of settings."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from pulib.errors import InputError


def as_tuple(value: Any) -> Any:
    """A repeatable setting may also be given as a single string."""
    return (value,) if isinstance(value, str) else value


Strings = Annotated[tuple[str, ...], BeforeValidator(as_tuple)]


class Settings(BaseModel):
    """A group of settings. A command's settings inherit from the groups that it takes."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Check `values`, and name every wrong one in a single InputError."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(" ".join(map(cls._explain, error.errors()))) from None

    @classmethod
    def of(cls, other: "Settings") -> Self:
        """This group's part of a larger set of settings."""
        return cls.parse({name: value for name, value in other if name in cls.model_fields})

    @classmethod
    def _explain(cls, error: ErrorDetails) -> str:
        cause = error["msg"].removeprefix("Value error, ")
        if not error["loc"]:
            return cause
        name = str(error["loc"][0])
        if error["type"] == "missing":
            return f"{flag(name)} is required."
        if error["type"] == "extra_forbidden":
            near = get_close_matches(name, cls.model_fields, 1)
            hint = f" Did you mean {flag(near[0])[2:]!r}?" if near else ""
            return f"There is no setting {flag(name)[2:]!r}.{hint}"
        return f"{flag(name)} {error['input']!r} is not valid: {cause[0].lower()}{cause[1:]}."


def flag(name: str) -> str:
    """
    >>> flag("text_column")
    '--text-column'
    """
    return "--" + name.replace("_", "-")
