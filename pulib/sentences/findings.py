"""Check what `sentences extract` found, and describe it for the record."""

from pulib.errors import QualityGateError, Warn
from pulib.model.sentences import SentenceModel
from pulib.record.quotes import quotes
from pulib.record.sentences import ExtractedRole, ExtractResult
from pulib.runs.counts import census_counts
from pulib.sentences.extraction import RoleStatistics, SentenceStatistics

_MOST_UNSCORED = 0.5


def check_language(statistics: SentenceStatistics, warn: Warn) -> None:
    documents, empty = statistics.census.documents, statistics.census.empty
    if documents and empty == documents:
        raise QualityGateError("Nothing is published. No row has any text. Check --text-column.")
    foreign = statistics.foreign
    said = f"{foreign:,} of {documents:,} documents are in a language that the model never saw"
    if foreign > _MOST_UNSCORED * (documents - empty):
        raise QualityGateError(
            f"Nothing is published. {said}. Give another --model, or leave them out with --where."
        )
    if foreign:
        warn(f"{said}. Their sentences have no score.")


def describe_extraction(
    models: dict[str, SentenceModel], statistics: SentenceStatistics, snippets: bool, warn: Warn
) -> ExtractResult:
    counts = census_counts(statistics.census, warn)
    counts.sentences, counts.other_language = statistics.sentences, statistics.foreign
    model = next(iter(models.values()))
    roles = {
        role: _role(counted, {n: m.roles[role].threshold for n, m in models.items()}, snippets)
        for role, counted in zip(model.roles, statistics.roles, strict=True)
    }
    tokenizer = model.tokenizer_spec.to_json()
    return ExtractResult(method=model.method, tokenizer=tokenizer, counts=counts, roles=roles)


def _role(counted: RoleStatistics, thresholds: dict[str, float], snippets: bool) -> ExtractedRole:
    surest = quotes(counted.surest)
    if not snippets:
        surest = [each.model_copy(update={"text": ""}) for each in surest]
    threshold = thresholds if len(thresholds) > 1 else next(iter(thresholds.values()))
    return ExtractedRole(
        flagged=counted.flagged, documents=counted.documents, threshold=threshold, surest=surest
    )
