"""What the radix trie, the prefix cache and base 94 each gain, on text not trained on."""

import gzip
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from benchmarks.harness import Options, check, duration, figure, print_table, race
from jbpe.trie import RadixTrie, TrieTokenizer
from jbpe.trie.vocabulary import marked_words

HELD_OUT = 1_000_000
"""Characters at the end of the text that training does not see."""

Ids = dict[bytes, int]
Lookup = Callable[[bytes], tuple[bytes, int] | None]


def main(options: Options) -> None:
    text = options.text("10mb.txt")
    tok = TrieTokenizer.train(text[:-HELD_OUT])
    held_out = text[-HELD_OUT:]
    compare_lookups(tok, held_out, options.repeats)
    compare_caches(tok, held_out, options.repeats)
    compare_notations(tok, held_out)


def compare_lookups(tok: TrieTokenizer, text: str, repeats: int) -> None:
    """Four ways to find the longest token, on the look-ups that encoding makes."""
    ids = {token: token_id for token_id, token in tok.vocab.items()}
    rests = []
    for rest in marked_words(text):
        while found := tok.trie.longest_prefix(rest):
            rests.append(rest)
            rest = rest[len(found[0]) :]
    builders: dict[str, Callable[[Ids], Lookup]] = {
        "Try every token": every_token,
        "A dict, longest prefix first": probing,
        "A trie of dicts, a node per byte": plain_trie,
        "The radix trie": lambda ids: RadixTrie(ids).longest_prefix,
    }
    runners, sizes, samples = {}, {}, {}
    for name, build in builders.items():
        tracemalloc.start()
        lookup = build(ids)
        sizes[name] = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        samples[name] = rests[:: 2000 if build is every_token else 4]
        runners[name] = partial(look_up, lookup, samples[name])
        expected = look_up(tok.trie.longest_prefix, samples[name])
        check(runners[name]() == expected, f"{name!r} finds the same tokens")
    print_table(
        f"Finding the longest of {tok.vocab_size:,} tokens",
        ["Method", "µs a look-up", "Memory beyond the tokens, MB"],
        [
            [name, figure(1e6 * seconds / len(samples[name])), figure(sizes[name] / 1e6)]
            for name, seconds in race(runners, repeats).items()
        ],
    )
    prefixes = {token[:end] for token in ids for end in range(len(token) + 1)}
    nodes = sum(1 for _ in tok.trie.nodes())
    print(f"\nThe radix trie has {nodes:,} nodes, and the other trie {len(prefixes):,}.")


def compare_caches(tok: TrieTokenizer, text: str, repeats: int) -> None:
    """Whole encodings, each starting with an empty cache."""
    tokens = list(tok.vocab.values())
    uncached = TrieTokenizer(tokens, cache_size=0)
    distinct = " ".join(dict.fromkeys(text.split()))
    rows = []
    for name, sample in {"Running text": text, "Each of its words once": distinct}.items():
        cached = TrieTokenizer(tokens)
        check(cached.encode(sample) == uncached.encode(sample), "the cache changes no id")
        hits, misses, *_ = cached.cache_info()
        fresh = [TrieTokenizer(tokens) for _ in range(repeats)]
        runners = {
            "off": partial(uncached.encode, sample),
            "on": partial(encode_with_next, iter(fresh), sample),
        }
        off, on = race(runners, repeats).values()
        share = f"{hits / (hits + misses):.0%}"
        rows.append([name, share, duration(off), duration(on), f"{off / on:.1f}×"])
    print_table("The prefix cache", ["Text", "Hits", "Without", "With", "Gain"], rows)


def compare_notations(tok: TrieTokenizer, text: str) -> None:
    """The size of the same ids, written in three ways."""
    ids = tok.encode(text)
    written = tok.encode_base94(text)
    check(tok.decode_base94(written) == tok.decode(ids), "base 94 holds the same ids")
    files = {
        "The words themselves": tok.decode(ids).encode(),
        "Decimal ids": " ".join(map(str, ids)).encode(),
        "Base-94 ids": written.encode(),
        "Two bytes an id": np.array(ids, np.uint16).tobytes(),
    }
    print_table(
        f"Writing {len(ids):,} ids",
        ["Form", "kB", "kB after gzip"],
        [
            [name, figure(len(content) / 1e3), figure(len(gzip.compress(content)) / 1e3)]
            for name, content in files.items()
        ],
    )


def look_up(lookup: Lookup, rests: Sequence[bytes]) -> list[tuple[bytes, int] | None]:
    return list(map(lookup, rests))


def encode_with_next(tokenizers: Iterator[TrieTokenizer], text: str) -> list[int]:
    return next(tokenizers).encode(text)


def every_token(ids: Ids) -> Lookup:
    def lookup(rest: bytes) -> tuple[bytes, int]:
        token = max(filter(rest.startswith, ids), key=len)
        return token, ids[token]

    return lookup


def probing(ids: Ids) -> Lookup:
    table, longest = dict(ids), max(map(len, ids))

    def lookup(rest: bytes) -> tuple[bytes, int]:
        prefix = rest[:longest]
        while prefix not in table:
            prefix = prefix[:-1]
        return prefix, table[prefix]

    return lookup


def plain_trie(ids: Ids) -> Lookup:
    root: dict[int | None, Any] = {}
    for token, token_id in ids.items():
        node = root
        for byte in token:
            node = node.setdefault(byte, {})
        node[None] = token_id

    def lookup(rest: bytes) -> tuple[bytes, int]:
        node, best = root, (0, 0)
        for length, byte in enumerate(rest, 1):
            if byte not in node:
                break
            node = node[byte]
            if None in node:
                best = length, node[None]
        return rest[: best[0]], best[1]

    return lookup
