"""Writing ids in base 94, and reading them back."""

from collections.abc import Iterator
from random import Random

from jbpe.course.exercise import Exercise, Mistake
from jbpe.trie.base94 import BASE, from_base94, to_base94

AWKWARD = (0, 1, 93, 94, 95, 94**2 - 1, 94**2, 94**2 + 1, 49_999)


def numbers(rng: Random) -> Iterator[int]:
    return (rng.randrange(BASE**digits) for digits in [1, 2, 3, 4] * 6)


def written(number: int, base: int = BASE, zero: int = ord("!")) -> str:
    higher, digit = divmod(number, base)
    return (written(higher, base, zero) if higher else "") + chr(zero + digit)


def read(digits: str, base: int = BASE, zero: int = ord("!")) -> int:
    return sum((ord(digit) - zero) * base**place for place, digit in enumerate(digits[::-1]))


TO_BASE94 = Exercise(
    name="to_base94",
    points=2,
    reference=to_base94,
    examples=[(number,) for number in AWKWARD],
    cases=lambda rng: ((number,) for number in numbers(rng)),
    why="The remainder after dividing by 94 is the last digit, and the quotient is the number that "
    "the other digits spell. Zero needs a digit too, or id 0 would vanish from the file.",
    hints=[
        "What does `divmod(number, 94)` tell you about the last digit? And about the others?",
        "The digit with the value `d` is `chr(33 + d)`. The digits come out last one first.",
        'Return `"!"` for 0. Otherwise, while the number is above 0, divide it by 94 and put the '
        "remainder's character in front of those that you have.",
    ],
    mistakes=[
        Mistake(
            "zero in base 94",
            "A loop that runs while the number is above 0 writes nothing for 0. Its digit is `!`.",
            *(lambda n, zero=zero: to_base94(n) if n else zero for zero in ("", "0")),
        ),
        Mistake(
            "digits reversed",
            "The first remainder is the last digit. Put each new digit in front.",
            lambda number: to_base94(number)[::-1],
            lambda number: to_base94(number)[::-1] if number else "",
        ),
        Mistake(
            "first digit lost",
            "The loop stops too early. Go on until nothing is left of the number.",
            lambda number: to_base94(number)[1:] if number else "!",
            lambda number: to_base94(number)[1:],
        ),
        Mistake(
            "digits start at the wrong character",
            "The digit for 0 is `!`, which is `chr(33)`.",
            *(lambda n, zero=zero: written(n, zero=zero) for zero in (0, 32, 34)),
        ),
        Mistake(
            "wrong base",
            "From 33 to 126, both included, there are 94 characters.",
            *(lambda n, base=base: written(n, base) for base in (93, 95)),
        ),
    ],
)

FROM_BASE94 = Exercise(
    name="from_base94",
    points=1,
    reference=from_base94,
    examples=[(to_base94(number),) for number in AWKWARD],
    cases=lambda rng: ((to_base94(number),) for number in numbers(rng)),
    why="Each new digit pushes the earlier ones up a place, which multiplies their worth by 94.",
    hints=[
        "You have read the digits `4` and `7` of a decimal number, and a `2` follows. How do you "
        "get from 47 to 472?",
        "The value of a digit is `ord(digit) - 33`.",
        "Start at 0. For each digit from the left, multiply the number by 94 and add the digit's "
        "value.",
    ],
    mistakes=[
        Mistake(
            "digits reversed",
            "The first digit is worth the most, as in decimal.",
            lambda digits: read(digits[::-1]),
        ),
        Mistake(
            "digits start at the wrong character",
            '`!` is worth 0, and `ord("!")` is 33.',
            *(lambda digits, zero=zero: read(digits, zero=zero) for zero in (0, 32, 34)),
        ),
        Mistake(
            "wrong base",
            "Each place is worth 94 times the one to its right.",
            *(lambda digits, base=base: read(digits, base) for base in (1, 10, 93, 95)),
        ),
    ],
)
