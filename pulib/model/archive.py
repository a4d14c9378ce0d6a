"""The folder in which any model is saved: model.json, arrays.npz and vocabulary.parquet."""

import hashlib
import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pulib import __version__
from pulib.errors import InputError

FORMAT = 2
_MANIFEST, _ARRAYS, _VOCABULARY = "model.json", "arrays.npz", "vocabulary.parquet"

Fields = TypeVar("Fields")


@dataclass(frozen=True)
class Archive:
    """Plain data only, so that opening a stranger's model runs none of their code."""

    kind: str
    facts: dict[str, Any]
    arrays: dict[str, np.ndarray]
    vocabulary: pa.StringArray

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        np.savez(folder / _ARRAYS, **self.arrays)  # type: ignore[arg-type]
        pq.write_table(pa.table({"term": self.vocabulary}), folder / _VOCABULARY)
        manifest = {"format": FORMAT, "kind": self.kind, "pulib": __version__, **self.facts}
        manifest["checksum"] = _checksum(manifest, folder)
        text = json.dumps(manifest, ensure_ascii=False, allow_nan=False, indent=1)
        (folder / _MANIFEST).write_text(text, encoding="utf-8")

    @staticmethod
    def load(folder: Path, kind: str, name: str) -> "Archive":
        """Open a model of the given kind. Messages call it `name`."""
        if not (folder / _MANIFEST).is_file():
            raise InputError(
                f"{name} has no {_MANIFEST}. Give the model folder of a run: OUT/model."
            )
        try:
            facts = json.loads((folder / _MANIFEST).read_bytes())
            _check_header(facts, kind, name)
            whole = facts.pop("checksum") == _checksum(facts, folder)
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError):
            whole = False
        if not whole:
            raise InputError(f"The model {name} is damaged. Copy it again whole, or train again.")
        with np.load(folder / _ARRAYS, allow_pickle=False) as arrays:
            terms = pq.ParquetFile(folder / _VOCABULARY).read()["term"].combine_chunks()
            return Archive(kind, facts, dict(arrays), terms)

    def rebuild(self, record: type[Fields], prefix: str) -> Fields:
        """The dataclass that `flatten` took apart."""
        arrays = {name: self.arrays.get(f"{prefix}.{name}") for name in _field_names(record)}
        return record(**{k: v if v is None or v.ndim else v.item() for k, v in arrays.items()})


def flatten(record: Any, prefix: str) -> dict[str, np.ndarray]:
    """A dataclass of arrays, numbers and None, as named arrays."""
    values = {f"{prefix}.{name}": getattr(record, name) for name in _field_names(record)}
    return {name: np.asarray(value) for name, value in values.items() if value is not None}


def _field_names(record: Any) -> list[str]:
    return [field.name for field in fields(record)]


def _check_header(facts: dict[str, Any], kind: str, name: str) -> None:
    if facts["format"] not in range(1, FORMAT + 1):
        raise InputError(
            f"The model {name} has format {facts['format']}, but pulib {__version__} "
            f"reads formats up to {FORMAT}. Upgrade pulib."
        )
    if facts["kind"] != kind:
        raise InputError(f"The model {name} classifies {facts['kind']}, not {kind}.")


def _checksum(manifest: dict[str, Any], folder: Path) -> str:
    digest = hashlib.sha256(json.dumps(manifest, sort_keys=True).encode())
    for name in (_ARRAYS, _VOCABULARY):
        digest.update((folder / name).read_bytes())
    return digest.hexdigest()
