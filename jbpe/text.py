"""From a string to the UTF-8 bytes that every byte-level tokenizer here starts with."""


def to_bytes(text: str) -> bytes:
    r"""The UTF-8 bytes of `text`. A lone surrogate, which UTF-8 cannot hold, becomes U+FFFD.

    >>> to_bytes("né")
    b'n\xc3\xa9'
    >>> to_bytes("x\udc80y")
    b'x\xef\xbf\xbdy'
    """
    check_text(text)
    try:
        return text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def check_text(text: object) -> None:
    if not isinstance(text, str):
        advice = ": call .decode() on it first" if isinstance(text, bytes | bytearray) else ""
        raise TypeError(f"text must be a str, not {type(text).__name__}{advice}")
