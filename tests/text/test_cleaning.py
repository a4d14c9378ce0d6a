"""Text as it arrives gives the terms of the same text when clean, and format 1 stays as it was."""

import hashlib
import html
import textwrap

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pulib.settings.text import TokenizerSettings
from pulib.text.documents import Documents
from pulib.text.spec import TokenizerSpec
from pulib.text.tokenizer import NO_TEXT, tokenizer_for

TOKENIZER = tokenizer_for(TokenizerSettings())
STORY = "The council voted on Tuesday to rebuild the old bridge over the river. " * 4 + "It opens."
MENU = '<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>'
ENGLISH = st.lists(st.sampled_from(["bridge", "R&D", "a<b", "x>y", "well-known", "Río", "12."]))
JAPANESE = st.lists(st.sampled_from(["問題の", "解決は", "困難だ。", "データを", "集める、"]))
PROSE = (ENGLISH.map(" ".join) | JAPANESE.map("".join)).filter(bool)


def words(text, **options):
    return tokenizer_for(TokenizerSettings(**options)).split([text]).to_lists()[0]


def page(body, title=""):
    head = f"<head><title>{title}</title><style>p{{margin:0}}</style><script>a<b</script></head>"
    return f"<!DOCTYPE html><html>{head}<body>{MENU}{body}<footer>Imprint</footer></body></html>"


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (page(f"<article><p>{STORY}</p></article><aside>Most read</aside>"), STORY),
        (page(f"<div><p>{STORY}</p></div><div id='comments'><p>First!</p></div>"), STORY),
        (page("<p>Closed today.</p>"), "Closed today."),
        (page(f'<div class="sidebar"><p>{STORY}</p></div>'), STORY),
        (page(f'<div role="main">Menu</div><p>{STORY}</p>'), f"Menu\n\n{STORY}"),
        (page("<p>It opens.</p>", "A new bridge | Post"), "A new bridge\n\nIt opens."),
        (page("<h1>A bridge</h1><p>It opens.</p>", "A bridge - Post"), "A bridge\n\nIt opens."),
        (page("<div id='app'></div>", "A new bridge"), "A new bridge"),
        ("A column\n\n" + page("<p>It opens.</p>"), "A column\n\nIt opens."),
        (page("<p><ruby>漢<rp>(</rp><rt>かん</rt></ruby>字の問\n  題</p>"), "漢字の問題"),
        (page("<div>" * 30_000 + "Deep"), "Home Sport\n\nDeep\n\nImprint"),
        ("<jats:p>CO<jats:sub>2</jats:sub> up.</jats:p><jats:p>Why?</jats:p>", "CO2 up.\n\nWhy?"),
        ("<sec><title>Aim</title><p>If a<b and c>d</p></sec>", "Aim\n\nIf a<b and c>d"),
        ("<p>Ask <ann@example.org> of <IBM>.", "Ask <ann@example.org> of <IBM>."),
        ('One<br>two<BR>3 <img src="a.png" alt="a>b"><!-- <p>no</p> -->', "One\n\ntwo\n\n3"),
        ("&lt;p&gt;Q&amp;amp;A&lt;/p&gt;", "Q&A"),
        ("<![CDATA[It&#8217;s <em>new</em>]]>", "It’s new"),
        ("ACME &lt;ACM> &amp; sons", "ACME <ACM> & sons"),
    ],
    ids=range(18),
)  # fmt: skip
def test_markup_is_read_as_a_reader_sees_it(source, shown):
    assert TOKENIZER.readable(source) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Burlington <BR> and Phillips <P> bid for PHILLIPS<P> and <Acme Holdings Ltd>.",
        "In article <1993.a@b.edu> Ann <ann@example.org> writes:\n> no </sarcasm>",
        "For p<0.05 and a<b, c>d; <x|y> = 0.",
        "#include <time.h>\nList<String> a; if (a<b && c>d) x = &y;",
        "AT&T; R&D; https://example.org/?a=1&copy=2&reg=3",
        "Use the <p> tag, the <br> tag or an <html> element.",
        "<速報> 株価 <続報>",
    ],
)
def test_plain_text_stays_as_it_is(text):
    assert TOKENIZER.readable(text) == text


@pytest.mark.parametrize(
    ("typeset", "clean"),
    [
        ("この問題の解\n決は困 \r\n  難\fだ", "この問題の解決は困難だ"),
        ("classi-\nfication Bay\u2010 \r\n esian NET-\nWORKS", "classification bayesian networks"),
        ("well-\nknown rule-\nbased x-\nray anti-\nNazi", "well known rule based x ray anti nazi"),
        ("end-to-\nend-user short-\ner thresh-\nold", "end to end user shorter threshold"),
        ("a pay-\nroll, or pay-roll", "a pay roll or pay roll"),
        ("社⻑は⻄日本の⺠間の⿊い⼾を⾒る", "社長は西日本の民間の黒い戸を見る"),
        ("cardio\xadvascular recon\xad\nstruc\u200btion", "cardiovascular reconstruction"),
        ("テ゛ータとハ ゜ンとカ \u3099スとﾃ゛ｰﾀ", "データとパンとガスとデータ"),
        ("葛\U000e0100飾区の神\ufe00社", "葛飾区の神社"),
        ("Schr¨odinger’s na¨ıve ﬁt, don´t", "Schrödinger’s naïve fit, don´t"),
    ],
)  # fmt: skip
def test_typeset_text_has_the_terms_of_clean_text(typeset, clean):
    assert words(typeset) == words(clean)


@pytest.mark.parametrize("gap", [" ", "\n\n", "\r\n\r\n", "\n\u3000"])
def test_a_space_or_a_new_paragraph_still_parts_japanese_words(gap):
    assert words(f"解{gap}決") == ["解", "決"]


@pytest.mark.parametrize(
    "placeholder",
    [
        " [No abstract available]",
        "\n\nNo abstract available.",
        ". Abstract not available",
        "\n\nThis article has no abstract.",
        "\n\nN/A",
        "\n\n[removed]",
        "（抄録なし）",
    ],
)
def test_a_placeholder_adds_no_term(placeholder):
    assert words("Falls at home" + placeholder) == ["falls", "at", "home"]


@pytest.mark.parametrize(
    "text", ["There is no abstract art", "Ions (Na)", "Data were\nnot available to us"]
)
def test_the_same_words_in_prose_are_kept(text):
    assert words(text) == text.lower().replace("(", "").replace(")", "").split()


@pytest.mark.parametrize(
    ("text", "options", "left"),
    [
        ("毎日新聞社の新聞", {"ignore": "毎日新聞社"}, "の 新聞"),
        ("人工知能と知能と人工芝", {"ignore": "人工知能", "pos": "名詞"}, "知能 人工芝"),
        ("東京都と京都", {"ignore": "京都"}, "東京 都 と"),
        ("パンを食べた", {"ignore": "食べた", "form": "base"}, "パン を"),
        ("MP3とCOVID-19の本", {"ignore": ("ｍｐ３", "covid-19")}, "と の 本"),
        ("E-mail mail in New\n York, new", {"ignore": ("e-mail", "new york")}, "mail in new"),
        ("the rapist, therapist", {"ignore": "therapist"}, "the rapist"),
    ],
)  # fmt: skip
def test_a_word_is_ignored_as_it_was_typed(text, options, left):
    assert words(text, **options) == left.split()


def test_an_ignored_phrase_does_not_span_documents():
    tokens = tokenizer_for(TokenizerSettings(ignore="new york")).split(["new", "", "york new"])
    assert tokens.to_lists() == [["new"], [], ["york", "new"]]


@settings(derandomize=True, deadline=None)
@given(PROSE, st.integers(12, 40))
def test_neither_markup_nor_wrapping_changes_a_term(text, width):
    marked = f"<p>{html.escape(text)}</p>"
    for form in (marked, page(marked), textwrap.fill(text, width)):
        assert words(form) == words(text)


def test_leads_show_the_text_and_an_empty_page_has_none():
    table = pa.table({"text": [page("<p>It opens.</p>"), page(""), None]})
    documents = Documents.of(table, TOKENIZER, leads=True)
    assert documents.rows["lead"].to_pylist() == ["It opens.", "", ""]
    assert (documents.counted.digests == NO_TEXT).tolist() == [False, True, True]


def test_format_1_cleans_nothing_and_has_the_same_digests():
    facts = TokenizerSpec.of(TokenizerSettings(ignore="p b")).to_json()
    assert TokenizerSpec.from_json(facts).tokenizer().searchable("<p>A</p>") == "a"
    del facts["cleaning"]
    old, text = TokenizerSpec.from_json(facts).tokenizer(), "<p>Bri-\ndg\xade</p> b [No abstract]"
    assert old.split([text]).to_lists() == [["p", "bri", "dg", "e", "p", "b", "no", "abstract"]]
    hashed = hashlib.sha256(b"<p>bri- dg e</p> b [no abstract]").digest()
    expected = int.from_bytes(hashed[:8], signed=True)
    assert old.digest(text) == TOKENIZER.digest(text) == expected
    assert TOKENIZER.count([text]).digests.tolist() == [expected]
