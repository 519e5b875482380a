# %% [markdown]
# # Exercises 16: {{title 16}}
#
# These go with [lesson 16](../notebooks/16_a_model_that_reads_tokens.ipynb). By the end you will
# have written every part that the lesson borrowed, and trained a model made of your own code.
#
# Run the set-up cell first. In each exercise, write your answer in place of
# `raise NotImplementedError` or `...`, run that cell, and then run the check below it. If you are
# stuck, run `hint("cross_entropy")`, with the exercise's name, in a new cell.
#
# No exercise needs your answer to another, and no check depends on how well a training goes. The
# checks give your functions JAX arrays, which the examples show as lists. They show results to four
# decimal places, and allow for small rounding errors.

# %% setup
import jax
import jax.numpy as jnp
from jax import lax

from jbpe.course import exercises
from jbpe.course.lessons.l16_a_model_that_reads_tokens import network

check, hint = exercises("16_a_model_that_reads_tokens")


# %% given
def bigram_loss(params, ids):
    """The loss of the lesson's first model, which has no memory, on the text `ids`."""
    logits = params["embedding"][ids] @ params["output"].T
    return network.cross_entropy(logits, ids)


# %% checker
import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jbpe._support.student.values import builtin, plain, same
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Written
from jbpe.course.lessons import rules
from jbpe.course.lessons.demands import demanding
from jbpe.course.lessons.l16_a_model_that_reads_tokens import network
from jbpe.course.lessons.long import LENGTH
from jbpe.course.lessons.traced import STILL_A_LOOP, Traced, python_loop

Matrix = list[list[float]]


def rounded(value: Any) -> Any:
    """To four places, so that one mistake looks the same in float32 and in Python's floats."""
    value = builtin(value)
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(item) for item in value]
    return round(value, 4) + 0.0 if isinstance(value, float) else value


def is_close(ours: Any, theirs: Any) -> bool:
    """A GPU multiplies matrices with fewer digits than a CPU."""
    return same(ours, theirs, rel_tol=2e-3, abs_tol=3e-3)


def close_to(reference: Callable[..., Any]) -> Callable[..., None]:
    def judge(output: Any, *inputs: Any) -> None:
        if not is_close(plain(reference(*inputs)), output):
            raise Flaw("")

    return judge


def run_on_array(answer: Callable[..., Any], numbers: list[Any], *others: Any) -> Any:
    return answer(jnp.array(numbers, jnp.float32), *others)


def random_matrix(rng: Random, rows: int, columns: int) -> Matrix:
    return [[rng.randint(-8, 8) / 4 for _ in range(columns)] for _ in range(rows)]


# %% statement [markdown]
# ## Fix: `softmax`
#
# This function turns one row of logits into probabilities. It is right for small logits. But try
# `softmax(jnp.array([100.0, 99.0]))`: it gives `nan`, which means "not a number". Find out why, and
# fix the function where it stands. It must work for very large and for very negative logits.
#
# The lesson showed a change to the logits that leaves the probabilities as they are. The check also
# accepts a call to `jax.nn.softmax`, which has the same fix inside it. You learn more if you write it.


# %% solution
### BEGIN SOLUTION
def softmax(logits):
    """float32[vocab_size] -> float32[vocab_size]"""
    powers = jnp.exp(logits - jnp.max(logits))
    return powers / jnp.sum(powers)


### END SOLUTION


# %% checker
def plain_softmax(logits: list[float]) -> list[float]:
    top = max(logits)
    total = math.fsum(math.exp(logit - top) for logit in logits)
    return rounded([math.exp(logit - top) / total for logit in logits])


def far_logits(rng: Random) -> Iterator[Inputs]:
    for _ in range(8):
        middle = rng.randint(-2000, 2000)
        yield ([middle + logit for logit in random_matrix(rng, 1, 3)[0]],)


def shares(powers: Any) -> Any:
    return powers / powers.sum()


SOFTMAX = Exercise(
    points=1,
    reference=plain_softmax,
    judge=close_to(plain_softmax),
    broken='''\
def softmax(logits):
    """float32[vocab_size] -> float32[vocab_size]"""
    powers = jnp.exp(logits)
    return powers / jnp.sum(powers)''',
    run=demanding(rounded, run_on_array),
    jit=True,
    examples=[
        ([0, 1, 2],),
        ([100, 99, 98],),
        ([-200, -201, -200],),
        ([500, 499, -500],),
        ([-500, 500, -499],),
    ],
    cases=far_logits,
    long=[([0] * (LENGTH - 2) + [9, 10],)],
    rules=[
        rules.one_each("probability", "logit"),
        rules.never(
            "The probabilities add up to 1. Yours add up to {}.",
            lambda out, _: [] if is_close(1, sum(out)) else [sum(out)],
        ),
        rules.never(
            "A larger logit has a larger probability. Yours gives {} to the logit {}, and {} to {}.",
            lambda out, logits: [
                (p, a, q, b)
                for (a, p), (b, q) in pairwise(sorted(zip(logits, out, strict=False)))
                if a < b and p >= q and p > 0
            ],
        ),
    ],
    why="After the largest logit is subtracted, every power is at most 1, and one of them is 1. "
    "So nothing overflows, and the sum is never 0.",
    hints=[
        "Print `jnp.exp(100.0)` and `jnp.exp(-200.0)`. A float32 cannot hold every size of number.",
        "You may subtract any one number from all the logits. Which makes the largest power 1?",
    ],
    mistakes=[
        Mistake(
            "the powers overflow",
            "A large logit gives an infinite power, and very negative ones all give 0. First move "
            "all the logits, so that the largest is 0.",
            lambda logits: shares(jnp.exp(logits)),
        ),
        Mistake(
            "moved by the wrong amount",
            "Some logits are still too far from 0. Which one number makes the largest exactly 0?",
            lambda logits: shares(jnp.exp(logits - 100)),
            lambda logits: shares(jnp.exp(logits - logits.min())),
            lambda logits: shares(jnp.exp(logits - logits[0])),
        ),
        Mistake(
            "divided, not subtracted",
            "Dividing the logits changes their differences, and so it changes the probabilities.",
            lambda logits: shares(jnp.exp(logits / logits.max())),
        ),
        Mistake(
            "cut off at a limit",
            "All the logits beyond the limit then count as equal. The probabilities depend on the "
            "differences between logits, so those must be kept.",
            lambda logits: shares(jnp.exp(jnp.clip(logits, -80, 80))),
            lambda logits: shares(jnp.exp(jnp.minimum(logits, 80))),
        ),
    ],
)

# %% statement [markdown]
# ## `cross_entropy`
#
# Return a model's loss on the text `ids`: the average cost, in **bits**, of every id after the first.
#
# `logits` has one row for each id. Row `i` is what the model says after it has read `ids[i]`, so it
# gives the cost of `ids[i + 1]`. The last row is not used. There are at least two ids.
#
# | `logits` | `ids` | Result |
# |---|---|---|
# | `[[0, 0, 0, 0], [9, 0, 0, 0]]` | `[0, 3]` | `2.0` |
# | `[[0, 50], [7, 7], [0, 0]]` | `[0, 1, 0]` | `0.5` |
#
# Use no Python loop. Three tools help:
#
# - `jax.nn.log_softmax(logits)` gives the `log` of each row's probabilities, in nats. It is safe even
#   where a probability is too small for a float32.
# - Two arrays of indexes pick one entry for each pair: `matrix[jnp.array([0, 1]), jnp.array([3, 2])]`
#   holds `matrix[0, 3]` and `matrix[1, 2]`.
# - `jnp.mean` gives an average.


# %% solution
def cross_entropy(logits, ids):
    """float32[n, vocab_size], int32[n] -> one float32"""
    ### BEGIN SOLUTION
    logs = jax.nn.log_softmax(logits)
    picked = logs[jnp.arange(len(ids) - 1), ids[1:]]
    return -jnp.mean(picked) / jnp.log(2)
    ### END SOLUTION


# %% checker
def plain_cross_entropy(logits: Matrix, ids: list[int]) -> float:
    costs = []
    for row, following in zip(logits, ids[1:], strict=False):
        top = max(row)
        nats = top + math.log(sum(math.exp(logit - top) for logit in row)) - row[following]
        costs.append(nats / math.log(2))
    return rounded(sum(costs) / len(costs))


def logits_and_ids(rng: Random) -> Iterator[Inputs]:
    return ((random_matrix(rng, 5, 3), rng.choices(range(3), k=5)) for _ in range(12))


def not_the_average(out: float, logits: Matrix, ids: list[int]) -> Iterator[Any]:
    if not is_close(plain_cross_entropy(logits, ids), out):
        yield [plain_cross_entropy([row], [*two]) for row, two in zip(logits, pairwise(ids))], out


CROSS_ENTROPY = Exercise(
    points=3,
    reference=plain_cross_entropy,
    judge=close_to(plain_cross_entropy),
    run=demanding(rounded, Traced(np.float32, np.int32)),
    jit=True,
    examples=[
        ([[0, 0, 0, 0], [9, 0, 0, 0]], [0, 3]),
        ([[0, 50], [7, 7], [0, 0]], [0, 1, 0]),
        ([[0, 1], [2, 0], [0, 3]], [1, 1, 1]),
        ([[0, 200], [300, 0], [0, 0]], [0, 0, 0]),
    ],
    cases=logits_and_ids,
    long=[([[0, 4]] * LENGTH, [1] * 1000 + [0] * (LENGTH - 1000))],
    rules=[
        rules.never(
            "A loss is a finite number, and never negative. Yours is {}.",
            lambda out, *_: [] if 0 <= out < math.inf else [out],
        ),
        rules.never(
            "The loss is the average cost of the ids after the first. In bits they cost {}, whose "
            "average is not {}.",
            not_the_average,
        ),
    ],
    why="Each row gives the cost of the token that came next. This one number is all that training "
    "tries to lower, in our model and in the largest.",
    hints=[
        "With 5 ids there are 4 costs. Which rows do they come from, and which columns?",
        "The rows are `jnp.arange(len(ids) - 1)`, and the columns are `ids[1:]`.",
        "Pick those entries of `jax.nn.log_softmax(logits)`. Take their average, change its sign, "
        "and divide by `jnp.log(2)` to turn nats into bits.",
    ],
    mistakes=[
        Mistake(
            "nats, not bits",
            "The logarithm gives nats. Divide by the logarithm of 2.",
            edit=("nats / math.log(2)", "nats"),
        ),
        Mistake(
            "nats converted the wrong way",
            "A bit is less than a nat, so a cost is a larger number in bits than in nats. Yours "
            "makes it smaller.",
            edit=("nats / math.log(2)", "nats * math.log(2)"),
        ),
        Mistake(
            "the wrong sign",
            "The logarithm of a probability is negative, and a cost is positive.",
            edit=("sum(costs) /", "-sum(costs) /"),
        ),
        Mistake(
            "the cost of the token just read",
            "Each row must predict the next id. Otherwise the model only learns to copy.",
            edit=[("ids[1:]", "ids", "ids[:-1]"), ("logits, ids[1:]", "logits[1:], ids[1:]")],
        ),
        Mistake(
            "not the average",
            "Divide the total by the number of costs, which is one less than the number of ids.",
            edit=(" / len(costs)", "", " / len(ids)"),
        ),
        Mistake(
            "logits used as they are",
            "A logit means something only beside the others in its row. Turn each row into "
            "log-probabilities first.",
            edit=("top + math.log(sum(math.exp(logit - top) for logit in row)) - row", "-row"),
        ),
        Mistake(
            "a probability became 0",
            "A tiny probability is rounded to 0, whose cost is infinite. Let JAX take the softmax "
            "and the logarithm in one call.",
            lambda logits, ids: network.cross_entropy(jnp.log(jax.nn.softmax(logits)), ids),
        ),
        python_loop("Pick all the entries at once, with two arrays of indexes."),
    ],
)

# %% statement [markdown]
# ## By hand: `rows_with_a_slope`
#
# The lesson's first model, which has no memory, has a vocabulary of six tokens, with the ids 0 to 5.
# Its parameters are random. We take the gradient of its loss on the text `[4, 1, 4, 2, 0]`.
#
# Which rows of `embedding` have a gradient that is not all zeros? And which rows of `output`? Ask
# of each row: if I change it, does the loss change? Give two lists of ids, each from smallest to
# largest, in the form `[[3, 5], [0, 3]]`.

# %% reference
### BEGIN SOLUTION
rows_with_a_slope = [[1, 2, 4], [0, 1, 2, 3, 4, 5]]
### END SOLUTION

# %% checker
EVERY_ID = [0, 1, 2, 3, 4, 5]

ROWS_WITH_A_SLOPE = Exercise(
    points=1,
    reference=rows_with_a_slope,
    parts=["the rows of embedding", "the rows of output"],
    why="An embedding matters only if its token is read, and something follows. But softmax "
    "divides by a sum over the whole vocabulary, so every output row matters at every position.",
    hints=[
        "The text has four pairs. In each, which token is read, and which is predicted?",
        "Suppose that the logit of token 5 rises. What happens to the probability of token 1?",
    ],
    mistakes=[
        Mistake(
            "the last token counted",
            "Nothing follows the last token, so what the model says after it has no cost.",
            *([[0, 1, 2, 4], outputs] for outputs in (EVERY_ID, [0, 1, 2, 4])),
        ),
        Mistake(
            "only the outputs of the text's tokens",
            "Probabilities add up to 1. If a wrong token gets more, the right one gets less.",
            [[1, 2, 4], [0, 1, 2, 4]],
            [[1, 2, 4], [1, 2, 4]],
        ),
        Mistake(
            "embeddings that were never read",
            "A row that no id picks has no effect on the loss.",
            [EVERY_ID, EVERY_ID],
        ),
    ],
)

# %% statement [markdown]
# ## `descend`
#
# Take one step of gradient descent on `bigram_loss(params, ids)`, which is in the set-up cell.
# `params` is a dict of matrices, and `rate` is the learning rate. Return a new dict with the same
# keys, in which every parameter has moved.
#
# Take the gradient once, before anything moves. Use no clipping and no weight decay.
#
# For example, let `params` be `{"embedding": [[1], [0]], "output": [[0], [0]]}`, `ids` be `[0, 1]`
# and `rate` be 1. The slopes of `output` are `[[0.7213], [-0.7213]]`, and those of `embedding` are 0.
# So the result is `{"embedding": [[1], [0]], "output": [[-0.7213], [0.7213]]}`.


# %% solution
def descend(params, ids, rate):
    """A dict of float32 matrices, int32[n], one number -> a dict of the same shapes"""
    ### BEGIN SOLUTION
    gradient = jax.grad(bigram_loss)(params, ids)
    return {name: params[name] - rate * gradient[name] for name in params}
    ### END SOLUTION


# %% checker
def plain_descend(params: dict[str, Matrix], ids: list[int], rate: float) -> dict[str, Matrix]:
    """The slopes come from a formula here, and not from JAX."""
    matrices = {name: np.array(matrix, float) for name, matrix in params.items()}
    slopes = {name: np.zeros_like(matrix) for name, matrix in matrices.items()}
    embedding, output = matrices["embedding"], matrices["output"]
    for token, following in zip(ids, ids[1:], strict=False):
        too_likely = shares(np.exp(output @ embedding[token]))
        too_likely[following] -= 1
        too_likely /= (len(ids) - 1) * math.log(2)
        slopes["embedding"][token] += too_likely @ output
        slopes["output"] += np.outer(too_likely, embedding[token])
    return rounded({name: matrices[name] - rate * slopes[name] for name in matrices})


def run_descend(answer: Callable[..., Any], params: Any, ids: list[int], rate: float) -> Any:
    arrays = {name: np.array(matrix, np.float32) for name, matrix in params.items()}
    return jax.jit(answer)(arrays, np.array(ids, np.int32), np.float32(rate))


def models_and_texts(rng: Random) -> Iterator[Inputs]:
    for _ in range(10):
        params = {name: random_matrix(rng, 3, 2) for name in ("embedding", "output")}
        yield params, rng.choices(range(3), k=4), rng.choice([0.25, 0.5, 2])


def one_after_the_other(params: Any, ids: Any, rate: Any) -> Any:
    params = dict(params)
    for name in params:
        params[name] = params[name] - rate * jax.grad(bigram_loss)(params, ids)[name]
    return params


def against_the_slope(out: Any, params: Any, ids: list[int], rate: float) -> Iterator[Any]:
    """The parameters that should move, and that stay or go the other way."""
    for name, right in plain_descend(params, ids, rate).items():
        if np.shape(np.array(out.get(name), object)) == np.shape(right):
            sides = (np.ravel(matrix).tolist() for matrix in (params[name], right, out[name]))
            for old, new, yours in zip(*sides, strict=True):
                if abs(new - old) > 0.01 and (new - old) * (yours - old) <= 0:
                    yield name, old, new, yours


DESCEND = Exercise(
    points=3,
    reference=plain_descend,
    judge=close_to(plain_descend),
    run=demanding(rounded, run_descend),
    may_call=[f"{network.__name__}.cross_entropy"],
    jit=True,
    examples=[
        ({"embedding": [[1], [0]], "output": [[0], [0]]}, [0, 1], 1),
        ({"embedding": [[1], [2]], "output": [[1], [-1]]}, [0, 1], 0.5),
    ],
    cases=models_and_texts,
    long=[
        ({"embedding": [[1], [2]], "output": [[1], [-1]]}, [0] * 1000 + [1] * (LENGTH - 1000), 2)
    ],
    rules=[
        rules.never(
            "Each parameter moves against its slope. One of {} should move from {} to {}, "
            "and yours becomes {}.",
            against_the_slope,
        ),
    ],
    why="Each parameter moves against its own slope. The same line trains two small matrices, or "
    "a thousand large ones.",
    hints=[
        "`jax.grad(bigram_loss)` is a function. It takes the same arguments as `bigram_loss`.",
        "Its result is a dict with the same keys as `params`. Loop over those keys.",
        "For each `name`, the new matrix is `params[name] - rate * gradient[name]`.",
    ],
    mistakes=[
        Mistake(
            "a step up",
            "A positive slope means that the loss rises with the parameter. Move against it.",
            edit=("- rate", "+ rate"),
        ),
        Mistake(
            "learning rate left out",
            "Multiply each slope, in every matrix, by the learning rate.",
            edit=(
                "rate * ",
                "",
                '(1 if name == "output" else rate) * ',
                '(rate if name == "output" else 1) * ',
            ),
        ),
        Mistake(
            "the change, not the result",
            "Return the parameters after the step, and not the slopes or the step itself.",
            edit=("matrices[name] - rate * ", "", "-rate * ", "rate * "),
        ),
        Mistake(
            "one matrix did not move",
            "Every matrix in the dict takes a step.",
            edit=[("too_likely @ output", "0"), ("np.outer(too_likely, embedding[token])", "0")],
        ),
        Mistake(
            "gradient taken twice",
            "The second matrix used slopes from after the first had moved. Take the gradient once.",
            one_after_the_other,
        ),
    ],
)

# %% statement [markdown]
# ## `remember`
#
# Return the memory after each token, using `lax.associative_scan`. The check accepts no loop: not
# `lax.scan`, and not Python's `for`. As a loop it would be:
#
# ```python
# memory = 0
# for i in range(n):
#     memory = keep[i] * memory + (1 - keep[i]) * rows[i]
#     result[i] = memory
# ```
#
# `keep` and `rows` have one row for each token. Each column is a memory of its own. The scan runs
# along the first axis, so code that is right for one column is right for many. Look again at
# `both_years` in lesson 7.
#
# | `keep` | `rows` | Result |
# |---|---|---|
# | `[[0], [1], [0.5]]` | `[[8], [0], [4]]` | `[[8], [8], [6]]` |
# | `[[0.5], [0.5], [0.25]]` | `[[8], [0], [2]]` | `[[4], [2], [2]]` |


# %% solution
def remember(keep, rows):
    """float32[n, width], float32[n, width] -> float32[n, width]"""

    ### BEGIN SOLUTION
    def both_tokens(first, then):
        times_1, plus_1 = first
        times_2, plus_2 = then
        return times_1 * times_2, plus_1 * times_2 + plus_2

    all_times, all_plus = lax.associative_scan(both_tokens, (keep, (1 - keep) * rows))
    return all_plus  # The memory starts at 0, so `all_times` has nothing to multiply.
    ### END SOLUTION


# %% checker
def plain_remember(keep: Matrix, rows: Matrix) -> Matrix:
    memories = [np.zeros(len(rows[0]))]
    for kept, row in zip(np.array(keep, float), np.array(rows, float), strict=True):
        memories.append(kept * memories[-1] + (1 - kept) * row)
    return rounded(memories[1:])


def gates_and_rows(rng: Random) -> Iterator[Inputs]:
    for _ in range(10):
        keep = [rng.choices([0, 0.25, 0.5, 0.75, 1], [1, 3, 3, 3, 1], k=2) for _ in range(6)]
        yield keep, random_matrix(rng, 6, 2)


def scanned(keep: Any, added: Any, plus: Callable[..., Any]) -> Any:
    """`plus` says what two groups of tokens add together."""
    return lax.associative_scan(lambda a, b: (a[0] * b[0], plus(a, b)), (keep, added))[1]


def loop_step(before: Any, token: Any) -> Any:
    return token[0], token[0] * before[1] + (1 - token[0]) * token[1]


def wrongly_mixed(out: Any, keep: Matrix, rows: Matrix) -> Iterator[Any]:
    for i, four in enumerate(zip(keep, [[0] * len(rows[0]), *out], rows, out, strict=False)):
        for kept, before, value, yours in zip(*four, strict=False):
            if not is_close(kept * before + (1 - kept) * value, yours):
                yield i, kept, before, value, yours


REMEMBER = Exercise(
    points=3,
    reference=plain_remember,
    judge=close_to(plain_remember),
    run=demanding(rounded, Traced(np.float32, np.float32, loop="refused")),
    jit=True,
    examples=[
        ([[0], [1], [0.5]], [[8], [0], [4]]),
        ([[0.5], [0.5], [0.25]], [[8], [0], [2]]),
    ],
    cases=gates_and_rows,
    long=[([[0.5]] + [[1]] * (LENGTH - 2) + [[0.75]], [[8]] + [[1]] * (LENGTH - 1))],
    rules=[
        rules.one_each("memory", "token"),
        rules.never(
            "Each memory takes the share `keep` from the one before, and the rest from the new "
            "row. In row {}, where `keep` is {}, yours mixes the memory {} and the new {} into {}.",
            wrongly_mixed,
        ),
    ],
    why="Any group of tokens does to the memory what one token does: it multiplies, and then "
    "adds. So groups compose in a tree, just as lesson 7's tables did.",
    hints=[
        "One token does `memory * times + plus`. What are `times` and `plus`, as whole arrays?",
        "Two tokens together multiply by `times_1 * times_2`, and add `plus_1 * times_2 + plus_2`. "
        "That is `both_years` of lesson 7.",
        "Scan the tuple `(keep, (1 - keep) * rows)`. You get two arrays. The memory starts at 0, "
        "so which of them is the result?",
    ],
    mistakes=[
        Mistake(
            "the whole row added",
            "A token adds only a part of its row: the share that the old memory does not keep.",
            edit=("(1 - kept) * row", "row"),
        ),
        Mistake(
            "the two shares swapped",
            "`keep` is the share of the old memory, and the rest is the share of the new row.",
            edit=("kept * memories[-1] + (1 - kept) *", "(1 - kept) * memories[-1] + kept *"),
        ),
        Mistake(
            "the memory starts at 1",
            "The memory starts at 0, so nothing is left of the product of the `keep` values.",
            edit=("np.zeros", "np.ones"),
        ),
        Mistake(
            "the wrong array returned",
            "The scan gives two arrays: what multiplies the starting memory, and what is added. "
            "Return only the second.",
            lambda keep, rows: jnp.cumprod(keep, axis=0),
            lambda keep, rows: (jnp.cumprod(keep, axis=0), network.remember(keep, rows)),
        ),
        Mistake(
            "composed in the wrong order",
            "What the first group added is multiplied by the second group, which comes later.",
            lambda keep, rows: scanned(keep, (1 - keep) * rows, lambda a, b: b[1] * a[0] + a[1]),
        ),
        Mistake(
            "faded by its own group",
            "What the first group added fades by what comes after it: the second group's `keep`, "
            "and not its own.",
            lambda keep, rows: scanned(keep, (1 - keep) * rows, lambda a, b: a[1] * a[0] + b[1]),
        ),
        Mistake(
            "old memories never fade",
            "What the first group added must also be multiplied by the second group.",
            lambda keep, rows: scanned(keep, (1 - keep) * rows, lambda a, b: a[1] + b[1]),
        ),
        Mistake(
            "the share taken inside the scan",
            "The function that composes also gets its own results, so it takes `1 - keep` of some "
            "rows many times, or never. Multiply the rows by `1 - keep` once, before the scan.",
            lambda *both: scanned(*both, lambda a, b: a[1] * b[0] + (1 - b[0]) * b[1]),
            lambda *both: scanned(*both, lambda a, b: (1 - a[0]) * a[1] * b[0] + (1 - b[0]) * b[1]),
            lambda *both: lax.associative_scan(loop_step, both)[1],
        ),
        Mistake(
            STILL_A_LOOP,
            "Write each token as a pair of arrays, and let `lax.associative_scan` compose them.",
            lambda keep, rows: lax.scan(lambda memory, row: (memory, row), 0, rows)[1],
        ),
        python_loop("Let `lax.associative_scan` visit the tokens."),
    ],
)

# %% statement [markdown]
# ## `add_rows`
#
# A tokenizer has learned `new_merges`, a list of pairs of ids. Each makes one new token, with the next
# free id. Return `matrix` with one more row for each: the average of the rows of its two parts. A part
# may itself be one of the new tokens.
#
# | `matrix` | `new_merges` | Result |
# |---|---|---|
# | `[[0, 8], [4, 0]]` | `[(0, 1)]` | `[[0, 8], [4, 0], [2, 4]]` |
# | `[[0, 8], [4, 0]]` | `[(0, 1), (2, 1)]` | `[[0, 8], [4, 0], [2, 4], [3, 2]]` |
# | `[[0, 8], [4, 0]]` | `[]` | `[[0, 8], [4, 0]]` |
#
# This is not run under jit, so a Python loop is fine. `list(matrix)` gives a list of the rows, and
# `jnp.stack` turns such a list back into a matrix.


# %% solution
def add_rows(matrix, new_merges):
    """float32[vocab_size, width], a list of k pairs -> float32[vocab_size + k, width]"""
    ### BEGIN SOLUTION
    rows = list(matrix)
    for left, right in new_merges:
        rows.append((rows[left] + rows[right]) / 2)
    return jnp.stack(rows)
    ### END SOLUTION


# %% checker
def plain_add_rows(matrix: Matrix, new_merges: list[tuple[int, int]]) -> Matrix:
    rows = list(matrix)
    for left, right in new_merges:
        rows.append([(a + b) / 2 for a, b in zip(rows[left], rows[right], strict=True)])
    return rounded(rows)


def matrices_and_merges(rng: Random) -> Iterator[Inputs]:
    for _ in range(10):
        yield random_matrix(rng, 3, 2), [tuple(rng.sample(range(3 + k), 2)) for k in range(3)]


def not_halfway(out: Any, matrix: Matrix, new_merges: list[tuple[int, int]]) -> Iterator[Any]:
    for i, (left, right) in enumerate(new_merges, len(matrix)):
        if not is_close(plain(np.add(out[left], out[right]) / 2), out[i]):
            yield i, list(out[i]), list(out[left]), list(out[right])


TWO_ROWS = [[0, 8], [4, 0]]

ADD_ROWS = Exercise(
    points=2,
    reference=plain_add_rows,
    judge=close_to(plain_add_rows),
    run=demanding(rounded, run_on_array),
    jit=True,
    examples=[
        (TWO_ROWS, []),
        (TWO_ROWS, [(0, 1)]),
        (TWO_ROWS, [(1, 1)]),
        (TWO_ROWS, [(0, 1), (2, 1)]),
        (TWO_ROWS, [(1, 0), (0, 2)]),
        ([*TWO_ROWS, [1, 1]], [(0, 1), (2, 3), (3, 4)]),
    ],
    cases=matrices_and_merges,
    long=[([[i % 7] for i in range(LENGTH)], [(LENGTH - 1, 3)])],
    rules=[
        rules.equal(
            "There is one row for each old token and each merge. Yours has {0}, and not {1}.",
            lambda out, matrix, merges: (len(out), len(matrix) + len(merges)),
        ),
        rules.never(
            "The old rows stay as they are. Your row {} is {}.",
            lambda out, matrix, _: [
                (i, row)
                for i, (row, old) in enumerate(zip(out, matrix, strict=False))
                if not is_close(plain(old), row)
            ],
        ),
        rules.never(
            "A new row is halfway between the rows of its two parts. Your row {} is {}, and its "
            "parts have {} and {}.",
            not_halfway,
        ),
    ],
    why="The old rows keep their places, so every old id keeps its meaning. A merge uses only "
    "older tokens, so the rows of its parts are always ready.",
    hints=[
        "In the second example, the pair `(2, 1)` needs row 2. Is that row in `matrix`?",
        "Keep a list of rows. For each merge, read its two parts from that list, and add a row.",
    ],
    mistakes=[
        Mistake(
            "a new part looked up in the old matrix",
            "The old matrix has no row for a new token, and JAX gives its last row with no error. "
            "Read from the rows that you have so far.",
            edit={
                "rows[left]": "matrix[min(left, len(matrix) - 1)]",
                "rows[right]": "matrix[min(right, len(matrix) - 1)]",
            },
        ),
        Mistake(
            "the sum, not the average",
            "A sum of rows can grow with every merge. Take half of it.",
            edit=("(a + b) / 2", "a + b"),
        ),
        Mistake(
            "only one part halved",
            "Add the two rows first, in parentheses, and then halve the sum.",
            edit=("(a + b) / 2", "a + b / 2"),
        ),
        Mistake(
            "only the new rows",
            "Return the old rows too, with the new ones after them.",
            edit=("rounded(rows)", "rounded(rows[len(matrix) :])"),
        ),
    ],
)

# %% statement [markdown]
# ## Explain: `why_not_better_yet`

# %% solution
### BEGIN SOLUTION
why_not_better_yet = r"""
A token means nothing to the model except through its two rows, and the new rows are random. The
model has learned what the old, shorter tokens mean, but the tokenizer no longer uses them for these
words. So it reads noise, and cannot predict the new tokens.

I would start each new row as the average of the rows of its parts, and then train on Swahili text,
since a row learns only when its token is read. I would mix in some of the old text, so that the
model does not forget it, and compare bits per byte on held-out text in both languages.
"""
### END SOLUTION

# %% checker
WHY_NOT_BETTER_YET = Written(
    question="A large model can write Swahili, but needs many tokens for it. A team adds 5,000 "
    "Swahili tokens to its tokenizer, and gives them "
    "random rows. Swahili texts now take half as many tokens, but the model's Swahili has become "
    "much worse. In a few sentences, say why, what the team should do, and how they should "
    "measure the result.",
    rubric=[
        "All that the model knows about a token is in its rows, and the new rows are untrained. "
        "The old tokens, which it did know, are no longer used for those words.",
        "Start each new row from the rows of its parts, and fine-tune on text that has the new "
        "tokens in it.",
        "Compare bits per byte on held-out text, and not loss per token, since the tokens have "
        "changed. Check the old language too.",
    ],
    hints=[
        "What does the model get when it reads one of the new ids?",
        "When does an embedding have a gradient? Which measure can compare two tokenizers?",
    ],
)

# %% [markdown]
# ## Watch your own model learn
#
# This part is not graded. It needs your `cross_entropy` and `remember`. The tokenizer and the model
# both learn from `text`, so put a text of your own there, of a few pages or more. Training takes a few
# seconds.

# %%
# Try it
import numpy as np

from jbpe import data, plain
from jbpe.course.lessons.l15_which_is_better import quick
from jbpe.course.lessons.l16_a_model_that_reads_tokens.picture import with_progress_bar

text = data.lab_corpus()
merges = quick.train(text, 200)
vocab = plain.vocab_from(merges)
text_ids = np.array(quick.encode(text, merges))


def text_loss(params, ids):
    rows = params["embedding"][ids]
    memories = remember(jax.nn.sigmoid(rows @ params["gate"].T), rows)
    return cross_entropy(memories @ params["output"].T, ids)


def batch_loss(params, batch):
    return jnp.mean(jax.vmap(text_loss, in_axes=(None, 0))(params, batch))


rng = np.random.default_rng(0)
params = network.random_params(len(vocab), seed=0)
for i in with_progress_bar(400):
    batch = network.random_batch(text_ids, rng)
    params, bits = network.step(batch_loss, params, batch, 20 * (1 - i / 400))
    bits.block_until_ready()
print(f"The loss is {bits:.2f} bits per token.\n")

written, memory = [int(text_ids[0])], 0
for _ in range(80):
    row = params["embedding"][written[-1]]
    keep = jax.nn.sigmoid(params["gate"] @ row)
    memory = keep * memory + (1 - keep) * row
    chances = np.array(jax.nn.softmax(params["output"] @ memory), float)
    written.append(int(rng.choice(len(vocab), p=chances / chances.sum())))
print(plain.decode(written, vocab))

# %% [markdown]
# That was the last exercise of the course. Well done!
# [Lesson 16](../notebooks/16_a_model_that_reads_tokens.ipynb) ends with some places to go from here.
