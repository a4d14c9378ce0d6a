"""Draw a sheet from the documents that hold some words."""

from pulib.errors import InputError
from pulib.formats.sheet import SheetRow
from pulib.inputs.corpus import layout_of
from pulib.model.answers import Answers
from pulib.model.examples import ONLY_TOPIC
from pulib.review.draw import fetch, search, with_keys
from pulib.runs.run import Run
from pulib.settings.review import ReviewSettings
from pulib.settings.text import TokenizerSettings
from pulib.text.query import query_pattern
from pulib.text.spec import TokenizerSpec


def sample_matches(run: Run, settings: ReviewSettings, answers: Answers) -> list[SheetRow]:
    (topic,) = settings.topic or [ONLY_TOPIC]
    answered = {row.digest for row in answers.rows if row.topic == topic}
    spec = TokenizerSpec.of(TokenizerSettings())
    with run.log.stage("search"):
        query, rows = query_pattern(settings.query), run.inputs.read("input", layout_of(settings))
        size = settings.sample + len(answered)
        count, keys = search(with_keys(rows), spec, query, size, settings.seed)
        texts = fetch(rows, spec, keys)
    if not count:
        raise InputError(f"No document contains {' or '.join(settings.query)}. Try other words.")
    run.log.console.say("", f"{count:,} documents contain {' or '.join(settings.query)}.")
    fresh = [texts[key] for key in keys if texts[key].digest not in answered]
    return [text.row(topic, "search") for text in fresh[: settings.sample]]
