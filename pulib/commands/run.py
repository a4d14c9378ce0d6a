"""The life of every job: find the inputs, claim the output, work in stages, publish."""

import hashlib
import json
import platform
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import wraps
from importlib.metadata import version
from typing import Any, TypeVar

from pulib import __version__
from pulib.commands.console import Console
from pulib.errors import InputError
from pulib.report import render
from pulib.settings.run import Plain, RunSettings, Tabular
from pulib.spark import publishing
from pulib.spark.failures import plain_failures
from pulib.spark.inputs import Input, describe_files
from pulib.spark.locations import Location
from pulib.spark.publishing import RECORD, Staging
from pulib.spark.session import Session, open_session
from pulib.spark.sources import data_files
from pulib.text.dictionary import identity

FORMAT = 1
Record = dict[str, Any]
S = TypeVar("S", bound=RunSettings)

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pyarrow", "mecab-python3")
_NO_BEARING_ON_RESULT = {"output", "overwrite", "verbose"}


class Run:
    """A job's surroundings. It writes in `folder`, which becomes OUT, and may use `scratch`."""

    session: Session
    staging: Staging
    output: Location

    def __init__(self, command: str, settings: RunSettings) -> None:
        self.command, self.settings = command, settings
        self.console = Console()
        self.inputs: dict[str, Input] = {}  # By the name of their setting.
        self.files: dict[str, Location] = {}  # The inputs that are not tables.
        self.warnings: list[str] = []
        self.seconds: dict[str, float] = {}

    @property
    def folder(self) -> Location:
        return self.staging.new

    @property
    def scratch(self) -> Location:
        return self.staging.scratch

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        with self.console.progress(name, self._tasks):
            yield
        self.seconds[name] = round(self.seconds.get(name, 0) + time.perf_counter() - start, 2)

    def warn(self, message: str) -> None:
        self.warnings.append(message)
        self.console.warn(message)

    @contextmanager
    def started(self) -> Iterator[None]:
        """With Spark running, the inputs found, and a staging beside the output."""
        with ExitStack() as stack:
            stack.enter_context(plain_failures(self.settings.verbose))
            with self.stage("start"):
                self.session = stack.enter_context(open_session(self.settings.verbose))
                self.output = Location.of(self.session, self.settings.output)
                self._find_inputs()
                roots = [root for each in self.inputs.values() for root in each.roots]
                publishing.refuse_overlap(self.output, [*roots, *self.files.values()])
                self.staging = stack.enter_context(publishing.staging_beside(self.output))
            yield

    def describe_inputs(self) -> Record:
        tables = {name: each.describe() for name, each in self.inputs.items()}
        files = {
            name: {"paths": [each.uri], **describe_files(data_files(each))}
            for name, each in self.files.items()
        }
        return tables | files

    def fingerprint(self) -> str | None:
        """Equal for two runs that must give the same result. None if that cannot be known."""
        prints = {name: facts["fingerprint"] for name, facts in self.describe_inputs().items()}
        settings = self.settings.model_dump(mode="json", exclude={*_NO_BEARING_ON_RESULT, *prints})
        dictionary = identity(settings["dictionary"]) if "dictionary" in settings else None
        facts = json.dumps(
            [self.command, __version__, settings, prints, dictionary], sort_keys=True
        )
        return hashlib.sha256(facts.encode()).hexdigest() if all(prints.values()) else None

    def _find_inputs(self) -> None:
        for name, value in self.settings:
            for mark in type(self.settings).model_fields[name].metadata if value else ():
                if isinstance(mark, Tabular):
                    where = getattr(self.settings, mark.where) if mark.where else None
                    self.inputs[name] = Input(self.session, value, where)
                elif isinstance(mark, Plain) and value not in mark.built_in:
                    self.files[name] = Location.of(self.session, value)
                    if not self.files[name].exists():
                        others = "".join(f", or give {each}" for each in mark.built_in)
                        raise InputError(f"{value} does not exist. Check the path{others}.")

    def _tasks(self) -> tuple[int, int]:
        return self.session.tasks() if hasattr(self, "staging") else (0, 0)


def job(
    command: str, summarize: Callable[[Console, Record], None]
) -> Callable[[Callable[[Run, S], Record]], Callable[[S], Record]]:
    """Make a command of a function that writes in `run.folder` and returns its part of run.json."""

    def decorate(work: Callable[[Run, S], Record]) -> Callable[[S], Record]:
        @wraps(work)
        def execute(settings: S) -> Record:
            run = Run(command, settings)
            with run.started():
                record = _result(run, lambda: work(run, settings))
            summarize(run.console, record)
            run.console.say("", f"Output: {run.output}")
            return record

        return execute

    return decorate


def _result(run: Run, work: Callable[[], Record]) -> Record:
    earlier, fingerprint = publishing.earlier_record(run.output), run.fingerprint()
    if earlier and not run.settings.overwrite:
        whole = set(earlier["files"]) <= set(publishing.own_files(run.output))
        if not (whole and fingerprint and earlier["fingerprint"] == fingerprint):
            raise InputError(
                f"{run.output} holds the result of another run, or a part of this one's. "
                "Give another --output, or add --overwrite to replace it."
            )
        run.console.say("This run is already done, with the same settings and inputs.")
        return earlier
    if earlier:
        publishing.refuse_foreign_files(run.output, earlier)
    record = _record(run, fingerprint, work())
    if page := render(record):
        (run.folder / "report.html").write_bytes(page.encode())
    record["files"] = publishing.own_files(run.folder)
    text = json.dumps(record, ensure_ascii=False, allow_nan=False, indent=1)
    (run.folder / RECORD).write_bytes(text.encode())
    publishing.publish(run.staging, run.output, earlier)
    return record


def _record(run: Run, fingerprint: str | None, result: Record) -> Record:
    skipped = [file for each in run.inputs.values() for file in each.skipped]
    if skipped:
        run.warn(f"{len(skipped):,} files were not read: {', '.join(skipped[:5])}.")
    versions = {"python": platform.python_version(), "spark": run.session.spark.version}
    return {
        "format": FORMAT,
        "pulib": __version__,
        "command": run.command,
        "run_id": run.staging.run_id,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "fingerprint": fingerprint,
        "settings": run.settings.model_dump(mode="json"),
        "versions": versions | {name: version(name) for name in _LIBRARIES},
        "inputs": run.describe_inputs(),
        "warnings": run.warnings,
        "seconds": run.seconds,
        **result,
        "counts": {**result.get("counts", {}), "skipped_files": len(skipped)},
    }
