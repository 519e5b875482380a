"""The longest-match tokenizer of lesson 9. Only training it loads JAX."""

from jbpe.trie.base94 import from_base94, to_base94
from jbpe.trie.normalising import REPLACEMENTS, normalise
from jbpe.trie.radix import Edge, Node, RadixTrie
from jbpe.trie.tokenizer import TrieTokenizer
from jbpe.trie.vocabulary import END, END_ID, spell

__all__ = [
    "END",
    "END_ID",
    "REPLACEMENTS",
    "Edge",
    "Node",
    "RadixTrie",
    "TrieTokenizer",
    "from_base94",
    "normalise",
    "spell",
    "to_base94",
]
