"""The life of a command that writes a folder: start, work, record, publish, summarize."""

import platform
from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from importlib.metadata import version
from typing import TypeVar

from pulib import __version__
from pulib.record.base import FORMAT, R, Record, RunFacts
from pulib.report import render
from pulib.runs.console import Console
from pulib.runs.retry import refuse_unless_retry, run_fingerprint
from pulib.runs.run import Run, start_run
from pulib.settings.run import RunSettings
from pulib.storage.listing import data_paths
from pulib.storage.location import Location
from pulib.storage.publishing import RECORD, earlier_header, refuse_foreign_files

S = TypeVar("S", bound=RunSettings)

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pyarrow", "mecab-python3")


def job(
    command: str, kind: type[R], summarize: Callable[[Console, R], None]
) -> Callable[[Callable[[Run, S], R]], Callable[[S], R]]:
    """Make a command of a function that writes in `run.folder` and returns its result."""

    def decorate(work: Callable[[Run, S], R]) -> Callable[[S], R]:
        @wraps(work)
        def execute(settings: S) -> R:
            with start_run(settings) as run:
                result = _result(command, kind, run, settings, work)
            summarize(run.log.console, result)
            run.log.console.say("", f"Output: {run.output}")
            return result

        return execute

    return decorate


def _result(command: str, kind: type[R], run: Run, settings: S, work: Callable[[Run, S], R]) -> R:
    earlier = earlier_header(run.output)
    fingerprint = run_fingerprint(command, settings, run.inputs.describe())
    if earlier and not settings.overwrite:
        refuse_unless_retry(run.output, earlier, fingerprint)
        run.log.console.say("This run is already done, with the same settings and inputs.")
        return earlier.record(kind, str(run.output)).result
    if earlier:
        refuse_foreign_files(run.output, earlier)
    result = work(run, settings)
    if skipped := run.inputs.skipped:
        run.log.warn(f"{len(skipped):,} files were not read: {', '.join(skipped[:5])}.")
    result.counts.skipped_files = len(skipped)
    _write(Record(_facts(command, run, settings, fingerprint), result), run.folder)
    run.staging.publish(earlier)
    return result


def _facts(command: str, run: Run, settings: RunSettings, fingerprint: str | None) -> RunFacts:
    versions = {"python": platform.python_version(), "spark": run.session.spark.version}
    return RunFacts(
        format=FORMAT,
        pulib=__version__,
        command=command,
        run_id=run.staging.run_id,
        finished=datetime.now(UTC).isoformat(timespec="seconds"),
        fingerprint=fingerprint,
        settings=settings.model_dump(mode="json"),
        versions=versions | {name: version(name) for name in _LIBRARIES},
        inputs=run.inputs.describe(),
        warnings=run.log.warnings,
        seconds=run.log.seconds,
        files=[],
    )


def _write(record: Record, folder: Location) -> None:
    """run.json comes last, since it lists the other files."""
    if page := render(record):
        (folder / "report.html").write_bytes(page.encode())
    record.run.files = data_paths(folder)
    (folder / RECORD).write_bytes(record.to_json().encode())
