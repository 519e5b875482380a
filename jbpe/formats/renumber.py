"""From a published vocabulary, in its own ids, to the merge table and id mapping of a `Model`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from jbpe.constants import BASE_VOCAB
from jbpe.model import Model
from jbpe.pipeline import Rules, merge_by_rank


def build_model(
    tokens: Mapping[bytes, int],
    rules: Rules,
    special: Mapping[str, int],
    ignore_merges: bool = False,
    **settings: Any,
) -> Model:
    """The model that merges by `rules`, and has the ordinary `tokens` and the `special` ones."""
    byte_ids = {
        byte: i for byte in range(BASE_VOCAB) if (i := tokens.get(bytes([byte]))) is not None
    }
    if len(set(tokens.values())) < len(tokens):
        raise ValueError("the vocabulary gives two tokens the same id")
    if ignore_merges or not replays_in_order(tokens, rules):
        rules = rules_that_apply(tokens, rules)
    pairs = sorted(rules, key=rules.__getitem__)
    made = [rules[pair][1] for pair in pairs]
    internal = {i: byte for byte, i in byte_ids.items()}
    internal.update({i: new for new, i in enumerate(made, BASE_VOCAB)})
    extra = {token: i for token, i in tokens.items() if i not in internal}
    return Model(
        merges=np.array([(internal[left], internal[right]) for left, right in pairs]),
        special_tokens=tuple(special),
        extra_tokens=tuple(extra),
        public_ids=np.array([*byte_ids.values(), *made, *special.values(), *extra.values()]),
        missing_bytes=bytes(byte for byte in range(BASE_VOCAB) if byte not in byte_ids),
        ignore_merges=ignore_merges and bool(extra),  # The merges reach every other token.
        **settings,
    )


def replays_in_order(tokens: Mapping[bytes, int], rules: Rules) -> bool:
    """Whether each rule makes a new token, out of bytes or tokens that earlier rules make."""
    made = {i for token, i in tokens.items() if len(token) == 1}
    for (left, right), (_, new_id) in sorted(rules.items(), key=lambda rule: rule[1]):
        if left not in made or right not in made or new_id in made:
            return False
        made.add(new_id)
    return True


def rules_that_apply(tokens: Mapping[bytes, int], rules: Rules) -> Rules:
    """Only the rules that some text can reach, which is at most one for each token.

    Wherever a token comes about, its bytes have merged just as they would alone. So merging its
    own bytes finds its one merge. If `b c` ranks before `a b`, then `abc` is never `ab` and `c`:

    >>> tokens = {b"a": 0, b"b": 1, b"c": 2, b"bc": 3, b"ab": 4, b"abc": 5}
    >>> rules = {(1, 2): (0, 3), (0, 1): (1, 4), (4, 2): (2, 5), (0, 3): (3, 5)}
    >>> list(rules_that_apply(tokens, rules))
    [(1, 2), (0, 1), (0, 3)]
    """
    byte_ids = [tokens.get(bytes([byte]), -2) for byte in range(BASE_VOCAB)]  # No rule has a -2.
    kept = {}
    for token in tokens:
        match merge_by_rank([byte_ids[byte] for byte in token], rules.get, fewest=2):
            case [left, right] if (left, right) in rules:
                kept[left, right] = rules[left, right]
    return kept
