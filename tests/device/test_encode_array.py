"""`encode_array` on JAX's default device. `python -m benchmarks.gpu` runs these on a GPU."""

import os
import pickle
import random
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import distribution

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import tiktoken
from hypothesis import given
from hypothesis import strategies as st
from tiktoken.load import load_tiktoken_bpe

from jbpe import PAD_ID, BPETokenizer, data, plain
from jbpe.device import merging
from jbpe.model import Model
from jbpe.pipeline import AddPrefixSpace, Digits, Normalize
from jbpe.split import PATTERNS, split
from tests.published import GPT2, LLAMA_3_PATTERN, PYTHIA, awkward_texts, folder_or_skip
from tests.strategies import TRICKY, merge_tables, runs, texts

SHORT, LONG = 512, 60_000
"""Each length is a compile, so the tests share two. The longer has two sizes of working arrays."""


def row(raw, length=SHORT):
    raw = raw.encode() if isinstance(raw, str) else raw
    assert len(raw) <= length
    return np.frombuffer(raw.ljust(length, b"\xff"), np.uint8)


def unpadded(ids):
    ids = np.asarray(ids)
    count = np.count_nonzero(ids != PAD_ID)
    assert ids.dtype == np.uint32 and np.all(ids[count:] == PAD_ID)
    return ids[:count].tolist()


def encode(tok, raw, length=SHORT):
    ids = tok.encode_array(row(raw, length))
    assert ids.shape == (length,)
    return unpadded(ids)


def from_model(*arguments, **settings):
    return BPETokenizer._from_model(Model(*arguments, **settings))


def by_definition(tok, text):
    return [i for chunk in split(text, tok.pattern) for i in plain.encode(chunk, tok.merges)]


def assert_equals_tiktoken(ours, theirs, documents):
    """A 0xFF ends a text, so many of them share a row."""
    rows = [[]]
    for text in documents:
        if sum(len(one.encode()) + 1 for one in [*rows[-1], text]) > LONG:
            rows.append([])
        rows[-1].append(text)
    for some in rows:
        expected = [i for text in some for i in theirs.encode_ordinary(text)]
        assert encode(ours, b"\xff".join(map(str.encode, some)), LONG) == expected


@pytest.fixture(scope="module", params=[None, "gpt2", "gpt4"])
def trained(request):
    """It learns from unsplit text, so its merges would cross any cut that the split missed."""
    tok = BPETokenizer()
    tok.train("".join(random.Random(0).choices(TRICKY, k=20_000)), 600)
    return BPETokenizer._from_model(replace(tok._model, pattern=request.param))


@pytest.fixture(scope="module")
def gpt2():
    ours = BPETokenizer.from_pretrained(folder_or_skip(GPT2))
    return ours, ours.to_tiktoken()


@pytest.fixture(scope="module")
def llama():
    path = distribution("llama-models").locate_file("llama_models/llama3/tokenizer.model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIKTOKEN_CACHE_DIR", "")
        ranks = load_tiktoken_bpe(str(path))
    return with_ranks(ranks, LLAMA_3_PATTERN)


def with_ranks(ranks, pattern):
    theirs = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    return BPETokenizer.from_tiktoken(theirs), theirs


@given(text=texts)
def test_any_text_gets_the_ids_of_the_definition(trained, text):
    assert encode(trained, text) == by_definition(trained, text)


def test_letters_and_digits_are_those_of_the_fixed_unicode_table(trained):
    rare = "\u0295\u088f\ua7ce\U00011de0\U000323b0\U00010d4a\U0010ffff\u07ff\u0800\U00010000"
    tok = BPETokenizer(pattern=trained.pattern)
    text = "".join(f"a{c}1{c}!{c} {c}" for c in rare)
    tok.train([text, text], 500)
    assert encode(tok, text) == by_definition(tok, text)


@given(merges=merge_tables(), text=runs, pattern=st.sampled_from([None, "gpt2"]))
def test_any_table_gives_the_ids_of_the_definition(merges, text, pattern):
    tok = from_model(np.array(merges), pattern=pattern)
    spelled = " ".join(tok.vocab[256 + k].decode() for k in range(len(merges)))[:300]
    assert encode(tok, text + spelled) == by_definition(tok, text + spelled)


def test_a_token_that_does_not_encode_to_itself_is_not_taken_whole():
    a, b, c = b"abc"
    tok = from_model(np.array([[b, c], [a, b], [301, c]]), base_vocab=300, pattern="gpt2")
    assert tok.vocab[302] == b"abc"
    assert encode(tok, "abc") == [a, 300]


@pytest.mark.parametrize("seed", range(12))
def test_ranks_in_any_order_give_tiktokens_ids(seed):
    rng = random.Random(seed)
    words = sorted({"".join(rng.choices("ab", k=rng.randint(2, 6))) for _ in range(30)})
    tokens = [*(bytes([byte]) for byte in range(256)), *map(str.encode, words)]
    rng.shuffle(tokens)
    ours, theirs = with_ranks({token: i for i, token in enumerate(tokens)}, PATTERNS["gpt4"])
    for _ in range(20):
        text = "".join(rng.choices([*words, "\n"], k=80)) + "\n" + "\n".join(words)[:100]
        assert encode(ours, text[-SHORT:]) == theirs.encode_ordinary(text[-SHORT:])


@pytest.mark.slow
@pytest.mark.parametrize("model", ["gpt2", "llama"])
def test_published_models_equal_tiktoken(model, request):
    long_runs = [unit * 9000 for unit in ("a", " ", "7", "\n", ".:", "世", " \n")]
    documents = [*awkward_texts(), *long_runs, "!" + "\n" * 999 + " " * 999 + "x"]
    assert_equals_tiktoken(*request.getfixturevalue(model), documents)


@pytest.mark.parametrize("model", ["gpt2", "llama"])
def test_published_models_equal_tiktoken_in_twelve_languages(model, request, twelve_languages):
    assert_equals_tiktoken(*request.getfixturevalue(model), twelve_languages)


def test_llama_3s_tokens_that_no_merge_makes_or_that_rank_before_their_parts(llama):
    model = llama[0]._model
    odd = [token.decode(errors="ignore") for token in (*model.extra_tokens, *model.late_tokens)]
    assert encode(llama[0], " Việt", LONG) == [101798]
    assert_equals_tiktoken(*llama, [a + a[:n] for a in odd for n in (0, 1, 2, 3, len(a))])


@given(raw=st.lists(st.binary(max_size=3) | texts.map(lambda t: t.encode()[1:-1]), max_size=3))
def test_any_bytes_but_the_padding_come_back(trained, raw):
    raw = b"".join(raw)
    assert trained.decode_bytes(encode(trained, raw)) == raw.replace(b"\xff", b"")


@pytest.mark.parametrize("trained", ["gpt4"], indirect=True)
def test_rows_under_vmap_are_cut_anywhere_and_know_nothing_of_each_other(trained):
    raw = ("é世🦉 it'll   1234\r\n" * 60).encode()
    rows = np.stack([row(raw[at : at + n], 64) for at in range(9) for n in (0, 1, 31, 64)])
    batched = jax.jit(jax.vmap(jax.vmap(trained.encode_array)))(rows.reshape(9, 4, 64))
    for one, ids in zip(rows, batched.reshape(-1, 64), strict=True):
        assert unpadded(ids) == encode(trained, one.tobytes())
        assert trained.decode_bytes(unpadded(ids)) == one.tobytes().rstrip(b"\xff")


def test_an_empty_array_and_a_model_without_merges():
    tok = from_model(special_tokens=("<a>",))
    assert encode(tok, "", 0) == []
    assert encode(tok, "<a>") == list(b"<a>")


def test_one_long_run_takes_few_passes(monkeypatch):
    passes = []

    def counting(*arguments, one_pass=merging._one_pass):
        jax.debug.callback(lambda: passes.append(1))
        return one_pass(*arguments)

    # The second table's `aba` ranks before its part, `ab`.
    ours = from_model(np.array([[97, 97], [256, 256], [259, 97], [97, 98]]))
    monkeypatch.setattr(merging, "_one_pass", counting)
    ids = encode(ours, "a" * 4000 + "ab" * 2000, 8001)
    jax.effects_barrier()
    assert ids == ours.encode("a" * 4000 + "ab" * 2000).tolist()
    assert 3 <= len(passes) <= 5


@pytest.mark.parametrize("model", ["gpt2", "llama"])
def test_bytes_to_a_gradient_lowers_for_cuda_with_no_callback(model, request):
    tok = request.getfixturevalue(model)[0]

    def loss(table, rows):
        return table.at[jax.vmap(tok.encode_array)(rows)].get(mode="fill", fill_value=0).sum()

    shapes = jnp.zeros((tok.vocab_size, 2)), jax.ShapeDtypeStruct((8, 2**13), jnp.uint8)
    lowered = jax.jit(jax.grad(loss)).trace(*shapes).lower(lowering_platforms=("cuda",))
    program = lowered.compiler_ir().operation.get_asm(large_elements_limit=8)
    assert "stablehlo.while" in program
    assert "callback" not in program and "custom_call" not in program


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"pattern": r"\w+"}, r"regex engine for the pattern .*w\+"),
        ({"normalizers": (Normalize("NFC"),)}, "Normalize.*NFC"),
        ({"pre_tokenizers": (Digits(), AddPrefixSpace())}, "Digits.*AddPrefixSpace"),
        ({"byte_splits": (Digits(),)}, "Digits"),
        ({"added_tokens": {"  ": 256}}, "1 added token, such as '  '"),
        ({"missing_bytes": b"\x04"}, "no token for, such as 0x04"),
    ],
)
def test_another_model_is_refused_when_it_is_traced(settings, cause):
    jitted = jax.jit(from_model(**settings).encode_array)
    with pytest.raises(ValueError, match=cause):
        jitted.trace(row("hi"))


def test_pythia_is_refused_with_all_that_it_needs():
    with pytest.raises(ValueError, match="NFC.*added tokens"):
        BPETokenizer.from_pretrained(folder_or_skip(PYTHIA)).encode_array(row("hi"))


@pytest.mark.parametrize("wrong", ["hi", b"hi", [104], np.int32([104]), np.uint8([[104]])])
def test_anything_but_a_row_of_bytes_is_refused(wrong):
    with pytest.raises(TypeError, match=r"takes uint8\[n\], not"):
        from_model().encode_array(wrong)


def test_jit_does_not_keep_the_merges_from_before_training():
    tok = BPETokenizer()
    with pytest.raises(RuntimeError, match="not trained"):
        tok.encode_array(row("abcd"))
    tok.train("abab", 1)
    before = jax.jit(tok.encode_array)
    assert unpadded(before(row("abcd"))) == [256, 99, 100]
    tok.train("cdcd", 1)
    assert unpadded(jax.jit(tok.encode_array)(row("abcd"))) == [97, 98, 256]
    assert encode(pickle.loads(pickle.dumps(tok)), "abcd") == [97, 98, 256]


ELSEWHERE = """
import sys, jax, numpy as np
from jbpe import BPETokenizer
from jbpe.fast import linked, merge_long

cpu, default = jax.devices("cpu")[0], jax.devices()[-1]
assert cpu != default
jax.config.update("jax_default_device", default)
ran = {}

def watch(module, name):
    def watched(*arguments, function=getattr(module, name)):
        result = function(*arguments)
        ran.setdefault(name, set()).update(*(array.devices() for array in jax.tree.leaves(result)))
        return result
    setattr(module, name, watched)

for name in "_merge_block", "skip_scan":
    watch(linked, name)
for name in "_link", "_merge_blocks":
    watch(merge_long, name)
tok = BPETokenizer()
tok.train(sys.argv[1], 50)
results = tok.encode(sys.argv[1]), tok.encode("hi"), *tok.encode_batch(["hi"]), tok.a_arr
assert list(ran.values()) == [{cpu}] * 4, ran
assert all(array.devices() == {default} for array in results)
"""


def test_the_engine_runs_on_the_cpu_and_its_results_land_on_the_default_device():
    """Without a GPU, a second CPU device stands in for one."""
    environment = os.environ | {"JAX_NUM_CPU_DEVICES": "2"}
    text = "zzzz" * 9 + data.prose()[:5000].encode("ascii", "replace").decode()
    subprocess.run([sys.executable, "-c", ELSEWHERE, text], env=environment, check=True)
