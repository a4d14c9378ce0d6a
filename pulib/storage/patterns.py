"""What a pattern matches, on any file system. A folder that cannot be listed is an error.

Python's `glob` would pass over such a folder, and Hadoop's takes `**` for `*`.
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from pulib.errors import InputError
from pulib.formats.folder import is_in_tool_folder
from pulib.storage.location import Entry, Location

_SPECIAL = re.compile(r"[*?\[{\\]")
_CHOICE = re.compile(r"\{([^{}]*)\}")


def fixed_folder(pattern: Location) -> Location:
    """The folder above the first name that is a pattern."""
    return pattern.at(_SPECIAL.split(pattern.uri)[0]).parent


def matches(pattern: Location) -> list[Entry]:
    """None of them lies inside another."""
    top = fixed_folder(pattern)
    if not ((entry := top.entry()) and entry.is_folder):
        return []
    # A name such as **.csv is short for **/*.csv.
    rest = re.sub(r"(?<![^/])\*\*(?=[^/*])", "**/*", top.relative(pattern.uri))
    found = {each for choice in _choices(rest) for each in _below(top, entry, choice.split("/"))}
    outermost: list[Entry] = []
    for each in sorted(found, key=lambda each: f"{each.uri}/"):
        if not (outermost and each.uri.startswith(f"{outermost[-1].uri}/")):
            outermost.append(each)
    return outermost


def _choices(pattern: str) -> list[str]:
    """
    >>> _choices("dt={1,2}/a")
    ['dt=1/a', 'dt=2/a', 'dt={1,2}/a']
    """
    if not (choice := _CHOICE.search(pattern)):
        return [pattern]
    before, after = pattern[: choice.start()], pattern[choice.end() :]
    chosen = [each for word in choice[1].split(",") for each in _choices(before + word + after)]
    return [*chosen, pattern]


def _below(top: Location, entry: Entry, names: list[str]) -> Iterator[Entry]:
    if not names:
        yield entry
    elif entry.is_folder:
        folder, (name, *rest) = top.at(entry.uri), names
        if name == "**":
            yield from _below(top, entry, rest)
        for child in _children(folder, name) if rest or name != "**" else ():
            if name != "**":
                yield from _below(top, child, rest)
            elif not is_in_tool_folder(f"{child.name}/"):
                yield from _below(top, child, names)


def _children(folder: Location, pattern: str) -> list[Entry]:
    if exact := "*" not in pattern and (folder / pattern).entry():
        return [exact]
    if not _SPECIAL.search(pattern):
        return []
    for link in folder.dead_links():
        if not link.endswith("/") and pattern != "**" and _fits(folder.relative(link), pattern):
            raise InputError(f"The link {folder.at(link)} leads nowhere. Mend it, or remove it.")
    return [child for child in folder.children() if _fits(child.name, pattern)]


def _fits(name: str, pattern: str) -> bool:
    """As in a shell, only a dot matches a first dot. Hadoop's [^a] and \\* are understood too."""
    plain = re.sub(r"\\(.)", r"[\1]", pattern.replace("[^", "[!"))
    return fnmatchcase(name, plain) and (pattern.startswith(".") or not name.startswith("."))
