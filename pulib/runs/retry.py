"""Tell a retry of a finished run from another run with the same output."""

import hashlib
import json

from pulib import __version__
from pulib.errors import InputError
from pulib.record.base import InputFacts, RunHeader
from pulib.settings.base import Settings
from pulib.settings.run import OutputSettings
from pulib.storage.location import Location
from pulib.storage.publishing import files_at
from pulib.text.dictionary import identity


def run_fingerprint(command: str, settings: Settings, inputs: dict[str, InputFacts]) -> str | None:
    """Equal for two runs that must give the same result. None if that cannot be known."""
    prints = {name: facts.fingerprint for name, facts in inputs.items()}
    values = settings.model_dump(mode="json", exclude={*OutputSettings.model_fields, *prints})
    dictionary = identity(values["dictionary"]) if "dictionary" in values else None
    facts = json.dumps([command, __version__, values, prints, dictionary], sort_keys=True)
    return hashlib.sha256(facts.encode()).hexdigest() if all(prints.values()) else None


def refuse_unless_retry(output: Location, earlier: RunHeader, fingerprint: str | None) -> None:
    whole = set(earlier.files) <= files_at(output, earlier)
    if not (whole and fingerprint and earlier.fingerprint == fingerprint):
        raise InputError(
            f"{output} holds the result of another run, or a part of this one's. "
            "Give another --output, or add --overwrite to replace it."
        )
