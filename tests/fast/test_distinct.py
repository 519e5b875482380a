from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jbpe.fast import distinct as module
from jbpe.fast.distinct import distinct
from jbpe.fast.ragged import Ragged

# Chunks that agree for a long way, and differ only in their length or their last bytes.
near_twins = st.builds(
    lambda length, tail: b"a" * length + tail,
    st.sampled_from([0, 6, 7, 8, 15, 16, 31, 38, 39, 40, 600]),
    st.sampled_from([b"a", b"b", b"\0", b"\0\0", b"a\0", b"\0a"]),
)


def assert_exact(chunks):
    found, which = distinct(Ragged.from_bytes(chunks))
    rows = [found.values[start:end].tobytes() for start, end in pairwise(found.edges)]
    assert sorted(rows) == sorted(set(chunks))
    assert [rows[i] for i in which] == chunks


@given(st.lists(near_twins | st.just(b"\xff"), max_size=60))
def test_each_different_chunk_is_kept_once(chunks):
    assert_exact(chunks)


@given(st.lists(near_twins, max_size=30))
def test_the_answer_is_exact_even_if_every_hash_collides(chunks):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_MIX", 0)
        assert_exact(chunks)


def test_many_different_chunks():
    assert_exact([b"%d" % (i % 20_000) ** 3 for i in range(50_000)])
