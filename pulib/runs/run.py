"""Start a run: Spark, its inputs, and a staging beside its output."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from pulib.inputs.given import Inputs
from pulib.runs.log import Log
from pulib.settings.run import RunSettings
from pulib.spark.failures import plain_failures
from pulib.spark.session import Session, open_session
from pulib.storage.location import Location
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
        return self.staging.new


@contextmanager
def start_run(settings: RunSettings) -> Iterator[Run]:
    log = Log()
    with plain_failures(settings.verbose), ExitStack() as stack:
        with log.stage("start"):
            session = stack.enter_context(open_session(settings.verbose))
            output = locate(session, settings.output)
            staging = Staging.beside(output)
            inputs = Inputs(session, settings, staging.scratch)
            refuse_overlap(output, inputs.roots)
            stack.enter_context(claimed(staging, output))
        log.tasks = session.tasks
        yield Run(session, inputs, output, staging, log)
