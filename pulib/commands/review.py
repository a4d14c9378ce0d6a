"""`pulib review`: ask a person about documents, in a sheet or in a page."""

import sys
from contextlib import ExitStack, suppress

from pulib.errors import InputError
from pulib.formats.sheet import write_sheet
from pulib.review.draw import shuffled
from pulib.review.from_query import sample_matches
from pulib.review.from_run import teach_and_audit
from pulib.review.next_round import next_step
from pulib.review.page.live_sheet import LiveSheet, sole_use
from pulib.review.page.opening import local_sheet, open_sitting
from pulib.review.page.server import listen, serving, summarize_sitting
from pulib.review.publishing import REVIEW_SHEET, sheet_suffix
from pulib.review.sheets import read_reviewed
from pulib.review.summary import summarize_sheet
from pulib.runs.run import start_run
from pulib.settings.review import ReviewSettings
from pulib.spark.launch import end_jvm


def review(settings: ReviewSettings) -> None:
    suffix = sheet_suffix(settings.output)
    if settings.browser:
        _serve_page(settings)
    else:
        _write_sheet(settings, suffix)


def _serve_page(settings: ReviewSettings) -> None:
    with listen(settings.port or 0) as listener, ExitStack() as stack:
        with start_run(settings) as run:
            stack.enter_context(sole_use(path := local_sheet(run)))
            sitting = open_sitting(run, settings, LiveSheet(path, settings.reviewed_encoding))
        end_jvm()
        with suppress(KeyboardInterrupt), serving(sitting, listener) as (server, address):
            print(address, flush=True)
            print(f"Open it in a browser. Answers go to {path}. Ctrl-C stops.", file=sys.stderr)
            server.serve_forever()
    summarize_sitting(run.log.console, sitting)


def _write_sheet(settings: ReviewSettings, suffix: str) -> None:
    with start_run(settings) as run:
        REVIEW_SHEET.refuse_to_replace(run.output, settings.overwrite)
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
            REVIEW_SHEET.publish(run, settings.overwrite, lambda to: write_sheet(to, suffix, rows))
        then = next_step(run, settings)
    summarize_sheet(run.log.console, rows, str(run.output), then)
