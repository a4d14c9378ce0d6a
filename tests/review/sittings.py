"""The review page over the bundled sample, with no Spark. As a program, it serves one."""

import json
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from pulib.formats.file import FileOptions
from pulib.formats.sheet import read_sheet
from pulib.learn.auto import AutoLearner
from pulib.learn.block import Label
from pulib.learn.corpus import MemoryCorpus
from pulib.model.examples import LabelledRow
from pulib.model.labelling import label_texts
from pulib.model.training import build_model
from pulib.review.page.desk import Desk
from pulib.review.page.live_sheet import LiveSheet
from pulib.review.page.server import listen, serving
from pulib.review.page.shelf import Card, Shelf
from pulib.review.page.standing import Learning, LiveModel
from pulib.review.page.views import Sitting
from pulib.settings.commands import ClassifySettings
from pulib.settings.text import TokenizerSettings
from pulib.text.spec import TokenizerSpec
from pulib.text.vocabulary import TermCounts

SAMPLE = files("pulib") / "sample"
ARTICLES, EXAMPLES = (
    [json.loads(line) for line in (SAMPLE / f"{name}.jsonl").read_text("utf-8").splitlines()]
    for name in ("articles", "examples")
)
TRUTH = {article["id"]: article["label"] for article in ARTICLES}
MARKUP = "=1+1 <img src=x onerror=\"document.title='ran'\"> </p><script>alert(1)</script>"
ODD = {"id": "<b>odd</b>", "text": f"<i>zebra</i>\n{MARKUP}", "source": MARKUP}


@cache
def _trained(size):
    articles = [*ARTICLES[:size], ODD]
    spec = TokenizerSpec.of(TokenizerSettings(), frozenset())  # Markup is left in.
    tokenizer = spec.tokenizer()
    rows = [LabelledRow(e["id"], e["text"], e["topic"], Label.EXAMPLE) for e in EXAMPLES]
    examples = label_texts(rows, tokenizer, lambda: None, print)
    counted = tokenizer.count(article["text"] for article in articles)
    both = TermCounts.stack([examples.documents.counted, counted])
    labels = [*examples.labels, *[[0, 0]] * len(articles)]
    learner = AutoLearner(MemoryCorpus.of(both.counts, np.array(labels)), 0)
    model = build_model("auto", learner.fit(), examples, spec, both.terms, {})
    cards = [
        Card.of(a["id"], a["text"], (("source", a["source"]),), "", tokenizer) for a in articles
    ]
    return Shelf.of(cards, counted, model, learner.pool()), model, learner


def sitting_on(sheet, size=None, learns=True, **changes):
    """`changes` are to the shelf."""
    shelf, model, learner = _trained(size)
    settings = ClassifySettings.parse({"positives": "a", "unlabeled": "b", "output": "c"})
    learning = Learning(learner, learner.pool(), settings) if learns else None
    live = LiveModel(replace(shelf, **changes), model, learning, 0, True)
    commands = ["pulib classify --from 'a <b>' --reviewed c.xlsx --output d"]
    return Sitting(Desk(live, LiveSheet(sheet), [0, 1]), commands, fixed="" if learns else "Why.")


@contextmanager
def served(sitting):
    with listen(0) as listener, serving(sitting, listener) as (server, address):
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield address
        finally:
            server.shutdown()


def rows_in(sheet):
    return read_sheet(sheet, sheet.name, FileOptions())


def answers_in(sheet):
    return {row.id: "?" if row.unsure else row.answer for row in rows_in(sheet)}


if __name__ == "__main__":
    with served(sitting_on(Path(sys.argv[1]))) as address:
        print(address, flush=True)
        sys.stdin.read()
