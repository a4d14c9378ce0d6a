import random
import textwrap

import pytest

from pulib import PUClassifier, TextVectorizer
from pulib.settings.text import TokenizerSettings
from pulib.text.notices import without_notices
from pulib.text.tokenizer import tokenizer_for

TOKENIZER = tokenizer_for(TokenizerSettings())
NOTICE = "Copyright 2026 The Example Times. All rights reserved."
JAPANESE_NOTICE = "無断での複製・転載を禁じます。"
MONTHS = ["January", "Feb.", "March", "Sept"]


def sentences(seed, count=6, japanese=False):
    """Made-up sentences, which no other seed repeats."""
    draw = random.Random(seed)
    if japanese:
        letters = [chr(code) for code in range(0x4E00, 0x5000)]
        return ["".join(draw.choices(letters, k=20)) + "です。" for _ in range(count)]
    words = ("".join(draw.choices("bcdeghiklopruvz", k=5)) for _ in range(9 * count))
    return [" ".join(next(words) for _ in range(9)).capitalize() + "." for _ in range(count)]


def stories(count=30, **options):
    return [" ".join(sentences(seed, **options)) for seed in range(count)]


def letters(texts):
    return ["".join(filter(str.isalnum, text)) for text in texts]


def strip(texts, corpus=None):
    return without_notices(texts, TOKENIZER, corpus and TOKENIZER.count(corpus))


@pytest.mark.parametrize("japanese", [False, True])
@pytest.mark.parametrize("place", [0, 3, 6])
@pytest.mark.parametrize("every", [1, 2, 8])
def test_a_notice_goes_wherever_it_stands_and_however_it_is_set(japanese, place, every):
    notice, draw, texts = JAPANESE_NOTICE if japanese else NOTICE, random.Random(0), []
    for seed in range(30):
        parts = sentences(seed, japanese=japanese)
        if seed % every == 0:
            parts.insert(place, notice)
        forms = [" ".join(parts), textwrap.fill(" ".join(parts), draw.randint(15, 60))]
        texts.append(draw.choice([*forms, "".join(f"<p>{part}</p>" for part in parts)]))
    found, passages = strip(texts)
    assert letters(map(TOKENIZER.readable, found)) == letters(stories(japanese=japanese))
    assert letters(passages) == letters([notice])


@pytest.mark.parametrize(
    "notice",
    [
        "Downloaded from https://example.org/{name}?id={n} on {n} {month} 20{n}. © 20{n} Example.",
        "2026年{n}月{n}日 {n}時配信 例日新聞社 https://example.jp/{name}",
        "(Example)",
        "【例日通信】",
        "Source: Example",
    ],
)
def test_a_notice_may_vary_or_be_short(notice):
    texts = [
        f"{text}\n" + notice.format(n=n + 10, month=MONTHS[n % 4], name=text[:5])
        for n, text in enumerate(stories())
    ]
    assert strip(texts)[0] == stories()


def test_titles_lose_a_notice_that_is_longer_than_they_are():
    licence = " ".join(sentences("licence", 4))
    titles = [sentences(seed, 1)[0] for seed in range(30)]
    assert strip([f"{title} {licence}" for title in titles]) == (titles, [licence])


@pytest.mark.parametrize("distinct", [1, 2, 5])
def test_near_copies_keep_their_story(distinct):
    copies = []
    for n in range(30):
        words = " ".join(sentences(n % distinct, 12)).split()
        words[3 * n] = "changed"
        copies.append(" ".join(words) + " " + sentences(f"byline {n}", 1)[0])
    assert strip(copies) == (copies, [])
    if distinct > 2:
        assert strip([f"{NOTICE} {text}" for text in copies]) == (copies, [NOTICE])


@pytest.mark.parametrize(
    "phrase",
    [
        "said the central bank raised interest rates on",
        "日本銀行は金融政策決定会合で",
        "Shr {n} cts vs {n} cts. Net {n},000 vs {n},500. Revs {n} mln vs {n} mln.",
    ],
)
def test_a_topics_own_phrases_stay(phrase):
    texts = [
        f"{text[:77]} {phrase.format(n=n)} {text[77:].lower()}" for n, text in enumerate(stories())
    ]
    assert strip(texts) == (texts, [])


def test_what_the_corpus_has_too_stays():
    texts = [f"{text} {NOTICE}" for text in stories(60)]
    assert strip(texts[:30], corpus=texts[30:]) == (texts[:30], [])
    copies = [f"{text} Reprinted." for text in texts[:30]]
    assert strip(texts[:30], corpus=copies + stories(60)[30:])[0] == stories()


def test_a_notice_stays_on_as_many_examples_as_documents_like_them():
    texts = [f"{text} {NOTICE}" for text in stories(220)]
    found, _ = strip(texts[:200], corpus=texts[200:] + stories(250)[220:])
    assert 60 < sum(NOTICE in text for text in found) < 100  # 20 of the 50 have it.


@pytest.mark.parametrize("seed", range(3))
def test_mess_changes_no_verdict(seed):
    draw = random.Random(seed)
    general, topical = (" ".join(sentences(name, 20)).lower().split() for name in "ab")

    def article(on_topic):
        words = draw.choices(general, k=40) + draw.choices(topical[:40], k=15 * on_topic)
        return " ".join(draw.sample(words, len(words))).replace(".", "") + "."

    def verdicts(examples, corpus):
        counts = TextVectorizer().fit_transform(strip(examples, corpus)[0] + corpus)
        classifier = PUClassifier().fit(counts, [1] * len(examples) + [0] * len(corpus))
        return classifier.predict(counts[len(examples) :]).tolist()

    examples, corpus = [article(True) for _ in range(30)], [article(n < 40) for n in range(400)]
    messy = [textwrap.fill(f"{text} {NOTICE}", 25) for text in examples]
    pages = [f"<html><body><nav>Home</nav><p>{text}</p></body></html>" for text in corpus]
    assert verdicts(messy, pages) == verdicts(examples, corpus)
    assert sum(verdicts(messy, pages)[:40]) > 30


def test_order_does_not_matter_even_past_the_sample():
    titles = [sentences(seed, 1)[0] for seed in range(1100)]
    texts = [f"{title} {NOTICE}" for title in titles]
    assert strip(texts) == (titles, [NOTICE])
    assert strip(texts[::-1]) == (titles[::-1], [NOTICE])


@pytest.mark.parametrize("odd", ["", "!?", "\ud800", "7", NOTICE])
def test_no_text_is_emptied(odd):
    assert strip([odd]) == ([odd], [])
    assert strip([odd] + [f"{text} {NOTICE}" for text in stories()])[0] == [odd, *stories()]
    assert strip([]) == ([], [])
