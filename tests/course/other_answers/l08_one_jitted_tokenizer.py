import jax.numpy as jnp
import numpy as np
from jax import lax

from jbpe import PAD_ID
from jbpe.pairs import apply_merge, best_pair, encode_pair_id, make_pairs


def lengths_by_scan(a_arr, b_arr, id_arr):
    def step(table, slot):
        a, b, new_id = slot
        length = (table[a] + table[b]) * (new_id != 0)
        return table.at[new_id].set(length), length

    return lax.scan(step, jnp.ones(256 + len(id_arr), int), (a_arr, b_arr, id_arr))[1]


def step_by_merging_nothing(tokens, size):
    pair_id, count = best_pair(encode_pair_id(make_pairs(tokens), size))
    go = count > 1
    merged = apply_merge(tokens, jnp.where(go, pair_id, PAD_ID), 0, size)
    return [merged, pair_id // size * go, pair_id % size * go, count * go]


def train_by_scan(tokens, num_merges):
    def step(tokens, new_id):
        tokens, a, b, count = step_by_merging_nothing(tokens, new_id)
        return tokens, (a, b, new_id * (count > 0), count)

    tokens, columns = lax.scan(step, tokens, jnp.arange(256, 256 + num_merges, dtype=jnp.uint32))
    return tokens, *columns


def encode_used_slots(tokens, a_arr, b_arr, id_arr):
    def body(k, tokens):
        return apply_merge(tokens, a_arr[k] * id_arr[k] + b_arr[k], 0, id_arr[k])

    return lax.fori_loop(0, jnp.sum(id_arr != 0), body, tokens)


def tokenize_in_numpy(training_text, new_text, num_merges):
    def merge(tokens, a, b, new_id):
        tokens = list(tokens)
        for i in range(len(tokens)):
            if tokens[i : i + 2] == [a, b]:
                tokens[i : i + 2] = [new_id]
        return np.array(tokens)

    seen, new = (np.array(list(text.encode())) for text in (training_text, new_text))
    for new_id in range(256, 256 + num_merges):
        counts = np.bincount(seen[:-1] * new_id + seen[1:])
        if counts.max() > 1:
            seen, new = (merge(t, *divmod(counts.argmax(), new_id), new_id) for t in (seen, new))
    return list(new)


ANSWERS = {
    "token_lengths": [lengths_by_scan],
    "train_step": [step_by_merging_nothing],
    "train_bpe": [train_by_scan],
    "bpe_encode_raw": [encode_used_slots],
    "tokenize": [tokenize_in_numpy],
}
