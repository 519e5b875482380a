"""GPT-2's printable stand-ins for bytes, in which `merges.txt` and `vocab.json` are written.

A byte that is a visible Latin-1 character stands for itself. The other 68 take the characters
from U+0100 on, in order, which is why a space is `Ġ` and a newline is `Ċ`.
"""

_VISIBLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_HIDDEN = [byte for byte in range(256) if byte not in _VISIBLE]

STAND_IN = {byte: chr(byte) for byte in _VISIBLE} | {
    byte: chr(code) for code, byte in enumerate(_HIDDEN, 0x100)
}
"""The character for each byte, in the order of GPT-2's ids 0 to 255."""

_BYTE = {character: byte for byte, character in STAND_IN.items()}


def to_stand_ins(data: bytes) -> str:
    r"""One printable character for each byte.

    >>> to_stand_ins(b" tea\n")
    'ĠteaĊ'
    """
    if isinstance(data, str):
        raise TypeError("to_stand_ins takes bytes, not a str: pass text.encode()")
    return data.decode("latin-1").translate(STAND_IN)


def from_stand_ins(token: str) -> bytes:
    r"""The bytes that `token` stands for.

    >>> from_stand_ins("ĠteaĊ")
    b' tea\n'
    """
    try:
        return bytes([_BYTE[character] for character in token])
    except KeyError as error:
        raise ValueError(f"{error.args[0]!r} in {token!r} stands for no byte") from None
