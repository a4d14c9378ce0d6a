"""Undo what typesetting does to words, as in text from a PDF."""

import re
import unicodedata

from pulib.text.japanese import IN_SENTENCES

# NFKC leaves the CJK Radicals Supplement alone, and gives the last four their Chinese forms.
_RADICALS = (
    "⺃乚 ⺅亻 ⺉刂 ⺎兀 ⺏尣 ⺐尢 ⺒巳 ⺓幺 ⺔彑 ⺖忄 ⺘扌 ⺙攵 ⺛旡 ⺝月 ⺞歺 ⺟母 ⺠民 "
    "⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺦丬 ⺨犭 ⺩王 ⺫罒 ⺭礻 ⺮竹 ⺯糹 ⺱罓 ⺲罒 ⺹耂 ⺽臼 ⺾艹 ⺿艹 "
    "⻀艹 ⻁虎 ⻂衤 ⻃覀 ⻄西 ⻆角 ⻊足 ⻌辶 ⻍辶 ⻏阝 ⻑長 ⻒镸 ⻖阝 ⻗雨 ⻘青 ⻝食 ⻞飠 "
    "⻟飠 ⻡首 ⻣骨 ⻤鬼 ⻨麦 ⻩黄 ⻫斉 ⻭歯 ⻯竜 ⻱龜 ⻲亀 ⼾戸 ⾭青 ⿈黄 ⿊黒 "
)
_KANJI_OF = {pair[0]: pair[1] for pair in _RADICALS.split()}
_COMBINING = {
    "゛": "\u3099",
    "゜": "\u309a",
    "ﾞ": "\u3099",
    "ﾟ": "\u309a",
    "¨": "\u0308",
    "´": "\u0301",
}
# Soft hyphens, characters of no width, marks of direction, and variation selectors.
_UNSEEN = (
    "\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe00-\ufe0f\ufeff\ufffe"
    "\U000e0100-\U000e01ef"
)
_ODD = re.compile(f"[{_UNSEEN}\u2e80-\u2fdf\u3099-\u309c¨´\u2010\u2011]")
_BREAK = r"[ \t]*+(?:\r?\n\f?|[\r\f\u2028])[ \t]*+"
_DROPPED = re.compile(f"\u00ad{_BREAK}|[{_UNSEEN}]")
_TYPESET_HYPHEN = re.compile(f"[\u2010\u2011](?={_BREAK})")
_LOOK_ALIKE = re.compile(f"[{''.join(_KANJI_OF)}]")
_LOOSE_MARK = re.compile(r"([ぁ-ヽｦ-ﾝ]) ?([゛゜ﾞﾟ\u3099\u309a])|(?<=[A-Za-z])([¨´]) ?([aeiouı])")

_LETTER = f"[{IN_SENTENCES}\u2e80-\u2fdf]"
# Each pattern starts at a rare character and looks behind, so that the search can skip ahead.
_JAPANESE_WRAP = re.compile(
    rf"[ \t\r\n\f\u2028](?<={_LETTER}.)"
    rf"(?:(?<=[ \t]){_BREAK}|(?<=\r)\n?+\f?|(?<=\n)\f?|(?<=[\f\u2028]))[ \t]*+(?={_LETTER})",
    re.DOTALL,
)
_HYPHEN_WRAP = re.compile(rf"-(?<=[^\W\d_]-){_BREAK}(?=([^\W\d_]+)(-?))")
_LAST_WORD = re.compile(r"[^\W\d_]+(-?)")  # Of a reversed text.
_LONGEST_WORD, _NEARBY = 40, 5000
_FIRST_HALVES = "well self non long short high low large small full half cross real state"
_SECOND_HALVES = (
    "based known term like scale driven specific related free level dependent oriented aware wide "
    "owned year old time making and of the"
)
_FIRST, _SECOND = frozenset(_FIRST_HALVES.split()), frozenset(_SECOND_HALVES.split())
_ENDINGS = frozenset(
    {"er", "ers", "est", "ly", "ish", "ing", "ed", "ity", "ize", "ized", "way", "ment"}
)
_PREFIXES = frozenset({"un", "dis", "some", "life", "nation", "world", "house", "thresh"})


def mend(text: str) -> str:
    """
    >>> mend("社⻑のテ゛ー\\nタ"), mend("a well-\\nknown classi-\\nfi\\xadcation")
    ('社長のデータ', 'a well-\\nknown classification')
    """
    if not text.isascii():
        if _ODD.search(text):
            text = _mend_characters(text)
        text = _JAPANESE_WRAP.sub("", text)
    return _HYPHEN_WRAP.sub(_mend_hyphen, text) if "-" in text else text


def _mend_characters(text: str) -> str:
    text = _TYPESET_HYPHEN.sub("-", _DROPPED.sub("", text))
    text = _LOOK_ALIKE.sub(lambda radical: _KANJI_OF[radical[0]], text)
    return _LOOSE_MARK.sub(_attach, text)


def _attach(loose: re.Match[str]) -> str:
    """A voicing mark follows its kana, and TeX puts an accent before its vowel."""
    letter, mark = (loose[1], loose[2]) if loose[1] else (loose[4].replace("ı", "i"), loose[3])
    joined = unicodedata.normalize("NFKC", letter + _COMBINING.get(mark, mark))
    return joined if len(joined) == 1 else loose[0]


def _mend_hyphen(wrap: re.Match[str]) -> str:
    """Nothing, if the hyphen only broke a word. A compound keeps its own."""
    text, at = wrap.string, wrap.start()
    word = _LAST_WORD.match(text[max(at - _LONGEST_WORD, 0) : at][::-1])
    assert word
    first, second = word[0].rstrip("-")[::-1], wrap[1]
    is_broken = (
        _could_be_one_word(first, second)
        and not (word[1] and wrap[2])  # "state-of-/the-art"
        and text.find(f"{first}-{second}", max(at - _NEARBY, 0), at + _NEARBY) < 0
    )
    return "" if is_broken else wrap[0]


def _could_be_one_word(first: str, second: str) -> bool:
    word = first + second
    if len(first) < 2 or not (word[1:].islower() or word.isupper()):  # "x-ray", "anti-American"
        return False
    first, second = first.lower(), second.lower()
    return (first not in _FIRST or second in _ENDINGS) and (
        second not in _SECOND or first in _PREFIXES
    )
