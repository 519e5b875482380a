import jax
import numpy as np

from jbpe.fast.levels import merge_levels
from jbpe.fast.lookup import NO_MERGE, build_table, look_up


def test_a_table_beyond_65536_ids_answers_like_a_dict():
    rng = np.random.default_rng(0)
    base_vocab = 100_000
    merges = rng.integers(0, base_vocab + np.arange(70_000), (2, 70_000)).T.astype(np.uint32)
    merges[~(merges > 255).all(axis=1)] = 256
    known = {}
    for k, level in enumerate(merge_levels(merges.tolist(), base_vocab)):
        known.setdefault(tuple(merges[k].tolist()), (level, base_vocab + k))

    asked = np.concatenate([merges, merges[:, ::-1], merges + 1])
    found = jax.jit(look_up)(build_table(merges, base_vocab), *asked.T)
    answers = [None if a[0] == NO_MERGE else tuple(a) for a in np.transpose(found).tolist()]
    assert answers == [known.get(tuple(pair)) for pair in asked.tolist()]
