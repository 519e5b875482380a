import random
import tracemalloc
from collections import Counter
from itertools import product

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from jbpe import plain
from jbpe.fast import linked, rounds, trainer
from jbpe.fast.trainer import learn_merges

SCRIPTS = "to be быть или 生きるべきか होना या เป็นหรือ كون أو 사느냐 መሆን 🦉🦉\r\n"


def laid_out(weighted):
    """The first three arguments of `learn_merges`, from {chunk: weight}."""
    tokens = np.array([token for chunk in weighted for token in chunk], int)
    return tokens, np.array([len(chunk) for chunk in weighted]), np.array(list(weighted.values()))


def as_pairs(merges):
    return [tuple(pair) for pair in merges.tolist()]


def assert_follows_the_definition(chunks, num_merges=10_000, base_vocab=256):
    expected = plain.train(chunks, num_merges, base_vocab=base_vocab)
    arrays = laid_out(Counter(chunk.encode() for chunk in chunks))
    learned = learn_merges(*arrays, num_merges, base_vocab)
    assert as_pairs(learned.merges) == expected.merges
    assert learned.counts.tolist() == expected.counts
    assert learned.final_length == len(plain.encode(chunks, expected.merges, base_vocab))


def repetitive(alphabet, size):
    """Texts made of short motifs, each repeated: runs, overlaps and ties in plenty."""
    motif = st.tuples(st.text(alphabet, min_size=1, max_size=3), st.integers(1, 9))
    return st.lists(motif, max_size=size).map(lambda runs: "".join(s * n for s, n in runs))


@pytest.fixture(scope="class", params=["real sizes", "tiny sizes"])
def sizes(request):
    """With tiny sizes, even a short text crosses every kind of edge many times."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "tiny sizes":
            patch.setattr(linked, "BLOCK", 4)
            patch.setattr(linked, "BUCKETS", (16, 4096))
            patch.setattr(rounds, "POOL_SIZE", 3)
            patch.setattr(trainer, "SORT_SIZE", 8)
        yield


@pytest.mark.usefixtures("sizes")
class TestAgainstTheDefinition:
    @given(st.text("abcdefgh", min_size=100, max_size=300), st.integers(0, 60))
    def test_unsplit(self, text, num_merges):
        assert_follows_the_definition([text], num_merges)

    @given(repetitive("abc", 25))
    def test_runs(self, text):
        assert_follows_the_definition([text])

    @given(st.lists(repetitive("abc", 3), max_size=20), st.integers(1, 3))
    def test_split(self, chunks, repeats):
        assert_follows_the_definition(chunks + chunks[::2] * repeats)

    @given(st.permutations("abcdefghijklmnopqrstuvwxyz0123456789"), st.integers(2, 3))
    def test_every_pair_tied(self, letters, repeats):
        assert_follows_the_definition(["".join(letters) * repeats])

    @given(st.lists(st.sampled_from(SCRIPTS.split(" ")), max_size=30))
    def test_many_scripts(self, words):
        assert_follows_the_definition([" ".join(words)])
        assert_follows_the_definition(words)

    @given(repetitive("abcd", 15), st.sampled_from([257, 46_340, 65_530, 2**26 - 1000]))
    def test_large_ids(self, text, base_vocab):
        assert_follows_the_definition([text], 1000, base_vocab)

    @pytest.mark.parametrize("text", ["", "q", "hoho", "zzzzz-ab+ab=ab", "mnmn.xyxy,abab"])
    def test_awkward_texts(self, text):
        assert_follows_the_definition([text])


@pytest.mark.parametrize("motif", ["z", "ab", "zzz-", "zzzz-"])
@pytest.mark.parametrize(
    "repeats", [linked.BLOCK * k + d for k in (1, 2) for d in (-2, -1, 0, 1, 2)]
)
def test_block_edges(motif, repeats):
    assert_follows_the_definition(["-" + motif * repeats])


@pytest.mark.parametrize("length", [linked.BUCKETS[0] - 1, linked.BUCKETS[0]])
def test_bucket_edge(length):
    assert_follows_the_definition([("abb" * length)[:length]], 3)


@pytest.mark.parametrize("spare", [-1, 0, 1, 200])
def test_pool_edge(spare):
    pairs = [chr(left) + chr(right) for left in range(32) for right in range(32, 128)]
    tied = random.Random(spare).sample(pairs, rounds.POOL_SIZE + spare)
    learned = learn_merges(*laid_out({pair.encode(): 2 for pair in tied}), 10_000)
    assert [bytes(pair).decode() for pair in learned.merges.tolist()] == sorted(tied)


def test_a_million_identical_tokens():
    learned = learn_merges(np.full(10**6, 7), [10**6], [1], 100)
    assert as_pairs(learned.merges) == [(7, 7)] + [(new, new) for new in range(256, 274)]
    assert learned.counts.tolist() == [(10**6 >> k) - 1 for k in range(19)]
    assert learned.final_length == (10**6).bit_count()


def test_more_than_65536_merges():
    """Every count ties, so the order is known: each chunk's last two tokens, then its first."""
    n, base = 35_000, 40_000
    ends = sorted(random.Random(0).sample(list(product(range(200), range(200, 400))), n))
    chunks = {(base - 1 - i, *pair): 2 for i, pair in enumerate(ends)}
    learned = learn_merges(*laid_out(chunks), 10**6, base)
    assert as_pairs(learned.merges) == ends + sorted((base - 1 - i, base + i) for i in range(n))
    assert learned.final_length == 2 * n


def test_the_demo_model(shared):
    text = (shared / "corpora/tiny_shakespeare.txt").read_bytes()[:35_656]
    learned = learn_merges(*laid_out({text: 1}), 10_000)
    with np.load(shared / "fixtures/jbpe-0.1.2-demo.npz") as demo:
        used = demo["id_arr"] != 0
        assert used.sum() == 2222
        assert learned.merges.T.tolist() == [
            demo[name][used].tolist() for name in ("a_arr", "b_arr")
        ]
        assert learned.counts.tolist() == demo["count_arr"][used].tolist()
    assert learned.final_length == 8453


def test_real_text_in_twelve_languages(shared):
    paths = sorted((shared / "corpora/udhr").glob("*.txt"))
    text = "".join(path.read_text(encoding="utf-8")[:300] for path in paths)
    assert_follows_the_definition(regex.findall(r" ?\S+|\s+", text), 500)


def test_counts_past_2_to_the_24_are_exact():
    learned = learn_merges(*laid_out({b"ab": 2**24, b"cd": 2**24 + 1, b"ef": 2**29 + 1}), 5)
    assert as_pairs(learned.merges) == [tuple(b"ef"), tuple(b"cd"), tuple(b"ab")]
    assert learned.counts.tolist() == [2**29 + 1, 2**24 + 1, 2**24]


def test_the_longest_text_allowed():
    weight = trainer.MAX_LENGTH // 1000
    learned = learn_merges(*laid_out({b"z" * 1000: weight, b"q": trainer.MAX_LENGTH % 1000}), 1)
    assert learned.counts.tolist() == [999 * weight]
    assert learned.final_length == trainer.MAX_LENGTH - 500 * weight


def test_an_end_of_word_marker_is_an_ordinary_token():
    learned = learn_merges(*laid_out({(1, 256): 3, (2, 1, 256): 2}), 5, base_vocab=257)
    assert as_pairs(learned.merges) == [(1, 256), (2, 257)]


def test_no_chunks():
    learned = learn_merges(*laid_out({}), 5)
    assert (learned.merges.shape, learned.merges.dtype) == ((0, 2), np.uint32)
    assert (learned.counts.shape, learned.counts.dtype) == ((0,), np.int32)
    assert learned.final_length == 0


@pytest.mark.parametrize(
    ("tokens", "lengths", "weights", "sizes", "message"),
    [
        ([1, 2], [2], [2**30], (1,), "limit of 2,147,483,647"),
        ([1, 2, 1, 2], [2, 2], [2**62, 2**62], (1,), "limit of 2,147,483,647"),
        (np.broadcast_to(1, 2**27), [2**27], [1], (1,), "limit of 134,217,727"),
        ([1, 2], [2], [1], (1, 2**26), "at most 67,108,864"),
    ],
)
def test_refusals(tokens, lengths, weights, sizes, message):
    with pytest.raises(ValueError, match=message):
        learn_merges(tokens, lengths, weights, *sizes)


def test_asking_for_too_many_merges_costs_no_memory():
    arrays = laid_out({b"hoho": 1})
    learn_merges(*arrays, 1)
    tracemalloc.start()
    try:
        assert len(learn_merges(*arrays, 10**30).merges) == 1
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


def test_progress_rises_to_the_number_of_merges():
    done = []
    learned = learn_merges(*laid_out({SCRIPTS.encode(): 2}), 40, on_progress=done.append)
    assert len(done) > 1
    assert done == sorted(set(done))
    assert done[-1] == len(learned.merges) == 40


def test_an_interrupt_leaves_the_input_and_the_next_run_unharmed():
    def interrupt(done):
        raise KeyboardInterrupt

    arrays = laid_out({b"aaabdaaabac": 1})
    with pytest.raises(KeyboardInterrupt):
        learn_merges(*arrays, 5, on_progress=interrupt)
    assert learn_merges(*arrays, 5).counts.tolist() == [4, 2, 2]
