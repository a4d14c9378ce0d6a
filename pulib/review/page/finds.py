"""The finds as `pulib export` would list them, where the page holds the whole corpus."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pulib.formats.finds import Find, write_finds
from pulib.learn.block import Label
from pulib.review.finds import UNCONFIRMED
from pulib.review.page.desk import Desk
from pulib.review.page.standing import LiveModel, Standing


def finds_file(desk: Desk, suffix: str) -> bytes:
    with desk.held():
        desk.refresh()
        desk.catch_up()
        standings = [topic.standing for topic in desk.topics]
    finds = (find for standing in standings for find in _finds(desk.model, standing))
    with TemporaryDirectory() as folder:
        kept = [name for name, _ in desk.shelf.cards[0].kept]
        write_finds(path := Path(folder, f"found{suffix}"), suffix, kept, finds)
        return path.read_bytes()


def _finds(model: LiveModel, standing: Standing) -> Iterator[Find]:
    topic, scores, yes = standing.ranking.topic, standing.scores, standing.labels == Label.YES
    best_first = np.lexsort((-scores, ~yes))
    found = best_first[(yes | standing.flagged)[best_first]]
    unread = best_first[((standing.labels == Label.UNLABELED) & ~standing.flagged)[best_first]]
    rows = np.append(found, unread[: UNCONFIRMED * model.saved.is_uncounted(topic)])
    chances = np.where(yes, 1, topic.estimate.probability_of(scores)) if topic.estimate else None
    terms = model.words(standing.ranking, standing.weights, rows)
    for row, words in zip(rows, terms, strict=True):
        card, chance = model.shelf.cards[row], None if chances is None else float(chances[row])
        answer = "yes" if yes[row] else "" if standing.flagged[row] else "unconfirmed"
        kept = [value for _, value in card.kept]
        yield Find(card.id, topic.name, chance, answer, words, kept, card.text)
