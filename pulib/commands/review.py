"""`pulib review`: write a sheet of documents for a person to answer."""

from pulib.errors import InputError
from pulib.formats.file import format_of
from pulib.formats.spreadsheet import SUFFIXES
from pulib.review.from_query import sample_matches
from pulib.review.from_run import teach_and_audit
from pulib.review.publishing import publish_sheet, refuse_to_replace, shuffled
from pulib.review.sheets import read_reviewed
from pulib.review.summary import next_step, summarize_sheet
from pulib.runs.run import start_run
from pulib.settings.review import ReviewSettings


def review(settings: ReviewSettings) -> None:
    if not settings.output.lower().endswith(SUFFIXES):
        raise InputError(f"--output {settings.output} must end in {' or '.join(SUFFIXES)}.")
    with start_run(settings) as run:
        refuse_to_replace(run.output, settings.overwrite)
        answers = read_reviewed(run.inputs.tables.get("reviewed"), settings.reviewed_encoding)
        choose = sample_matches if settings.query else teach_and_audit
        rows = choose(run, settings, answers)
        if not rows:
            raise InputError(
                "There is nothing to review: every document has its answer, or no text. "
                "Check --input and --text-column."
            )
        with run.log.stage("write"):
            # The order would tell an audit's reader what the model thinks.
            in_order = settings.order == "best" and not settings.audit
            rows = rows if in_order else shuffled(rows, settings.seed)
            suffix = format_of(settings.output)
            publish_sheet(rows, suffix, run.staging, run.output, settings.overwrite)
        then = next_step(run, settings)
    summarize_sheet(run.log.console, rows, str(run.output), then)
