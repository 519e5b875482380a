"""Hypothesis strategies for texts and merge tables that make a tokenizer stumble."""

from hypothesis import strategies as st

TRICKY = [
    *"   \n\n\r\t\x0b\x1c\x00\x85\xa0\u2028\u3000''''sdmtSTſKaZé世ि019²٣.!@[`{/:\U0001f989",
    *["ll", "ve", "re", "LL", "vE", "'s", "'ll", " '", "\r\n", "1234"],
]
"""Every class of character that the named patterns tell apart, and the ASCII beside each class."""

texts = st.lists(st.sampled_from(TRICKY) | st.characters(codec="utf-8"), max_size=30).map("".join)

runs = st.lists(st.tuples(st.sampled_from("aabc "), st.integers(1, 7)), max_size=16).map(
    lambda runs: "".join(character * length for character, length in runs)
)
"""Few characters in long runs, so that pairs tie and overlap."""


@st.composite
def merge_tables(draw):
    """Any valid table over the bytes of `runs`, with repeats and orders that no trainer gives."""
    ids = list(b"abc ")
    merges = []
    for new_id in range(256, 256 + draw(st.integers(0, 16))):
        merges.append((draw(st.sampled_from(ids)), draw(st.sampled_from(ids))))
        ids.append(new_id)
    return merges
