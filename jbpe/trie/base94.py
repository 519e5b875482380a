"""Numbers written with the 94 visible ASCII characters as digits, from `!` (0) to `~` (93)."""

DIGITS = "".join(map(chr, range(33, 127)))
BASE = len(DIGITS)


def to_base94(number: int) -> str:
    """`number` in base 94, with the most significant digit first.

    >>> [to_base94(number) for number in (0, 93, 94, 49_999)]
    ['!', '~', '"!', '&^v']
    """
    if number < 0:
        raise ValueError(f"base 94 has no negative numbers, so {number} cannot be written")
    higher, digit = divmod(number, BASE)
    return (to_base94(higher) if higher else "") + DIGITS[digit]


def from_base94(digits: str) -> int:
    """The number that `digits` spell.

    >>> from_base94("&^v")
    49999
    """
    if not digits:
        raise ValueError("a number in base 94 needs at least one digit; zero is '!'")
    number = 0
    for digit in digits:
        if digit not in DIGITS:
            raise ValueError(f"{digit!r} is not a base-94 digit, which run from '!' to '~'")
        number = number * BASE + DIGITS.index(digit)
    return number
