"""`pulib sentences train`: a model of each role, and its ranked clue words."""

from dataclasses import asdict

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pulib.commands.console import Console
from pulib.commands.run import Record, Run, job
from pulib.commands.sentences.labelled import LabelledProse, read_labelled
from pulib.errors import InputError, PulibError, QualityGateError
from pulib.learn.sentences.clues import WordScores
from pulib.learn.sentences.data import Sentences, can_fold
from pulib.learn.sentences.methods import (
    FEWEST_TO_VALIDATE,
    Quality,
    RoleScorer,
    cross_validate,
    fit_role,
)
from pulib.learn.sentences.paper import ClueScorer
from pulib.model.sentences import SentenceModel
from pulib.settings.sentence_commands import TrainSettings

Roles = dict[str, np.ndarray]
Unfit = tuple[list[str], PulibError]  # Roles, and what is wrong with them.

_LEAST_AUC = 0.6
_CLUES_RECORDED, _CLUES_IN_SUMMARY = 20, 6


def _summarize(console: Console, record: Record) -> None:
    console.say(
        "", "Read {sentences:,} sentences of {documents:,} documents.".format(**record["counts"])
    )
    rows = [
        (
            name,
            f"{role['sentences']:,}",
            *(
                f"{role['cross_validated'][measure]:.2f}"
                for measure in ("precision", "recall", "f1")
            ),
            ", ".join(list(role["clue_words"]["positive"])[:_CLUES_IN_SUMMARY]),
        )
        for name, role in record["roles"].items()
    ]
    header = ("role", "sentences", "precision", "recall", "F1", "clue words")
    console.table("Cross-validated by document", header, rows)


@job("sentences train", _summarize)
def train(run: Run, settings: TrainSettings) -> Record:
    with run.stage("read"):
        labelled = read_labelled(run, settings)
        vocabulary = labelled.prose.vocabulary(settings.method)
        sentences = labelled.prose.encode(settings.method, vocabulary)
        named = {name: labelled.role(name) for name in settings.role or labelled.roles}
        roles = _without(_too_rare(sentences, named), named, run, settings)

    with run.stage("validate"):
        quality = {name: cross_validate(sentences, role, settings) for name, role in roles.items()}
        if settings.method == "auto":
            roles = _without(_unlearnable(quality), roles, run, settings)

    with run.stage("train"):
        scorers = {name: fit_role(sentences, role, settings) for name, role in roles.items()}
        clue_words = _clue_words(labelled, roles, settings.cost)

    with run.stage("write"):
        languages = labelled.prose.main_languages()
        model = SentenceModel(settings.method, labelled.recipe, vocabulary, languages, scorers)
        with (run.folder / "model").writing() as folder:
            model.save(folder)
        with (run.folder / "clue_words.parquet").writing() as path:
            pq.write_table(pa.concat_tables(clue_words.values()), path)

    described = {
        name: _describe(role, scorers[name], quality[name], clue_words[name])
        for name, role in roles.items()
    }
    left_out = [name for name in named if name not in roles]
    facts = {"method": settings.method, "tokenizer": labelled.recipe.to_json()}
    return {**facts, "counts": labelled.counts(), "roles": described, "left_out": left_out}


def _too_rare(sentences: Sentences, roles: Roles) -> Unfit:
    rare = [name for name in roles if not can_fold(sentences, roles[name], FEWEST_TO_VALIDATE)]
    return rare, InputError(
        f"Cannot learn {', '.join(rare)}. A role takes {FEWEST_TO_VALIDATE} different documents "
        f"that have it, and {FEWEST_TO_VALIDATE} with a sentence that has not. "
        "Label more documents."
    )


def _unlearnable(quality: dict[str, Quality]) -> Unfit:
    random = [name for name in quality if quality[name].auc < _LEAST_AUC]
    return random, QualityGateError(
        f"Cannot learn {', '.join(random)}. Held-out sentences rank little better than by chance "
        f"(AUC under {_LEAST_AUC}). Check the labels, or label more documents."
    )


def _without(unfit: Unfit, roles: Roles, run: Run, settings: TrainSettings) -> Roles:
    """Go on without the unfit roles, unless they are all there is or were asked for by name."""
    names, error = unfit
    if names and (settings.role or len(names) == len(roles)):
        raise error
    if names:
        run.warn(str(error))
    return {name: role for name, role in roles.items() if name not in names}


def _clue_words(labelled: LabelledProse, roles: Roles, cost: float) -> dict[str, pa.Table]:
    """The paper's Tables 1 to 3 for each role, at full length."""
    terms = labelled.prose.tokens.terms
    words = labelled.prose.encode("svm", terms)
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


def _describe(role: np.ndarray, scorer: RoleScorer, quality: Quality, ranked: pa.Table) -> Record:
    clue_words: Record = {"association": {}, "positive": {}, "negative": {}}
    for row in ranked.filter(ranked["rank"].to_numpy() <= _CLUES_RECORDED).to_pylist():
        clue_words[row["ranking"]][row["word"]] = round(row["score"], 4)
    return {
        "sentences": int(role.sum()),
        "threshold": scorer.threshold,
        "clue_count": scorer.clue_count if isinstance(scorer, ClueScorer) else None,
        "cross_validated": {name: round(value, 4) for name, value in asdict(quality).items()},
        "clue_words": clue_words,
    }
