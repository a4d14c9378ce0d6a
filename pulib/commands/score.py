"""`pulib score`: one streaming pass over new documents with a trained model."""

from pulib.commands.drift import check_drift
from pulib.commands.findings import describe
from pulib.commands.reading import open_corpus
from pulib.commands.run import Record, Run, job
from pulib.commands.summary import summarize
from pulib.commands.thresholds import choose_thresholds
from pulib.model.model import Model
from pulib.settings.commands import ScoreSettings
from pulib.spark.scoring import write_scores


@job("score", summarize)
def score(run: Run, settings: ScoreSettings) -> Record:
    with run.stage("read"):
        with run.files["model"].reading() as folder:
            model = Model.load(folder, settings.model)
        settings.check_method(model.method)
        documents = open_corpus(run, "input", settings, model.recipe, model.column_types)

    with run.stage("score"), documents.tokenized_once(bool(settings.top)) as documents:
        model = choose_thresholds(model, documents, settings, run.warn)
        tally = write_scores(documents, model, run.folder / "scores", settings.only_positive)

    drift = check_drift(model, tally, settings, run.warn)
    return {**describe(run, model, tally, documents.kept, trained_on=False), "drift": drift}
