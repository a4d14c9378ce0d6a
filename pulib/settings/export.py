"""The settings of `pulib export`."""

from typing import Annotated

from pulib.settings.base import Strings
from pulib.settings.run import ColumnSettings, OutputSettings, Plain, Tabular


class ExportSettings(ColumnSettings, OutputSettings):
    """Write a run's finds, best first, as a sheet to read and send on."""

    run: Annotated[str, Plain()]
    """The output of `classify`, `score` or `sentences extract`."""

    output: str
    """The sheet to write: a .xlsx or .csv file."""

    overwrite: bool = False
    """Replace an earlier export."""

    input: Annotated[Strings, Tabular(where="where")] = ()
    """The run's documents, if they have moved. The run's way of reading is the default."""
