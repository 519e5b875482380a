"""A fair measurement: holding text out, scoring on it, and reading the curve."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random

from jbpe import plain
from jbpe.constants import BASE_VOCAB
from jbpe.course.exercise import Exercise, Inputs, Mistake
from jbpe.split import split

Documents = list[str]
Curve = dict[int, float]

COMPILING_SECONDS = 30
"""The time for a call that may use `BPETokenizer`, whose first calls compile."""

TOKENIZERS = ["jbpe.tokenizer", "jbpe.plain", "jbpe.split"]


# hold_out


def cut(documents: Documents, n: int) -> tuple[Documents, Documents]:
    at = max(len(documents) - n, 0)
    return documents[:at], documents[at:]


def without(documents: Documents, others: Documents) -> Documents:
    return [document for document in documents if document not in others]


def hold_out(documents: Documents, n: int) -> tuple[Documents, Documents]:
    training, held_out = cut(documents, n)
    return without(training, held_out), held_out


def documents_with_copies(rng: Random) -> Iterator[Inputs]:
    for _ in range(25):
        words = ["".join(rng.choices("abcd", k=rng.randint(1, 3))) for _ in range(5)]
        yield rng.choices(words, k=rng.randint(4, 9)), rng.randint(1, 3)


HOLD_OUT = Exercise(
    name="hold_out",
    points=2,
    reference=hold_out,
    examples=[
        (["a"], 1),
        (["a", "b", "c"], 1),
        (["a", "b", "a"], 1),
        (["a", "a", "b"], 1),
        (["b", "a", "b", "b", "c"], 2),
    ],
    cases=documents_with_copies,
    why="A held-out document is only a fair test if the trainer never saw it, and to a trainer a "
    "copy is as good as the original.",
    hints=[
        'If `"a"` is both the first document and the last, is the last one really held out?',
        "`documents[-n:]` is the last `n`, and `documents[:-n]` is the rest.",
        "Build the training list with a comprehension over `documents[:-n]`, keeping a document "
        "only if it is `not in` the held-out list.",
    ],
    mistakes=[
        Mistake(
            "held-out text leaks into training",
            "No held-out document may be in the training list, not even as a copy.",
            cut,
            lambda documents, n: (documents, documents[-n:]),
        ),
        Mistake(
            "copies dropped from the wrong side",
            "That is fair too, but here the held-out list must keep all `n` documents. Drop the "
            "copies from the training list.",
            lambda documents, n: (documents[:-n], without(documents[-n:], documents[:-n])),
        ),
        Mistake(
            "the wrong documents held out",
            "The last `n` are `documents[-n:]`, with a minus sign.",
            lambda documents, n: (without(documents[n:], documents[:n]), documents[:n]),
            lambda documents, n: (without(documents[:n], documents[n:]), documents[n:]),
        ),
        Mistake(
            "the two lists swapped",
            "Return the training documents first, and the held-out ones second.",
            lambda documents, n: hold_out(documents, n)[::-1],
        ),
        Mistake(
            "every repeat dropped",
            "Drop only the copies of held-out documents. Other repeats stay.",
            lambda documents, n: ([*dict.fromkeys(hold_out(documents, n)[0])], documents[-n:]),
        ),
    ],
)


# evaluate


def evaluate(
    training: Documents,
    held_out: Documents,
    vocab_size: int,
    length: Callable[[str], int] = len,
) -> float:
    merges = plain.train(training, vocab_size - BASE_VOCAB).merges
    return len(plain.encode(held_out, merges)) / sum(map(length, held_out))


def evaluate_with(pattern: str) -> Callable[[Documents, Documents, int], float]:
    def chunks(documents: Documents) -> Documents:
        return [chunk for document in documents for chunk in split(document, pattern)]

    return lambda training, held_out, size: evaluate(chunks(training), chunks(held_out), size)


def corpora(rng: Random) -> Iterator[Inputs]:
    for _ in range(10):
        words = ["".join(rng.choices("abné ", k=rng.randint(2, 4))) for _ in range(6)]
        documents = ["".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(8)]
        yield documents[:5], documents[5:], BASE_VOCAB + rng.randint(1, 6)


EVALUATE = Exercise(
    name="evaluate",
    points=3,
    reference=evaluate,
    may_call=TOKENIZERS,
    seconds=COMPILING_SECONDS,
    examples=[
        (["abab"], ["ab"], 256),
        (["abab"], ["abc"], 257),
        (["abab"], ["éé"], 257),
        (["abab"], ["abab", "c"], 257),
        (["abab"], ["a", "b"], 257),
        (["a", "b", "a", "b"], ["ab"], 257),
        (["a.a."], ["a."], 257),
    ],
    cases=corpora,
    why="Only held-out text says how the tokenizer will do in use. Adding up before dividing gives "
    "every character the same say, however the text is cut into documents.",
    hints=[
        "Which list does the tokenizer learn from, and which is it measured on? How many of the "
        "`vocab_size` tokens come from merges?",
        "`tok.train` takes a list of documents as it is. Then keep two totals as you loop over "
        "the held-out documents.",
        "Train with `vocab_size - 256` merges. Add up `len(tok.encode(document))`, add up "
        "`len(document)`, and divide the first total by the second.",
    ],
    mistakes=[
        Mistake(
            "measured on training text",
            "That flatters the tokenizer. Train on `training` alone, and measure on `held_out` "
            "alone.",
            lambda training, held_out, size: evaluate(training, training, size),
            lambda training, held_out, size: evaluate(held_out, held_out, size),
            lambda training, held_out, size: evaluate(training + held_out, held_out, size),
        ),
        Mistake(
            "vocabulary size taken for merges",
            "The 256 bytes are part of the vocabulary, so there is room for 256 fewer merges.",
            lambda training, held_out, size: evaluate(training, held_out, size + BASE_VOCAB),
        ),
        Mistake(
            "an average of ratios",
            "That gives a short document as much say as a long one. Divide all the tokens by all "
            "the characters.",
            lambda training, held_out, size: (
                sum(evaluate(training, [text], size) for text in held_out) / len(held_out)
            ),
        ),
        Mistake(
            "documents joined",
            "Joining makes pairs that are in no document. Train on the list, and encode each "
            "held-out document by itself.",
            lambda training, held_out, size: evaluate(["".join(training)], held_out, size),
            lambda training, held_out, size: evaluate(training, ["".join(held_out)], size),
            lambda training, held_out, size: evaluate(
                ["".join(training)], ["".join(held_out)], size
            ),
        ),
        Mistake(
            "a pattern used",
            "Train with no pattern here, as `BPETokenizer()` does. The lesson's `trained` uses "
            "GPT-2's unless you pass `None`.",
            evaluate_with("gpt2"),
            evaluate_with("gpt4"),
        ),
        Mistake(
            "characters confused with bytes",
            "Divide by `len(document)`, which counts characters.",
            lambda training, held_out, size: evaluate(
                training, held_out, size, lambda text: len(text.encode())
            ),
        ),
        Mistake(
            "the ratio upside down",
            "Tokens go on top, so that lower is better.",
            lambda *inputs: 1 / evaluate(*inputs),
        ),
    ],
)


# choose_size


def sizes_up_to(curve: Curve, limit: float) -> list[int]:
    return [size for size, score in curve.items() if score <= limit]


def good_enough(curve: Curve, slack: float) -> list[int]:
    return sizes_up_to(curve, min(curve.values()) * (1 + slack))


def below_the_limit(curve: Curve, slack: float) -> int | None:
    limit = min(curve.values()) * (1 + slack)
    return min((size for size, score in curve.items() if score < limit), default=None)


def first_small_step(curve: Curve, slack: float) -> int:
    steps = pairwise(sorted(curve))
    return next((a for a, b in steps if curve[a] <= curve[b] * (1 + slack)), max(curve))


def curves(rng: Random) -> Iterator[Inputs]:
    """No score lies exactly on the limit, where rounding would decide."""
    for _ in range(30):
        sizes = sorted(rng.sample(range(300, 9000, 100), rng.randint(3, 7)))
        scores = sorted(rng.sample(range(300, 480), len(sizes)), reverse=True)
        points = [(size, score / 1000) for size, score in zip(sizes, scores, strict=True)]
        slack = rng.choice([0.05, 0.1, 0.2])
        if all(abs(score - scores[-1] * (1 + slack)) > 0.01 for score in scores):
            yield dict(rng.sample(points, len(points))), slack


CHOOSE_SIZE = Exercise(
    name="choose_size",
    points=1,
    reference=lambda curve, slack: min(good_enough(curve, slack)),
    examples=[
        ({500: 0.5}, 0.1),
        ({500: 0.5, 1000: 0.42, 2000: 0.4}, 0.1),
        ({500: 0.5, 1000: 0.42, 2000: 0.4}, 0.01),
        ({4000: 0.4, 2000: 0.4, 1000: 0.5}, 0),
    ],
    cases=curves,
    why="The curve flattens, so the last few per cent cost most of the vocabulary. Saying how "
    "much you will give up turns a matter of taste into a rule.",
    hints=[
        "If the best score is 0.4 and the slack is 0.1, what is the worst score you would accept?",
        "Lower is better, so the best score is `min(curve.values())`. The dict is in no "
        "particular order.",
        "List the sizes whose score is at most `best * (1 + slack)`, and return the `min`.",
    ],
    mistakes=[
        Mistake(
            "the best score chosen",
            "The largest vocabulary nearly always scores best. Return the smallest one that is "
            "good enough.",
            lambda curve, slack: min(good_enough(curve, 0)),
            lambda curve, slack: max(good_enough(curve, slack)),
        ),
        Mistake(
            "slack added, not multiplied",
            "The slack is a share of the best score: 0.1 on 0.4 allows 0.44, and not 0.5.",
            lambda curve, slack: min(sizes_up_to(curve, min(curve.values()) + slack)),
        ),
        Mistake(
            "the highest score taken for the best",
            "Fewer tokens per character is better, so the best score is the `min`.",
            lambda curve, slack: min(curve),
        ),
        Mistake(
            "a score on the limit refused",
            '"At most" includes the limit itself, so compare with `<=`.',
            below_the_limit,
        ),
        Mistake(
            "sizes taken to be in order",
            "The first size that is good enough need not be the smallest.",
            lambda curve, slack: good_enough(curve, slack)[0],
        ),
        Mistake(
            "compared with the next size",
            "Many small steps add up. Compare each score with the best of all.",
            first_small_step,
        ),
    ],
)
