"""Folders as the commands list them."""

from types import SimpleNamespace

from pulib.inputs.pruning import select_files
from pulib.storage.paths import locate


def local(path):
    return locate(SimpleNamespace(default_file_system="file:///"), str(path))


def files_in(path):
    """As `FileSource` gives them to the reader."""
    top = local(path)
    found = select_files(top, list(filter(None, [top.entry()])), None)
    return list(map(top.relative, [*(file.uri for file in found.files), *found.dead_links]))
