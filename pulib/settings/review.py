"""The settings of `pulib review`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pulib.settings.base import Settings, Strings
from pulib.settings.run import Encoding, InputSettings, Plain, RunSettings, Tabular

LEAST_AUDIT = 10


class ReviewedSettings(Settings):
    reviewed: Annotated[Strings, Tabular()] = ()
    """A sheet from `pulib review`, with your answers. Give the sheets of all rounds."""

    reviewed_encoding: Encoding = "utf-8"
    """Of a CSV sheet that was saved in another encoding."""


class ReviewSettings(ReviewedSettings, RunSettings, InputSettings):
    """Write a sheet of documents to answer: to teach and audit a run, or to find examples."""

    input: Annotated[Strings, Tabular(where="where")] = ()
    """The documents: a file, a folder, a pattern, or table:NAME. Default: those of --run."""

    output: str
    """The sheet to write: a .xlsx or .csv file."""

    overwrite: bool = False
    """Replace an earlier sheet, and any answers in it."""

    run: Annotated[str | None, Plain()] = None
    """The output of `classify` or `score`. Its columns are the defaults here."""

    query: Strings = ()
    """Instead of --run: sample the documents that contain this word or phrase, or another given."""

    topic: Strings = ()
    """Review only this topic of the run. With --query: the name of the topic."""

    teach: int = Field(50, ge=0, le=5000)
    """For each topic, how many rows to ask about. Their answers train and narrow the estimate."""

    order: Literal["teach", "best"] = "teach"
    """Ask about the documents whose answers teach most, or about the best unread ones."""

    audit: int = Field(0, ge=0, le=5000)
    """For each topic, how many random rows to draw, as an independent check of the result."""

    sample: int = Field(60, ge=1, le=5000)
    """How many rows --query draws."""

    browser: bool = False
    """Answer in a local web page, which learns as you go. It saves to --output, and resumes it."""

    port: int | None = Field(None, ge=0, le=65535)
    """The port of --browser's page. Default: any free one."""

    @model_validator(mode="after")
    def _suits_the_page(self) -> Self:
        if self.port is not None and not self.browser:
            raise ValueError("--port goes with --browser.")
        if self.browser and self.query:
            raise ValueError("--browser needs --run. To start from words, use `classify --word`.")
        if self.browser and self.overwrite:
            raise ValueError("--browser resumes its sheet. To start anew, give another --output.")
        if self.browser and {"teach", "audit"} & self.model_fields_set:
            raise ValueError(
                "--browser asks until you stop, and takes no --teach or --audit. To answer an "
                "audit in the page, write its sheet first, and give that as --output."
            )
        return self

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        given = self.model_fields_set
        if bool(self.run) == bool(self.query):
            raise ValueError("Give either --run or --query.")
        if self.query and not self.input:
            raise ValueError("--query needs --input, the documents to search.")
        if self.query and ({"teach", "audit", "order"} & given or len(self.topic) > 1):
            raise ValueError(
                "--query takes --sample and one --topic, but no --teach, --order or --audit."
            )
        if self.run and "sample" in given:
            raise ValueError("--sample goes with --query. With --run, give --teach and --audit.")
        if 0 < self.audit < LEAST_AUDIT:
            raise ValueError(f"Give an --audit of at least {LEAST_AUDIT} rows, and 100 if you can.")
        if not (self.audit or self.teach):
            raise ValueError("With --teach 0 the sheet would be empty. Add --audit 100.")
        if "order" in given and not self.teach:
            raise ValueError("--order chooses the rows of --teach. An audit is always random.")
        return self
