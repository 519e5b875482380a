"""What the program reads. The tables are arrays, so a larger vocabulary makes it no longer."""

from dataclasses import dataclass, field
from itertools import chain, islice

import jax
import numpy as np

from jbpe._support.wording import counted
from jbpe.device.late import family_levels
from jbpe.fast.lookup import MergeTable, build_table, hash_rows
from jbpe.fast.markers import GAP
from jbpe.fast.seams import find_seams
from jbpe.fast.split_rules import RULES, Vector, ascii_doubles
from jbpe.model import Model

ROOT = np.uint32(0)

COMMON_TOKENS, LONGEST_COMMON = 2**15, 11
"""The trie spares the merging of the first so many tokens, if they have at most so many bytes."""


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Tables:
    """One model as arrays, and the two facts about it that shape the program."""

    merges: MergeTable
    trie: MergeTable
    """From a node and four bytes to the next node and, at a chunk's end, to its public id."""
    doubles: Vector
    seams: Vector
    to_public: Vector
    pattern: str | None = field(metadata={"static": True})
    has_late: bool = field(metadata={"static": True})


def build_tables(model: Model) -> Tables:
    """The tables of a model, or a ValueError that names what else it needs."""
    if needs := _further_needs(model):
        raise ValueError(
            f"encode_array cannot run this tokenizer, which needs {'; and '.join(needs)}. It does "
            'the merges, and the splits "gpt2", "gpt4" and Llama 3\'s. Use encode, outside jit'
        )
    levels = family_levels(model.merges, model.base_vocab) if model.late_tokens else None
    tables = Tables(
        merges=build_table(model.merges, model.base_vocab, levels),
        trie=_trie(_whole_chunks(model)),
        doubles=ascii_doubles(),
        seams=find_seams(model),
        # Padded as the others are, so that most models share a compiled program.
        to_public=np.pad(model.to_public, (0, -model.internal_size % 2**16)),
        pattern=model.pattern,
        has_late=bool(model.late_tokens),
    )
    with jax.ensure_compile_time_eval():  # They outlive any trace that is under way.
        return jax.device_put(tables)


def _further_needs(model: Model) -> list[str]:
    steps = (*model.normalizers, *model.pre_tokenizers, *model.byte_splits)
    needs = [f"the step {step}" for step in steps]
    if model.pattern is not None and model.pattern not in RULES:
        needs.append(f"a regex engine for the pattern {model.pattern!r}")
    if added := list(model.added_tokens):
        needs.append(f"a search for {counted(len(added), 'added token')}, such as {added[0]!r}")
    if missing := model.missing_bytes.replace(bytes([GAP]), b""):
        needs.append(f"an error for the bytes that it has no token for, such as {missing[0]:#04x}")
    return needs


def _whole_chunks(model: Model) -> dict[bytes, int]:
    """Chunks that encode to one id. Not every token does, so the definition is asked of each."""
    made = islice(model.spellings.values(), COMMON_TOKENS if model.pattern else 0)
    common = (token for token in made if len(token) <= LONGEST_COMMON)
    texts = (token.decode(errors="ignore") for token in chain(common, model.unmerged_ids))
    encoded = {text.encode(): model.merge_step.apply(text) for text in texts if text}
    return {chunk: ids[0] for chunk, ids in encoded.items() if len(ids) == 1}


def _trie(chunks: dict[bytes, int]) -> MergeTable:
    edges: dict[tuple[int, int], tuple[int, int]] = {}
    for chunk, token_id in chunks.items():
        node = int(ROOT)
        for at in range(0, len(chunk) + 1, 4):  # So the last word holds a GAP.
            word = int.from_bytes(chunk[at : at + 4].ljust(4, bytes([GAP])), "little")
            node, _ = edges.setdefault((node, word), (len(edges) + 1, token_id))
    rows = [(*key, *value) for key, value in edges.items()]
    return hash_rows(np.array(rows, np.uint32).reshape(-1, 4))
