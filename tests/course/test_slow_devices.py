"""The lessons' races, on a stand-in for a GPU, where each step of a `lax.scan` takes long."""

from types import SimpleNamespace
from unittest.mock import Mock

import jax
import jax.numpy as jnp
import pytest

from jbpe import data, pairs
from jbpe.course.lessons.traced import LOOPS, primitives
from tests.course.needs import sources

MOST_SECONDS = 20


class Device:
    """Its clock moves only by what its functions would have taken."""

    def __init__(self):
        self.now = 0

    def taking(self, seconds_per_item):
        def function(array):
            self.now += 1e-4 + seconds_per_item * len(array)
            return array

        return function

    def run(self, lesson, words, **names):
        """Run the cells that hold these words, and give the names that they leave."""
        stand_in = SimpleNamespace(**vars(jax) | {"jit": lambda function: function})
        names |= {"jax": stand_in, "jnp": jnp, "data": data, "plots": Mock()}
        for word in words:
            [source] = [source for source in sources("notebooks", lesson) if word in source]
            exec(source, names)
            names |= {"perf_counter": lambda: self.now, "plots": Mock()}
        return names


@pytest.mark.parametrize("step", [1e-9, 1.4e-6, 15e-6, 45e-6, 1e-3])
def test_the_race_of_the_skip_masks_drops_only_a_slow_runner(step):
    device = Device()
    names = device.run(
        "07_the_parallel_merge",
        ["def race(", "loop = race("],
        skip_mask_by_loop=device.taking(step),
        pairs=SimpleNamespace(resolve_skip_mask=device.taking(0)),
    )
    assert 0 < device.now < MOST_SECONDS
    assert names["tree"][0] == names["lengths"]
    assert (names["loop"][0] == names["lengths"]) == (step < 2e-6)


def test_the_race_against_the_dict_runs_a_slow_scan_once():
    device = Device()
    device.run(
        "06_jit_and_scan",
        ["def best_of_five(", "def best_by_dict("],
        jitted_best_pair=device.taking(15e-6),
        pair_ids_of=pairs.encode_text,
    )
    assert 3 < device.now < MOST_SECONDS / 2


def test_the_trainers_best_pair_takes_no_step_for_each_id():
    used = primitives(pairs.best_pair, jnp.uint32([4, 9, 4]))
    assert used["sort"] and not any(used[loop] for loop in LOOPS)
