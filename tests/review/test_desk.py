import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from pulib.errors import InputError
from pulib.formats.sheet import SheetRow, Stratum, write_sheet
from pulib.learn.block import Label
from pulib.model.answers import Answers
from pulib.review.page.finds import finds_file
from tests.review.sittings import ARTICLES, TRUTH, answers_in, rows_in, sitting_on


@pytest.fixture
def path(tmp_path):
    return tmp_path / "answers.csv"


def answer_truly(desk, topic, times, order="teach", searched=False):
    for _ in range(times):
        with desk.held():
            digest = desk.question(topic, order)
            reply = "yes" if TRUTH.get(desk.card(topic, digest).id) == topic.name else "no"
            desk.answer(topic, digest, reply, searched)


def caught_up(desk):
    with desk.refitting(), desk.held():
        desk.catch_up()


def test_answers_narrow_the_count_of_their_own_topic_and_a_restart_agrees(path):
    desk = sitting_on(path).desk
    topic, other = desk.topics
    before, untouched = topic.standing.figures.total, other.standing
    answer_truly(desk, topic, 40, "best")
    caught_up(desk)
    after = topic.standing.figures.total
    assert after.high - after.low < before.high - before.low
    assert after.low <= list(TRUTH.values()).count(topic.name) <= after.high
    assert other.standing is untouched
    assert sitting_on(path).desk.topics[0].standing.figures.total == after


def test_a_refit_does_not_swap_the_document_that_is_being_read(path):
    desk = sitting_on(path).desk
    answer_truly(desk, topic := desk.topics[0], 5)
    shown = desk.question(topic, "teach")
    caught_up(desk)
    assert desk.question(topic, "teach") == shown


def test_undoing_every_answer_restores_the_ranking_even_after_a_restart(path):
    desk = sitting_on(path).desk
    scores, first = desk.topics[0].standing.scores, desk.question(desk.topics[0], "teach")
    answer_truly(desk, desk.topics[0], 3)
    desk = sitting_on(path).desk
    (topic, _) = desk.topics
    assert not np.allclose(topic.standing.scores, scores)
    with desk.held():
        assert [bool(desk.undo(topic)) for _ in range(4)] == [True, True, True, False]
    caught_up(desk)
    assert np.allclose(topic.standing.scores, scores)
    assert desk.question(topic, "teach") == first
    assert set(answers_in(path).values()) == {None}


def test_answers_reached_by_search_train_as_picked(path):
    desk = sitting_on(path).desk
    answer_truly(desk, desk.topics[0], 1, "best", searched=True)
    answer_truly(desk, desk.topics[0], 1, "best")
    labels = [row.label for row in Answers(rows_in(path)).training_rows()]
    assert labels == [Label.PICKED, Label.YES]


def test_a_sheets_blank_rows_come_first_and_an_audit_does_not_train(path):
    shelf, stratum = sitting_on(path).desk.shelf, Stratum(1, 161, 1, 0, 161, 1)
    rows = [
        SheetRow("astronomy", shelf.cards[n].text, shelf.cards[n].id, "audit", int(digest), stratum)
        for n, digest in enumerate(shelf.digests[:4])
    ]
    gone = SheetRow("astronomy", "No longer in the corpus", "gone", "teach", 7)
    write_sheet(path, ".csv", [replace(rows[0], unsure=True), *rows[1:], gone])
    desk = sitting_on(path).desk
    scores = (topic := desk.topics[0]).standing.scores
    answer_truly(desk, topic, 4, "best")
    caught_up(desk)
    assert list(answers_in(path).values()) == [
        "?",
        True,
        False,
        TRUTH["article-004"] == "astronomy",
        False,
    ]
    assert np.allclose(topic.standing.scores, scores)


def test_an_answer_leaves_unread_the_documents_that_it_stood_for(path):
    tenfold = np.full(len(ARTICLES) + 1, 10.0)
    desk = sitting_on(path, learns=False, stands_for=tenfold).desk
    before = (topic := desk.topics[0]).standing.figures
    answer_truly(desk, topic, 10, "best")
    caught_up(desk)
    lost = before.unread.estimate - topic.standing.figures.unread.estimate
    assert 5 < lost <= 10


def test_an_earlier_rounds_answer_is_not_asked_and_cannot_be_gainsaid(path):
    given = np.full((len(ARTICLES) + 1, 2), Label.NO)
    desk = sitting_on(path, given=given).desk
    assert desk.question(desk.topics[0], "best") is None
    with pytest.raises(InputError), desk.held():
        desk.answer(desk.topics[0], int(desk.shelf.digests[0]), "yes", True)


def test_the_download_has_the_last_answer_and_the_confirmed_first(path):
    desk = sitting_on(path).desk
    topic, ids = desk.topics[0], []
    with desk.refitting():
        for reply in ("no", "yes"):
            with desk.held():
                ids.append(desk.card(topic, digest := desk.question(topic, "best")).id)
                desk.answer(topic, digest, reply, False)
        found = list(csv.DictReader(io.StringIO(finds_file(desk, ".csv").decode("utf-8-sig"))))
    assert (found[0]["id"], found[0]["answer"]) == (ids[1], "yes")
    assert ids[0] not in [row["id"] for row in found]
    assert np.mean([TRUTH[row["id"]] == row["topic"] for row in found]) > 0.85
    assert {row["topic"] for row in found} == {each.name for each in desk.topics}
