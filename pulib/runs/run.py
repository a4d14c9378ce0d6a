"""Start a run: Spark, its inputs, and a staging beside its output."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from pulib.formats import naming_options
from pulib.inputs.given import Inputs, names_a_table
from pulib.runs.log import Log
from pulib.settings.base import as_tuple, flag
from pulib.settings.run import OutputSettings
from pulib.spark.charset import refuse_lost_characters, refuse_unspeakable_paths
from pulib.spark.failures import plain_failures
from pulib.spark.session import Session, open_session
from pulib.storage.location import Location
from pulib.storage.object_staging import ObjectStaging
from pulib.storage.paths import locate
from pulib.storage.publishing import refuse_overlap
from pulib.storage.staging import Staging, claimed


@dataclass(frozen=True)
class Run:
    session: Session
    inputs: Inputs
    output: Location
    staging: Staging
    log: Log

    @property
    def folder(self) -> Location:
        """Where to write. It becomes the output."""
        return self.staging.result


@contextmanager
def start_run(settings: OutputSettings) -> Iterator[Run]:
    log = Log()
    with plain_failures(settings.verbose), ExitStack() as stack:
        with log.stage("start"):
            session = stack.enter_context(open_session(settings.verbose, names_a_table(settings)))
            refuse_lost_characters(sys.argv[1:])
            output = locate(session, settings.output)
            refuse_unspeakable_paths([output.parent.uri])
            staging = (Staging if output.can_rename else ObjectStaging).beside(output)
            inputs = Inputs(session, settings, staging.scratch)
            refuse_overlap(output, inputs.roots)
            stack.enter_context(claimed(staging))
        log.tasks = session.tasks
        try:
            with naming_options(_column_options(settings)):
                yield Run(session, inputs, output, staging, log)
        except KeyboardInterrupt:
            session.cancel()  # Or its tasks would go on writing in the staging.
            raise


def _column_options(settings: OutputSettings) -> dict[str, str]:
    """For each column that the settings name, the first option that names it."""
    options: dict[str, str] = {}
    for name, value in settings:
        if name.endswith("_column") or name == "keep":
            for column in as_tuple(value) or ():
                options.setdefault(column, flag(name))
    return options
