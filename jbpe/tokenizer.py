"""`BPETokenizer`: train, encode, decode, save and load."""

import os
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Self

import jax
import numpy as np
from jax import Array
from jax.typing import ArrayLike
from tqdm import tqdm

from jbpe import plain
from jbpe.constants import BASE_VOCAB, PAD_ID
from jbpe.encode import bpe_encode_raw
from jbpe.model import Model
from jbpe.model_file import merge_columns, read_model, write_model
from jbpe.split import cut_at_special_tokens, split
from jbpe.text import to_bytes

if TYPE_CHECKING:
    import tiktoken

AllowedSpecial = Literal["all"] | Iterable[str]


@dataclass(frozen=True)
class TrainStats:
    """What one call of `train` did. The lengths leave out special tokens."""

    train_seconds: float
    original_length: int
    """The training text's length in bytes."""
    final_effective_length: int
    """Its length in tokens, after the last merge."""
    compression_ratio: float
    """Bytes per token, on the training text."""
    final_vocab_size: int


class BPETokenizer:
    """A byte-level BPE tokenizer.

    No merge crosses the edge of a chunk that `pattern` ("gpt2", "gpt4" or a regex) cuts out.
    `special_tokens` take the ids after the last merge.

    >>> tok = BPETokenizer()
    >>> tok.train("aaabdaaabac", num_merges=5).final_vocab_size
    259
    >>> tok.encode("aaabac").tolist()
    [258, 97, 99]
    >>> tok.decode([258, 97, 99])
    'aaabac'
    """

    def __init__(
        self,
        base_vocab: int = BASE_VOCAB,
        pattern: str | None = None,
        special_tokens: Iterable[str] = (),
    ) -> None:
        if isinstance(special_tokens, str | set | frozenset):
            raise TypeError(
                f"special_tokens must be a list, whose order sets the ids, not {special_tokens!r}"
            )
        self._model = Model(
            base_vocab=base_vocab, pattern=pattern, special_tokens=tuple(special_tokens)
        )
        self._ready = False

    def train(
        self, text: str | Iterable[str], num_merges: int, verbose: bool = False
    ) -> TrainStats:
        """Learn up to `num_merges` merges from a text or documents, in place of any earlier ones."""
        from jbpe.fast.trainer import learn_merges

        started = time.perf_counter()
        plain.check_sizes(num_merges)
        weights = Counter(
            to_bytes(chunk)
            for document in ([text] if isinstance(text, str | bytes) else text)
            for part in cut_at_special_tokens(to_bytes(document).decode(), self.special_tokens)[::2]
            for chunk in split(part, self.pattern)
        )
        with tqdm(total=num_merges, unit="merge", disable=not verbose) as bar:
            learned = learn_merges(
                np.frombuffer(b"".join(weights), np.uint8).astype(np.uint32),
                np.array([len(chunk) for chunk in weights], np.int64),
                np.array(list(weights.values()), np.int64),
                num_merges,
                self.base_vocab,
                lambda done: bar.update(done - bar.n),
            )
        self._model = replace(
            self._model,
            merges=learned.merges,
            counts=learned.counts,
            extra_tokens=(),
            public_ids=None,
        )
        self._ready = True
        size = sum(len(chunk) * weight for chunk, weight in weights.items())
        final = int(learned.final_length)
        stats = TrainStats(
            time.perf_counter() - started,
            size,
            final,
            size / final if final else 1.0,
            self.vocab_size,
        )
        if verbose:
            print(_report(stats, len(learned.merges), num_merges))
        return stats

    def encode(self, text: str, allowed_special: AllowedSpecial = ()) -> Array:
        """The ids of `text`, as uint32[n]. A special token is ordinary text unless allowed."""
        model = self._trained()
        allowed = self.special_tokens if allowed_special == "all" else list(allowed_special)
        ids: list[int] = []
        for i, part in enumerate(cut_at_special_tokens(to_bytes(text).decode(), allowed)):
            if i % 2:
                ids.append(model.first_special + model.special_tokens.index(part))
            else:
                for chunk in split(part, self.pattern):
                    ids += [*to_bytes(chunk), int(PAD_ID) - 1]
        padded = np.full(max(256, 1 << len(ids).bit_length()), PAD_ID)
        padded[: len(ids)] = ids
        merged = np.asarray(bpe_encode_raw(padded, self.a_arr, self.b_arr, self.id_arr))
        return jax.device_put(model.to_public[merged[merged < PAD_ID - 1]])

    def encode_batch(
        self, texts: Iterable[str], allowed_special: AllowedSpecial = ()
    ) -> list[Array]:
        """What `encode` gives for each of `texts`."""
        return [self.encode(text, allowed_special) for text in texts]

    def decode(self, tokens: ArrayLike | Iterable[int]) -> str:
        """The text that `tokens` spell. Bytes that are not valid UTF-8 become U+FFFD."""
        return self.decode_bytes(tokens).decode(errors="replace")

    def decode_bytes(self, tokens: ArrayLike | Iterable[int]) -> bytes:
        """The bytes that `tokens` spell."""
        vocab = self.vocab
        try:
            return b"".join(vocab[i] for i in np.asarray(tokens).tolist())
        except KeyError as error:
            raise ValueError(f"id {error.args[0]} is not in the vocabulary") from None

    @property
    def merges(self) -> plain.Merges:
        """The left and right id of each merge, in the order learned."""
        model = self._trained()
        return [(left, right) for left, right in model.to_public[model.merges].tolist()]

    @property
    def vocab(self) -> plain.Vocab:
        """The bytes of each id, special tokens included."""
        return self._trained().vocab

    @property
    def vocab_size(self) -> int:
        """One more than the highest id."""
        return self._trained().vocab_size

    @property
    def base_vocab(self) -> int:
        """The id that the first merge makes."""
        return self._model.base_vocab

    @property
    def pattern(self) -> str | None:
        """The split pattern's name or regex, or None."""
        return self._model.pattern

    @property
    def special_tokens(self) -> tuple[str, ...]:
        """The special tokens, in the order given."""
        return self._model.special_tokens

    a_arr = property(lambda self: self._column("a_arr"), doc="Each merge's left id.")
    b_arr = property(lambda self: self._column("b_arr"), doc="Each merge's right id.")
    id_arr = property(lambda self: self._column("id_arr"), doc="Each merge's new id.")
    count_arr = property(lambda self: self._column("count_arr"), doc="Each merge's count.")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the tokenizer to one `.npz` file, completely or not at all."""
        write_model(self._trained(), path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """The tokenizer that `save` wrote to `path`."""
        return cls._from_model(read_model(path))

    @classmethod
    def from_pretrained(cls, name_or_folder: str | os.PathLike[str]) -> Self:
        """A published tokenizer, such as "openai-community/gpt2", or a folder with its files."""
        from jbpe.pretrained import read_pretrained

        return cls._from_model(read_pretrained(name_or_folder))

    def to_tiktoken(self) -> "tiktoken.Encoding":
        """A tiktoken `Encoding` that gives the same ids."""
        from jbpe.export import to_tiktoken

        return to_tiktoken(self._trained())

    def save_huggingface(self, path: str | os.PathLike[str]) -> None:
        """Write a `tokenizer.json` with which Hugging Face's `tokenizers` gives the same ids."""
        from jbpe.export import save_huggingface

        save_huggingface(self._trained(), path)

    def __repr__(self) -> str:
        size = f"vocab_size={self.vocab_size}" if self._ready else "untrained"
        pattern = "" if self.pattern is None else f", pattern={self.pattern!r}"
        return f"BPETokenizer(base_vocab={self.base_vocab}{pattern}, {size})"

    @classmethod
    def _from_model(cls, model: Model) -> Self:
        tokenizer = cls()
        tokenizer._model, tokenizer._ready = model, True
        return tokenizer

    def _trained(self) -> Model:
        if not self._ready:
            raise RuntimeError(
                "this tokenizer is not trained yet: call .train(text, num_merges), "
                "or get one from BPETokenizer.load(path)"
            )
        return self._model

    def _column(self, name: str) -> Array | None:
        return jax.device_put(merge_columns(self._model)[name]) if self._ready else None


def _report(stats: TrainStats, learned: int, asked: int) -> str:
    why = "as asked" if learned == asked else f"of {asked} asked: no pair occurs twice any more"
    return (
        f"train time: {stats.train_seconds:.2f}s\n"
        f"original length:        {stats.original_length}\n"
        f"final effective length: {stats.final_effective_length}\n"
        f"compression ratio:      {stats.compression_ratio:.2f}\n"
        f"final vocab size:       {stats.final_vocab_size}\n"
        f"stopped after {learned} merge{'s' * (learned != 1)}, {why}"
    )
