"""Draw a sheet from the documents that hold some words."""

from pulib.errors import InputError
from pulib.formats.sheet import SheetRow
from pulib.inputs.corpus import layout_of
from pulib.inputs.given import Inputs
from pulib.model.answers import Answers
from pulib.model.examples import ONLY_TOPIC
from pulib.review.draw import fetch, search, with_keys
from pulib.runs.log import Log
from pulib.settings.review import ReviewSettings
from pulib.settings.text import TokenizerSettings
from pulib.text.query import query_pattern
from pulib.text.spec import TokenizerSpec


def sample_matches(
    inputs: Inputs, settings: ReviewSettings, answers: Answers, log: Log
) -> list[SheetRow]:
    (topic,) = settings.topic or [ONLY_TOPIC]
    answered = {row.digest for row in answers.rows if row.topic == topic}
    spec = TokenizerSpec.of(TokenizerSettings())
    with log.stage("search"):
        query, rows = (
            query_pattern(settings.query),
            with_keys(inputs.read("input", layout_of(settings))),
        )
        count, keys = search(rows, spec, query, settings.sample + len(answered), settings.seed)
        texts = fetch(rows, spec, keys)
    if not count:
        raise InputError(f"No document contains {' or '.join(settings.query)}. Try other words.")
    log.console.say("", f"{count:,} documents contain {' or '.join(settings.query)}.")
    fresh = [texts[key] for key in keys if texts[key].digest not in answered]
    return [text.row(topic, "search") for text in fresh[: settings.sample]]
