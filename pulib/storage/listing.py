"""The files of a folder that are someone's data."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from pulib.formats.folder import is_litter
from pulib.storage.location import Entry, Location


def data_files(
    location: Location, partitions: bool = True, dead_links: list[str] | None = None
) -> list[Entry]:
    """The files at or under a location, without what tools leave beside them."""
    files = location.walk(partitions, dead_links)
    return [
        file for file in files if not is_litter(file.uri.removeprefix(location.uri) or file.name)
    ]


def common_folder(roots: Sequence[Location]) -> str:
    levels = zip(*(root.uri.split("/")[:-1] for root in roots), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda n: len(set(n)) == 1, levels))


class Listing(NamedTuple):
    top: Location  # The one root, or the folder that holds them all.
    files: list[Entry]
    relatives: list[str]  # The files' paths below `top`.
    dead_links: list[str]  # Likewise.


def list_data(roots: Sequence[Location]) -> Listing:
    top = roots[0] if len(roots) == 1 else roots[0].at(common_folder(roots))
    links: list[str] = []
    files = [file for root in roots for file in data_files(root, dead_links=links)]
    dead = [path for path in map(top.relative, links) if not is_litter(path)]
    return Listing(top, files, [top.relative(file.uri) for file in files], dead)
