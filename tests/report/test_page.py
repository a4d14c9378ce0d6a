import html
import re
import subprocess
import sys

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
        "From 30 examples, pulib flagged 1,234 documents",
        "Like your examples 1,400 a lower bound on the topic 90% interval 1,300 to 1,651",
        "Expected precision 91%",
        "Expected recall 80%",
        "assume that your examples are a random draw",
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


def test_an_audit_outranks_the_models_estimate():
    said = read(classify(topic(audit=AUDIT)))
    assert "Measured total 2,100 are on the topic 90% interval 1,700 to 2,600" in said
    assert "Measured precision 77%" in said
    assert "Measured recall – too few" in said
    assert "200 reviewed rows, 61 of them" in said
    assert "Expected precision" not in said
    assert "lower bound" not in said


def test_an_audit_may_measure_nothing():
    audit = AUDIT | {"precision": None, "total": None}
    assert read(classify(topic(audit=audit), topic())).count("too few reviewed rows") == 3


def test_the_overview_has_a_linked_row_for_each_topic():
    refused = topic(refusal="No.", threshold=None, flagged=0, estimated=None)
    record = classify(topic(), topic(audit=AUDIT), refused, warnings=["topic 1: Look."])
    said, page = read(record), page_of(record)
    assert "topic 1 check 30 1,234 1,400 1,300 to 1,651 91% 80% comet, 彗星" in said
    assert "topic 2 measured 30 1,234 2,100 1,700 to 2,600 77% –" in said
    assert "topic 3 refused 30 0 – – –" in said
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
    assert "Expected" not in said


def test_a_refused_topic_gives_its_reason_and_no_figures():
    said = read(classify(topic(refusal="They share nothing.", threshold=None, flagged=0)))
    assert "Nothing is flagged. They share nothing." in said
    assert "1,400" not in said


def test_no_precision_is_claimed_of_no_finds():
    said = read(classify(topic(flagged=0, surest=[])))
    assert "flagged no documents" in said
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
    assert "Expected" not in said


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
