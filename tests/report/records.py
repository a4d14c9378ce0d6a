"""Records as the commands write them, small enough to check by eye."""

from pulib.record.base import Result, RunHeader
from pulib.record.evaluation import EvaluationResult
from pulib.record.scores import ScoresResult
from pulib.report.page import render


def page_of(values):
    kinds = {"classify": ScoresResult, "score": ScoresResult, "evaluate": EvaluationResult}
    return render(RunHeader(**values).record(kinds.get(values["command"], Result), "OUT"))


def document(id, score, text, *terms):
    return {"id": str(id), "score": score, "text": text, "terms": list(terms)}


def topic(**changes):
    return {
        "flagged": 1234,
        "threshold": 0.25,
        "refusal": None,
        "examples": 30,
        "top_terms": {"comet": 0.4, "彗星": 0.2},
        "histogram": {
            "edges": [-1, 0, 0.5, 1],
            "corpus": [8000, 999, 1000],
            "examples": [0, 9, 21],
        },
        "surest": [
            document("a-1", 0.9, "A Comet passed the Sun.", "comet", "orbit"),
            document("a-2", 0.8, "昨夜、彗星の尾を直に見た。", "彗星"),
        ],
        "borderline": [
            document("b-1", 0.26, "Ice was seen.", "ice"),
            document("b-2", 0.24, "Dust on the shelf.", "dust"),
        ],
        "kept": {
            "source": {
                "corpus": {"wire": 6000, "朝刊": 3999},
                "flagged": {"wire": 1234},
                "examples": {"wire": 28, "朝刊": 2},
            },
            "month": {
                "corpus": {f"2026-{month:02}": 800 for month in range(1, 13)},
                "flagged": {"2026-03": 1000, "2026-04": 234},
                "examples": {"2026-03": 30},
            },
        },
        "estimated_positives": 1400.2,
        "estimated_positives_interval": [1300.0, 1650.7],
        "estimated": {
            "precision": 0.91,
            "recall": 0.8,
            "f1": 0.85,
            "precision_interval": [0.7, 0.95],
            "recall_interval": [0.6, 0.9],
        },
        "unread_positives": [1400.2, 1300.0, 1650.7],
        "settled": False,
        "curve": {
            "thresholds": [-1, 0.25, 1],
            "precision": [0.14, 0.91, 1],
            "recall": [1, 0.8, 0],
            "f1": [0.25, 0.85, 0],
        },
        "negatives": None,
        "rounds": [],
        "odd_examples": [document("c-1", -0.3, "A recipe for soup.")],
    } | changes


def without(record, *keys):
    return {key: value for key, value in record.items() if key not in keys}


def paper_topic(**changes):
    estimates = ("estimated_positives", "estimated_positives_interval", "estimated", "curve")
    return without(topic(**changes), *estimates, "unread_positives", "settled")


def run(command, **changes):
    return {
        "format": 2,
        "pulib": "1.0",
        "run_id": "0",
        "fingerprint": None,
        "files": [],
        "command": command,
        "finished": "2027-01-02T03:04:05+00:00",
        "settings": {
            "unlabeled": ["news.csv"],
            "keep": ["source", "month"],
            "alpha": 0.0,
            "top": None,
        },
        "versions": {"python": "3.11.7"},
        "inputs": {"unlabeled": {"paths": ["file:/lake/news.csv"], "where": "year > 2025"}},
        "warnings": [],
        "seconds": {"read": 1.5, "train": 4.5},
        "counts": {"documents": 10_000, "empty": 1, "repeated_ids": 0, "skipped_files": 0},
    } | changes


def classify(*topics, **changes):
    named = {f"topic {number}": each for number, each in enumerate(topics or [topic()], 1)}
    return run("classify", method="auto", tokenizer={}, topics=named) | changes


def score(*topics, **changes):
    record = classify(*topics, command="score", **changes)
    change = {"flagged_share": 0.123, "training_flagged_share": 0.045, "score_shift": 0.31}
    names = record["topics"]
    return record | {
        "topics": {n: without(t, "negatives", "rounds", "odd_examples") for n, t in names.items()},
        "drift": {
            "unknown_share": 0.072,
            "training_unknown_share": 0.02,
            "topics": dict.fromkeys(names, change),
        },
    }


def evaluate(names=("sci.space", "天文"), **changes):
    def measures(precision, recall, f):
        return {"precision": precision, "recall": recall, "f": f}

    def method(overall, negatives, *by_topic):
        counts = {"mean_f": overall["f"] - 0.05, "examples": 70, "negatives": negatives}
        return overall | counts | {"by_topic": dict(zip(names, by_topic, strict=True))}

    poor, fair, good = measures(1, 0.25, 0.4), measures(0.5, 0.5, 0.5), measures(0.6, 1, 0.75)
    sweep = [good | {"value": -0.5}, poor | {"value": 0.5}, fair | {"value": 0}]
    results = {
        "protocol": "Each topic in turn is positive, with 70 of its documents labelled.",
        "topics": {name: {"documents": 150} for name in names},
        "methods": {"hard": method(poor, 2730, fair, poor), "auto": method(good, None, poor, good)},
        "sweeps": {"alpha": sweep, "soft_negatives": [good | {"value": 50}]},
    }
    return run("evaluate", **results) | changes


def everywhere(text):
    """Records with this text in every place that a user's text can reach."""
    found = [document(text, 0.5, f"{text} {text}", text)]
    column = {key: {text: 3} for key in ("corpus", "flagged", "examples")}
    filled = topic(top_terms={text: 1}, surest=found, odd_examples=found, kept={text: column})
    common = {
        "warnings": [f"{text}: {text}"],
        "settings": {"unlabeled": [text], "keep": [text], "where": text},
        "inputs": {"unlabeled": {"paths": [text], "where": text}},
    }
    topics = {text: filled, "refused": topic(refusal=text, threshold=None, flagged=0)}
    return [
        classify(topics=topics, **common),
        score(topics=topics, **common),
        evaluate((text, "other"), protocol=text, **common),
    ]
