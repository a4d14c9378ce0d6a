"""`pulib sentences train`: a model of each role, and its ranked clue words."""

import pyarrow as pa
import pyarrow.parquet as pq

from pulib.learn.sentences.methods import cross_validate, fit_role
from pulib.model.sentences import SentenceModel
from pulib.record.sentences import TrainResult
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.sentences.clue_words import describe_role, rank_clue_words
from pulib.sentences.labelled import read_labelled
from pulib.sentences.roles import too_rare, unlearnable, without_unfit
from pulib.sentences.summary import summarize_training
from pulib.settings.sentence_commands import TrainSettings


@job("sentences train", TrainResult, summarize_training)
def train(run: Run, settings: TrainSettings) -> TrainResult:
    with run.log.stage("read"):
        labelled = read_labelled(run.inputs, settings, run.log.warn)
        vocabulary = labelled.tokenized.vocabulary(settings.method)
        sentences = labelled.tokenized.encode(settings.method, vocabulary)
        named = {name: labelled.role(name) for name in settings.role or labelled.roles}
        roles = without_unfit(too_rare(sentences, named), named, bool(settings.role), run.log.warn)

    with run.log.stage("validate"):
        quality = {name: cross_validate(sentences, role, settings) for name, role in roles.items()}
        if settings.method == "auto":
            roles = without_unfit(unlearnable(quality), roles, bool(settings.role), run.log.warn)

    with run.log.stage("train"):
        scorers = {name: fit_role(sentences, role, settings) for name, role in roles.items()}
        clue_words = rank_clue_words(labelled, roles, settings.cost)

    with run.log.stage("write"):
        languages = labelled.tokenized.main_languages()
        model = SentenceModel(
            settings.method, labelled.tokenizer_spec, vocabulary, languages, scorers
        )
        with (run.folder / "model").writing() as folder:
            model.save(folder)
        with (run.folder / "clue_words.parquet").writing() as path:
            pq.write_table(pa.concat_tables(clue_words.values()), path)

    described = {
        name: describe_role(role, scorers[name], quality[name], clue_words[name])
        for name, role in roles.items()
    }
    return TrainResult(
        method=settings.method,
        tokenizer=labelled.tokenizer_spec.to_json(),
        counts=labelled.counts(),
        roles=described,
        left_out=[name for name in named if name not in roles],
    )
