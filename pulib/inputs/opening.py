"""Find out what a path holds, and so which source reads it."""

from pulib.errors import InputError
from pulib.formats.folder import is_in_tool_folder, is_litter
from pulib.inputs.delta_source import DeltaSource
from pulib.inputs.file_source import FileSource
from pulib.inputs.parquet_files import ParquetFiles, holds_parquet
from pulib.inputs.parquet_source import ParquetSource
from pulib.inputs.sources import EmptySource, Source, StoreSource
from pulib.inputs.table_folders import TableFolder, by_table, table_at
from pulib.storage.listing import common_folder, data_files
from pulib.storage.location import Entry, Location
from pulib.storage.patterns import fixed_folder, matches
from pulib.storage.publishing import published, read_header


def open_path(location: Location, name: str, where: str | None) -> list[Source]:
    # Asked first, so that a name with brackets in it is never taken for a pattern.
    location = published(location)
    exact = location.entry()
    entries = [exact] if exact else matches(location)
    if not entries:
        raise InputError(f"{name} does not exist. Check the path.")
    if not (entries := [entry for entry in entries if exact or not is_litter(entry.name)]):
        return [EmptySource(fixed_folder(location), name)]
    roots = [location.at(entry.uri) for entry in entries]
    if stores := _stores(roots, entries, name):
        return stores
    if exact and exact.is_folder and (table := table_at(location)):
        return [_lake_source(table, entries, location, name, where)]

    is_folder = len(entries) == 1 and entries[0].is_folder
    top = roots[0] if is_folder else location.at(common_folder(roots))
    dead_links: list[str] = []
    seen = [entry for entry in entries if not entry.is_folder]
    for folder in (location.at(entry.uri) for entry in entries if entry.is_folder):
        seen += data_files(folder, partitions=False, dead_links=dead_links)
    if not seen:
        if dead := [link for link in dead_links if not link.endswith("/")]:
            raise InputError(f"The link {top.at(dead[0])} leads nowhere. Mend it, or remove it.")
        return [EmptySource(roots[0], name)]
    if not holds_parquet(top, [f for f in seen if not is_in_tool_folder(top.relative(f.uri))]):
        return [FileSource(roots, name, where)]
    # A pattern that happens to match only one day still has that day's column.
    origin = top if exact else fixed_folder(location)
    return [
        _lake_source(table, inside, top, name, where, origin)
        for table, inside in by_table(top, entries).items()
    ]


def _stores(roots: list[Location], entries: list[Entry], name: str) -> list[Source]:
    folders = [root for root, entry in zip(roots, entries, strict=True) if entry.is_folder]
    headers = list(filter(None, map(read_header, folders)))
    if not headers:
        return []
    if [header.command for header in headers] != ["tokenize"] * len(roots):
        raise InputError(f"{name} is the output of a run. Give the documents themselves.")
    return [StoreSource(root, name, each) for root, each in zip(roots, headers, strict=True)]


def _lake_source(
    table: TableFolder | None,
    entries: list[Entry],
    top: Location,
    name: str,
    where: str | None,
    origin: Location | None = None,
) -> Source:
    if table and table.kind == "Delta":
        return DeltaSource(top.at(table.uri), entries, name, where)
    if table and table.kind != "stream":
        raise table.refusal(name)
    stream = top.at(table.uri) if table else None
    files = ParquetFiles(top, origin or top, name, stream)
    return ParquetSource(files, entries, where)
