"""Where a text is cut before merging: at special tokens, then into the chunks of a pattern."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

import regex

from jbpe._support.unicode import with_doubles

PATTERNS = {
    "gpt2": r"'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+",
    "gpt4": (
        r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
        r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
    ),
}
"""The regular expressions that have a name."""


def split(text: str, pattern: str | None) -> list[str]:
    r"""The chunks of `text`, which join back into it. `pattern` is a name, a regex, or None.

    Each match is a chunk, and so is each stretch between matches. An empty match cuts nothing.
    Letters and digits are those of Unicode 16, whichever version `regex` knows.

    >>> split("I'll pay  42!", "gpt2")
    ['I', "'ll", ' pay', ' ', ' 42', '!']
    >>> split("a1, b22", r"\d*")
    ['a', '1', ', b', '22']
    """
    if pattern is not None and not (compiled := compile_pattern(pattern)).groups:
        shown = with_doubles(text, pattern)
        matches = compiled.findall(shown)
        if pattern in PATTERNS and shown == text:  # Its matches cover any text.
            return matches
        if all(matches) and "".join(matches) == text:  # The usual case, at twice the speed.
            return matches
    return list(iter_chunks(text, pattern))


def iter_chunks(text: str, pattern: str | None) -> Iterator[str]:
    """The chunks of `split` one at a time, for texts whose chunks would not fit in memory."""
    done = 0
    matches: Iterable[regex.Match[str]] = ()
    if pattern is not None:
        matches = compile_pattern(pattern).finditer(with_doubles(text, pattern))
    for match in matches:
        start, end = match.span()
        if done <= start < end:
            if done < start:
                yield text[done:start]
            yield text[start:end]
            done = end
    if done < len(text):
        yield text[done:]


def cut_at_special_tokens(text: str, special_tokens: Collection[str]) -> list[str]:
    """Ordinary text and special tokens in turn, starting and ending with text, even if empty.

    Where two special tokens start at the same place, the longer one wins.

    >>> cut_at_special_tokens("<a><b>hi<a>", ["<a>", "<a><b>"])
    ['', '<a><b>', 'hi', '<a>', '']
    """
    if not special_tokens:
        return [text]
    return _any_of(frozenset(special_tokens)).split(text)


def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    """The regular expression that `pattern` names or spells out."""
    if not isinstance(pattern, str):
        raise TypeError(
            f'pattern must be None, "gpt2", "gpt4" or a regex in a str, not {pattern!r}'
        )
    return _compile(pattern)


@lru_cache
def _compile(pattern: str) -> "regex.Pattern[str]":
    if pattern not in PATTERNS and regex.fullmatch(r"[A-Za-z][\w-]*", pattern):
        # As a regex it would match that one word, so it is a mistyped name.
        raise ValueError(f'no pattern is named {pattern!r}: use "gpt2", "gpt4" or a regex')
    try:
        compiled = regex.compile(PATTERNS.get(pattern, pattern))
    except regex.error as error:
        raise ValueError(f"pattern {pattern!r} is not a valid regex: {error}") from None
    if compiled.flags & regex.REVERSE:
        raise ValueError(f"pattern {pattern!r} searches backwards, which is not supported")
    return compiled


@lru_cache
def _any_of(tokens: frozenset[str]) -> "regex.Pattern[str]":
    longest_first = sorted(tokens, key=len, reverse=True)
    return regex.compile(f"({'|'.join(map(regex.escape, longest_first))})")
