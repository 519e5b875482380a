import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jbpe.fast.decoder import SLAB_IDS, Decoder
from jbpe.model import Model

MODEL = Model(np.array([[104, 105], *([i, i] for i in range(300, 310))]), base_vocab=300)
decode = Decoder(MODEL).decode


@given(st.lists(st.integers(0, 255) | st.integers(300, 310)))
def test_ids_spell_their_tokens(ids):
    assert decode(ids) == b"".join(MODEL.vocab[i] for i in ids)


def test_slabs_come_back_in_order():
    ids = np.random.default_rng(0).integers(0, 256, 7 * SLAB_IDS + 1, np.uint8)
    assert decode(ids) == ids.tobytes()


@pytest.mark.parametrize(
    "kind",
    [
        tuple,
        iter,
        bytes,
        lambda ids: np.array(ids, np.int8),
        lambda ids: np.array(ids, np.uint64),
        lambda ids: list(np.array(ids)),
        lambda ids: jax.device_put(np.array(ids, np.uint32)),
    ],
)
def test_any_flat_collection_of_ids(kind):
    assert decode(kind([104, 105])) == b"hi"
    assert decode(kind([])) == b""


@pytest.mark.parametrize("kind", [list, np.array])
@pytest.mark.parametrize("unknown", [-1, 280, 311, 0xFFFFFFFF, 2**32 + 104])
def test_an_unknown_id_is_named(kind, unknown):
    with pytest.raises(ValueError, match=f"id {unknown} is not in the vocabulary"):
        decode(kind([104, unknown]))


@pytest.mark.parametrize(
    "tokens", ["hi", [1.5], [[104]], np.ones(2), np.ones((1, 2), int), 7, None]
)
def test_anything_else_is_refused(tokens):
    with pytest.raises(TypeError, match="flat list or array of whole numbers"):
        decode(tokens)
