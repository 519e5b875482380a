"""`TrieWalk`: longest match, one edge at a time."""

from collections.abc import Callable, Iterable
from reprlib import repr as brief
from typing import Any

from jbpe.trie import RadixTrie, TrieTokenizer
from jbpe.trie.vocabulary import marked_words
from jbpe.viz.chips import GREY, TINTS, chip, label, row, tint_of
from jbpe.viz.direction import flow
from jbpe.viz.token_sources import show_marked
from jbpe.viz.trie_layout import layout
from jbpe.viz.widget import Scene, Text, Widget, aside, heading, limit

MOST_CHARACTERS = 32


class TrieWalk(Widget, web="trie_walk"):
    """Walk a radix trie as longest match cuts `word` into tokens.

    `vocabulary` is a list of token strings, or a `TrieTokenizer`, which adds its marker `<>`.
    A character that starts no token is cut off alone, and marked with a question mark.

    >>> TrieWalk(["t", "e", "a", "r", "team", "teapot"], "tear")
    TrieWalk: tear -> t | e | a | r
    """

    word = Text().tag(sync=True)

    def __init__(self, vocabulary: Iterable[str] | TrieTokenizer, word: str) -> None:
        self._trie: RadixTrie
        self._prepare: Callable[[str], Any]
        self._show: Callable[[Any], str]
        if isinstance(vocabulary, TrieTokenizer):
            self._trie, self._show = vocabulary.trie, show_marked
            self._prepare = lambda text: b"".join(marked_words(text))
        else:
            tokens = list(vocabulary) if isinstance(vocabulary, Iterable) else [None]
            if isinstance(vocabulary, str) or not all(isinstance(token, str) for token in tokens):
                raise TypeError(
                    f"vocabulary must be a list of str or a TrieTokenizer, not {brief(vocabulary)}"
                )
            self._trie = RadixTrie({token: token_id for token_id, token in enumerate(tokens)})
            self._prepare, self._show = str, label
        super().__init__(word=word)

    def _build(self) -> Scene:
        word = self._prepare(self.word[:MOST_CHARACTERS])
        walks, start = [], 0
        while start < len(word):
            walks.append({"start": start, **self._walk(word[start:])})
            start += walks[-1]["length"]
        return {
            "symbols": [self._show(word[i : i + 1]) for i in range(len(word))],
            "characters": _characters(word),
            "walks": walks,
            "limit": limit(MOST_CHARACTERS, self.word),
        }

    def _walk(self, rest: Any) -> dict[str, Any]:
        """One look-up: the nodes to draw, those on the path, why it stops, and its token."""
        path = list(self._trie.walk(rest))
        depth = sum(len(edge.label) for edge in path)
        deepest = path[-1].node if path else self._trie.root
        blocked = deepest.edges.get(rest[depth]) if depth < len(rest) else None
        places = layout(self._trie, [*path, blocked] if blocked else path, rest[:0])
        index = {id(place.node): i for i, place in enumerate(places)}
        match = self._trie.longest_prefix(rest)
        token = match[0] if match else rest[:1]
        return {
            "nodes": [
                {
                    "prefix": self._show(place.prefix),
                    "edge": self._show(place.label),
                    "id": place.node.id,
                    "depth": len(place.prefix),
                    **{key: getattr(place, key) for key in ("parent", "column", "row", "hidden")},
                }
                for place in places
            ],
            "path": [0, *(index[id(edge.node)] for edge in path)],
            "blocked": index[id(blocked.node)] if blocked else None,
            "token": self._show(token),
            "tint": tint_of(self._show(token)),
            "known": match is not None,
            "length": len(token),
        }

    def _summary(self) -> str:
        tokens = map(_marked, self._scene["walks"])
        return f"{label(self.word[:MOST_CHARACTERS])} -> {' | '.join(tokens)}"

    def _picture(self) -> str:
        lines = []
        for walk in self._scene["walks"][:12]:
            nodes = [walk["nodes"][i] for i in walk["path"][1:]]
            steps = [
                f" ─{chip(node['edge'])}→ {'○' if node['id'] is None else '●'}" for node in nodes
            ]
            if walk["blocked"] is not None:
                steps.append(f" ─{chip(walk['nodes'][walk['blocked']]['edge'])}✕")
            token = f'<span style="display:inline-block;min-width:130px">{_token(walk)}</span>'
            lines.append(f"<div>{row([token, 'root', *steps])}</div>")
        return "".join(
            [
                heading("Longest match", "each token, and the walk that found it"),
                *lines,
                aside("● a token ends here. ○ only a fork. ✕ the word turns off this edge."),
                heading("Result"),
                row([flow([(walk["token"], _token(walk)) for walk in self._scene["walks"]])]),
            ]
        )


def _characters(word: str | bytes) -> list[str]:
    """For each symbol, the character that it starts: "" for the later bytes of a character."""
    if isinstance(word, str):
        return list(word)
    return [part for whole in word.decode() for part in [whole, *[""] * (len(whole.encode()) - 1)]]


def _marked(walk: dict[str, Any]) -> str:
    return walk["token"] if walk["known"] else walk["token"] + "?"


def _token(walk: dict[str, Any]) -> str:
    return chip(_marked(walk), TINTS[walk["tint"]] if walk["known"] else GREY)
