"""tiktoken's ranks: Llama 3's, and small tables in any order."""

import random
import re
from base64 import b64decode, b64encode
from importlib.metadata import distribution

import pytest
import tiktoken
from tiktoken_ext.openai_public import r50k_pat_str
from tokenizers import Tokenizer

from jbpe import BPETokenizer
from jbpe.fast import encoder
from tests.look_alikes import some_text, some_tokens
from tests.published import LLAMA_3_PATTERN, awkward_texts

BYTES = [bytes([byte]) for byte in range(256)]


def write_ranks(path, tokens, newline="\n"):
    lines = [f"{b64encode(token).decode()} {rank}\n" for rank, token in enumerate(tokens)]
    path.write_text("".join(lines), encoding="ascii", newline=newline)
    return path


def encoding(tokens, pattern, special=()):
    ranks = {token: rank for rank, token in enumerate(tokens)}
    return tiktoken.Encoding(
        "made up", pat_str=pattern, mergeable_ranks=ranks, special_tokens=dict(special)
    )


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    """Ours, saved and loaded again, and tiktoken's."""
    path = distribution("llama-models").locate_file("llama_models/llama3/tokenizer.model")
    tokens = [b64decode(line.split()[0]) for line in path.read_bytes().splitlines()]
    saved = tmp_path_factory.mktemp("llama") / "llama.npz"
    BPETokenizer.from_tiktoken(path, LLAMA_3_PATTERN, ["<|endoftext|>"]).save(saved)
    return BPETokenizer.load(saved), encoding(tokens, LLAMA_3_PATTERN, {"<|endoftext|>": 128_000})


def assert_same(llama, texts):
    ours, theirs = llama
    expected = [theirs.encode(text, allowed_special="all") for text in texts]
    assert [ids.tolist() for ids in ours.encode_batch(texts, "all")] == expected
    assert [ours.encode(text, "all").tolist() for text in texts] == expected


@pytest.mark.slow
def test_llama_3_equals_tiktoken(llama):
    assert llama[0].encode(" Việt").tolist() == [101798]
    assert (llama[0].vocab_size, len(llama[0].merges)) == (128_001, 127_066 + 90)
    assert_same(llama, [*awkward_texts(), "Tiếng Việt Việt! Việtt"])


@pytest.mark.slow
def test_llama_3_equals_tiktoken_in_twelve_languages(llama, twelve_languages):
    assert_same(llama, twelve_languages)


@pytest.mark.slow
def test_llama_3_on_each_token_that_breaks_the_order_of_merges(llama):
    model = llama[0]._model
    # Nine more tokens need a later part only because one of their own parts does.
    assert (len(model.late_tokens), len(model.extra_tokens)) == (90 - 9, 588)
    holds_late = re.compile(b"|".join(map(re.escape, model.late_tokens))).search
    late = [token.decode(errors="ignore") for token in filter(holds_late, model.vocab.values())]
    whole = [token.decode(errors="ignore") for token in model.extra_tokens]
    assert_same(llama, whole + [a + a[:n] for a in late for n in (0, 1, 2, 3, len(a))])


def test_a_late_merge_goes_first_as_soon_as_its_part_is_there(monkeypatch):
    theirs = encoding([*BYTES, b"aba", b"ab"], r"[\s\S]+")
    for short in (4096, 0):
        monkeypatch.setattr(encoder, "SHORT", short)
        ids = BPETokenizer.from_tiktoken(theirs).encode("abab").tolist()
        assert ids == theirs.encode("abab") == [256, 98]


@pytest.mark.parametrize("seed", range(12))
def test_ranks_in_any_order_give_tiktokens_ids_also_when_exported(seed, tmp_path, monkeypatch):
    rng = random.Random(seed)
    tokens = BYTES + some_tokens(rng)
    if seed % 3:
        rng.shuffle(tokens)
    pattern = [LLAMA_3_PATTERN, r50k_pat_str, r"[\s\S]+", r"\S{1,4}|\s+"][seed % 4]
    theirs = encoding(tokens, pattern, {"<s>>>": 900})
    texts = [some_text(rng) + rng.choice(["", "<s>>>"]) for _ in range(40)]
    expected = theirs.encode_batch(texts, allowed_special="all")
    ours = BPETokenizer.from_tiktoken(theirs)
    assert [ours.encode(text, "all").tolist() for text in texts] == expected
    monkeypatch.setattr(encoder, "SHORT", 0)
    assert [ids.tolist() for ids in ours.encode_batch(texts, "all")] == expected
    assert ours.to_tiktoken().encode_batch(texts, allowed_special="all") == expected
    ours.save_huggingface(tmp_path)
    exported = Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    assert [exported.encode(text).ids for text in texts] == expected


def test_a_special_token_past_a_gap(tmp_path):
    path = write_ranks(tmp_path / "ranks", [*BYTES, b"hi"], newline="\r\n")
    tok = BPETokenizer.from_tiktoken(path, "gpt4", {"<s>": 300}).with_special_tokens(["<t>"])
    assert tok.encode("hi<s><t>", "all").tolist() == [256, 300, 301]
    with pytest.raises(ValueError, match="id 299 is not in the vocabulary"):
        tok.decode([299])


def test_the_other_readers_say_what_reads_a_ranks_file(tmp_path):
    path = write_ranks(tmp_path / "tokenizer.model", BYTES)
    load, from_pretrained = BPETokenizer.load, BPETokenizer.from_pretrained
    for read, given in [(load, path), (from_pretrained, path), (from_pretrained, tmp_path)]:
        with pytest.raises(ValueError, match="tokenizer.model: .* ranks file.*from_tiktoken"):
            read(given)


@pytest.mark.parametrize(
    ("content", "pattern", "cause"),
    [
        (b"", "gpt2", "the file is empty"),
        (b"YQ== 0\nYg=", "gpt2", "line 2 should be a token in base64"),
        (b'{"model": {}}', "gpt2", "line 1 .* from_pretrained reads a tokenizer.json"),
        (b"\n\x0e\n\x05<unk>\x15\x00\x80", "gpt2", "SentencePiece"),
        (b"YQ== 0\nYQ== 1", "gpt2", "line 2 gives b'a' a second rank"),
        (b"YQ== 0\nYg== 0", "gpt2", "two tokens the same id"),
        (b"YQ== 0", r"\S+", "' ' unmatched, which tiktoken would drop"),
        (b"YQ== 0", r"\b.|\s", "syntax at position 0"),
    ],
)
def test_a_bad_ranks_file_is_named_with_the_cause(tmp_path, content, pattern, cause):
    (tmp_path / "ranks").write_bytes(content)
    with pytest.raises(ValueError, match=f"ranks: .*{cause}"):
        BPETokenizer.from_tiktoken(tmp_path / "ranks", pattern)


@pytest.mark.parametrize("arguments", [("ranks",), (encoding(BYTES, "."), "gpt2"), (7, "gpt2")])
def test_a_file_needs_a_pattern_and_an_encoding_has_one(arguments):
    with pytest.raises(TypeError, match="the pattern that goes with it"):
        BPETokenizer.from_tiktoken(*arguments)
