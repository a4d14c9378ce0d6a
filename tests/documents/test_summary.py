import pytest

from pulib.documents.summary import topic_lines
from pulib.record.scores import TopicResult
from tests.report.records import paper_topic, topic


def test_with_no_answers_it_leads_with_the_range_and_says_how_to_narrow_it():
    assert topic_lines(TopicResult(**topic())) == [
        "1,300 to 1,651 documents on the topic, besides your 30 examples.",
        "1,234 flagged, with precision 91% (70% to 95%) and recall 80% (60% to 90%). "
        "Ranges are 90% intervals.",
        "To narrow the ranges, answer a sheet from `pulib review`.",
        "Top terms: comet, 彗星",
    ]


@pytest.mark.parametrize(
    ("held", "ending"),
    [(0, "."), (2, ", besides 2 of your examples."), (31, ", besides your 30 examples.")],
)
def test_of_new_documents_it_names_only_the_examples_among_them(held, ending):
    first, *_ = topic_lines(TopicResult(**topic(scored_examples=held)))
    assert first == f"1,300 to 1,651 documents on the topic{ending}"


def test_with_everything_answered_nothing_is_in_doubt():
    sure = {"precision": 1, "recall": 1, "f1": 1}
    record = topic(
        flagged=17,
        estimated_positives=17,
        estimated_positives_interval=[17, 17],
        estimated=sure | {"precision_interval": [1, 1], "recall_interval": [1, 1]},
        unread_positives=[0, 0, 0],
        settled=True,
        reviewed={"yes": 17, "no": 43},
    )
    assert topic_lines(TopicResult(**record))[:4] == [
        "17 documents on the topic, besides your 30 examples.",
        "17 flagged, with precision 100% and recall 100%. Ranges are 90% intervals.",
        "You answered 17 yes and 43 no. Still unread on the topic: nothing.",
        "More answers are unlikely to change the result.",
    ]


def test_an_audit_is_all_that_measures_a_papers_method():
    audit = {"rows": 9, "positives": 4, "precision": [0.7, 0.5, 0.9], "recall": None}
    assert topic_lines(TopicResult(**paper_topic(audit=audit | {"total": [8, 5, 30]})))[:2] == [
        "1,234 flagged, from 30 examples.",
        "Measured on 9 audit rows: 8 (5 to 30) on the topic, precision 70% (50% to 90%).",
    ]
