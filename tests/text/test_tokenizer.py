"""The ways in which MeCab loses text, and agreement with a plain rendering."""

import pickle
import re
import shutil
import unicodedata
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import ipadic
import MeCab
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pulib.errors import InputError
from pulib.settings.text import TokenizerSettings
from pulib.text.normalize import normalize
from pulib.text.spec import TokenizerSpec
from pulib.text.tokenizer import NO_TEXT, Tokenizer, tokenizer_for
from pulib.text.vocabulary import TermCounts, choose_vocabulary

DICTIONARIES = ["ipadic", "unidic-lite"]
ANY_TEXT = st.text(st.characters() | st.sampled_from("東京のカ゛ｶﾞ゙…㍿。 \0\ud800"), max_size=60)


def words(text, **options):
    return tokenizer_for(TokenizerSettings(**options)).split([text]).to_lists()[0]


def test_each_document_of_a_mixed_corpus_gets_its_own_treatment():
    tokens = tokenizer_for(TokenizerSettings()).split(["猫が好き", "Naïve mp3-files", "हिन्दी भाषा"])
    assert tokens.to_lists() == [["猫", "が", "好き"], ["naïve", "mp3", "files"], ["हिन्दी", "भाषा"]]


def test_agrees_with_mecab_itself():
    text = "すもももももももものうち。新しい手法を提案し、その有効性を示した。"
    assert words(text) == MeCab.Tagger(f"{ipadic.MECAB_ARGS} -Owakati").parse(text).split()


def test_text_after_a_nul_survives():
    assert words("前半\0後半です") == ["前半", "後半", "です"]


def test_missing_and_blank_texts_have_no_terms():
    counted = tokenizer_for(TokenizerSettings()).count([None, "", " \r\n\u3000", "!"])
    assert counted.counts.nnz == 0
    assert (counted.digests == NO_TEXT).tolist() == [True, True, True, False]


def test_a_lone_surrogate_is_a_space():
    assert words("前\ud800後") == ["前", "後"]


@pytest.mark.parametrize(
    "filler", ["a!" * 80_000, "a" * 40_000, "ア" * 10_000, " " * 70_000, "\ufdfa" * 3000],
    ids=["too long", "latin run", "kana run", "spaces", "expands 18 times"],
)  # fmt: skip
def test_nothing_is_lost_around_a_long_stretch(filler):
    text = f"東京。{filler}。大阪"
    assert "".join(words(text)) == "".join(unicodedata.normalize("NFKC", text).split())


def test_a_long_text_is_cut_between_sentences():
    assert Counter(words("東京は晴れ。" * 2000)) == dict.fromkeys(
        ["東京", "は", "晴れ", "。"], 2000
    )


@pytest.mark.parametrize("space", ["\r", "\u3000", "\xa0", "\u2028", "\x85", "\x1c"])
def test_no_kind_of_space_is_a_term(space):
    assert words(f"東京{space}大阪") == ["東京", "大阪"]


def test_width_and_composition_do_not_matter():
    assert (
        words("ＡＩ２０２４のｶﾞｲﾄﾞか\u3099")
        == words("AI2024のガイドが")
        == ["ai", "2024", "の", "ガイド", "が"]
    )


@pytest.mark.parametrize("dictionary", DICTIONARIES)
def test_base_forms_are_as_written_and_unknown_words_survive(dictionary):
    found = words("東京でホゲピヨを食べた", form="base", dictionary=dictionary)
    assert found == ["東京", "で", "ホゲピヨ", "を", "食べる", "た"]


def test_the_default_dictionary_is_ipadic_even_beside_unidic():
    assert (
        words("外国人参政権")
        == MeCab.Tagger(f"{ipadic.MECAB_ARGS} -Owakati").parse("外国人参政権").split()
    )


@pytest.mark.parametrize("dictionary", DICTIONARIES)
def test_parts_of_speech(dictionary):
    assert words("東京で本を読む", pos=("名詞-固有名詞", "動詞"), dictionary=dictionary) == [
        "東京",
        "読む",
    ]
    assert words("English has no tags", pos="動詞") == ["english", "has", "no", "tags"]


def test_ignored_terms_are_normalised_too():
    assert words("ＡＩと猫", ignore=("Ａｉ", "と")) == ["猫"]


@pytest.mark.parametrize("dictionary", DICTIONARIES)
def test_user_words_stay_whole(dictionary):
    listed = ("ホゲピヨ経済", "ＡＩ戦略", '株,"式')
    found = words(
        "ホゲピヨ経済とAI戦略", user_words=listed, dictionary=dictionary, pos="名詞", form="base"
    )
    assert found == ["ホゲピヨ経済", "ai戦略"]


def test_a_dictionary_in_an_awkward_folder(tmp_path):
    folder = shutil.copytree(
        ipadic.DICDIR,
        tmp_path / "辞書 a,b",
        copy_function=lambda a, b: (tmp_path / b).symlink_to(a),
    )
    options = {"dictionary": str(folder), "user_words": "ホゲピヨ経済"}
    assert words("ホゲピヨ経済の本", **options) == ["ホゲピヨ経済", "の", "本"]
    by_path, by_name = (
        TokenizerSpec.of(TokenizerSettings(dictionary=d)) for d in (str(folder), "ipadic")
    )
    assert by_path.differences(by_name) == []


def test_a_folder_that_is_no_dictionary_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"has no sys\.dic"):
        words("本", dictionary=str(tmp_path))


def test_another_dictionary_than_the_recorded_one_is_refused():
    with pytest.raises(InputError, match=r"The dictionary ipadic is .* made with 0123"):
        TokenizerSpec(TokenizerSettings(), "0123").tokenizer()


def test_a_recipe_travels_after_its_tagger_is_built():
    tokenizer_spec = TokenizerSpec.of(TokenizerSettings())
    tokenizer_spec.tokenizer().split(["本"])
    assert pickle.loads(pickle.dumps(tokenizer_spec)).tokenizer().split(["猫の本"]).to_lists() == [
        ["猫", "の", "本"]
    ]


def test_threads_may_share_a_tokenizer():
    tokenizer, texts = Tokenizer(TokenizerSettings()), ["東京の本", "大阪で食べた"] * 100
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: tokenizer.split([text]).to_lists()[0], texts))
    assert found == [["東京", "の", "本"], ["大阪", "で", "食べ", "た"]] * 100


@settings(derandomize=True, deadline=None, max_examples=300)
@given(ANY_TEXT)
def test_normalising_is_nfkc_and_lower_case(text):
    visible = re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff\xad\u200b\u2060\ufeff]", " ", text)
    assert normalize(text) == " ".join(unicodedata.normalize("NFKC", visible).lower().split())


@settings(derandomize=True, deadline=None)
@given(st.lists(ANY_TEXT | st.none(), max_size=6))
def test_any_texts_keep_their_rows_and_their_letters(texts):
    tokenizer = tokenizer_for(TokenizerSettings())
    lists, counted = tokenizer.split(texts).to_lists(), tokenizer.count(texts)
    assert len(lists) == counted.counts.shape[0] == len(texts)
    for text, tokens, row in zip(texts, lists, counted.counts.toarray(), strict=True):
        assert [*filter(str.isalnum, "".join(tokens))] == [
            *filter(str.isalnum, tokenizer.searchable(text))
        ]
        assert +Counter(dict(zip(counted.terms.to_pylist(), row, strict=True))) == Counter(tokens)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.text("aB7é_.- \n\t", max_size=12), max_size=6))
def test_english_words_are_the_runs_of_letters_and_digits(texts):
    tokens = tokenizer_for(TokenizerSettings(), frozenset()).split(texts)
    expected = [re.findall("[a-z0-9é]+", text.lower()) for text in texts]
    assert tokens.to_lists() == expected
    assert tokens.terms.to_pylist() == sorted({word for words in expected for word in words})


def test_counts_move_between_vocabularies():
    tokenizer = tokenizer_for(TokenizerSettings())
    counted = TermCounts.stack([tokenizer.count(["c a c"]), tokenizer.count(["b c", "d"])])
    assert counted.encode(pa.array(["a", "c", "z"])).toarray().tolist() == [
        [1, 2, 0],
        [0, 1, 0],
        [0, 0, 0],
    ]
    chosen = choose_vocabulary(counted.sums(), 3, first=pa.array(["d"]))
    assert chosen.to_pydict() == {
        "term": ["a", "c", "d"],
        "occurrences": [1, 3, 1],
        "documents": [1, 2, 1],
    }
