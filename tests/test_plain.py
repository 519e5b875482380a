import jax.numpy as jnp
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jbpe import plain
from tests.strategies import texts


def test_known_result():
    merges, counts = plain.train("aaabdaaabac", 5)
    assert (merges, counts) == ([(97, 97), (97, 98), (256, 257)], [4, 2, 2])
    assert plain.encode("aaabdaaabac", merges) == [258, 100, 258, 97, 99]


def test_a_run_is_counted_by_a_sliding_window():
    assert plain.train("zzzzz-ab+ab=ab", 1) == ([(122, 122)], [4])


@pytest.mark.parametrize(
    ("tie", "pair"), [("smallest", b"ab"), ("first", b"mn"), ("greatest", b"xy")]
)
def test_tie_rules(tie, pair):
    assert plain.train("mnmn.xyxy,abab", 1, tie).merges == [tuple(pair)]


@pytest.mark.parametrize(("text", "merges"), [("", []), ("q", []), ("hoho", [(104, 111)])])
def test_stops_when_no_pair_occurs_twice(text, merges):
    assert plain.train(text, 10).merges == merges


def test_no_pair_crosses_a_chunk():
    assert plain.train(["ab", "c", "ab", "c"], 5).merges == [(97, 98)]
    assert plain.encode(["a", "b"], [(97, 98)]) == [97, 98]


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        (("ab", -1), ValueError, "num_merges"),
        (("ab", 1.5), TypeError, "num_merges"),
        ((b"ab", 1), TypeError, "bytes"),
        (("ab", 1, "last"), ValueError, "tie"),
        (("ab", 1, "first", 255), ValueError, "base_vocab"),
    ],
)
def test_bad_arguments_are_named(arguments, error, cause):
    with pytest.raises(error, match=cause):
        plain.train(*arguments)


def test_decode_takes_the_array_that_a_tokenizer_gives():
    assert plain.decode(jnp.array([256, 33], jnp.uint32), plain.vocab_from([(104, 105)])) == "hi!"


def test_an_unknown_id_is_named():
    with pytest.raises(ValueError, match="999"):
        plain.decode([97, 999], plain.vocab_from([]))


@given(st.text("ab", max_size=30), st.sampled_from(["aa", "ab"]))
def test_merge_agrees_with_string_replace(text, pair):
    assert "".join(plain.merge(text, tuple(pair), "X")) == text.replace(pair, "X")


@given(texts, texts, st.sampled_from(["smallest", "first", "greatest"]))
def test_any_text_comes_back(training, text, tie):
    merges = plain.train(training, 12, tie).merges
    assert plain.decode(plain.encode(text, merges), plain.vocab_from(merges)) == text
