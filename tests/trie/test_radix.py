import pytest
from hypothesis import given
from hypothesis import strategies as st

from jbpe.trie import RadixTrie, from_base94, to_base94

tokens = st.lists(st.text("abc", min_size=1, max_size=6), max_size=12)


@given(tokens, st.text("abc", max_size=8))
def test_longest_prefix_equals_trying_every_token(tokens, text):
    ids = {token: i for i, token in enumerate(tokens)}
    best = max((token for token in ids if text.startswith(token)), key=len, default=None)
    assert RadixTrie(ids).longest_prefix(text) == (best and (best, ids[best]))


@given(tokens)
def test_edges_are_compressed(tokens):
    _root, *nodes = RadixTrie(dict.fromkeys(tokens, 0)).nodes()
    assert all(node.id is not None or len(node.edges) > 1 for node in nodes)
    assert sum(node.id is not None for node in nodes) == len(set(tokens))


def test_a_token_that_ends_inside_an_edge_splits_it():
    trie = RadixTrie({b"teapot": 1})
    trie.insert(b"tea", 0)
    assert [(label, node.id) for label, node in trie.walk(b"teapot")] == [(b"tea", 0), (b"pot", 1)]


def test_a_trie_may_be_deeper_than_pythons_recursion_limit():
    trie = RadixTrie({"a" * n: n for n in range(1500, 0, -1)})
    assert trie.longest_prefix("a" * 2000)[1] == 1500
    assert len(list(trie.nodes())) == 1501


def test_an_empty_token_is_refused():
    with pytest.raises(ValueError, match="empty"):
        RadixTrie({"": 0})


@given(st.integers(0, 94**4))
def test_base94_is_positional_with_digits_33_to_126(number):
    written = to_base94(number)
    assert all(33 <= ord(digit) <= 126 for digit in written)
    assert sum((ord(digit) - 33) * 94**i for i, digit in enumerate(written[::-1])) == number
    assert from_base94(written) == number
    assert written == "!" or not written.startswith("!")


@pytest.mark.parametrize(
    ("convert", "value", "cause"),
    [(to_base94, -1, "negative"), (from_base94, "", "one digit"), (from_base94, "a é", "' '")],
)
def test_what_base94_cannot_hold_is_refused(convert, value, cause):
    with pytest.raises(ValueError, match=cause):
        convert(value)
