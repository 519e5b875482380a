import jax
import jax.numpy as jnp
from jax import lax

from jbpe import PAD_ID


def depths_from_changes(tokens):
    changes = (tokens == ord("(")).astype(int) - (tokens == ord(")"))
    return lax.scan(lambda depth, change: (jnp.maximum(depth + change, 0),) * 2, 0, changes)[1]


@jax.jit
def runs_from_a_mask(ids):
    goes_on = jnp.concatenate([jnp.array([False]), ids[1:] == ids[:-1]])
    return lax.scan(lambda run, same: (run * same + 1,) * 2, 0, goes_on)[1]


def best_by_argmax(pair_ids):
    ids = jnp.sort(pair_ids)
    runs = jnp.where(ids == PAD_ID, 0, runs_from_a_mask(ids))
    return [ids[jnp.argmax(runs)], runs.max()]


def best_by_associative_scan(pair_ids):
    ids = jnp.sort(pair_ids)
    places = jnp.arange(len(ids))
    starts = lax.associative_scan(jnp.maximum, jnp.where(ids != jnp.roll(ids, 1), places, 0))
    runs = (places - starts + 1) * (ids != PAD_ID)
    return ids[jnp.argmax(runs)], runs.max()


ANSWERS = {
    "largest_id": [lambda t: jnp.max(t, where=t != PAD_ID, initial=0)],
    "bracket_depths": [depths_from_changes],
    "run_lengths": [runs_from_a_mask],
    "best_pair": [best_by_argmax, best_by_associative_scan],
    "bucket_size": [lambda n: min(2**k for k in range(4, 40) if 2**k >= n)],
}
