import pytest
from hypothesis import given
from hypothesis import strategies as st

from jbpe import words

awkward = st.lists(st.sampled_from(["</w>", "<\\/w>", "<", "/w>", "\\", "a", "é", " ", "\n"]))


def test_frequency_decides():
    assert words.train("ab ab ab cdcd", 1) == [("a", "b")]


def test_the_marker_tells_a_word_from_the_start_of_another():
    merges = words.train("is is is", 5)
    assert words.encode("is this island", merges) == [
        *["is</w>"],
        *["t", "h", "is</w>"],
        *["is", "l", "a", "n", "d", "</w>"],
    ]


@pytest.mark.parametrize(("tie", "pair"), [("smallest", "ab"), ("first", "mn"), ("greatest", "xy")])
def test_tie_rules(tie, pair):
    assert words.train("mnmn xyxy abab", 1, tie) == [tuple(pair)]


def test_bad_arguments_are_named():
    with pytest.raises(TypeError, match="bytes"):
        words.train(b"ab ab")
    with pytest.raises(ValueError, match="tie"):
        words.train("ab ab", 1, "last")


@given(awkward.map("".join))
def test_only_whitespace_is_lost_even_if_the_text_holds_the_marker(text):
    tokens = words.encode(text, words.train(f"{text} {text}", 30))
    assert words.decode(tokens) == " ".join(text.split())
    assert sum(token.endswith(words.END) for token in tokens) == len(text.split())
