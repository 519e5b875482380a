from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jbpe.trie import TrieTokenizer
from jbpe.trie.vocabulary import FIRST_TOKENS
from jbpe.viz import TrieWalk

vocabularies = st.lists(st.text("abc", min_size=1, max_size=5), max_size=40)


@given(vocabularies, st.text("abc", max_size=10))
def test_each_cut_is_the_longest_token_and_no_two_nodes_share_a_place(vocabulary, word):
    rest = word
    for walk in TrieWalk(vocabulary, word)._scene["walks"]:
        fitting = [token for token in vocabulary if rest.startswith(token)]
        assert walk["token"] == max(fitting, key=len, default=rest[0])
        assert walk["known"] == bool(fitting)
        nodes = walk["nodes"]
        assert rest.startswith("".join(nodes[i]["edge"] for i in walk["path"][1:]))
        assert all((node["id"] is not None) == (node["prefix"] in vocabulary) for node in nodes)
        assert len({(node["column"], node["row"]) for node in nodes}) == len(nodes)
        rest = rest[walk["length"] :]
    assert rest == ""


def test_a_large_trie_is_drawn_in_part_and_says_how_much_is_left_out():
    vocabulary = ["".join(letters) for letters in product("abcdefgh", repeat=3)]
    nodes = TrieWalk(vocabulary, "hhh")._scene["walks"][0]["nodes"]
    assert len(nodes) < 20
    assert nodes[0]["hidden"] + sum(node["parent"] == 0 for node in nodes) == 8


def test_a_tokenizer_cuts_as_it_encodes():
    tok = TrieTokenizer([*FIRST_TOKENS, b"it", b"'s ", b"teapot"])
    walks = TrieWalk(tok, "it’s tea")._scene["walks"]
    assert [walk["token"] for walk in walks] == tok.tokenize("it’s tea")
    assert walks[2]["nodes"][walks[2]["blocked"]]["edge"] == "eapot"


@pytest.mark.parametrize("vocabulary", ["abc", [b"a"], 5])
def test_a_bad_vocabulary_is_named(vocabulary):
    with pytest.raises(TypeError, match="vocabulary must be"):
        TrieWalk(vocabulary, "a")
