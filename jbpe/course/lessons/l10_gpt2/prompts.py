"""What surrounds the encoder: special tokens, and a prompt that must fit a budget."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from jbpe.course.exercise import Exercise, Inputs, Mistake, call
from jbpe.course.lessons.l10_gpt2.encoder import phrase
from jbpe.course.lessons.l10_gpt2.files import tiktoken_ids

Encode = Callable[[str], list[int]]

END_OF_TEXT = ("<|endoftext|>", 50256)


def run_with_encoder(answer: Callable[..., Any], *inputs: Any) -> Any:
    """Hand in a right encoder, so that these exercises do not depend on the student's own."""
    return call(answer, *inputs, tiktoken_ids)


# encode_special


def joined(parts: list[str], special_id: int, encode: Encode) -> list[int]:
    return [i for part in parts for i in (special_id, *encode(part))][1:]


def encode_special(text: str, special: str, i: int, encode: Encode = tiktoken_ids) -> list[int]:
    return joined(text.split(special), i, encode)


def texts_with_special_tokens(rng: Random) -> Iterator[Inputs]:
    for count in [0, 1, 1, 2, 3] * 4:
        special, i = rng.choice([END_OF_TEXT, ("<|user|>", 50257), ("[PAD]", 50300)])
        parts = [rng.choice(["", " "]) + phrase(rng, rng.randint(0, 2)) for _ in range(count + 1)]
        yield special.join(parts), special, i


ENCODE_SPECIAL = Exercise(
    name="encode_special",
    points=2,
    reference=encode_special,
    run=run_with_encoder,
    examples=[
        *((text, "<s>", 50257) for text in ("", "a", "<s>", "a<s>b", "a <s> b", "<s><s>", "<s")),
        ("Hello, do you like tea? <|endoftext|> In the sunlit terraces", *END_OF_TEXT),
    ],
    cases=texts_with_special_tokens,
    why="The special token is cut out before the pattern or any merge sees it. Nothing else leads "
    "to its id, so text that goes through the ordinary encoder can never forge one.",
    hints=[
        'What does `"a<s>b<s>".split("<s>")` give? Where in that list were the special tokens?',
        "There is one special token between each two parts, even if a part is empty.",
        "Start with the ids of `parts[0]`. For each of `parts[1:]`, add `special_id` and then the "
        "ids of that part.",
    ],
    mistakes=[
        Mistake(
            "the special token split",
            "`encode_ordinary` takes it for text, and cuts it up. Cut the text at each special "
            "token first, and put in its id yourself.",
            lambda text, special, i, encode: encode(text),
            lambda text, special, i, encode: joined(text.split(special, 1), i, encode),
        ),
        Mistake(
            "one special id too many",
            "The id goes between the parts: three parts have two special tokens.",
            lambda text, special, i, encode: encode_special(text + special, special, i),
            lambda text, special, i, encode: encode_special(special + text, special, i),
        ),
        Mistake(
            "special token dropped",
            "`split` removes them. Put an id back for each, even beside an empty part.",
            lambda text, special, i, encode: [x for p in text.split(special) for x in encode(p)],
            lambda text, special, i, encode: joined(
                [*filter(None, text.split(special))], i, encode
            ),
        ),
        Mistake(
            "leading space lost",
            "The spaces around a special token are text, and have ids. Do not strip the parts.",
            lambda text, special, i, encode: joined(
                [part.strip() for part in text.split(special)], i, encode
            ),
        ),
        Mistake(
            "a list for each part",
            "The result is one flat list. Add a part's ids with `+=`, not with `append`.",
            lambda text, special, i, encode: joined(text.split(special), i, lambda p: [encode(p)]),
        ),
        Mistake(
            "GPT-2's special token assumed",
            "The check uses other special tokens too. Use `special` and `special_id`.",
            lambda text, special, i, encode: encode_special(text, special, END_OF_TEXT[1]),
        ),
    ],
)


# fit_prompt


def fit_prompt(lines: list[str], budget: int, encode: Callable[[str], Any] = tiktoken_ids) -> str:
    prompts = ("\n".join(lines[start:]) for start in range(len(lines)))
    return next((prompt for prompt in prompts if len(encode(prompt)) <= budget), "")


def fit_oldest(lines: list[str], budget: int, encode: Encode) -> str:
    prompts = ("\n".join(lines[:end]) for end in range(len(lines), 0, -1))
    return next((prompt for prompt in prompts if len(encode(prompt)) <= budget), "")


def fit_by_popping(lines: list[str], budget: int, encode: Encode) -> str:
    while len(encode("\n".join(lines))) > budget:
        lines.pop(0)
    return "\n".join(lines)


def chats(rng: Random) -> Iterator[Inputs]:
    for length in [2, 3, 4, 5] * 8:
        yield [phrase(rng, rng.randint(1, 3)) for _ in range(length)], rng.randint(2, 4 * length)


FIT_PROMPT = Exercise(
    name="fit_prompt",
    points=2,
    reference=fit_prompt,
    run=run_with_encoder,
    examples=[
        ([], 5),
        (["Hi"], 0),
        (["Hello"], 2),
        (["teapots"], 2),
        *((["Tea?", "Yes please"], budget) for budget in range(1, 7)),
        (["Hi", "🦉🦉🦉", "Yes"], 5),
    ],
    cases=chats,
    why="Only the encoder knows what a text costs, so measure the very text that you will send. "
    "Dropping whole lines also means that no character is cut in half.",
    hints=[
        "How do you find out what one possible prompt costs, with its newlines?",
        "Try all the lines, then all but the first, and so on. The first prompt that fits is the "
        "answer.",
        'For each `start` in `range(len(lines))`, make `"\\n".join(lines[start:])` and return it '
        'if `len(encode_ordinary(prompt)) <= budget`. After the loop, return `""`.',
    ],
    mistakes=[
        Mistake(
            "characters or words counted",
            "The budget is in tokens. Measure `len(encode_ordinary(prompt))`.",
            lambda lines, budget, encode: fit_prompt(lines, budget, list),
            lambda lines, budget, encode: fit_prompt(lines, budget, str.split),
        ),
        Mistake(
            "newlines not counted",
            "The newline between two lines is a token too. Join first, and then count.",
            lambda lines, budget, encode: fit_prompt(
                lines, budget, lambda prompt: [i for s in prompt.split("\n") for i in encode(s)]
            ),
        ),
        Mistake(
            "one token left unused",
            "A prompt of exactly `budget` tokens fits, and no newline follows its last line.",
            lambda lines, budget, encode: fit_prompt(lines, budget - 1),
        ),
        Mistake(
            "newest lines dropped",
            "The model must see what was said last. Drop lines from the front.",
            fit_oldest,
        ),
        Mistake(
            "input mutated",
            "Take a slice such as `lines[1:]`, so that the caller still has the whole chat.",
            fit_by_popping,
        ),
    ],
)
