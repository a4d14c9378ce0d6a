"""Folders as the commands list them."""

from types import SimpleNamespace

from pulib.storage.listing import list_data
from pulib.storage.paths import locate


def local(path):
    return locate(SimpleNamespace(default_file_system="file:///"), str(path))


def files_in(path):
    listing = list_data([local(path)])
    return [*listing.relatives, *listing.dead_links]
