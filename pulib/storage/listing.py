"""The files of a folder that are someone's data."""

from collections.abc import Sequence
from itertools import takewhile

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


def data_paths(folder: Location) -> list[str]:
    """The `data_files`, by their paths below the folder."""
    return [folder.relative(file.uri) for file in data_files(folder)]


def common_folder(roots: Sequence[Location]) -> str:
    levels = zip(*(root.uri.split("/")[:-1] for root in roots), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda n: len(set(n)) == 1, levels))
