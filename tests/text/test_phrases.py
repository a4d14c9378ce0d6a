import pyarrow as pa

from pulib.settings.text import TokenizerSettings
from pulib.text.phrases import Phrases, as_written, is_readable
from pulib.text.tokenizer import tokenizer_for


def phrases_of(texts):
    return Phrases(tokenizer_for(TokenizerSettings()).split(texts))


def held(texts):
    phrases = phrases_of(texts)
    names = phrases.names()
    return [set(names.filter(row > 0).to_pylist()) for row in phrases.encode(names).toarray()]


def test_no_pair_crosses_from_one_sentence_to_the_next():
    assert held(["Limited data", "", "Go"]) == [
        {"limited", "data", "limited data"}
        | {"<stem> limit", "<stem> data", "<start> limited", "data <end>"},
        set(),
        {"go", "<stem> go", "<start> go", "go <end>"},
    ]


def test_the_last_six_japanese_words_are_also_endings():
    (names,) = held(["私 は 猫 と 犬 が 好き だ"])
    endings = {name.removeprefix("<ending> ") for name in names if name.startswith("<ending>")}
    assert endings == {"猫", "と", "犬", "が", "好き", "だ"}
    assert "<stem> 好" in names


def test_a_phrase_counts_once_and_an_unknown_one_not_at_all():
    counts = phrases_of(["no " * 256, "yes"]).encode(pa.array(["maybe", "no", "no no"]))
    assert counts.toarray().tolist() == [[0, 1, 1], [0, 0, 0]]


def test_only_words_and_pairs_are_readable():
    names = pa.array(["hard", "が 、", "、", "<stem> hard", "hard <end>"])
    assert is_readable(names).tolist() == [True, True, False, False, False]
    assert as_written(names).to_pylist()[1:4] == ["が、", "、", "<stem> hard"]
