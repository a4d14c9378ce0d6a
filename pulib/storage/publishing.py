"""Make a staged result the output, and never replace what pulib did not write."""

from collections.abc import Iterable

from pulib.errors import InputError, PulibError
from pulib.formats.folder import is_litter
from pulib.record.base import RunHeader
from pulib.storage.location import Location
from pulib.storage.staging import Staging

RECORD = "run.json"


def refuse_overlap(output: Location, inputs: Iterable[Location]) -> None:
    for source in inputs:
        if output.contains(source) or source.contains(output):
            raise InputError(
                f"The output {output} overlaps the input {source}. Give an --output outside it."
            )


def read_header(folder: Location) -> RunHeader | None:
    """The run.json that pulib wrote in `folder`, if there is one."""
    if not ((entry := folder.entry()) and entry.is_folder and (folder / RECORD).exists()):
        return None
    return RunHeader.parse((folder / RECORD).read_bytes())


def earlier_header(output: Location) -> RunHeader | None:
    """The record of the result in `output`; None if that is free. Anything else is refused."""
    entry = output.entry()
    if entry is None or (entry.is_folder and not output.children()):
        return None
    header = read_header(output) if entry.is_folder else None
    if header is None:
        raise InputError(
            f"{output} exists, and is not a result of pulib, so it is never replaced. "
            "Give another --output."
        )
    return header


def refuse_foreign_files(output: Location, header: RunHeader) -> None:
    foreign = sorted(set(own_files(output)) - {RECORD, *header.files})
    if foreign:
        raise InputError(
            f"{output} holds {', '.join(foreign[:5])}, which pulib did not write and --overwrite "
            "would delete. Move that away, or give another --output."
        )


def own_files(folder: Location) -> list[str]:
    paths = (folder.relative(file.uri) for file in folder.walk())
    return [path for path in paths if not is_litter(path)]


def publish(staging: Staging, output: Location, earlier: RunHeader | None) -> None:
    """Make the staged result OUT, provided that OUT is still as the run found it."""
    alive = staging.heartbeat.exists
    if alive() and _make_way(staging, output, earlier) and staging.new.move_to(output):
        return
    if not alive():
        raise PulibError(
            "This run stood still so long that another removed its files. Run it again."
        )
    raise InputError(
        f"Another run published {output}, or changed it, while this one was working. "
        "What is there stands, and this run's result is discarded."
    )


def _make_way(staging: Staging, output: Location, earlier: RunHeader | None) -> bool:
    if earlier_header(output) != earlier:
        return False
    if earlier is None:
        return True
    files, aside = own_files(output), staging.old / output.name
    refuse_foreign_files(output, earlier)
    # OUT may change up to the rename, so look again at what was moved. `discard` puts it back.
    return output.move_to(aside) and (read_header(aside), own_files(aside)) == (earlier, files)
