"""`pulib review`: write a sheet of documents for a person to answer."""

from pulib.errors import InputError
from pulib.formats.file import format_of
from pulib.formats.sheet import SUFFIXES
from pulib.review.from_query import sample_matches
from pulib.review.from_run import teach_and_audit
from pulib.review.publishing import publish_sheet, refuse_to_replace, shuffled
from pulib.review.sheets import read_reviewed
from pulib.review.summary import summarize_sheet
from pulib.runs.run import start_run
from pulib.settings.review import ReviewSettings


def review(settings: ReviewSettings) -> None:
    if not settings.output.lower().endswith(SUFFIXES):
        raise InputError(f"--output {settings.output} must end in {' or '.join(SUFFIXES)}.")
    with start_run(settings) as run:
        refuse_to_replace(run.output, settings.overwrite)
        answers = read_reviewed(run.inputs.tables.get("reviewed"), settings.reviewed_encoding)
        choose = sample_matches if settings.query else teach_and_audit
        rows = choose(run.inputs, settings, answers, run.log)
        if not rows:
            raise InputError("There is nothing left to review: every document has its answer.")
        with run.log.stage("write"):
            rows_in_order, suffix = shuffled(rows, settings.seed), format_of(settings.output)
            publish_sheet(rows_in_order, suffix, run.staging, run.output, settings.overwrite)
    option = "--positives" if settings.query else "--reviewed"
    summarize_sheet(run.log.console, rows, str(run.output), option)
