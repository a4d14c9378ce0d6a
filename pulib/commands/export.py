"""`pulib export`: write a run's finds as a sheet to read and send on."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from pulib.errors import InputError
from pulib.formats.finds import refuse_too_many, write_finds, write_papers
from pulib.record.base import RunHeader
from pulib.record.scores import ScoresResult
from pulib.record.sentences import ExtractResult
from pulib.review.corpus import read_corpus
from pulib.review.finds import choose_finds, list_finds, read_finds
from pulib.review.papers import list_papers, read_papers
from pulib.review.publishing import EXPORT, sheet_suffix
from pulib.review.summary import describe_finds, describe_papers
from pulib.runs.run import Run, start_run
from pulib.settings.export import ExportSettings
from pulib.storage.publishing import read_header

# What writes the sheet and returns its warnings, and the lines that describe it.
_Sheet = tuple[Callable[[Path], list[str]], list[str]]


def export(settings: ExportSettings) -> None:
    suffix = sheet_suffix(settings.output)
    with start_run(settings) as run:
        EXPORT.refuse_to_replace(run.output, settings.overwrite)
        header = read_header(run.inputs.files["run"])
        if not header or header.command not in _SHEETS:
            raise InputError(
                f"{settings.run} is not the output of `classify`, `score` or `sentences extract`. "
                "Check --run."
            )
        with run.log.stage("read"):
            write, lines = _SHEETS[header.command](run, settings, header, suffix)
        with run.log.stage("write"):
            warnings = EXPORT.publish(run, settings.overwrite, write)
    for warning in warnings:
        run.log.warn(warning)
    run.log.console.say("", *lines, "", f"Output: {run.output}")


def _finds(run: Run, settings: ExportSettings, header: RunHeader, suffix: str) -> _Sheet:
    record = header.record(ScoresResult, settings.run)
    finds = choose_finds(run, record)
    tally = Counter({(t, a): n for t, a, n in finds.groupBy("topic", "answer").count().collect()})
    refuse_too_many(tally.total(), suffix)
    corpus = read_corpus(run, settings, record, moved=True)
    rows = read_finds(list_finds(run, record, finds, tally.total(), corpus), record.result)
    kept = record.run.settings["keep"]
    return lambda path: write_finds(path, suffix, kept, rows), describe_finds(record, tally)


def _papers(run: Run, settings: ExportSettings, header: RunHeader, suffix: str) -> _Sheet:
    record = header.record(ExtractResult, settings.run)
    papers = list_papers(run, record)
    refuse_too_many(papers.count, suffix)
    kept, rows = record.run.settings["keep"], read_papers(papers)
    return lambda path: write_papers(path, suffix, kept, rows), describe_papers(record.result)


_SHEETS = {"classify": _finds, "score": _finds, "sentences extract": _papers}
