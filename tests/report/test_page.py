import html
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pulib.text.documents import LEAD_CHARACTERS
from tests.report.records import (
    classify,
    document,
    evaluate,
    everywhere,
    page_of,
    paper_topic,
    run,
    score,
    topic,
)

AUDIT = {
    "rows": 200,
    "positives": 61,
    "precision": [0.77, 0.7, 0.84],
    "recall": None,
    "total": [2100.4, 1700, 2600],
}


def read(record):
    """What the page says, without its tags."""
    body = re.sub("</?(b|bdi|mark|code)( [^>]*)?>", "", page_of(record).split("<body>")[1])
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


@pytest.mark.parametrize("command", ["tokenize", "terms"])
def test_some_commands_have_no_report(command):
    assert page_of(run(command)) is None


def test_the_answer_comes_first_with_what_it_assumes():
    said = read(classify())
    in_order = [
        "Rows with no text: 1.",
        "Besides your 30 examples, the topic has 1,300 to 1,651 documents. pulib flagged 1,234.",
        "On the topic 1,300 to 1,651 90% interval; the best guess is 1,400",
        "Precision 91% of the flagged are on the topic 90% interval 70% to 95%",
        "Recall 80% of the topic is flagged 90% interval 60% to 90%",
        "To narrow the ranges, answer a sheet from pulib review.",
        "Threshold 0.25",
        "comet 彗星",
        "a-1 score 0.900 A Comet passed the Sun. Clue words: comet orbit",
        "b-1 score 0.260 flagged",
        "b-2 score 0.240 not flagged",
        "c-1 score -0.300 A recipe for soup.",
        "Corpus Examples Flagged wire 6,000 28 1,234 朝刊 3,999 2 0",
        "By month",
        "read 1.5 s train 4.5 s in all 6.0 s",
        "news.csv where year > 2025",
    ]
    places = [said.index(each) for each in in_order]
    assert places == sorted(places)


def test_with_answers_it_says_what_is_unread_and_when_to_stop():
    answered = {"reviewed": {"yes": 60, "no": 40}, "unread_positives": [1340.2, 1240, 1590.7]}
    said = read(classify(topic(**answered)))
    assert "the topic has about 1,400 documents (1,300 to 1,651)." in said
    assert "Flagged 1,234 of 9,999, with the 60 that you answered yes" in said
    assert "Still unread on the topic: about 1,340 documents (1,240 to 1,591)." in said
    assert "answer another sheet" in said
    said = read(classify(topic(**answered, settled=True)))
    assert "More answers are unlikely to change the result." in said
    assert "narrow" not in said


def test_an_audit_stands_beside_the_estimate():
    said = read(classify(topic(audit=AUDIT | {"total": [1800, 1500, 2600]})))
    assert "On the topic 1,800 1,500 to 2,600 Precision 77% 70% to 84% Recall – the audit" in said
    assert "200 random rows that never trained the model, 61 of them" in said
    assert "Precision 91%" in said
    assert "The estimates agree with the audit" in said


def test_an_estimate_that_the_audit_rules_out_is_named_and_has_no_curve():
    said = read(classify(topic(audit=AUDIT, settled=True)))
    assert "The audit rules out the estimated count." in said
    assert "unlikely to change" not in said
    assert "What another threshold" not in said


def test_a_released_record_claims_only_what_it_holds():
    stored = Path(__file__).parents[1] / "stored/format-1/auto/run.json"
    said = read(json.loads(stored.read_bytes()))
    assert "An earlier pulib made these estimates." in said
    assert re.search(r"Precision \d+% of the flagged are on the topic Recall", said)
    assert not re.search("unread on|narrow|unlikely to change|lower bound", said)


def test_the_overview_has_a_linked_row_for_each_topic():
    refused = topic(refusal="No.", threshold=None, flagged=0, estimated=None)
    record = classify(topic(), topic(audit=AUDIT), refused, warnings=["topic 1: look here."])
    said, page = read(record), page_of(record)
    assert (
        "topic 1 check 30 1,300 to 1,651 1,234 91% (70% to 95%) 80% (60% to 90%) comet, 彗星"
        in said
    )
    assert (said.count("topic 1: look here."), said.count("Look here.")) == (1, 1)
    assert "topic 2 check audited 30 1,300 to 1,651" in said
    assert "topic 3 refused 30 – 0 – –" in said
    targets = set(re.findall('href="#(.*?)"', page))
    assert len(targets) == 4
    assert targets <= set(re.findall(' id="(.*?)"', page))


def test_the_papers_methods_claim_no_estimate_and_pebl_shows_its_rounds():
    rounds = [
        {"negatives": 2000, "added": 2000, "passes": 4, "seconds": 1.0},
        {"negatives": 2700, "added": 700, "passes": 2, "seconds": 0.5},
    ]
    said = read(classify(paper_topic(rounds=rounds, negatives=2700), method="pebl"))
    assert "1 2,000 2,000 4 1.0 2 2,700 700 2 0.5" in said
    assert "does not estimate" in said
    assert "Precision" not in said


def test_a_refused_topic_gives_its_reason_and_no_figures():
    said = read(classify(topic(refusal="They share nothing.", threshold=None, flagged=0)))
    assert "Nothing is flagged. They share nothing." in said
    assert "1,400" not in said


def test_no_precision_is_claimed_of_no_finds():
    said = read(classify(topic(flagged=0, surest=[])))
    assert "pulib flagged none" in said
    assert "91%" not in said


def test_a_score_that_rounds_to_the_threshold_takes_no_side():
    tied = topic(threshold=0.12346, borderline=[document("t", 0.1235, "")])
    assert "at the threshold" in read(classify(tied))


def test_score_compares_with_training():
    said = read(score())
    assert "7.2% of their words are unknown to the model, where about 2.0%" in said
    assert "topic 1 12.3% 4.5% 0.31" in said


def test_an_empty_day():
    said = read(score(topic(flagged=0), counts={"documents": 0, "empty": 0}))
    assert "no documents with text to score" in said
    assert "Precision" not in said


def test_without_snippets_ids_and_clue_words_remain():
    said = read(classify(topic(surest=[document("a-1", 0.9, "", "comet")])))
    assert "a-1 score 0.900 Clue words: comet" in said


def test_only_a_snippet_that_was_cut_ends_in_an_ellipsis():
    found = [document(1, 1, "x" * LEAD_CHARACTERS), document(2, 1, "y" * (LEAD_CHARACTERS - 1))]
    assert re.findall("(.)…", read(classify(topic(surest=found)))) == ["x"]


def test_every_warning_is_shown():
    warnings = [f"Warning {number}." for number in range(9)]
    said = read(classify(warnings=warnings))
    assert all(warning in said for warning in warnings)


def test_evaluate():
    said = read(evaluate())
    assert "The highest F is 0.750, by auto." in said
    assert "hard 1.000 0.250 0.400 0.350 70 2,730 auto 0.600 1.000 0.750 0.700 70 –" in said
    assert "sci.space 150 0.50 0.50 / 0.50 0.40 1.00 / 0.25" in said
    assert page_of(evaluate()).count("<svg") == 2


@pytest.mark.parametrize("sweeps", [{}, {"alpha": [], "soft_negatives": []}])
def test_evaluate_without_sweeps(sweeps):
    assert "settings change" not in read(evaluate(sweeps=sweeps))


@pytest.mark.parametrize("text", ["<u>x</u>", "\"'><u a='", "&lt;u {{ 7 * 7 }} {0} %s"])
def test_users_text_stays_text(text):
    for record, plain in zip(everywhere(text), everywhere("PLAIN"), strict=True):
        assert re.findall("</?[a-z]+", page_of(record)) == re.findall("</?[a-z]+", page_of(plain))
        assert read(record) == read(plain).replace("PLAIN", text)


def test_rendering_imports_nothing_slow():
    code = "import sys, pulib.report; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"jinja2" in loaded.split()
    assert not {b"pyspark", b"sklearn", b"pandas"} & set(loaded.split())
