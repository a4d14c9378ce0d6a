"""What a database writes where it has no text, such as "[No abstract available]".

Beside a bare title, such words are a good part of the record, and they count against any topic.
"""

import re

_LONGEST_RECORD = 600  # Characters. In a longer text, a few words more do no harm.
_PART = "(?:abstract|summary|description|text|content)s?"
_GIVEN = "(?:available|provided|found|given|supplied|received|present)"
_PHRASE = rf"""(?:
      no\ {_PART}(?:\ (?:is\ |was\ )?{_GIVEN})?(?:\ for\ this\ [a-z]+)?
    | {_PART}\ (?:is\ )?(?:not\ {_GIVEN}|unavailable|missing)(?:\ for\ this\ [a-z]+)?
    | (?:this|the)\ [a-z]+\ (?:has\ no|does\ not\ have\ an?)\ {_PART}
    | without\ {_PART} | not\ available
    | (?:抄録|要旨|要約|概要|本文|アブストラクト)[はが]?(?:なし|無し|ありません|未登録)
)"""
_EMPTY = r"(?:n/a|na|nan|null|none|removed|deleted|なし)"
# It stands in brackets, on a line of its own, or as the last sentence.
_PLACEHOLDER = re.compile(
    rf"""[\[(（【［\n.?。](?:
          (?<=[\[(（【［]) \ ?(?:{_PHRASE}|(?<=\[)(?:removed|deleted|n/a))[.。]?\ ?[\])）】］]
        | (?<=\n) [ \t]*+(?:abstract:\ )?(?:{_PHRASE}|(?<=\n\n){_EMPTY}(?=\s*\Z))[.。]?
          (?=[ \t\r]*+(?:\n|\Z))
        | (?<=[.?。]) \ ?{_PHRASE}[.。]?\s*\Z
    )""",
    re.VERBOSE | re.IGNORECASE,
)


def without_placeholders(text: str) -> str:
    """
    >>> without_placeholders("Falls at home [No abstract available]").strip()
    'Falls at home'
    """
    if len(text) > _LONGEST_RECORD:
        return text
    rest, found = _PLACEHOLDER.subn(lambda match: "。" * (match[0][0] == "。") + " ", "\n" + text)
    return rest if found else text
