"""Each role's ranked clue words, and its part of the record."""

from dataclasses import asdict

import numpy as np
import pyarrow as pa

from pulib.learn.sentences.clues import WordScores
from pulib.learn.sentences.methods import Quality, RoleScorer
from pulib.learn.sentences.paper import ClueScorer
from pulib.record.sentences import TrainedRole, ValidatedQuality
from pulib.sentences.labelled import LabelledSentences
from pulib.sentences.roles import RoleMasks

_CLUES_RECORDED = 20


def rank_clue_words(
    labelled: LabelledSentences, roles: RoleMasks, cost: float
) -> dict[str, pa.Table]:
    """The paper's Tables 1 to 3 for each role, at full length."""
    terms = labelled.tokenized.tokens.terms
    words = labelled.tokenized.encode("svm", terms)
    return {name: _rank(name, WordScores(words, role, cost), terms) for name, role in roles.items()}


def _rank(role: str, scores: WordScores, terms: pa.StringArray) -> pa.Table:
    rankings = {"association": scores.association, "positive": scores.svm, "negative": -scores.svm}
    tables = []
    for ranking, strengths in rankings.items():
        best = scores.best_first(strengths)
        best = best[strengths[best] > 0]
        columns = {
            "role": pa.repeat(role, len(best)),
            "ranking": pa.repeat(ranking, len(best)),
            "rank": np.arange(len(best)) + 1,
            "word": terms.take(best),
            "score": -strengths[best] if ranking == "negative" else strengths[best],
        }
        tables.append(pa.table(columns))
    return pa.concat_tables(tables)


def describe_role(
    role: np.ndarray, scorer: RoleScorer, quality: Quality, ranked: pa.Table
) -> TrainedRole:
    clue_words: dict[str, dict[str, float]] = {"association": {}, "positive": {}, "negative": {}}
    for row in ranked.filter(ranked["rank"].to_numpy() <= _CLUES_RECORDED).to_pylist():
        clue_words[row["ranking"]][row["word"]] = round(row["score"], 4)
    return TrainedRole(
        sentences=int(role.sum()),
        threshold=scorer.threshold,
        clue_count=scorer.clue_count if isinstance(scorer, ClueScorer) else None,
        cross_validated=ValidatedQuality(
            **{k: round(value, 4) for k, value in asdict(quality).items()}
        ),
        clue_words=clue_words,
    )
