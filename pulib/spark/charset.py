"""With no locale, as under cron, Java takes arguments and the names of local files for ASCII."""

import re
from collections.abc import Iterable

from pulib.errors import InputError
from pulib.spark import private

ASCII = ("ANSI_X3.4-1968", "US-ASCII")
# Each lost byte is a question mark, and a character has at least two. 2027-01-?? is a pattern.
_LOST = re.compile(r"(?<![-\d])\?\?|\?\?\?|\ufffd")
_REMEDY = "Set LC_ALL=C.UTF-8 in the environment of spark-submit."


def refuse_lost_characters(arguments: Iterable[str]) -> None:
    """spark-submit replaces them before any of pulib runs, so they cannot be had back."""
    for argument in filter(_LOST.search, arguments):
        if _knows_only_ascii():
            raise InputError(
                "With no UTF-8 locale, spark-submit turns all but ASCII into question marks, "
                f"and it seems to have done so in: {argument}. {_REMEDY}"
            )


def refuse_unspeakable_paths(uris: Iterable[str]) -> None:
    foreign = next((uri for uri in uris if uri.startswith("file:") and not uri.isascii()), None)
    if foreign and _knows_only_ascii():
        path = foreign.removeprefix("file:")
        raise InputError(f"With no UTF-8 locale, Java cannot open {path}. {_REMEDY}")


def _knows_only_ascii() -> bool:
    return private.jvm().java.lang.System.getProperty("sun.jnu.encoding") in ASCII
