"""Everything that a trained tokenizer knows, checked once and then never changed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np

from jbpe import plain
from jbpe._support.arguments import check_sizes
from jbpe._support.text import to_bytes
from jbpe._support.wording import counted
from jbpe.constants import BASE_VOCAB
from jbpe.pipeline import FindTokens, Merge, Normalize, Split, Step, run
from jbpe.split import compile_pattern

MAX_IDS = 2**24
"""Every id is below this."""

NO_ID = MAX_IDS
"""In `Model.to_public`, a byte that has no token."""

MAX_VOCAB_BYTES = 2**30
"""The most bytes that all tokens may spell together. Thirty doubling merges would pass it."""

Joining = tuple[int, int, int]
"""A merge's new id, and its left and right part."""


@dataclass(frozen=True, eq=False)
class Model:
    """A merge table and what goes with it. Making one from parts that disagree is a ValueError.

    The internal ids run in this order: the bytes from 0, the merges from `base_vocab`, the special
    tokens, the extra tokens. A pretrained model numbers them in its own way, by `public_ids`.

    >>> model = Model(np.array([[104, 105]]), special_tokens=("<end>",))
    >>> model.vocab[256], model.special_ids, model.vocab_size
    (b'hi', {'<end>': 257}, 258)
    """

    merges: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), np.uint32))
    """uint32[k, 2]: the left and right internal id of each merge."""
    counts: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    """int32[k]: how often each pair occurred when it won. Zeros if left out."""
    base_vocab: int = BASE_VOCAB
    pattern: str | None = None
    """None, a name in `jbpe.split.PATTERNS`, or a regular expression."""
    special_tokens: tuple[str, ...] = ()
    lstrip_tokens: tuple[str, ...] = ()
    """Special or added tokens that swallow the whitespace before them, like RoBERTa's `<mask>`."""
    extra_tokens: tuple[bytes, ...] = ()
    """Vocabulary entries that no merge makes. Only `ignore_merges` can encode to them."""
    public_ids: np.ndarray | None = None
    """The id that users see, for each internal id but `missing_bytes`. None if the same."""

    # The rest is for published tokenizers. Training leaves it empty.
    missing_bytes: bytes = b""
    """The bytes that have no token. A text that holds one cannot be encoded."""
    added_tokens: Mapping[str, int] = field(default_factory=dict)
    """Texts that always become one public id, before any split: Pythia's runs of spaces."""
    rstrip_tokens: tuple[str, ...] = ()
    """Special or added tokens that swallow the whitespace after them."""
    normalized_tokens: tuple[str, ...] = ()
    """Special or added tokens that are looked for after the normalizers, and not before."""
    normalizers: tuple[Normalize, ...] = ()
    pre_tokenizers: tuple[Step, ...] = ()
    """The steps just before the split by `pattern`."""
    byte_splits: tuple[Step, ...] = ()
    """Splits after that one, which see a chunk's bytes as stand-ins: Falcon's, of digits."""
    ignore_merges: bool = False
    """Whether a chunk that is a token as a whole gets that id, whatever the merges would give."""

    def __post_init__(self) -> None:
        check_sizes(base_vocab=self.base_vocab)
        if self.pattern is not None:
            compile_pattern(self.pattern)
        self._check_unmerged_tokens()
        merges = self.merges if np.size(self.merges) else np.zeros((0, 2), int)
        k = len(np.atleast_1d(merges))
        store = vars(self).update  # A frozen dataclass refuses plain assignment.
        store(merges=np.atleast_1d(merges), base_vocab=int(self.base_vocab))
        if self.internal_size > MAX_IDS:
            raise ValueError(
                f"{self.internal_size:,} ids pass the limit of {MAX_IDS:,}: base_vocab is "
                f"{self.base_vocab:,}, with {counted(k, 'merge')}"
            )
        counts = self.counts if np.size(self.counts) else np.zeros(k, int)
        store(
            merges=_table("the merges", merges, (k, 2)),
            counts=_table("the counts", counts, (k,), 2**31, np.int32),
        )
        self._check_merges()
        if self.public_ids is not None:
            shape = (self.internal_size - len(set(self.missing_bytes)),)
            store(public_ids=_table("the id mapping", self.public_ids, shape))
            if len(np.unique(self.public_ids)) < len(self.public_ids):
                raise ValueError("the id mapping gives two tokens the same id")
        self._check_added_ids()

    def __getstate__(self) -> dict[str, object]:
        """Without the cached properties, which are many times the size."""
        return {part.name: getattr(self, part.name) for part in fields(self)}

    def text_steps(self, allowed: Collection[str]) -> list[Step]:
        """The steps before the split by `pattern`, with the `allowed` special tokens."""
        ids = {**self.added_tokens, **{token: self.special_ids[token] for token in allowed}}
        raw = {token: token for token in ids if token not in self.normalized_tokens}
        normalized = {token: self._normalized(token) for token in ids if token not in raw}

        def find(spelled: dict[str, str]) -> list[Step]:
            lstrip, rstrip = (
                [spelled[token] for token in tokens if token in spelled]
                for tokens in (self.lstrip_tokens, self.rstrip_tokens)
            )
            found = {spelled[token]: ids[token] for token in sorted(spelled, key=ids.__getitem__)}
            return [FindTokens(found, lstrip, rstrip)] if found else []

        return [*find(raw), *self.normalizers, *find(normalized), *self.pre_tokenizers]

    def pipeline(self, allowed: Collection[str]) -> list[Step]:
        """All the steps from a text to its public ids."""
        split = [] if self.pattern is None else [Split(self.pattern)]
        return [*self.text_steps(allowed), *split, self.merge_step]

    def without_vocabulary(self) -> "Model":
        """What training keeps: the special tokens, and the steps that prepare the text."""
        is_special = self.special_tokens.__contains__
        return Model(
            base_vocab=self.base_vocab,
            pattern=self.pattern,
            special_tokens=self.special_tokens,
            lstrip_tokens=tuple(filter(is_special, self.lstrip_tokens)),
            rstrip_tokens=tuple(filter(is_special, self.rstrip_tokens)),
            normalized_tokens=tuple(filter(is_special, self.normalized_tokens)),
            normalizers=self.normalizers,
            pre_tokenizers=self.pre_tokenizers,
            byte_splits=self.byte_splits,
        )

    def with_special_tokens(self, ids: Mapping[str, int]) -> "Model":
        """A copy with further special tokens, at the given public ids."""
        new_ids = _table("the special ids", np.array([0, *ids.values()]), (len(ids) + 1,))[1:]
        for token, token_id in {**self.added_tokens, **self.special_ids}.items():
            if token in ids:
                raise ValueError(f"{token!r} has the id {token_id} already, and must keep it")
        for taken in np.intersect1d(new_ids, list(self.vocab)).tolist():
            raise ValueError(f"the id {taken} is that of {self.vocab[taken]!r} already")
        public = np.insert(self.to_public, self.first_special + len(self.special_tokens), new_ids)
        same = np.array_equal(public, np.arange(len(public)))
        return replace(
            self,
            special_tokens=(*self.special_tokens, *ids),
            public_ids=None if same else np.delete(public, list(self.missing_bytes)),
        )

    @property
    def first_special(self) -> int:
        """The internal id after the last merge's."""
        return self.base_vocab + len(self.merges)

    @property
    def internal_size(self) -> int:
        """How many internal ids there are."""
        return self.first_special + len(self.special_tokens) + len(self.extra_tokens)

    @cached_property
    def to_public(self) -> np.ndarray:
        """uint32[internal_size]: `public_ids`, or each id itself where there is no mapping."""
        public = np.full(self.internal_size, NO_ID, np.uint32)
        present = np.delete(np.arange(self.internal_size), list(self.missing_bytes))
        public[present] = present if self.public_ids is None else self.public_ids
        return public

    @cached_property
    def public_merges(self) -> plain.Merges:
        """The left and right public id of each merge."""
        return [(left, right) for left, right in self.to_public[self.merges].tolist()]

    @cached_property
    def spellings(self) -> plain.Vocab:
        """The bytes of each internal id."""
        spelled = plain.vocab_from([])
        for new_id, left, right in self._in_order():
            spelled[new_id] = spelled[left] + spelled[right]
        unmerged = [*map(to_bytes, self.special_tokens), *self.extra_tokens]
        return spelled | dict(enumerate(unmerged, self.first_special))

    @cached_property
    def vocab(self) -> plain.Vocab:
        """The bytes of each public id, in order of id."""
        ids = self.to_public[list(self.spellings)].tolist()
        vocab = dict(zip(ids, self.spellings.values(), strict=True))
        vocab.pop(NO_ID, None)
        vocab.update({i: to_bytes(token) for token, i in self.added_tokens.items()})
        return dict(sorted(vocab.items()))

    @cached_property
    def vocab_size(self) -> int:
        """One more than the highest public id."""
        highest = self.to_public.max(initial=0, where=self.to_public != NO_ID)
        return max([int(highest), *self.added_tokens.values()]) + 1

    @cached_property
    def late_tokens(self) -> list[bytes]:
        """The tokens whose merge needs a part that ranks after it, as some of Llama 3's do.

        Such a merge goes first as soon as its part is there, so no replay in a fixed order gives
        the same ids. Rank `ab a` before `a b`: then `a b a b` becomes `ab a b`, and next `aba b`.
        """
        new_ids = np.arange(self.base_vocab, self.first_special)
        return [self.spellings[i] for i in new_ids[self.merges.max(axis=1) > new_ids].tolist()]

    @cached_property
    def unmerged_ids(self) -> dict[bytes, int]:
        """The public ids of the extra tokens, if a chunk can encode to them."""
        ids = self.to_public[self.internal_size - len(self.extra_tokens) :].tolist()
        return dict(zip(self.extra_tokens, ids, strict=True)) if self.ignore_merges else {}

    @cached_property
    def merge_step(self) -> Merge:
        """The last step of the pipeline."""
        public = self.to_public[: self.first_special].tolist()
        made = list(enumerate(public[self.base_vocab :]))
        whole = {}
        if self.ignore_merges:
            merged = {self.spellings[i]: public[i] for i in self.spellings if i < len(public)}
            whole = {token: i for token, i in merged.items() if i != NO_ID} | self.unmerged_ids
        return Merge(
            byte_ids={byte: public[byte] for byte in range(BASE_VOCAB) if public[byte] != NO_ID},
            # Backwards, so that the first of two merges of one pair stays.
            rules=dict(zip(self.public_merges[::-1], made[::-1], strict=True)),
            whole=whole,
            splits=self.byte_splits,
        )

    @cached_property
    def special_ids(self) -> dict[str, int]:
        """The public id of each special token."""
        ids = self.to_public[self.first_special :].tolist()
        return dict(zip(self.special_tokens, ids, strict=False))

    def _normalized(self, token: str) -> str:
        return str(*run(self.normalizers, [token]))

    def _check_unmerged_tokens(self) -> None:
        tokens = (*self.special_tokens, *self.added_tokens)
        for token in tokens:
            if not isinstance(token, str):
                raise TypeError(f"a special token must be a str, not {token!r}")
            if not token or to_bytes(token).decode() != token:
                raise ValueError(f"the special token {token!r} is empty or holds a lone surrogate")
        for token, times in Counter(tokens).items():
            if times > 1:
                raise ValueError(f"the special token {token!r} is given {times} times")
        flagged = {*self.lstrip_tokens, *self.rstrip_tokens, *self.normalized_tokens}
        if strays := flagged - set(tokens):
            raise ValueError(f"{strays.pop()!r} has a setting, but is not a special token")
        for token, times in Counter(map(self._normalized, self.normalized_tokens)).items():
            if times > 1:
                raise ValueError(f"{times} added tokens are {token!r} once they are normalized")

    def _check_added_ids(self) -> None:
        """An added token has an id of its own, or that of an ordinary token with its bytes."""
        ids = list(self.added_tokens.values())
        _table("the added ids", np.array([0, *ids]), (len(ids) + 1,))
        shared = np.flatnonzero(np.isin(self.to_public, ids)).tolist()
        spelled = {int(self.to_public[i]): self.spellings.get(i) for i in shared}
        for token, token_id in self.added_tokens.items():
            if spelled.setdefault(token_id, to_bytes(token)) != to_bytes(token):
                raise ValueError(f"the added token {token!r} has the id of other bytes, {token_id}")

    def _check_merges(self) -> None:
        lengths = dict.fromkeys(range(BASE_VOCAB), 1)
        total = 0
        for new_id, left, right in self._in_order():
            lengths[new_id] = lengths[left] + lengths[right]
            total += lengths[new_id]
            if total > MAX_VOCAB_BYTES:
                raise ValueError(f"the tokens spell more than {MAX_VOCAB_BYTES:,} bytes in all")

    def _in_order(self) -> Iterable[Joining]:
        """The merges, in an order in which each comes after those that make its parts."""
        new_ids = np.arange(self.base_vocab, self.first_special)
        merges = zip(new_ids.tolist(), *self.merges.T.tolist(), strict=True)
        bytes_ = np.delete(np.arange(BASE_VOCAB), list(self.missing_bytes))
        is_earlier = (self.merges >= self.base_vocab) & (self.merges < new_ids[:, None])
        if np.all(is_earlier | np.isin(self.merges, bytes_)):
            return merges
        return _parts_first(merges, made=set(bytes_.tolist()))


def _parts_first(merges: Iterable[Joining], made: set[int]) -> Iterator[Joining]:
    """A merge waits until both its parts are made. One that would wait for ever is an error."""
    waiting_for: dict[int, list[Joining]] = defaultdict(list)
    to_do = list(merges)[::-1]
    first_id = to_do[-1][0]
    while to_do:
        new_id, left, right = merge = to_do.pop()
        if left in made and right in made:
            made.add(new_id)
            yield merge
            to_do += waiting_for.pop(new_id, ())
        else:
            waiting_for[right if left in made else left].append(merge)
    for part, ((new_id, _, _), *_) in waiting_for.items():
        raise ValueError(
            f"merge {new_id - first_id} uses id {part}, which no earlier merge has made"
        )


def _table(
    name: str,
    values: np.ndarray,
    shape: tuple[int, ...],
    limit: int = MAX_IDS,
    dtype: type = np.uint32,
) -> np.ndarray:
    """A read-only copy of `values`, which must be whole numbers from 0 to below `limit`."""
    table = np.asarray(values)
    if table.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {table.shape}")
    if table.dtype.kind not in "iu" or np.any((table < 0) | (table >= limit)):
        raise ValueError(f"{name} must hold whole numbers from 0 to {limit - 1:,}")
    table = table.astype(dtype)
    table.flags.writeable = False
    return table
