"""The challenge: a good tokenizer from an untidy text, within a vocabulary budget.

An answer returns a pattern's name and merges, and all the measuring happens here. Any byte-level
table in which each merge joins earlier ids is lossless, so that is what `judge` requires. The
target is measured on `unseen.txt`, which is model-written and which `jbpe.data` does not offer.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from jbpe import data, plain
from jbpe.constants import BASE_VOCAB
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Target
from jbpe.course.lessons.l12_your_own_tokenizer.evaluation import COMPILING_SECONDS, TOKENIZERS
from jbpe.split import PATTERNS, split

Answer = tuple[str | None, tuple[plain.Pair, ...]]

BUDGET, LIMIT = 1000, 0.348
"""Any two of a split, dropping repeated lines and dropping other scripts reach it. One does not."""

_MENU = "HOME | STORIES | ESSAYS | LETTERS | ARCHIVE | SEARCH | SUBSCRIBE | LOG IN"
_FOOTER = (
    "We use cookies to personalise content and analyse traffic. ACCEPT ALL / MANAGE PREFERENCES\n"
    "Copyright (c) The Evening Reader. All rights reserved. Privacy Policy | Terms & Conditions"
)


def website() -> str:
    """The pages of a made-up magazine: the course's prose, and four stories in other scripts."""
    pages = data.prose().strip().split("\n\n\n")
    for i, language in enumerate(["Russian", "Greek", "Hindi", "Thai"], 1):
        pages.insert(5 * i, data.languages()[language].strip())
    return "".join(f"{_MENU}\n{page}\n{_FOOTER}\n\n" for page in pages)


def judge(output: Any, text: str, budget: int) -> None:
    if not isinstance(output, tuple) or len(output) != 2 or not isinstance(output[1], tuple):
        raise Flaw("Return two things: the pattern, and the list of merges.")
    pattern, merges = output
    if pattern not in (None, *PATTERNS):
        raise Flaw('The pattern must be `None`, `"gpt2"` or `"gpt4"`.')
    if BASE_VOCAB + len(merges) > budget:
        size = f"256 bytes and {len(merges):,} merges make {BASE_VOCAB + len(merges):,} tokens"
        raise Flaw(f"{size}, and the budget is {budget:,}.", "over the budget")
    vocab, source = plain.vocab_from([]), text.encode().lower()
    for new_id, (left, right) in enumerate(merges, BASE_VOCAB):
        if left not in vocab or right not in vocab:
            raise Flaw(
                f"The merge that makes {new_id} is `{(left, right)}`, which is not two earlier "
                "ids. Its token could not be decoded.",
                "a merge without its parts",
            )
        vocab[new_id] = vocab[left] + vocab[right]
        # Cleaning a text gives spaces and punctuation new neighbours, so only words are compared.
        words = re.findall(rb"[a-z]+", vocab[new_id])
        if len(vocab[new_id]) > len(source) or any(word not in source for word in words):
            raise Flaw(
                f"The token `{vocab[new_id][:80]!r}` is nowhere in the text that you were given.",
                "trained on other text",
            )


@cache
def _on_unseen_text(output: Answer) -> tuple[float, int]:
    """Tokens per character, and how many of the merges were used at all."""
    pattern, merges = output
    text = (files(__package__) / "unseen.txt").read_text(encoding="utf-8")
    chunks = [list(chunk.encode()) for chunk in split(text, pattern)]
    used = set()
    for new_id, pair in enumerate(merges, BASE_VOCAB):
        for i, tokens in enumerate(chunks):
            if pair[0] in tokens and pair[1] in tokens:
                chunks[i] = plain.merge(tokens, pair, new_id)
                if len(chunks[i]) < len(tokens):
                    used.add(new_id)
    return sum(map(len, chunks)) / len(text), len(used)


def _remark(output: Answer, text: str, budget: int) -> str:
    return f"That text used {_on_unseen_text(output)[1]} of your {len(output[1])} merges."


def trained(text: str, budget: int, pattern: str | None = None) -> Answer:
    from jbpe import BPETokenizer

    tok = BPETokenizer(pattern=pattern)
    tok.train(text, budget - BASE_VOCAB)
    return pattern, tuple(tok.merges)


def without_repeats(text: str) -> str:
    return "\n".join(dict.fromkeys(text.split("\n")))


def without_other_scripts(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if len(line.encode()) <= 1.1 * len(line))


def excerpts(rng: Random) -> Iterator[Inputs]:
    """Other texts and budgets, so that a table of merges learned beforehand is no answer."""
    paragraphs = [line for line in data.prose().splitlines() if len(line) > 200]
    for _ in range(2):
        yield "\n".join(rng.sample(paragraphs, 3)) + "\n", BASE_VOCAB + rng.randint(30, 60)


BUILD_TOKENIZER = Exercise(
    name="build_tokenizer",
    points=5,
    reference=lambda text, budget: trained(
        without_other_scripts(without_repeats(text)), budget, "gpt4"
    ),
    judge=judge,
    may_call=TOKENIZERS,
    seconds=COMPILING_SECONDS,
    cases=excerpts,
    target=Target(
        LIMIT,
        "tokens per character on the unseen text",
        inputs=lambda: (website(), BUDGET),
        measure=lambda output, text, budget: _on_unseen_text(output)[0],
        remark=_remark,
    ),
    why="The algorithm was the same for everyone. What you chose was the text that it learned "
    "from and where it could merge, and that is how real tokenizers are made better too.",
    hints=[
        "Train with the default settings, and read the vocabulary. Which tokens will never help "
        "with an English story? Where did they come from?",
        "There are three kinds of waste: tokens that run across words, tokens from lines that "
        "are on every page, and tokens from other scripts. Cure at least two.",
        "Loop over `text.splitlines()`. Keep a line only if you have not met it before, and "
        "`len(line.encode())` is not much more than `len(line)`. Join the lines with line ends, "
        "and train with a pattern.",
    ],
    mistakes=[
        Mistake(
            "default settings",
            "This is the tokenizer that anyone would get. Read its longest tokens, and see what "
            "the budget was spent on.",
            trained,
        ),
        Mistake(
            "trained on the text as it came",
            "The pattern helps, but not enough. Much of the budget goes on text that is unlike "
            "the unseen text.",
            lambda text, budget: trained(text, budget, "gpt2"),
            lambda text, budget: trained(text, budget, "gpt4"),
        ),
        Mistake(
            "one cure of three",
            "Your cleaning helps, but not enough. Read the vocabulary again, and try a pattern.",
            lambda text, budget: trained(without_repeats(text), budget),
            lambda text, budget: trained(without_other_scripts(text), budget),
        ),
        Mistake(
            "over the budget",
            "The 256 bytes count towards it.",
            lambda text, budget: trained(text, budget + BASE_VOCAB),
        ),
        Mistake(
            "trained on other text",
            "Learn from the argument `text` alone. Leave out what you like, but bring in no words "
            "from elsewhere. If you join lines, put a line end between them.",
            lambda text, budget: trained(data.prose_held_out(), budget),
        ),
        Mistake(
            "a merge without its parts",
            "Merge `k` makes the id `256 + k`, so removing or moving a merge changes the ids of "
            "all that follow. It is easier to clean the text, and train again.",
            lambda text, budget: (None, trained(text, budget)[1][::-1]),
        ),
    ],
)
