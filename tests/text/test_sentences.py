import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pulib.text.sentences import find_sentences, plain


def split(text):
    return [text[start:end] for start, end in find_sentences(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "雑音に弱い。|そこで改良する。",
        "雑音に弱い．|そこで改良する．",
        "雑音に弱い.|そこで改良する.",
        "手法がある[1].|しかし遅い.",
        "使うのは BERT．|GPT は使わない．",
        "精度は0．95，再現率は 0.8 だった．|3 件を示す．",
        "相関は 0. 82 だった。",
        "彼は「難しい。無理だ。」と言う。|次に進む。",
        "会議（以下「会議」という。）を置く。|次に進む。",
        "閉じない「括弧がある。|それでも切る。",
        "なぜか？という問いがある。|本当だろうか？|調べる。",
        "Lee et al. の手法，e.g. BERT を使う．|速い．",
        "行の途中で\n切れた文。|\n次の文。",
        "1．はじめに述べる．|2．次に述べる．1）",
        "題名|\n\n本文である。",
        "Lee et al. (2020) use e.g. BERT in Fig. 2.| It is slow.",
        "GPT-3.5 scores 0.95 vs. 0.90, i.e. More.| No. 5 wins.",
        "J. Smith of the U.S. Army grew E. coli.| It lived.",
        "It grows with k.| We use XLM-R.| It doesn't.| We stop.",
        "Cats, dogs, etc. are pets.| So are mice, etc.| Fish are not.",
        'He said "Stop."| Then he left.',
        "He said “Stop. Now.”| Then he left (see Sec. 3. It is short).| Why?| Nobody knows!",
        "A line ends\nin the middle.|\nThe next one starts.",
        "A double-spaced line\n\ngoes on.",
        "We train a model.| mBERT is worse.",
        "A PDF lost the space.|We mend that.",
        "See https://example.org/a.html?q=1 and x.y for more.",
        "Sensors are common.[1]| They drift.[2,3]| Why?[4-6][9]| We ask.",
        "Sensors are common.1| They drift in ICUs (often).2,3| So do clocks.⁴˒⁵| We ask.",
        "Smith et al.[3] Showed it in Fig.2 Left, on v2.1 Beta.",
        "広く使われる。[1]|しかし遅い。|[2]では速い。",
        "AIM: Drift is unexplained.|METHODS: We saw 40%.|Main results: It fell in 2019.|We stop.",
        "BACKGROUND: Drift|\nMETHODS: We filter it.",
        "Many lack vitamin D.| However, few lack vitamin C.| Tea is at 4 K.| Ice forms.",
        "Falls are common in the U.S.| However, the U.S. Army and Acme Inc. have few.",
        "It was shown by Lee et al.| The proof is by K. He et al. and J. A. Smith.",
        "A. The first item.| B. The second, e.g. The Times.",
        "It was measured in 2019.| 45 sites scored 0. 82 on average.",
        "Falls at St. Mary Hospital rose from Jan. 2020 (Phys. Rev. D) to Dec.| We ask why.",
        "The thing is . . . I forgot.",
        "対象はビタミンD．|しかし，著者はJ．スミスだ．",
    ],
)
def test_sentences_end_at_the_bars(marked):
    assert split(marked.replace("|", "")) == [piece.strip() for piece in marked.split("|")]


def test_a_model_of_format_1_keeps_its_cuts():
    text = "Many lack vitamin D. However, St. Mary helps."
    assert find_sentences(text, frozenset()) == [(0, 33), (34, 45)]


def test_offsets_count_characters_of_the_original():
    assert find_sentences("  𠮷野家だ。 Ｏｋ！\n") == [(2, 7), (8, 11)]


@pytest.mark.parametrize("blank", ["", " \n\n\u3000"])
def test_a_blank_text_has_no_sentence(blank):
    assert find_sentences(blank) == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("あ文aA1 \n.．。!?「」()“”\"'"))
def test_sentences_are_in_order_and_lose_only_white_space(text):
    edges = [edge for span in find_sentences(text) for edge in span]
    assert edges == sorted(edges)
    assert all(sentence and sentence == sentence.strip() for sentence in split(text))
    assert "".join("".join(split(text)).split()) == "".join(text.split())


def test_styles_of_punctuation_look_alike():
    assert {plain(text) for text in ("だが、困難。", "だが，困\r\n難．", "だが,困難. ")} == {
        "だが、困難"
    }
