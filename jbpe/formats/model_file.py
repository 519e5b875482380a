"""A `Model` as one `.npz` file, without pickle. docs/formats.md describes the format."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from jbpe._support.atomic import atomic_write
from jbpe.formats.other_files import refuse_other_formats
from jbpe.model import Model
from jbpe.pipeline import AddPrefixSpace, Digits, Normalize, Punctuation, Split, Step

FORMAT_VERSION = 3
"""The newest format. A model is written in the oldest that can hold it."""

STEPS = {step.__name__: step for step in (Normalize, Digits, Punctuation, Split, AddPrefixSpace)}

COLUMNS = ("a_arr", "b_arr", "id_arr", "count_arr")

Arrays = dict[str, Any]


def write_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Save `model`. As with `numpy.savez`, a name that does not end in `.npz` gets that ending."""
    version = _oldest_format(model)
    settings = {key: getattr(model, key) for key, since, _ in _SETTINGS if since <= version}
    settings["extra_tokens"] = [token.hex() for token in model.extra_tokens]
    # The version goes first, and no array is optional, so that a lost one is always noticed.
    arrays = {
        "format_version": np.int64(version),
        **merge_columns(model),
        "base_vocab": np.int64(model.base_vocab),
        "settings": np.frombuffer(json.dumps(settings, default=_spelled).encode("ascii"), np.uint8),
        "public_ids": np.zeros(0, np.uint32) if model.public_ids is None else model.public_ids,
    }
    with atomic_write(_with_ending(path)) as file:
        np.savez_compressed(file, **arrays)


def read_model(path: str | os.PathLike[str]) -> Model:
    """Load what `write_model` or PyPI's `jbpe` saved. A bad file is a ValueError that names it."""
    if not Path(path).is_file() and _with_ending(path).is_file():
        path = _with_ending(path)
    try:
        return _model_from(_read_arrays(path))
    except (ValueError, TypeError) as error:
        raise ValueError(f"cannot load the model {os.fspath(path)}: {error}") from None


def merge_columns(model: Model) -> Arrays:
    """The merge table as the four arrays that `train_bpe` returns, by name."""
    new_ids = np.arange(model.base_vocab, model.first_special, dtype=np.uint32)
    return dict(zip(COLUMNS, (*model.merges.T, new_ids, model.counts), strict=True))


def _oldest_format(model: Model) -> int:
    has_punctuation = any(isinstance(step, Punctuation) for step in model.pre_tokenizers)
    if has_punctuation or b"" in model.extra_tokens:
        return 3
    needed = [since for key, since, _ in _SETTINGS if getattr(model, key)]
    return max([2 if model.late_tokens else 1, *needed])


def _spelled(value: Step | bytes) -> list[Any]:
    """What JSON has no form for."""
    return [type(value).__name__, vars(value)] if isinstance(value, Step) else list(value)


def _with_ending(path: str | os.PathLike[str]) -> Path:
    return Path(os.fspath(path).removesuffix(".npz") + ".npz")


def _read_arrays(path: str | os.PathLike[str]) -> Arrays:
    with open(path, "rb") as file:
        if file.read(2) != b"PK":
            refuse_other_formats(path)
            raise ValueError("it is not an .npz file" if file.tell() else "the file is empty")
        file.seek(0)
        try:
            with np.load(file, allow_pickle=False) as archive:
                return {name: np.asarray(archive[name]) for name in archive}
        except Exception as error:  # zipfile, zlib and NumPy each have several of their own.
            raise ValueError(f"it is cut off or damaged ({error})") from None


def _model_from(arrays: Arrays) -> Model:
    version = _number(arrays, "format_version") if "format_version" in arrays else 0
    if version > FORMAT_VERSION:
        raise ValueError(
            f"it has the newer format {version}, and this jbpe reads up to format "
            f"{FORMAT_VERSION}: upgrade jbpe-course"
        )
    required = [*COLUMNS, "base_vocab"] + (["settings", "public_ids"] if version else [])
    if missing := [name for name in required if name not in arrays]:
        raise ValueError(f"it is damaged or not a jbpe model, as it lacks {', '.join(missing)}")
    left, right, new_ids, counts = columns = [arrays[name] for name in COLUMNS]
    if any(column.shape != (new_ids.size,) for column in columns):
        raise ValueError(f"{', '.join(COLUMNS)} must be flat arrays of one length")
    base_vocab = _number(arrays, "base_vocab")
    used = new_ids != 0
    if new_ids[used].tolist() != list(range(base_vocab, base_vocab + int(used.sum()))):
        raise ValueError(f"id_arr must count up from base_vocab, which is {base_vocab}")
    model = Model(
        merges=np.stack([left[used], right[used]], axis=1),
        counts=counts[used],
        base_vocab=base_vocab,
        public_ids=arrays["public_ids"] if np.size(arrays.get("public_ids", ())) else None,
        **(_settings(arrays["settings"], version) if "settings" in arrays else {}),
    )
    if version < 2 and model.late_tokens:
        raise ValueError(f"{model.late_tokens[0]!r} uses an id which no earlier merge has made")
    return model


def _number(arrays: Arrays, name: str) -> int:
    if arrays[name].size != 1 or arrays[name].dtype.kind not in "iu":
        raise ValueError(f"{name} must be one whole number")
    return arrays[name].item()


def _settings(array: np.ndarray, version: int) -> dict[str, Any]:
    """The arguments of `Model` that the settings hold."""
    readers = {key: read for key, since, read in _SETTINGS if since <= max(version, 1)}
    try:
        settings = json.loads(array.tobytes())
        if isinstance(settings, dict) and settings.keys() >= readers.keys():
            return {key: read(settings[key]) for key, read in readers.items()}
    except (ValueError, TypeError, KeyError) as error:
        raise ValueError(f"its settings are damaged ({error})") from None
    raise ValueError(f"its settings must hold {', '.join(readers)}")


def _tuple(value: Any) -> tuple[Any, ...]:
    if not isinstance(value, list):
        raise TypeError(f"{value!r} is not a list")
    return tuple(value)


def _steps(value: Any) -> tuple[Any, ...]:
    return tuple(STEPS[name](**arguments) for name, arguments in _tuple(value))


_SETTINGS: list[tuple[str, int, Callable[[Any], Any]]] = [
    ("pattern", 1, lambda pattern: pattern),
    ("special_tokens", 1, _tuple),
    ("lstrip_tokens", 1, _tuple),
    ("extra_tokens", 1, lambda tokens: tuple(map(bytes.fromhex, _tuple(tokens)))),
    ("missing_bytes", 2, lambda values: bytes(_tuple(values))),
    ("added_tokens", 2, dict),
    ("rstrip_tokens", 2, _tuple),
    ("normalized_tokens", 2, _tuple),
    ("normalizers", 2, _steps),
    ("pre_tokenizers", 2, _steps),
    ("ignore_merges", 2, bool),
    ("byte_splits", 3, _steps),
]
"""A field of `Model`, the first format that holds it, and how to read it from JSON."""
