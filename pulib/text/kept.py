"""Kept columns travel under numbered names, so that no name of the user's can clash with ours.

Token stores hold these names, so they never change.
"""

_PREFIX = "kept_"


def kept_name(index: int) -> str:
    return f"{_PREFIX}{index}"


def kept_names(count: int) -> list[str]:
    return [kept_name(index) for index in range(count)]


def is_kept(name: str) -> bool:
    return name.startswith(_PREFIX)
