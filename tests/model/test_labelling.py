import textwrap

import pytest

from pulib.errors import InputError
from pulib.learn.block import Label
from pulib.model.examples import LabelledRow
from pulib.model.identity import Identities
from pulib.model.known import Known
from pulib.model.labelling import Found, label_texts, sample_of, tokenize_rows
from pulib.settings.text import TokenizerSettings
from pulib.text.tokenizer import Tokenizer
from tests.corpora import as_texts, in_words, topical_counts

TOKENIZER = Tokenizer(TokenizerSettings())
NOTICE = "Copyright The Daily Courier. All rights reserved. No part of this may be reproduced."
TEXTS = list(map(in_words, as_texts(topical_counts(documents=300)[0]), range(300)))


def keys(*texts):
    return Identities(TOKENIZER.count(texts)).keys.tolist()


def rows_of(texts, label=Label.EXAMPLE, topic="t"):
    return [LabelledRow(str(number), text, topic, label) for number, text in enumerate(texts)]


def labelled(rows, corpus=TEXTS, found=(), **options):
    said = []
    examples = label_texts(
        rows, TOKENIZER, lambda: sample_of(TOKENIZER.count(corpus)), said.append, found, **options
    )
    return examples, said


def labels(examples, texts, topic=0):
    return Known.of(examples, topic).labels(Identities(TOKENIZER.count(texts))).tolist()


def test_the_key_that_models_store_is_this_sum():
    def mix(value):
        value = (value + 0x9E3779B97F4A7C15) % 2**64
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        value = (value ^ value >> 27) * 0x94D049BB133111EB % 2**64
        return value ^ value >> 31

    def of_word(word):
        return mix(sum(mix(ord(letter)) * mix(place) for place, letter in enumerate(word)))

    short, long = keys("「彗星」、彗星。7", "ab " * 50 + "47")
    assert short % 2**64 == (2 * of_word("彗星") + of_word("7")) % 2**64
    assert long % 2**64 == (50 * (mix(97) + mix(98)) + mix(52) * mix(0) + mix(55) * mix(1)) % 2**64


def test_a_word_may_be_cut_but_no_number_or_short_text_shuffled():
    report = "The forecast for tomorrow is for sunshine in the morning. " * 3 + "High: {}."
    assert keys(report.replace("sunshine", "suns\nhine")) == keys(report)
    assert len(set(keys(report.format(12), report.format(21), "stop it", "post it"))) == 4
    assert keys() == []


@pytest.mark.parametrize("text", [TEXTS[0], "昨夜、彗星の尾を見た。空は晴れていて、風もなかった。"])
def test_a_document_is_the_same_however_it_is_set(text):
    forms = [f'"{text}"', f"「{text}」", textwrap.fill(text, 12), f"<p><b>{text}</b></p>"]
    assert keys(*forms) == keys(text) * 4
    assert keys(f"{text} 2") != keys(text)


def test_texts_with_no_words_are_told_apart():
    assert len(set(keys("。", "！？。", "", "a", "a a"))) == 5


def test_requoted_examples_are_one_document_and_the_corpus_row():
    examples, said = labelled(rows_of([*TEXTS[:5], *(f'"{text}"' for text in TEXTS[:6])]))
    assert (len(examples.documents), said) == (6, [])
    assert labels(examples, TEXTS[:7]) == [1] * 6 + [0]
    assert Identities(TOKENIZER.count(TEXTS)).unlabeled(examples.keys).sum() == len(TEXTS) - 6


def test_format_1_and_answers_go_by_the_exact_text():
    counted = TOKENIZER.count([TEXTS[0], TEXTS[1], f'"{TEXTS[0]}"', f'"{TEXTS[1]}"'])
    known = Known(examples=counted.digests[:1], yes=counted.digests[1:2])
    assert known.labels(Identities(counted)).tolist() == [Label.EXAMPLE, Label.YES, 0, 0]


@pytest.mark.parametrize("leads", [True, False])
def test_a_notice_is_set_aside_and_its_example_is_found_with_it_or_without(leads):
    marked = [f"{text}\n{NOTICE}" for text in TEXTS[:20]]
    examples, (said,) = labelled(rows_of(marked), [*marked, *TEXTS[20:]], leads=leads)
    assert "courier" not in examples.documents.counted.terms.to_pylist()
    assert said.startswith("t: 20 examples share text")
    assert ("Daily Courier" in said) == leads
    assert labels(examples, [marked[0], f'"{marked[1]}"', TEXTS[2], TEXTS[20]]) == [1, 1, 1, 0]


def test_a_notice_that_the_corpus_carries_too_stays():
    marked = [f"{text}\n{NOTICE}" for text in TEXTS]
    examples, said = labelled(rows_of(marked[:20]), marked)
    assert "courier" in examples.documents.counted.terms.to_pylist()
    assert not said


def test_an_example_that_loses_a_notice_stays_one_document():
    marked = [f"{text}\n{NOTICE}" for text in TEXTS[:20]]
    again = rows_of(marked[:1], Label.YES)
    rows = [*rows_of(marked), *rows_of([marked[0], *TEXTS[30:40]], topic="u")]
    examples, _ = labelled(rows, found=[Found(again, tokenize_rows(again, TOKENIZER, True, 0))])
    assert len(examples.documents) == 30
    assert labels(examples, marked[:2], 0) + labels(examples, marked[:2], 1) == [1, 1, 1, 0]


def test_the_corpus_is_sampled_only_for_a_shared_passage():
    assert len(label_texts(rows_of(TEXTS[:20]), TOKENIZER, pytest.fail, pytest.fail).labels) == 20


def test_a_requoted_example_cannot_also_be_negative():
    with pytest.raises(InputError, match="both as positive and as negative"):
        labelled(rows_of(TEXTS[:5]) + rows_of([f'"{TEXTS[0]}"'], Label.NO))


def test_a_keyword_that_a_notice_also_holds_stays_in_every_example():
    texts = [f"{text} courier" for text in TEXTS[:20]] + [f"{t}\n{NOTICE}" for t in TEXTS[20:30]]
    counted = labelled(rows_of(texts))[0].documents.counted
    held = dict(
        zip(*counted.sums().select(["term", "documents"]).to_pydict().values(), strict=True)
    )
    assert held["courier"] == 30
    assert "reproduced" not in held
