"""`jbpe trie vocab`, `jbpe trie encode` and `jbpe trie decode`."""

from typing import Annotated

import typer

from jbpe._support.wording import prefixed
from jbpe.trie import TrieTokenizer
from jbpe.trie.vocabulary import DEFAULT_SIZE, FIRST_TOKENS
from jbpe_classroom.cli import streams
from jbpe_classroom.cli.streams import STANDARD, Corpus, Encoding, IdsInput, Output, TextInput

app = typer.Typer(
    help="Tokenize words by longest match in a radix trie, with ids in base 94.",
    rich_help_panel="Longest match",
)

Vocabulary = Annotated[
    str, typer.Argument(metavar="VOCABULARY", help="A file from jbpe trie vocab.")
]


@app.command()
def vocab(
    corpus: Corpus,
    size: Annotated[
        int, typer.Option(min=len(FIRST_TOKENS), metavar="N", help="The most tokens to keep.")
    ] = DEFAULT_SIZE,
    out: Annotated[
        str, typer.Option(metavar="VOCABULARY", help="The file to write.")
    ] = "vocabulary.tokens",
    encoding: Encoding = None,
) -> None:
    """Grow a vocabulary from the words of text files.

    Example: `jbpe trie vocab book.txt`
    """
    if out == STANDARD:
        raise ValueError("--out needs the name of a file, not '-'")
    streams.check_output(out, corpus)
    texts = []
    for name in corpus:
        texts += streams.pieces(streams.read_text(name, encoding))
    with streams.progress("Merging", size - len(FIRST_TOKENS)) as bar:
        tokenizer = TrieTokenizer.train(texts, size, lambda done: bar.update(done - bar.n))
    tokenizer.save(out)
    why = "" if tokenizer.vocab_size == size else " (no pair occurs twice any more)"
    typer.echo(f"wrote {tokenizer.vocab_size:,} tokens to {out}{why}")


@app.command()
def encode(
    source: TextInput, vocabulary: Vocabulary, output: Output = STANDARD, encoding: Encoding = None
) -> None:
    """Turn text into base-94 ids. Spacing and typographic quotes and dashes are lost.

    Example: `jbpe trie encode letter.txt vocabulary.tokens letter.b94`
    """
    streams.check_output(output, [source, vocabulary])
    tokenizer = TrieTokenizer.load(vocabulary)
    pieces = streams.pieces(streams.read_text(source, encoding))
    written = []
    with streams.progress("Encoding", len(pieces)) as bar:
        for piece in pieces:
            written.append(tokenizer.encode_base94(piece).encode())
            bar.update()
    streams.write_output(output, [b" ".join(filter(None, written)), b"\n"])


@app.command()
def decode(source: IdsInput, vocabulary: Vocabulary, output: Output = STANDARD) -> None:
    """Turn base-94 ids back into words, with one space between them.

    Example: `jbpe trie decode letter.b94 vocabulary.tokens letter-again.txt`
    """
    streams.check_output(output, [source, vocabulary])
    tokenizer = TrieTokenizer.load(vocabulary)
    # Ids are ASCII, so Latin-1 lets a stray byte be named as no id.
    written = "".join(streams.read_text(source, "latin-1"))
    with prefixed(streams.shown(source)), streams.progress("Decoding"):
        words = tokenizer.decode_base94(written)
    streams.write_output(output, [words.encode(), b"\n"])
