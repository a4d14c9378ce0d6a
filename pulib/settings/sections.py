"""How a long `--help` is divided, so that what a first run needs comes first."""

from pulib.settings.base import flag

_FIRST = {
    "classify": "positives word unlabeled output text_column id_column topic_column keep "
    "from reviewed",
}
_SECTIONS = {
    "More about the examples": "positive_ids positive_column negatives "
    "positives_text_column positives_id_column positives_encoding positives_delimiter "
    "positives_sheet",
    "Reading": "text_column id_column embedding_column where allow_empty encoding delimiter sheet "
    "reviewed_encoding",
    "What counts as found": "min_recall min_precision top only_positive",
    "Scoring new documents": "target target_where max_empty max_unknown max_score_shift "
    "max_flagged_change",
    "From text to terms": "ignore user_words user_dictionary dictionary form pos max_terms",
    "Methods": "method strong_terms soft_negatives clues clue_count clue_scope alpha cost "
    "weighting working_set_mb",
    "The run": "overwrite config snippets seed verbose help",
}
_SHORT = 12


def sections(command: str, flags: list[str]) -> dict[str, list[str]]:
    """Each heading's options. Those that belong to no section are the command's own, and lead."""
    if len(flags) <= _SHORT:
        return {"Options": flags}
    first = _among(_FIRST.get(command, ""), flags)
    rest = [each for each in flags if each not in first]
    grouped = {heading: _among(names, rest) for heading, names in _SECTIONS.items()}
    own = [each for each in rest if not any(each in group for group in grouped.values())]
    divided = {"Options": first or own, **grouped, "Other options": own if first else []}
    return {heading: group for heading, group in divided.items() if group}


def _among(names: str, flags: list[str]) -> list[str]:
    return [each for each in map(flag, names.split()) if each in flags]
