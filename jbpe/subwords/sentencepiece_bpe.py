"""SentencePiece's BPE: merge characters by score, and spell an unknown character in bytes."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from jbpe._support.text import check_text
from jbpe.pipeline import merge_by_rank
from jbpe.split import cut_at_special_tokens

SPACE = "▁"
BYTES = [f"<0x{byte:02X}>" for byte in range(256)]


class Vocabulary:
    """`pieces` lists every token by id, the 256 `BYTES` among them.

    Text becomes only pieces that have `scores`, or `added` ones, which are found before merging.
    The others, such as `<s>`, are signals to the model. `adds_space` puts a space before a text.
    """

    def __init__(
        self,
        pieces: Sequence[str],
        scores: Mapping[str, float],
        added: Iterable[str] = (),
        adds_space: bool = True,
    ) -> None:
        self.pieces, self.scores, self.added = list(pieces), dict(scores), set(added)
        self.adds_space = adds_space
        self.ids = {piece: i for i, piece in enumerate(self.pieces)}
        for piece in [*BYTES, *self.scores, *self.added]:
            if piece not in self.ids:
                raise ValueError(f"{piece!r} is missing from the pieces")


def encode(text: str, vocabulary: Vocabulary) -> list[int]:
    """The ids of `text`, with no `<s>` in front.

    >>> scores = {"▁": -9, "a": -9, "▁a": -1}
    >>> encode("a é", Vocabulary([*BYTES, *scores], scores))
    [258, 256, 195, 169]
    """
    check_text(text)
    if text and vocabulary.adds_space:
        text = " " + text
    pieces = []
    for part in cut_at_special_tokens(text.replace(" ", SPACE), vocabulary.added):
        if part in vocabulary.added:
            pieces.append(part)
            continue
        for piece in merge(part, vocabulary.scores):
            if piece in vocabulary.scores:
                pieces.append(piece)
            else:
                pieces += [BYTES[byte] for byte in piece.encode()]
    return [vocabulary.ids[piece] for piece in pieces]


def merge(text: str, scores: Mapping[str, float]) -> list[str]:
    """Join the two neighbours that spell the best piece, the leftmost of equals, until none do.

    >>> merge("teas", {"te": -2, "ea": -1, "tea": -3})
    ['tea', 's']
    """

    def rule_for(pair: tuple[str, str]) -> tuple[float, str] | None:
        piece = "".join(pair)
        return (-scores[piece], piece) if piece in scores else None

    return merge_by_rank(text, rule_for)


def decode(ids: Iterable[int], vocabulary: Vocabulary) -> str:
    """The text of `ids`. A signal gives no text, `<unk>` gives ` ⁇ `, and a stray byte `�`.

    >>> decode([256, 195, 169], Vocabulary([*BYTES, "▁a"], {"▁a": -1}))
    'aé'
    """
    pieces = []
    for i in ids:
        if not 0 <= i < len(vocabulary.pieces):
            raise ValueError(f"{i} is not an id: they go from 0 to {len(vocabulary.pieces) - 1}")
        pieces.append(vocabulary.pieces[i])

    byte_of = {piece: byte for byte, piece in enumerate(BYTES)}
    texts: list[str] = []
    for are_bytes, run in groupby(pieces, key=lambda piece: piece in byte_of):
        if are_bytes:
            escaped = bytes(byte_of[piece] for piece in run).decode(errors="surrogateescape")
            texts.append(re.sub("[\udc80-\udcff]", "�", escaped))
            continue
        for piece in run:
            if piece in vocabulary.scores or piece in vocabulary.added:
                if not texts and vocabulary.adds_space:
                    piece = piece.removeprefix(SPACE)
                texts.append(piece.replace(SPACE, " "))
            elif piece == "<unk>":
                texts.append(" ⁇ ")
    return "".join(texts)


def read(path: str | os.PathLike[str]) -> Vocabulary:
    """The vocabulary in a `.model` file. Only this needs the `sentencepiece` library."""
    try:
        from google.protobuf.message import DecodeError
        from sentencepiece.sentencepiece_model_pb2 import (  # type: ignore[attr-defined, unused-ignore]
            ModelProto,
            TrainerSpec,
        )
    except ImportError as error:
        raise ImportError("to read a .model file: pip install sentencepiece protobuf") from error
    try:
        model = ModelProto.FromString(Path(path).expanduser().read_bytes())
    except DecodeError:
        model = ModelProto()
    if not model.pieces or not model.HasField("normalizer_spec"):
        raise ValueError(f"{path} is not a SentencePiece model, or is cut short")

    trainer, normalizer, kind = model.trainer_spec, model.normalizer_spec, ModelProto.SentencePiece
    method = TrainerSpec.ModelType.Name(trainer.model_type)
    unsupported = {
        f"model_type={method.lower()}": method != "BPE",
        "byte_fallback=false": not trainer.byte_fallback,
        f"the normalization rule {normalizer.name}": normalizer.precompiled_charsmap,
        "a denormalization rule": model.denormalizer_spec.precompiled_charsmap,
        "remove_extra_whitespaces=true": normalizer.remove_extra_whitespaces,
        "escape_whitespaces=false": not normalizer.escape_whitespaces,
        "treat_whitespace_as_suffix=true": trainer.treat_whitespace_as_suffix,
        "its own unk_piece": trainer.unk_piece != "<unk>",
        "its own unk_surface": trainer.unk_surface != " ⁇ ",
        "pieces of the type UNUSED": any(one.type == kind.UNUSED for one in model.pieces),
    }
    if found := [name for name, is_used in unsupported.items() if is_used]:
        raise ValueError(
            f"{path} has {', '.join(found)}, which jbpe does not implement: use the "
            "sentencepiece package, as in SentencePieceProcessor(model_file=path)"
        )
    return Vocabulary(
        [one.piece for one in model.pieces],
        {one.piece: one.score for one in model.pieces if one.type == kind.NORMAL},
        [one.piece for one in model.pieces if one.type == kind.USER_DEFINED],
        normalizer.add_dummy_prefix,
    )
